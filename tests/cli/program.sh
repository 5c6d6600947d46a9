# shellcheck shell=bash disable=SC2016
# The user's own program.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"
APP=$BUILD/double/app

kernel() {
    cells run/summary.csv "${3:-median}" "variant=$1" "metric=$2"
}

test_kernels_and_copies_are_counted_across_child_processes() {
    JETMARK_DOUBLE=kernel-ns=700 measure 0 run -- /bin/sh -c '"$0" 2500 && "$0" 500' "$APP"
    conv=$(distinct run/summary.csv variant benchmark=kernel | grep -o 'conv\.[0-9a-f]*')
    same "$(kernel "$conv" calls) $(kernel "$conv" total) $(kernel "$conv" mean) $(kernel tiny calls) $(kernel memcpy-HtoD calls)" '3000 2100000 700 2 4'
    same "$(kernel "$conv" total note)" '"void net::conv<float, 3>(float const*)"'
    same "$(kernel tiny total flags) $(distinct run/summary.csv benchmark)" 'minor kernel program'
    holds "$(kernel sh gpu_busy) > 0 && $(kernel sh gpu_busy) < 100"
    matches out '2.10 ms +3000 +700 ns +700 ns +700 ns +void net::conv'
    xmllint --noout run/plots/kernels.svg
}

test_wall_time_is_not_the_traced_executions() {
    measure 0 run --repeats 1 -- /bin/sh -c '"$0"; [ -z "$CUDA_INJECTION64_PATH" ] || sleep 2' "$APP"
    holds "$(kernel sh wall) < 2e9 && $(kernel sh tracing_overhead) > 0"
    same "$(grep -o ', [a-z-]*$' run/program.log | paste -sd '')" ', warm-up, timed, traced'
}

test_check_names_the_kernel_that_slowed() {
    JETMARK_DOUBLE=kernel-ns=1000 measure 0 before -- "$APP"
    JETMARK_DOUBLE=kernel-ns=1200 measure 0 after -- "$APP"
    jm 1 check before after
    matches out '^kernel/conv\.[0-9a-f]{6} total .*\+20\.0%'
    tr '\n' ' ' <out >joined
    matches joined "worse \\(.* kernel/conv.* not gated: .*kernel/tiny total \\(under 1% of the GPU's time\\)"
    JETMARK_DOUBLE=cupti=refuse measure 0 untraced -- "$APP"
    printf '[check]\ngate = kernel\n' >kernels.ini
    jm 2 check before untraced --config kernels.ini
    has err trace-as-root
}

test_arguments_arrive_as_typed_and_are_not_published() {
    JETMARK=$BUILD/no-cuda/jetmark
    measure 0 run -- printf '<%s>' 'a b' '$(touch pwned)' '' --repeats -o -- '*'
    has run/program.log '<a b><$(touch pwned)><><--repeats><-o><--><*>'
    [ ! -e pwned ]
    sed -i 's/^sysroot,yes/sysroot,no/' run/run.csv
    jm 0 publish run -o shared
    finds_none -r pwned shared
    is_empty "$(find shared -name '*.log')"
    has shared/summary.csv program/printf
}

test_a_program_that_never_ends_is_waited_for_once() {
    untraced 3 run --repeats 3 --timeout 0.2 -- sleep 77.5
    same "$(grep -c '^==' run/program.log), $(figure wall status | paste -sd' ')" '1, failed failed failed'
    has out 'stopped at the --timeout of 200ms'
}

test_a_failure_a_signal_or_a_timeout_is_a_failed_row_and_ends_the_children() {
    for pair in 'exit 4:exited with status 4' 'kill -SEGV $$:Segmentation fault'; do
        rm -rf run
        measure 3 run --repeats 1 -- /bin/sh -c "${pair%:*}"
        same "$(kernel sh wall status)|$(kernel sh wall)" 'failed|'
        has run/summary.csv "${pair#*:}"
    done
    measure 3 late --repeats 1 --timeout 0.2 -- /bin/sh -c 'setsid sleep 77.5 & sleep 77.5'
    has <(cells late/summary.csv note metric=wall status=failed) '--timeout of 200ms'
    is_empty "$(grep -las '^sleep.77\.5' /proc/[0-9]*/cmdline || true)"
}

test_a_crash_keeps_what_was_traced() {
    measure 3 run --repeats 1 -- "$APP" 50 crash
    same "$(kernel tiny calls) $(kernel app gpu_time status)" '1 failed'
    has out 'The trace is incomplete'
}

