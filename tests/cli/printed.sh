# shellcheck shell=bash disable=SC2016,SC2119
# Figures that a program prints: --metric, trtexec and llama-bench.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"
SAMPLES=$ROOT/tests/programs

# What ./run has from the program's output, as METRIC=VALUE UNIT.
printed() {
    awk -F, '$2 == "program" && $6 == "host" && $5 != "wall" { print $5 "=" $11, $7 }' "${1:-run}/repeats.csv" | paste -sd,
}

test_a_metric_is_the_median_of_its_matches_in_the_stored_unit() {
    script talker 'echo "step 3 ms"' 'echo "step 1 ms"' 'echo "step 200 ms" >&2' 'printf "\033[1m29,5\033[0m FPS\r"' 'printf "#7 1.5e2 tok/s"'
    untraced 0 run --metric 'step:ms=step (\S+) ms' --metric 'speed:FPS=(\S+) FPS' --metric 'text:tokens/s=(\S+) tok' \
        --metric 'id:count=#(\d)' -- ./talker
    same "$(printed) $(figure step samples)" 'step=3000000 ns,speed=29.5 frames/s,text=150 tokens/s,id=7 count 3'
    has out 'program/talker: step 3.00 ms, speed 29.5 frames/s'
}

test_no_match_or_no_number_is_a_failed_row() {
    untraced 3 run --metric 'a:fps=(\d+) fps' --metric 'b:ms=took (\S+)' --metric 'c:ms=(\d+) ms' -- /bin/echo 'took 1,234.5 or 2 ms'
    same "$(figure a status)|$(figure a)|$(figure b status)|$(figure b)|$(figure c)" 'failed||failed||2000000'
    has run/repeats.csv 'no line gave a'
    has run/repeats.csv "matched '1,234.5', which is no figure"
}

