# shellcheck shell=bash disable=SC2016
# --service: a unit or a process that works for the program counts as its own.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

# The made-up processes have ids that no real one can have.
SERVER=5000001
RUNNER=5000002

# Makes ./process PID NAME PARENT TICKS [CHILDREN'S TICKS], which plays the kernel, and an idle server of 100 MiB.
serve() {
    script process 'mkdir -p board/proc/$1/fd' 'echo "$2" >board/proc/$1/comm' \
        'echo "$1 ($2) S $3 0 0 0 0 0 0 0 0 0 $4 0 ${5:-0} 0 20 0 1 0 $1" >new' 'mv new board/proc/$1/stat'
    mkdir -p board/proc
    echo 'cpu  0 0 0 0' >board/proc/stat
    ./process $SERVER server 1 0
    echo "99999 $((104857600 / $(getconf PAGESIZE))) 0" >board/proc/$SERVER/statm
    echo 'Pss: 102400 kB' >board/proc/$SERVER/smaps_rollup
    once '[sweep]' 'probe_time = 0' 'cool_limit = 0'
}

# client LINE...: for which the board spends 50 s of CPU time. The lines say who spent it.
client() {
    script client "$@" 'echo "cpu  5000 0 0 0" >board/proc/stat'
}

# ask STATUS OPTION...
ask() {
    rm -rf run
    jm "$1" run p.ini --sysroot board -o run "${@:2}" -- ./client
}

untraced_ask() {
    JETMARK=$BUILD/no-cuda/jetmark ask "$@"
}

is_its_own() {
    is_empty "$(figure wall flags)"
    holds "$(figure cpu) > 5"
}

test_load_that_comes_and_goes_is_named_with_the_option() {
    serve
    printf 'server\0--token=secret\0' >board/proc/$SERVER/cmdline
    client "./process $SERVER server 1 5000"
    untraced_ask 0
    is_flagged busy
    matches err "server \(pid $SERVER\) used .* --service server$"
    finds_none -r secret out err run
    serve
    ./process $RUNNER server 1 0
    untraced_ask 0
    has err "--service $SERVER"
}

by_name() {
    serve
    client "./process $SERVER server 1 5000"
    untraced_ask 0 --service "$1"
    is_its_own
    holds "$(figure peak_memory) >= 104857600"
}

test_a_process_counts_by_its_name_or_its_id() {
    side_by_side by_name server $SERVER
}

test_what_it_starts_counts_once() {
    serve
    client "./process $RUNNER runner $SERVER 5000"
    untraced_ask 0 --service server
    is_its_own
    # The runner ends and is waited for, and a stranger does as much work again.
    rm -r board/proc/$RUNNER
    serve
    client "./process $RUNNER runner $SERVER 2500" 'sleep 0.3' "rm -r board/proc/$RUNNER" "./process $SERVER server 1 0 2500"
    untraced_ask 0 --service server
    is_flagged busy
}

# in_unit HIERARCHY NAME
in_unit() {
    local unit=board/sys/fs/cgroup/$1/system.slice/llm.service
    serve
    mkdir -p "$unit/workers"
    echo $SERVER >"$unit/cgroup.procs"
    client "echo $RUNNER >$unit/workers/cgroup.procs" "./process $RUNNER daemon 1 5000"
    untraced_ask 0 --service "$2"
    is_its_own
}

test_a_unit_counts_with_cgroup_v1_and_v2() {
    side_by_side in_unit 'systemd llm' '. llm.service'
}

test_a_name_that_matches_nothing_is_refused_before_any_change() {
    board orin_nano_super
    serve
    remember
    client
    ask 2 --modes all --service server --service sevrer
    has err "no running unit or process is called 'sevrer'"
    [ ! -e run ] || fail "a run was begun"
    as_found
    config p.ini '[program]' 'service = server'
    ask 2
    has err service
}

# An Orin whose server holds the GPU and keeps it busy.
serve_on_the_gpu() {
    orin_without_rails
    serve
    ln -s /dev/nvgpu/igpu0/ctrl board/proc/$SERVER/fd/7
    echo 900 >board/sys/class/devfreq/17000000.gpu/device/load
    script client true
}

test_its_gpu_work_is_no_other_load_but_still_forbids_a_change() {
    serve_on_the_gpu
    untraced_ask 0
    is_flagged busy
    untraced_ask 0 --service server
    is_empty "$(figure wall flags)$(cells run/settings.csv flags)"
    ask 3 --service server --modes all
    has err 'give --allow-busy'
}

test_a_strangers_gpu_work_is_still_other_load() {
    serve_on_the_gpu
    ./process $RUNNER stranger 1 0
    ln -s /dev/nvgpu/igpu0/ctrl board/proc/$RUNNER/fd/7
    script stranger "for ticks in {1..300}; do ./process $RUNNER stranger 1 \${ticks}00; sleep 0.03; [ ! -e end ] || exit 0; done"
    ./stranger &
    untraced_ask 0 --service server
    touch end
    wait
    is_flagged busy
}

test_a_client_of_a_service_with_the_gpu_has_not_fallen_back() {
    serve
    ln -s /dev/nvgpu/igpu0/ctrl board/proc/$SERVER/fd/7
    script client 'sleep 0.1'
    ask 0 --service server
    same "$(fact run program_gpu)" opened
    has err 'the service has the GPU'
}

test_the_command_for_resuming_keeps_it() {
    serve
    script client 'read -r _ _ _ jetmark _ </proc/$PPID/stat' 'kill -TERM $jetmark' 'sleep 5'
    untraced_ask 3 --service server
    has err '--service server -- ./client'
}

test_a_real_service_is_counted_and_left_running() {
    [ ! -e /etc/nv_tegra_release ] || skip "it takes no sysroot, and a test keeps off the board"
    timeout 30 "$BUILD/double/consumer" until=go take=80 print=done until=end >answer &
    local service=$!
    once
    script client 'touch go' 'until [ -s answer ]; do sleep 0.05; done'
    exits 0 "$BUILD/no-cuda/jetmark" run p.ini -o run --service $service -- ./client
    touch end
    wait $service
    holds "$(figure peak_memory) / 1048576 > 78"
}
