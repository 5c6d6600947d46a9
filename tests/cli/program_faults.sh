# shellcheck shell=bash disable=SC2016
# What goes wrong with a running program is found, and what only looks like it is not.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

TOOK='latency:ms=took ([0-9.]+)'

stalls_in_frames() {
    untraced 0 run --frame detect --ready go --duration 1500ms -- "$PIPELINE" print=go "$@"
    is_flagged stalled
    holds "$(figure rate) < 60"
    jm 1 advise run --deadline 2s
    has out 'frames stopped'
}

stalls_in_print() {
    untraced 0 run --metric "$TOOK" --ready go --duration 1500ms -- "$PIPELINE" print=go 'say=took 2' "$@"
    is_flagged stalled
}

test_a_stall_counts_at_the_start_in_the_middle_and_at_the_end() {
    need_nvtx
    local stalls=('wait=1100 frames=0' 'frames=20 wait=1000 frames=0' 'frames=30 wait=9000'
        'frames=20 busy=300 frames=1 busy=2 frames=3 wait=9000')
    side_by_side stalls_in_frames "${stalls[@]}"
    side_by_side stalls_in_print "${stalls[@]}"
}

# is_left_alone STEP...: for frames, and for a printed time.
is_left_alone() {
    untraced 0 run --frame detect --metric "$TOOK" --duration 2500ms -- "$PIPELINE" 'say=took 2' "$@"
    is_sound
    same "$(figure p50 status) $(figure latency status)" 'ok ok'
}

test_a_steady_slow_or_bursty_program_and_a_slow_start_are_sound() {
    need_nvtx
    side_by_side is_left_alone frames=0 'period=200 frames=0' 'period=1000 frames=0' 'frames=10 wait=600 again' 'wait=1500 frames=0'
}

sums_up() {
    script summing 'trap "echo took 7; exit" INT' "$@"
    untraced 0 run --metric "$TOOK" ${WINDOW:+--duration "$WINDOW"} -- ./summing
    is_sound
    same "$(figure latency)" 7000000
}

test_a_closing_summary_is_sound() {
    WINDOW=700ms sums_up 'while :; do sleep 0.05; done'
    sums_up 'sleep 0.6; echo took 7'
}

test_an_idle_leftover_spoils_nothing_and_a_working_one_does() {
    need_nvtx
    script launcher 'sleep 30 &' "$PIPELINE 'say=took 2' frames=20"
    untraced 0 run --frame detect --metric "$TOOK" --max-pause 1min -- ./launcher
    is_sound
    script launcher "$PIPELINE 'say=took 2' period=0 busy=0 frames=0 &" 'sleep 0.2'
    untraced 0 run --frame detect -- ./launcher
    is_flagged background
}

pauses() {
    untraced 0 run --frame detect --max-pause "$1" -- "$PIPELINE" frames=20 wait=800 frames=60
    "${@:2}"
}

test_max_pause_says_which_pauses_are_meant() {
    need_nvtx
    side_by_side pauses '3s is_sound' '500ms is_flagged stalled'
}

# gate STATUS OLD NEW: by ab, and by check on what it stored. Each side is the body of a script.
gate() {
    once
    script old "$2"
    script new "$3"
    rm -rf ab
    JETMARK=$BUILD/no-cuda/jetmark jm "$1" ab p.ini -o ab --name app --rounds 5 --metric "$TOOK" "${@:4}" -- ./old --vs ./new
    cat out err >said
}

STEADY="exec $PIPELINE 'say=took 2' frames=0"

new_side_fails() {
    local -A ways=([stalled]="exec $PIPELINE 'say=took 1' frames=10 wait=9000" [ended]="$PIPELINE 'say=took 1' frames=10"
        [crashed]="($PIPELINE 'say=took 1' frames=10 crash &); sleep 9" [silent]='echo took 1; exec sleep 9')
    gate 1 "$STEADY" "${ways[$1]}" --duration 1300ms --max-pause 600ms
    matches said "^FAIL: program/app ${*:2}"
    jm 1 check ab/old ab/new
    matches out "^FAIL: program/app ${*:2}"
}

test_a_new_side_that_went_wrong_fails_although_its_figure_is_better() {
    need_nvtx
    side_by_side new_side_fails 'stalled stalled' 'ended ended before' 'crashed crashed' 'silent stalled'
}

