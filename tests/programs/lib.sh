# shellcheck shell=bash disable=SC2119,SC2120
# Helpers for tests that measure a user's program.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"

# p.ini, with further lines after [power]: one execution, and no waiting.
once() {
    printf '%s\n' '[run]' 'repeats = 1' 'warmup = 0' 'sample_time = 0' '[program]' 'warmup_runs = 0' '[power]' 'idle_time = 0' "$@" >p.ini
}

# measure STATUS FOLDER ARGUMENT...
measure() {
    [ -f p.ini ] || config p.ini '[power]' 'idle_time = 0'
    jm "$1" run p.ini -o "${@:2}"
}

# The same with no GPU, so that the timed execution is the only one. It replaces the folder.
untraced() {
    [ -f p.ini ] || once
    rm -rf "$2"
    JETMARK=$BUILD/no-cuda/jetmark measure "$@"
}

# With no watts to read, a repeat is one execution and does not wait for a sensor.
orin_without_rails() {
    board orin_nano_super
    rm -r board/sys/bus/i2c/drivers/ina3221
}

# Into ./run, with jetmark's process id in $!.
in_background() {
    mkdir -p .root
    TMPDIR=$PWD "$BUILD/no-cuda/jetmark" run p.ini -o run --sysroot .root "$@" >out 2>err &
}

# until_seen_off_the_gpu FOLDER COMMAND...: runs the command, which measures into that folder, until jetmark has seen
# the whole program leave the GPU alone. On a busy machine a process may end while it is held up, which is no evidence.
until_seen_off_the_gpu() {
    for _ in {1..20}; do
        rm -rf "$1"
        "${@:2}"
        ! grep -qx program_gpu,unopened "$1/run.csv" || return 0
    done
    fail "never seen off the GPU: ${*:2}"
}

# figure METRIC [COLUMN]: of the program, in each repeat of ./run.
figure() {
    cells run/repeats.csv "${2:-median}" benchmark=program "metric=$1"
}

# script FILE LINE...
script() {
    printf '%s\n' '#!/bin/bash' "${@:2}" >"$1"
    chmod +x "$1"
}

# is_gone FILE: the process whose id it holds. In a container nobody may reap it.
is_gone() {
    [ -s "$1" ] || fail "$1 holds no process id"
    ! grep -qs '^State:.[^Z]' "/proc/$(cat "$1")/status" || return 1
}

# A program that marks frames writes a line to ./clock for each that should count: how long it took by readings inside
# the range and outside it, then when it ended, likewise. The truth lies between the two, however busy the machine is.

# own_quantile COLUMN FRACTION
own_quantile() {
    cut -d' ' -f"$1" clock | sort -n | awk -v fraction="$2" '
        { sorted[NR - 1] = $1 }
        END { at = fraction * (NR - 1); low = int(at); printf "%.0f", sorted[low] + (sorted[low + 1] - sorted[low]) * (at - low) }'
}

agrees_with_own_clock() {
    local count pair
    count=$(wc -l <clock)
    same "$(figure p50 samples)" "$count"
    for pair in p50:0.5 p99:0.99 p999:0.999 max:1; do
        holds "$(figure "${pair%:*}") >= 0.999 * $(own_quantile 1 "${pair#*:}") && $(figure "${pair%:*}") <= 1.001 * $(own_quantile 2 "${pair#*:}")"
    done
    holds "$(figure rate) >= 0.999e9 * ($count - 1) / ($(own_quantile 4 1) - $(own_quantile 3 0))"
    holds "$(figure rate) <= 1.001e9 * ($count - 1) / ($(own_quantile 3 1) - $(own_quantile 4 0))"
}

PIPELINE=$BUILD/double/pipeline

need_nvtx() {
    grep -qa NVTX_INJECTION "$PIPELINE" || skip "needs the CUDA toolkit's nvtx3 headers"
}

in_folder() {
    local -x WORK=$PWD/$1
    mkdir "$1"
    cd "$1" || return
    "${@:2}"
}

# side_by_side FUNCTION ARGUMENTS...: calls it with the words of each of ARGUMENTS, all at once and each in a folder of
# its own. Programs that mostly sleep then cost the time of one.
side_by_side() {
    local job_ids=() index status=0 words
    for ((index = 2; index <= $#; index++)); do
        read -ra words <<<"${!index}"
        in_folder "case$index" "$1" "${words[@]}" >"case$index.log" 2>&1 &
        job_ids[index]=$!
    done
    for index in "${!job_ids[@]}"; do
        wait "${job_ids[index]}" || {
            status=1
            echo "with ${!index}: $(cat "case$index.log")" >&2
        }
    done
    rm -rf case[0-9]*
    return $status
}

# The flags of the program's timed rows in a folder, ./run by default, each once.
program_flags() {
    cells "${1:-run}/repeats.csv" flags benchmark=program timer=host | tr ' ' '\n' | LC_ALL=C sort -u | paste -sd' '
}

is_flagged() {
    [[ " $(program_flags "${2:-run}") " == *" $1 "* ]] || fail "not flagged $1, only: $(program_flags "${2:-run}")"$'\n'"$(cat out)"
}

is_sound() {
    [[ ! $(program_flags "${1:-run}") =~ crashed|short|background|stalled|cpu-fallback|work-pending ]] ||
        fail "flagged $(program_flags "${1:-run}")"$'\n'"$(cat out)"
}