test_a_bad_rule_is_refused_before_anything_runs() {
    while IFS='|' read -r rule wanted; do
        untraced 2 run --metric "$rule" -- /bin/true
        has err "$wanted"
        [ ! -e run ]
    done <<'END'
speed=(\d+)|NAME:UNIT=REGEX
my speed:fps=(\d+)|cannot name a metric
speed:a,b=(\d+)|is not a unit
speed:fps=\d+|put brackets round it
speed:fps=(\d+|put a backslash
wall:ms=(\d+)|call yours own_wall
END
}

test_lines_before_the_window_do_not_count_but_a_closing_summary_does() {
    script node "trap 'echo total 9; exit' INT" 'echo 1 fps; echo 1 fps; echo 1 fps; echo ready; echo 30 fps' 'while :; do sleep 0.02; done'
    untraced 0 run --ready ready --duration 300ms --metric 'speed:fps=(\d+) fps' --metric 'all:count=total (\d+)' -- ./node
    same "$(printed)" 'speed=30 frames/s,all=9 count'
}

test_the_options_are_config_keys_and_stay_with_the_run() {
    cat >p.ini <<'END'
[run]
repeats = 2
sample_time = 0
[program]
name = camera
ready = '^# up'
duration = 100ms
metric = 'speed:fps=#(\d+) "fps"'   # a comment
metric_lag = lag:us=lag (\d+)
metric3 = own:ms=(the command line replaces this)
END
    words=(/bin/sh -c 'printf "$0"; exec sleep 60' '#1 "fps"\n# up\n#30 "fps"; it'\''s lag 5\n')
    wanted='speed=30 frames/s,lag=5000 ns,own=5 count'
    untraced 0 run --metric "own:count=; it's lag (\\d)#?" -- "${words[@]}"
    same "$(printed) $(distinct run/repeats.csv case)" "$wanted,$wanted program/camera"
    JETMARK=$BUILD/no-cuda/jetmark
    jm 0 run --like run -o again -- "${words[@]}"
    same "$(printed again) $(distinct again/repeats.csv case)" "$wanted,$wanted program/camera"
}

test_a_resumed_run_keeps_the_options() {
    JETMARK=$BUILD/no-cuda/jetmark
    once
    script node 'echo 30 fps' '[ -e second ] || [ ! -e first ] || { : >second; sleep 60; }' ': >first'
    in_background --repeats 2 --name camera --metric 'speed:fps=(\d+) fps' -- ./node
    await test -e second
    kill -TERM $!
    wait $! || same $? 3
    jm 0 run --resume run -- ./node
    same "$(printed) $(distinct run/repeats.csv case)" 'speed=30 frames/s,speed=30 frames/s program/camera'
}

test_half_the_throughput_fails_check_and_twice_passes() {
    for speed in 60 30; do untraced 0 "at$speed" --repeats 3 --metric 'speed:fps=(\d+) fps' -- /bin/echo "$speed fps"; done
    jm 1 check at60 at30
    has out 'FAIL: program/echo speed'
    jm 0 check at30 at60
}

test_trtexec_needs_no_option() {
    untraced 0 run -- sed 's/$/ \r/' "$SAMPLES/trtexec-7.log"
    same "$(printed | tr , '\n' | sort | paste -sd,)" 'gpu_compute=3000000 ns,latency_p50=4000000 ns,latency_p99=5250000 ns,throughput=245.5 queries/s'
    untraced 0 run -- cat "$SAMPLES/trtexec-8.log"
    same "$(printed)" 'throughput=490.25 queries/s,latency_p50=2000000 ns,latency_p90=2250000 ns,latency_p95=2500000 ns,latency_p99=2750000 ns,gpu_compute=1500000 ns'
    has out 'program/cat: throughput 490 queries/s'
    untraced 0 run -- cat "$SAMPLES/trtexec-8.log" "$SAMPLES/trtexec-7.log"
    same "$(figure throughput) $(figure throughput.2)" '490.25 245.5'
}

test_a_metric_of_the_same_name_replaces_a_tools() {
    untraced 0 run --metric 'throughput:fps=Walltime: (\S+)' -- cat "$SAMPLES/trtexec-8.log"
    same "$(figure throughput) $(figure throughput unit) $(figure latency_p50)" '3.01 frames/s 2000000'
}

test_a_tool_that_falls_silent_fails_its_rows() {
    untraced 3 run --repeats 2 -- /bin/sh -c '[ -e seen ] || cat "$0"; : >seen' "$SAMPLES/trtexec-8.log"
    same "$(figure throughput status | paste -sd' ')" 'ok failed'
}

test_llama_bench_needs_no_option() {
    untraced 0 run -- cat "$SAMPLES/llama-bench.md"
    same "$(printed)" 'pp512=812.5 tokens/s,tg128=41.25 tokens/s,pp16+tg8_d256=95 tokens/s,pp512.2=203.75 tokens/s'
}

test_output_that_the_tools_users_have_published() {
    [ -d "${REAL_OUTPUTS:-}" ] || skip "needs other people's logs; name their folder in REAL_OUTPUTS"
    while read -r file metric wanted; do
        untraced 0 run -- cat "$REAL_OUTPUTS/$file"
        holds "($(figure "$metric") / $wanted - 1) ^ 2 < 1e-10"
    done <<'END'
trtexec_orin_trt8.5_excerpt.log throughput 52765.3
trtexec_orin_trt8.5_excerpt.log latency_p99 18310.5
llama-bench_nano_b5043.md tg128 6.69
llama-bench_rtx3090ti_2023.csv pp512 2413.341687
llama-bench_rtx3090ti_2023.json tg128 130.965708
END
}

test_the_clock_of_a_dla_is_recorded_while_it_is_on() {
    board agx_orin_jp6
    once 'load_time = 600ms' 'interval = 2ms'
    for core in 0:614400000:1 1:1600000000:0; do
        IFS=: read -r number hz users <<<"$core"
        mkdir -p "board/sys/kernel/debug/clk/dla${number}_core"
        echo "$hz" >"board/sys/kernel/debug/clk/dla${number}_core/clk_rate"
        echo "$users" >"board/sys/kernel/debug/clk/dla${number}_core/clk_enable_count"
    done
    untraced 0 run --sysroot board -- sleep 0.1
    same "$(cells run/settings.csv dla_hz)" 614400000
    echo 0 >board/sys/kernel/debug/clk/dla0_core/clk_enable_count
    untraced 0 run --sysroot board -- sleep 0.1
    is_empty "$(cells run/settings.csv dla_hz)"
}

# reads PATTERN LINE: the figure that a program gives by printing that line, or why there is none.
reads() {
    script talker "echo '$2'"
    untraced "${3:-0}" run --metric "speed:fps=$1" -- ./talker
    echo "$(figure speed)$(figure speed note)"
}

test_a_number_is_read_whole_or_refused() {
    same "$(reads '([0-9.,]+) FPS' '12,64 FPS')" 12.64
    same "$(reads '^[0-9]+,([0-9.]+),' '7,29.5,3')" 29.5
    same "$(reads ',([0-9]+)$' '1,2,30')" 30
    for pattern in '([0-9.]+) FPS' 'rate ([0-9.]+)'; do
        reads "$pattern" 'rate 12,64 FPS' 3 >note
        has note 12,64
    done
    same "$(reads '([0-9]+) FPS' '29.97 FPS')" 29.97
}

test_matches_are_summed_up_as_asked_and_a_count_by_its_highest() {
    script talker 'printf "n %s\n" 0 0 9 4'
    untraced 0 run --metric 'a:count=n (\d)' --metric 'b:count:median=n (\d)' --metric 'c:count:sum=n (\d)' \
        --metric 'd:count:last=n (\d)' --metric 'e:ms:max=n (\d)' -- ./talker
    same "$(figure a) $(figure b) $(figure c) $(figure d) $(figure e)" '9 2 13 4 9000000'
    untraced 2 run --metric 'a:count:mean=n (\d)' -- ./talker
    has err median
}

test_the_first_of_many_times_and_zeros_before_the_first_rate_are_start_up() {
    script talker 'printf "took %s\n" 900 2 2 2 2 2' 'printf "%s FPS\n" 0 0 0 30 30'
    untraced 0 run --metric 'latency:ms=took (\d+)' --metric 'speed:fps=(\d+) FPS' -- ./talker
    same "$(figure latency max) $(figure speed)" '2000000 30'
}

test_a_rate_that_sags_for_a_part_of_the_time_is_its_mean() {
    script talker 'printf "%s FPS\n" 1 30 30 30 30 30 30 30 2 3 5 1'
    untraced 0 run --metric 'speed:fps=(\d+) FPS' -- ./talker
    same "$(figure speed)" 22
    script talker 'printf "%s FPS\n" 1 30 30 30 30 30 30 29 30 22 30 1'
    untraced 0 run --metric 'speed:fps=(\d+) FPS' -- ./talker
    same "$(figure speed)" 30
}

test_the_seconds_of_a_time_with_minutes_are_refused() {
    for line in 'real 1m10.0s' '1:10.00s'; do
        untraced 3 run --metric 'took:s=([0-9.]+)s' -- echo "$line"
        has run/repeats.csv 'only the seconds'
    done
    untraced 0 run --metric 'took:s=([0-9.]+)s' -- echo cam1:10.0s
}

test_older_releases_of_trtexec_and_a_median_that_comes_twice() {
    untraced 0 run -- sed 's/throughput: [0-9.]* qps/throughput: 0 qps/' "$SAMPLES/trtexec-7.log"
    is_empty "$(cells_if_any run/repeats.csv metric metric=throughput)"
    same "$(figure latency_p50)" 4000000
    untraced 0 run -- sed 's/percentile(9[05]%)/percentile(50%)/g' "$SAMPLES/trtexec-8.log"
    same "$(printed)" 'throughput=490.25 queries/s,latency_p50=2000000 ns,latency_p99=2750000 ns,gpu_compute=1500000 ns'
    untraced 0 run -- printf '[I] Average over 10 runs is %s ms (host walltime is %s ms, 99%% percentile time is 9).\n' 3 3.5 4 4.5 8 8.5
    same "$(printed)" 'latency_mean=4500000 ns,gpu_compute=4000000 ns'
    untraced 0 run -- echo 'Average over 1 runs is 8.25 ms (percentile time is 8.25).'
    same "$(printed)" 'latency_mean=8250000 ns'
}

test_a_known_tool_that_gives_no_figure_is_said() {
    untraced 0 run -- printf '&&&& %s TensorRT.trtexec # trtexec --buildOnly\n' RUNNING PASSED
    has <(head -n 1 out) 'gave no figure, so only its whole execution is timed'
    untraced 0 run -- grep -m2 '^|' "$SAMPLES/llama-bench.md"
    is_flagged unread
}