test_two_sides_that_went_wrong_have_no_verdict() {
    need_nvtx
    local hangs="exec $PIPELINE 'say=took 1' frames=10 wait=9000"
    gate 3 "$hangs" "$hangs" --duration 1s
    has said stalled
}

test_a_rate_of_zero_in_one_round_fails() {
    gate 1 'echo took 1 30 FPS' '[ -e once ] && echo took 1 30 FPS || echo took 1 0 FPS; : >once' --metric 'speed:fps=(\S+) FPS'
    has said 'FAIL: program/app speed has a rate of 0'
}

test_one_dead_camera_of_three_fails() {
    gate 1 'echo took 1: 30 FPS 30 FPS 30 FPS' 'echo took 1: 30 FPS 0 FPS 30 FPS' --metric 'speed:fps=(\S+) FPS'
    has said 'FAIL: program/app speed.2 has a rate of 0'
}

# on_the_double FOLDER LINE: a program that prints one figure, after that line.
on_the_double() {
    script app "$2" 'echo took 5'
    measure 0 "$1" --metric "$TOOK" -- ./app
}

test_a_fall_back_to_the_cpu_fails_and_what_only_hides_the_gpu_does_not() {
    local app=$BUILD/double/app
    config p.ini '[program]' 'warmup_runs = 0' '[power]' 'idle_time = 0'
    on_the_double base "$app 5"
    until_seen_off_the_gpu cpu on_the_double cpu 'sleep 0.1'
    jm 1 check base cpu
    has out 'FAIL: program/app fell back to the CPU'
    jm 0 check cpu cpu
    JETMARK_DOUBLE=cupti=refuse on_the_double refused "$app 5"
    on_the_double unloaded "env -u CUDA_INJECTION64_PATH $app 5"
    cp -r cpu dla
    awk -F, -v OFS=, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "dla_hz") at = i } NR > 1 { $at = 1600000000 } 1' \
        cpu/settings.csv >dla/settings.csv
    for run in refused unloaded dla; do
        jm 0 check base $run
        lacks out 'fell back'
    done
}

test_a_ready_line_that_never_comes_is_given_up_in_time() {
    script mute 'trap "echo stopped >fate; exit" INT TERM' 'sleep 8 & wait' 'echo outlasted >fate'
    untraced 3 run --ready never --timeout 300ms --duration 100ms -- ./mute
    [ ! -e fate ] || same "$(cat fate)" stopped
    has run/repeats.csv ready
}

test_a_crash_under_a_launcher_that_ends_well_is_seen() {
    ulimit -c 0
    script node 'echo took 1; sleep 0.05; kill -SEGV $$'
    for shell in bash sh; do
        printf '%s\n' "#!/bin/$shell" './node &' 'wait $!' 'exit 0' >launcher
        chmod +x launcher
        untraced 0 run --metric "$TOOK" -- ./launcher
        is_flagged crashed
    done
}

test_a_new_side_that_does_a_fraction_of_the_frames_fails() {
    need_nvtx
    config p.ini '[program]' 'warmup_runs = 0' '[power]' 'idle_time = 0'
    untraced 0 base --frame detect -- "$PIPELINE" frames=40
    untraced 0 cut --frame detect -- "$PIPELINE" frames=8
    jm 1 check base cut
    has out 'FAIL: program/pipeline ended early'
}

test_a_freeze_inside_a_frame_is_no_rest_between_bursts() {
    need_nvtx
    untraced 0 run --frame detect -- "$PIPELINE" frames=15 busy=600 frames=1 busy=2 frames=15 busy=600 frames=1 busy=2 frames=15
    is_flagged stalled
}

test_python_behind_a_pipe_is_not_buffered_and_what_is_gets_a_reservation() {
    script launcher 'echo "took ${PYTHONUNBUFFERED:-5}" | cat'
    PYTHONUNBUFFERED='' untraced 0 run --metric "$TOOK" -- ./launcher
    same "$(figure latency)" 1000000
    script launcher 'yes took 5 | head -n 50'
    untraced 0 run --repeats 2 --metric "$TOOK" -- ./launcher
    jm 0 advise run --deadline 9ms
    has out 'a stall would not show'
}
