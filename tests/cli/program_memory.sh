# shellcheck shell=bash disable=SC2016
# A program's peak memory and cores, and its death for lack of memory.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

CONSUMER=$BUILD/double/consumer

# peak_is MIB: within 20%.
peak_is() {
    [ -z "${EMULATED:-}" ] || skip "the emulator's own memory would count"
    holds "$(figure peak_memory) / 1048576 > 0.8 * $1 && $(figure peak_memory) / 1048576 < 1.2 * $1"
}

test_two_processes_add_up() {
    script both "$CONSUMER take=60 print=a until=end >a &" "$CONSUMER take=90 print=b until=end >b &" \
        'until [ -s a ] && [ -s b ]; do sleep 0.05; done' 'sleep 0.4' 'touch end' wait
    untraced 0 run -- ./both
    peak_is 150
    same "$(figure peak_memory unit) $(figure cpu unit) $(figure cpu flags)" 'bytes cores detail'
    matches out '^program/both: wall time [0-9.]+ m?s$'
    matches out 'It used [0-9.]+ MiB of memory at its peak and [0-9.]+ cores on average\.'
}

test_processes_that_follow_each_other_do_not_add_up() {
    script turns "$CONSUMER take=80 wait=100" "$CONSUMER take=80 wait=100"
    untraced 0 run -- ./turns
    peak_is 80
}

test_a_child_in_its_busy_parents_address_space_adds_nothing() {
    [ -z "${EMULATED:-}" ] || skip 'the emulator cannot share an address space between processes'
    untraced 0 run -- "$CONSUMER" take=80 lend=600
    peak_is 80
}

test_shared_pages_count_once_until_they_are_written() {
    untraced 0 run -- "$CONSUMER" take=80 fork fork wait=400
    peak_is 80
    untraced 0 run -- "$CONSUMER" take=80 fork wait=200 rewrite wait=800
    peak_is 160
}

test_a_peak_between_two_looks_is_not_missed() {
    untraced 0 run -- "$CONSUMER" take=64 free
    peak_is 64
}

test_cores_are_the_cpu_time_of_all_processes_over_the_time() {
    untraced 0 run -- "$CONSUMER" fork spin=200 wait=200
    holds "$(figure cpu) * $(figure wall) > 0.39e9 && $(figure cpu) * $(figure wall) < 0.5e9"
}

test_cores_are_those_of_the_window() {
    untraced 0 run --ready go --duration 700ms -- "$CONSUMER" spin=300 print=go wait=9000
    holds "$(figure cpu) < 0.03"
    untraced 0 run --ready go --duration 700ms -- "$CONSUMER" wait=300 print=go spin=9000
    holds "$(figure cpu) > 0.05 && $(figure cpu) < 1.1"
}

test_a_printed_figure_keeps_its_name() {
    untraced 0 run --metric 'cpu:%=cpu (\d+)' --metric 'peak_memory:MiB=peak (\d+)' -- echo cpu 42 peak 7
    same "$(figure cpu) $(figure cpu unit) $(figure peak_memory) $(figure peak_memory unit)" '42 % 7 MiB'
}

test_they_are_shown_and_compared_but_gate_nothing() {
    untraced 0 small --repeats 3 --metric 'speed:fps=(\d+)' -- "$CONSUMER" take=8 print=30
    untraced 0 large --repeats 3 --metric 'speed:fps=(\d+)' -- "$CONSUMER" take=64 print=30
    jm 0 check small large
    lacks out peak_memory
    jm 0 compare small large --format csv
    has out peak_memory
    has large/report.html 'MiB of memory at its peak'
}

# on_orin ARGUMENT...
on_orin() {
    rm -rf run
    once '[sweep]' 'probe_time = 0'
    JETMARK=$BUILD/no-cuda/jetmark jm 0 run p.ini --sysroot board -o run "$@"
}

test_a_jetsons_gpu_memory_is_added_or_said_to_be_missing() {
    orin_without_rails
    on_orin -- "$CONSUMER" take=40
    has out "the GPU's memory could not be read"
    mkdir -p board/sys/kernel/debug/nvmap/iovmm
    : >board/sys/kernel/debug/nvmap/iovmm/clients
    printf '%s\n' 'CLIENT PROCESS PID SIZE' 'user my model OWN 204800K' 'user Xorg 5000001 900000K' 'total 1104800K' >clients
    script model 'sed "s/OWN/$$/" clients >board/sys/kernel/debug/nvmap/iovmm/clients' "exec $CONSUMER take=40 wait=600"
    on_orin -- ./model
    peak_is 240
    is_empty "$(figure peak_memory note)"
}

# The model plays the kernel: it runs those lines, and gets SIGKILL.
killed_model() {
    mkdir -p .root/proc/self
    echo 'oom_kill 3' >.root/proc/vmstat
    script model "$@" 'kill -KILL $$'
    script wrapper ./model 'exit $?'
}

COUNTED='echo oom_kill 4 >.root/proc/vmstat'

test_a_death_for_lack_of_memory_is_named() {
    local program
    killed_model "$COUNTED"
    for program in model wrapper; do
        echo 'oom_kill 3' >.root/proc/vmstat
        untraced 3 run -- "./$program"
        has run/repeats.csv 'the kernel killed it for lack of memory; take a smaller model'
    done
    echo 'oom_kill 3' >.root/proc/vmstat
    script launcher ./model 'exit 0'
    untraced 0 run -- ./launcher
    has err 'it crashed, and the kernel killed a process for lack of memory'
}

test_a_containers_limit_is_named() {
    killed_model "$COUNTED"
    mkdir -p .root/sys/fs/cgroup/memory
    echo 0::/ >.root/proc/self/cgroup
    echo 2147483648 >.root/sys/fs/cgroup/memory.max
    untraced 3 run -- ./wrapper
    has run/repeats.csv 'raise the limit of 2.00 GiB'
    echo 'oom_kill 3' >.root/proc/vmstat
    echo 4:memory:/docker/abc >.root/proc/self/cgroup
    echo 536870912 >.root/sys/fs/cgroup/memory/memory.limit_in_bytes
    untraced 3 run -- ./wrapper
    has run/repeats.csv 'raise the limit of 512 MiB'
}

test_memory_is_blamed_only_as_far_as_the_kernel_tells() {
    killed_model
    untraced 3 run -- ./wrapper
    lacks run/repeats.csv 'lack of memory'
    echo 'pgfault 1' >.root/proc/vmstat
    untraced 3 run -- ./wrapper
    has run/repeats.csv 'the usual cause is lack of memory'
    untraced 3 run -- false
    lacks run/repeats.csv 'lack of memory'
}
