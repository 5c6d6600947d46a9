# shellcheck shell=bash
# Ranges of several names, nested ranges, and ranges that end before their GPU work.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

# ranges GLOB STEP...: 21 frames, of which the first is start-up.
ranges() {
    need_nvtx
    untraced 0 run --frame "$1" -- "$PIPELINE" period=0 "${@:2}" frames=21
}

own_rows() {
    cells run/repeats.csv metric benchmark=program | grep '^p50' | LC_ALL=C sort | paste -sd' '
}

test_stages_have_a_figure_each_and_the_slowest_leads() {
    ranges '*' names=grab,infer,show busy=1,8,1
    same "$(own_rows)" 'p50 p50.grab p50.infer p50.show'
    same "$(figure p50) $(figure p50 samples)" "$(figure p50.infer) 20"
    holds "$(figure p50.infer) >= 8e6 && $(figure p50.grab) < 8e6 && $(figure rate) <= 100"
    matches out '^infer +[0-9.]+ ms'
}

test_a_range_within_its_namesake_is_no_frame() {
    ranges detect names=detect,detect busy=4,1 nest
    same "$(own_rows) $(figure p50 samples)" 'p50 20'
    holds "$(figure p50 min) >= 5e6"
}

test_a_number_that_never_recurs_is_no_name_and_one_that_does_is() {
    ranges 'frame*' 'names=frame #'
    same "$(own_rows) $(figure p50 samples)" 'p50 20'
    ranges 'cam*' names=cam0,cam1
    same "$(own_rows) $(figure p50.cam1 samples)" 'p50 p50.cam0 p50.cam1 20'
    ranges 'cam*' 'names=cam0 frame #,cam1 frame #'
    same "$(own_rows | wc -w) $(figure p50 samples)" '3 20'
}

test_a_name_that_stops_or_is_gone_fails_the_gate() {
    need_nvtx
    config p.ini '[program]' 'warmup_runs = 0' '[power]' 'idle_time = 0'
    untraced 0 base --frame 'cam*' -- "$PIPELINE" names=cam0,cam1,cam2 frames=15
    untraced 0 gone --frame 'cam*' -- "$PIPELINE" names=cam0,cam2 frames=15
    jm 1 check base gone
    has out cam1
    untraced 0 run --frame 'cam*' --repeats 1 -- "$PIPELINE" names=cam0,cam1 frames=15 names=cam0 frames=70
    is_flagged stalled
    has out cam1
}

# launches STEP...: the double does its work only when it is waited for.
launches() {
    need_nvtx
    config p.ini '[program]' 'warmup_runs = 0' '[power]' 'idle_time = 0'
    rm -rf run
    measure 0 run --frame detect --max-pause 1min -- "$PIPELINE" launch "$@" frames=20
}

test_a_range_that_ends_before_its_work_is_no_latency_and_keeps_its_rate() {
    launches
    has <(figure p99 flags) work-pending
    is_empty "$(figure rate flags | sort -u)"
    has out 'no latency'
    jm 1 advise run --deadline 1s
    has out 'wait for the GPU inside the range'
    jm 0 advise run --min-rate 0.01

    launches sync
    is_sound
    jm 0 advise run --deadline 10min
    lacks out 'not checked'

    JETMARK_DOUBLE=cupti=refuse launches
    jm 0 advise run --deadline 10min
    has out 'the wait for the GPU was not checked'
}

test_a_camera_counts_whatever_its_name_and_in_whichever_repeat_it_is_missing() {
    need_nvtx
    untraced 0 run --frame 'cam*' -- "$PIPELINE" names=cam_left,cam_right frames=15 names=cam_left frames=70
    is_flagged stalled
    script app '[ -e once ] || names=cam0,cam1' ': >once' "exec $PIPELINE names=\${names:-cam0,cam1,cam2} frames=9"
    untraced 0 flaky --repeats 3 --frame 'cam*' -- ./app
    untraced 0 base --repeats 3 --frame 'cam*' -- ./app
    jm 1 check base flaky
    has out 'cam2 has no figure'
    jm 1 advise flaky --min-rate 1
    jm 0 compare base flaky
    has out 'Not ranked'
}
