# shellcheck shell=bash disable=SC2119,SC2120
# Helpers for tests on a fixture board, which lies in ./board.

# shellcheck source=tests/boards/boards.sh
. "$ROOT/tests/boards/boards.sh"

# Everything that the board's owner could see.
board_state() {
    (
        cd board || exit
        # Tests take files and folders away, and what is left must still be listed.
        grep -ra '' sys var/lib/nvpmodel || true
        find etc/systemd var/lib/jetmark ! -type d ! -name changes.log 2>/dev/null || true
    ) | tr -d '\0' | LC_ALL=C sort
}

# What decides a figure, as FILE:VALUE lines. With STEPS_WATCH=$WATCH a sweep leaves that in seen/SETTING.
clock_state() (
    cd board/sys || exit
    shopt -s nullglob
    files=(class/devfreq/{[15]7000000.*,gpu-gpc-?,bwmg?}/{min,max,cur}_freq class/devfreq/*/device/enable_3d_scalin?
        kernel/debug/bpmp/debug/{clk/emc/{rat?,mrq*},bwmgr/*} kernel/debug/clk/*/clk_{rat?,stat?})
    for core in devices/system/cpu/cpu[0-9]*; do
        [ ! -e "$core/online" ] || { read -r online <"$core/online" && [ "$online" = 1 ]; } || continue
        files+=("$core"/cpuidle/*/disable "$core"/cpufreq/scaling_{min,cur}_freq)
    done
    grep -sH '' "${files[@]}" || true
)
# shellcheck disable=SC2034
WATCH="$(declare -f clock_state); mkdir -p seen; clock_state >\"seen/\${1/\\//-}\""

# Writes to the board as its owner would: put FILE VALUE...
put() {
    board/fixture/kernel --all "$@"
}

# freeze FILE VALUE: it reads that from now on, whatever the kernel does.
freeze() {
    echo "$2" >"$1"
    printf '%s ' "$(realpath --relative-to=board "$1")" >>board/fixture/frozen
}

# board NAME [locked]: a fresh one; remembers how it is. NAME-otherwise has all that is in doubt the other way.
board() {
    rm -rf board
    cp -a "$BUILD/boards/$1" board
    [ -z "${2:-}" ] || "$PWD/board/usr/bin/jetson_clocks"
    remember
    brief
}

remember() {
    : >board/fixture/log
    : >board/fixture/writes
    board_state >original
    [ -s original ] || fail "there is no board to remember"
}

as_found() {
    board_state | diff original - >difference || fail "the board differs from its original:"$'\n'"$(head -n 12 difference)"
}

# c.ini, with further lines: the least that can be measured, and no waiting.
brief() {
    printf '%s\n' '[run]' 'repeats = 1' 'warmup = 0' 'sample_time = 0' 'governor_limit = 0' '[sweep]' 'probe_time = 0' 'cool_limit = 0' \
        'settle_limit = 0' '[launch]' 'variants = null-kernel' '[power]' 'idle_time = 0' "$@" >c.ini
}

on_board() {
    jm "$1" "${@:2}" --sysroot board
}

sweep() {
    on_board "$1" run c.ini -o run "${@:2}"
}

# Boots for as long as the board goes down. The last unit's exit status is in $unit_status.
# shellcheck disable=SC2034
boots() {
    for _ in $(seq 12); do
        [ -e board/fixture/going-down ] || return 0
        unit_status=0
        "$PWD/board/fixture/boot" >out 2>err || unit_status=$?
    done
    fail "the board is in a boot loop"
}

reboot_count() {
    grep -c '^reboot' board/fixture/log || true
}

# follow_advice STATUS PATTERN [FILE]: runs the printed command that the pattern picks, as a person would.
# Advice can be to reboot, so only a command that stays inside the fixture is ever run.
follow_advice() {
    local line fixture
    fixture=$(realpath board)
    line=$(grep -m1 -E -- "^  (sudo )?/.*$2" "${3:-err}") || fail "no advice like '$2': $(cat "${3:-err}")"
    line=${line#  } line=${line#sudo }
    [[ $line == "$fixture"/* || $line == "$JETMARK "*" --sysroot $fixture" ]] || fail "this leaves the fixture: $line"
    SHUTDOWN_ENDS='' exits "$1" bash -c "$line" <<<YES
}

gpu_file() {
    local folders=(board/sys/class/devfreq/{[15]7000000.*,gpu-gpc-0})
    for folder in "${folders[@]}"; do
        [ ! -d "$folder" ] || echo "$folder/$1"
    done
}

await() {
    for _ in $(seq 1500); do
        ! "$@" || return 0
        sleep 0.02
    done
    fail "never true: $*"
}
