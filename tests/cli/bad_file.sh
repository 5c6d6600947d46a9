# shellcheck shell=bash disable=SC2119
# Each file that a sweep writes in turn refuses its writes, or takes them and does nothing: from the start, or after
# a few. `make test` takes a sample, drawn by SEED; `make test-thorough` takes them all.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
# shellcheck source=tests/sample.sh
. "$ROOT/tests/sample.sh"
JETMARK=$BUILD/double/jetmark-stepped

# Away and back with no reboot, so that no boot covers up a value that stayed.
declare -A MODES=([nano]='0,1' [tx2]='3,0,1' [agx_xavier]='2,0' [xavier_nx]='5,8' [agx_orin_jp5]='3,0' [agx_orin_jp6]='3,0'
    [orin_nx]='4,3' [orin_nano_super]='1,0' [orin_nano_jp72]='1,0' [thor]='1,0')

sweep_once() {
    rm -rf run seen
    status=0
    STEPS_WATCH=$WATCH "$JETMARK" run c.ini -o run --sysroot board --modes "${MODES[$1]}" \
        --clocks max,dynamic,gpu-max+emc-max+cpu-max >out 2>err || status=$?
}

# An AGX Orin reaches another mode without a reboot only from these two.
fresh() {
    board "$1"
    if [[ $1 == agx_orin* ]]; then
        echo pmode:0003 >board/var/lib/nvpmodel/status
        "$PWD/board/fixture/boot"
    fi
    [ -z "$2" ] || "$PWD/board/usr/bin/jetson_clocks"
    remember
}

# There are two ways to lock the memory, and either will do.
by_effect() {
    awk -F: '/bwmgr.min/ { low = $2 } /bwmgr.max/ { high = $2 } /mrq_rate|clk_state/ { lock = $2 } /bwmgr_halt/ { halt = $2 }
        !/bwmgr|mrq_rate|clk_state/ { print }
        END { print "memory", (lock == 1 && halt != "0") || (low && low == high) ? "locked" : lock halt low }' "$1"
}

judge() {
    [[ $status == [03] ]] || fail "exit $status: $(cat err)"
    lacks err 'the run crashed'
    for setting in $([ ! -d run ] || cells_if_any run/settings.csv setting status=ok); do
        diff <(by_effect "right/${setting/\//-}") <(by_effect "seen/${setting/\//-}") || fail "$setting is a wrong label"
    done
    if board_state | cmp -s original -; then
        lacks err 'NOT as it was found'
    else
        same "$status" 3
        has err 'NOT as it was found'
    fi
    rm -rf plain
    on_board 0 run c.ini -o plain
    # The remedy is a boot, and then a restore if the mode is wrong.
    rm board/fixture/bad-file
    "$PWD/board/fixture/boot"
    on_board 0 restore
    same "$(cat board/var/lib/nvpmodel/status)" "$(sed -n 's|^var/lib/nvpmodel/status:||p' original)"
}

spoil_each_file() {
    RANDOM=$((${SEED:-1} + $(cksum <<<"$1" | cut -d' ' -f1) % 10000))
    local ways=('' locked)
    [ -n "${THOROUGH:-}" ] || ways=("${ways[RANDOM % 2]}")
    for locked in "${ways[@]}"; do
        fresh "$1" "$locked"
        sweep_once "$1"
        same "$status" 0
        rm -rf right
        mv seen right
        mapfile -t files < <(cut -d' ' -f1 board/fixture/writes | LC_ALL=C sort -u)
        holds "${#files[@]} > 0"
        if [ -z "${THOROUGH:-}" ]; then
            # Idle states are most of the files, and all alike.
            mapfile -t files < <(printf '%s\n' "${files[@]}" | grep -vE 'cpu([1-9]|1[0-9])/cpuidle')
            files=("${files[RANDOM % ${#files[@]}]}")
        fi
        for file in "${files[@]}"; do
            faults=('refuse 0' 'ignore 0' "refuse $((1 + RANDOM % 4))" "ignore $((1 + RANDOM % 4))")
            [ -n "${THOROUGH:-}" ] || faults=("${faults[RANDOM % 2]}" "${faults[2 + RANDOM % 2]}")
            for fault in "${faults[@]}"; do
                trap 'echo "$locked: $fault $file" >&2' EXIT
                fresh "$1" "$locked"
                echo "$fault $file" >board/fixture/bad-file
                sweep_once "$1"
                judge
            done
        done
    done
}

# shellcheck disable=SC2086
for each in $(every_other 0 $BOARDS); do eval "test_$each() { spoil_each_file $each; }"; done