test_each_obstacle_to_tracing_is_named_and_the_program_still_timed() {
    while IFS='|' read -r variable arguments wanted; do
        rm -rf run
        # shellcheck disable=SC2086
        (export "${variable?}" && measure 0 run --repeats 1 -- $arguments)
        same "$(kernel "$(fact run program)" wall status) $(kernel "$(fact run program)" gpu_time status)" 'ok skipped'
        has run/summary.csv "$wanted"
    done <<END
JETMARK_DOUBLE=cupti=refuse|$APP|needs root
JETMARK_DOUBLE=cupti=busy|$APP|held by another profiler
JETMARK_DOUBLE=cupti-drop=tiny|$APP|1 records were dropped
JETMARK_DOUBLE=driver=none|/bin/true|no GPU
CUDA_INJECTION64_PATH=/other.so|$APP|another profiler is attached
A=1|$APP 5 own-cupti|uses CUPTI or a profiler itself
END
    until_seen_off_the_gpu run measure 0 run --repeats 1 -- /bin/true
    same "$(figure wall status) $(figure gpu_time status)" 'ok skipped'
    has run/summary.csv 'no process of the program opened the GPU'
}

test_under_sudo_it_runs_as_the_user() {
    need_root
    need_user
    chmod 755 "$WORK"
    SUDO_UID=65534 SUDO_GID=65534 measure 0 run --repeats 1 --trace-as-root -- /bin/sh -c 'echo "I am $(id -u) $(id -G) $HOME"'
    same "$(grep 'I am' run/program.log | uniq | cut -d' ' -f3,4 | paste -sd,)" '65534 65534,0 0'
    same "$(grep 'I am' run/program.log | cut -d' ' -f5 | uniq)" "$(getent passwd 65534 | cut -d: -f6)"
    SUDO_UID=65534 SUDO_GID=65534 JETMARK_DOUBLE=cupti=refuse measure 0 refused --repeats 1 -- "$APP"
    has err 'use sudo and --trace-as-root'
    SUDO_UID=65534 SUDO_GID=65534 JETMARK_DOUBLE=cupti=crash measure 0 crashed --repeats 1 -- "$APP"
    has err 'use sudo and --trace-as-root'
}

test_a_cpu_program_is_swept_and_gated_with_no_gpu() {
    JETMARK=$BUILD/no-cuda/jetmark
    board nano
    config p.ini '[sweep]' 'probe_time = 0' '[power]' 'idle_time = 0' 'load_time = 700ms' 'interval = 5ms' '[program]' 'warmup_runs = 0'
    measure 0 quick --sysroot board --modes all --clocks max --repeats 4 -- sleep 0.03
    as_found
    holds "($(cells quick/summary.csv median metric=energy setting=5W/max) / 2.1e-9 / $(cells quick/summary.csv median metric=wall setting=5W/max) - 1) ^ 2 < 0.2"
    measure 0 slow --sysroot board --modes all --clocks max --repeats 4 -- sleep 0.1
    jm 1 check quick slow
    matches out '^MAXN/max program/sleep wall .* \+[0-9.]+%'
    jm 0 advise quick
    has out 'Your program, by program/sleep'
}

test_a_program_is_never_started_unattended() {
    board orin_nano_super
    config p.ini '[sweep]' 'probe_time = 0' '[power]' 'idle_time = 0' 'load_time = 600ms' 'interval = 2ms'
    measure 2 run --sysroot board --modes all --allow-reboot -- /bin/true
    has err unattended
    JETMARK_DOUBLE=driver=none measure 5 run --sysroot board --modes 25W,7W -- /bin/sleep 0.04
    lacks err '--resume '"$PWD"'/run --allow-reboot'
    has err "--sysroot $PWD/board -- /bin/sleep 0.04"
    JETMARK_DOUBLE=driver=none on_board 2 run --resume run
    has err 'give it again after --'
    JETMARK_DOUBLE=driver=none jm 2 run --resume run --sysroot board -- /bin/sleep 9
    JETMARK_DOUBLE=driver=none jm 5 run --resume run --sysroot board -- /bin/sleep 0.04
}

