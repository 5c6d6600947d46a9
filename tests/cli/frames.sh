# shellcheck shell=bash disable=SC2016,SC2119
# A program's frames, and programs that keep running.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"
NODE=$BUILD/double/node

# How long the frames that counted went on for, in seconds.
span() {
    echo "($(figure rate samples) - 1) / $(figure rate)"
}

test_each_way_to_mark_a_frame_agrees_with_the_programs_clock() {
    need_nvtx
    while read -r glob arguments; do
        rm -f clock
        # shellcheck disable=SC2086
        untraced 0 run --frame "$glob" -- "$NODE" $arguments
        echo "for $glob: $arguments"
        agrees_with_own_clock
        holds "$(figure first_frame) >= 20e6"
    done <<'END'
detect push 20
det* event 20
détect→ wide 20
d?te[bc]t start 20
detect across 20
vision:detect domain 20
detect domain-start 20
vision:* registered 20
detect push 20 threads
detect push 20 fork
END
}

test_the_frames_of_child_processes_are_added_together() {
    need_nvtx
    untraced 0 run --frame detect --name pair -- /bin/sh -c '"$0" push 20 & "$0" start 30; wait' "$NODE"
    agrees_with_own_clock
    same "$(figure p50 samples) $(figure p50 case)" '50 program/pair'
    matches out '^program/pair: median frame .*, p99 frame .*, frame rate '
}

test_no_frame_is_a_failure_that_lists_the_ranges() {
    need_nvtx
    untraced 3 run --frame detec -- "$NODE" push 3
    same "$(figure p50 status) $(figure rate status)|$(figure p50)" 'failed failed|'
    has run/repeats.csv "those seen: 'detect', 'resize', 'upload'"
    untraced 3 run --frame audio:detect -- "$NODE" domain 3
    untraced 3 run --frame detect -- "$NODE" push 1
    has run/repeats.csv 'fewer than three frames'
    untraced 3 run --frame detect -- /bin/true
    has run/repeats.csv 'no NVTX range was seen'
}

test_frames_over_the_deadline_are_counted() {
    need_nvtx
    untraced 0 run --frame detect --deadline 3ms -- "$NODE" push 40
    holds "$(figure missed) >= $(awk '$1 > 3e6' clock | wc -l) && $(figure missed) <= $(awk '$2 > 3e6' clock | wc -l)"
    has out "$(figure missed) frames took over 3.00 ms"
    untraced 0 run --deadline 3ms -- /bin/true
    has err 'without --frame'
}

# Its frames before and after the window take no time, and would show as the shortest.
test_only_the_window_is_measured_and_any_answer_to_ctrl_c_is_success() {
    need_nvtx
    untraced 0 run --frame detect --ready '^ready$' --duration 300ms -- "$NODE" push 0 ready catch
    holds "$(figure p50 min) >= 1e6 && $(span) <= 0.3"
    has run/program.log stopped
    rm clock
    untraced 0 run --frame detect --ready ready --skip 200ms --duration 300ms -- "$NODE" push 0 ready
    holds "$(span) <= 0.3 && $(own_quantile 4 1) - $(own_quantile 3 0) > 0.3e9 && $(figure p50 samples) < $(wc -l <clock) - 1"
    is_empty "$(cells_if_any run/repeats.csv metric benchmark=program metric=wall)"
}

test_a_window_that_never_opens_or_is_cut_short_is_said_so() {
    untraced 3 run --ready never --duration 1s -- /bin/echo soon
    has run/repeats.csv 'no line had matched --ready'
    untraced 3 run --skip 60s -- /bin/true
    has run/repeats.csv 'give a shorter --skip'
    untraced 0 run --duration 60s -- /bin/true
    has err 'ended before the --duration was over'
    untraced 3 run --duration 60s -- /bin/sh -c 'exit 9'
    has run/repeats.csv 'exited with status 9'
}

test_a_launchers_node_is_measured_and_then_ended() {
    need_nvtx
    untraced 0 run --frame detect --ready ready --duration 300ms -- /bin/sh -c '"$0" push 0 ready & echo $! >pid' "$NODE"
    holds "$(figure p50) >= 1e6"
    is_gone pid
}

# In the background, jetmark itself inherits an ignored SIGINT.
test_ctrl_c_comes_first_and_a_program_that_ignores_it_is_ended_too() {
    once
    script deaf "trap 'echo INT >>heard' INT" "trap 'echo TERM >>heard; exit' TERM" 'echo ready' 'while :; do sleep 0.05; done'
    in_background --ready ready --duration 10ms -- ./deaf
    wait $!
    same "$(paste -sd' ' heard)" 'INT TERM'
}

test_a_node_that_hangs_has_the_rate_of_the_whole_window() {
    need_nvtx
    untraced 0 run --frame detect --ready ready --duration 3s -- "$NODE" push 500 ready hang
    holds "$(span) > 2 && $(span) <= 3"
    [[ $(figure rate flags) == *stalled* ]]
    has out 'The frames stopped coming'
}

test_joules_a_frame_leave_out_start_up() {
    need_nvtx
    board nano
    once 'interval = 5ms'
    rail=$(find board/sys -name in_power0_input)
    script wrapper "echo 9000 1<>$rail" 'sleep 0.3' "echo 4000 1<>$rail" "exec $NODE push 600"
    untraced 0 run --sysroot board --frame detect -- ./wrapper
    same "$(figure power)" 4
    holds "($(figure energy_per_frame) * $(figure rate) / 4 - 1) ^ 2 < 1e-6"
    has out 'A frame costs'
    untraced 0 run --sysroot board --duration 1s -- sleep 60
    has out 'program/sleep: power 4.00 W'
}

test_a_window_within_the_sensors_lag_has_no_watts() {
    board orin_nano_super
    once 'interval = 5ms'
    chip=$(dirname "$(find board/sys -name curr1_input)")
    echo 1 >"$chip/update_interval"
    untraced 0 run --sysroot board --duration 1s -- sleep 60
    same "$(figure power status)" ok
    echo 30000 >"$chip/update_interval"
    untraced 0 run --sysroot board --duration 1s -- sleep 60
    same "$(figure power status)" skipped
    has out 'over too soon for the power sensor'
}

test_kernels_are_counted_for_each_frame_and_within_the_window() {
    need_nvtx
    once
    export JETMARK_DOUBLE=kernel-ns=700
    measure 0 run --frame detect -- "$NODE" push 60 gpu
    same "$(distinct run/summary.csv variant benchmark=kernel)" infer
    same "$(for metric in calls calls_per_frame per_frame; do cells run/summary.csv median metric=$metric; done | paste -sd' ')" '180 3 2100'
    matches out '2.10 µs +3 +700 ns .* infer'
    measure 0 window --ready ready --duration 200ms -- "$NODE" push 0 ready gpu
    same "$(distinct window/summary.csv variant benchmark=kernel) $(cells window/summary.csv status metric=gpu_time)" 'infer ok'
    # At most a frame in each 1.3 ms, and a part of one at either end.
    holds "$(cells window/summary.csv median metric=calls) <= 3 * (200 / 1.3 + 2)"
}