test_each_step_across_reboots_is_one_command_to_paste() {
    JETMARK=$BUILD/no-cuda/jetmark
    board agx_orin_jp6 locked
    once 'load_time = 600ms' 'interval = 2ms' '[sweep]' 'probe_time = 0' 'cool_limit = 0' 'settle_limit = 0'
    script "my node" 'echo "$1" >>started; echo 7 fps; sleep 0.06'
    measure 5 run --sysroot board --modes all --allow-busy --metric 'speed:fps=(\d+) fps' -- './my node' "it's \$x"
    mkdir home
    for _ in $(seq 12); do
        if grep -q '^  if ' err; then
            same "$(grep -c '^  ' err)" 1
            line=$(sed -n 's/^  //; T; s/sudo //g; p' err)
            # It reboots, so every program that it names has to be the fixture's.
            inside=${line//"$(realpath board)"\/usr\/sbin\/nvpmodel/}
            [[ ${inside//"$(realpath board)"\/sbin\/reboot/} != *@(nvpmodel|reboot)* ]] || fail "this leaves the fixture: $line"
            [[ $line == *' --allow-busy '* ]]
        fi
        (cd home && SHUTDOWN_ENDS='' bash -c "$line") >out 2>err </dev/null || same $? 5
        [ "$(fact run state)" != complete ] || break
        cp started before
        cp err pasted
        boots
        cp pasted err
        cmp started before
    done
    same "$(fact run state) $(sort -u started)" "complete it's \$x"
    same "$(cells run/summary.csv median metric=speed | paste -sd' ')" '7 7 7 7'
    has board/fixture/log 'boot'
    exits 0 "$PWD/board/usr/sbin/nvpmodel" -q
    has out MODE_30W
}

test_workers_that_end_without_their_exit_handlers_are_counted() {
    once
    measure 0 run -- /bin/sh -c '"$0" 500 _exit & "$0" 500 _exit; wait' "$APP"
    same "$(cells run/summary.csv median benchmark=kernel metric=calls | sort -n | paste -sd' ') $(kernel sh gpu_time status)" '2 4 1000 ok'
}

test_work_left_in_the_background_is_remarked_on_and_ended() {
    once
    untraced 0 run -- /bin/sh -c 'sleep 20 & echo $! >pid'
    has err "end a launcher with 'wait'"
    [[ $(figure wall flags) == *background* ]]
    is_gone pid
}

test_a_wrapped_program_has_time_to_stop_its_motors() {
    once
    script motor "trap 'sleep 0.2; : >stopped; exit' TERM" ': >up' 'while :; do sleep 0.05; done'
    script wrapper ./motor 'echo done'
    in_background -- ./wrapper
    await test -e up
    kill -TERM $!
    wait $! || same $? 3
    [ -e stopped ]
}

test_a_program_does_not_outlive_a_killed_jetmark() {
    once
    script wrapper 'setsid sleep 60 & echo $! >pid' wait
    in_background -- ./wrapper
    await test -s pid
    kill -KILL $!
    await is_gone pid
}

# jetmark sleeps through the program's end, and well beyond it.
test_the_time_that_jetmark_is_suspended_is_not_the_programs() {
    once
    script work 'echo $$ >pid' 'until [ -e go ]; do sleep 0.01; done'
    began=$(date +%s%N)
    in_background -- ./work
    await test -s pid
    kill -STOP $!
    touch go
    await is_gone pid
    ended=$(date +%s%N)
    sleep 0.5
    kill -CONT $!
    wait $!
    holds "$(figure wall) < $ended - $began + 0.1e9"
}

test_the_log_keeps_the_start_and_the_end_and_cannot_be_erased() {
    once
    script talker 'echo first words' 'echo warning >/dev/stderr' 'yes 0123456789012345678901234567890123456789 | head -c 4M' 'echo last words'
    untraced 0 run --repeats 2 -- ./talker
    same "$(grep -c 'first words' run/program.log) $(grep -c 'warning' run/program.log) $(grep -c 'last words' run/program.log)" '2 2 2'
    has run/program.log 'bytes are left out here'
    holds "$(stat -c %s run/program.log) < 700000"
}

test_a_program_alone_brings_no_other_case() {
    jm 0 run --dry-run -- /bin/true
    has out 'of 1 case '
    jm 0 run --dry-run --only launch/null-kernel -- /bin/true
    has out 'of 2 cases'
    jm 2 run -- ./absent
    jm 2 run --timeout 5
    jm 2 run --
    jm 2 list -- /bin/true
}
