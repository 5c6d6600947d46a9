# shellcheck shell=bash disable=SC2119
# The README's sweep on every fixture board. `make test` plays each board one way, drawn by SEED; `make test-thorough`
# plays it every way, and with each doubt about it alone.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
JETMARK=$BUILD/double/jetmark-stepped

declare -A REBOOTS=([agx_xavier]=2 [agx_orin_jp5]=3 [agx_orin_jp6]=3 [orin_nx]=2 [orin_nano_super]=2 [orin_nano_jp72]=2 [thor]=2)

# Sets `found` to the distinct values of the files that a pattern picks, without starting a process.
values() {
    local line
    found=''
    while read -r line; do
        # shellcheck disable=SC2053
        [[ $line != $1:* || " $found " == *" ${line##*:} "* ]] || found+="${found:+ }${line##*:}"
    done <"$seen"
}

# Holds what the board's files said while a setting was measured against the board's description.
# shellcheck disable=SC2154
check_label() {
    local seen=seen/$1-$2 line id name offline gpu_cap emc_cap
    for line in "${modes[@]}"; do
        read -r id name offline _ _ gpu_cap emc_cap <<<"$line"
        [ "$name" != "$1" ] || break
    done
    local gpu='*devfreq/@([15]7|gpu-gpc)*' cores off min max locks
    read -ra cores <<<"${clusters[*]}"
    read -ra off <<<"${offline//[-,]/ }"
    same "$id $(grep -c state0 "$seen")" "$id $((${#cores[@]} - ${#off[@]}))"
    [ "$gpu_cap" != -1 ] || gpu_cap=${gpu_steps[-1]}
    [ "$emc_cap" -gt 0 ] || emc_cap=${emc_steps##* }
    values "$gpu/min_freq"
    min=$found
    values "$gpu/max_freq"
    max=$found
    values '*@(mrq_rate_locked|clk_state|bwmgr_halt)'
    locks=$found
    values '*/?(clk_)rate'
    same "$found" "$emc_cap"
    ((max * 10 > gpu_cap * 8 && max * 10 < gpu_cap * 11)) || fail "$1 lets the GPU reach $max"
    if [ "$2" = dynamic ]; then
        values '*/disable'
        same "$found $locks" '0 0'
        ((min <= gpu_steps[0] + gpu_floor)) || fail "$1/dynamic holds the GPU at $min"
        values '*bwmgr/min_freq'
        same "${found:-${emc_steps%% *}}" "${emc_steps%% *}"
    else
        values '*/disable'
        same "$found $min" "1 $max"
        values '*bwmgr/min_freq'
        [ "$locks" = 1 ] || same "$found" "$emc_cap"
    fi
}

sweep_all() {
    rm -rf run seen
    export STEPS_WATCH="cd $PWD; $WATCH"
    sweep "$([ -n "${REBOOTS[$1]:-}" ] && echo 5 || echo 0)" --modes all --clocks "$2" --allow-reboot
    unit_status=0
    boots
    same "$1 $unit_status $(reboot_count) $(fact run state)" "$1 0 ${REBOOTS[$1]:-0} complete"
    same "$1 $(distinct run/summary.csv status) $(distinct run/settings.csv status)" "$1 ok ok"
    as_found
    same "$(cat board/fixture/persistence)" "$persistence"
    "board_$1"
    same "$(cells run/settings.csv setting | wc -l)" $((${#modes[@]} * $(wc -w <<<"${2//,/ }")))
    for mode in $(distinct run/settings.csv mode); do
        check_label "$mode" dynamic
        check_label "$mode" max
    done
}

# sweep_board BOARD PLACE
sweep_board() {
    local FIXED=gpu-max+emc-max+cpu-max ways=("$1" "$1 locked" "$1-otherwise locked")
    if [ -n "${THOROUGH:-}" ]; then
        ways+=("$1-otherwise")
    else
        ways=("${ways[($2 + ${SEED:-1}) % 3]}")
    fi
    # Under qemu, one way is slow enough.
    [ -z "${EMULATED:-}" ] || ways=("$1 locked")
    for way in "${ways[@]}"; do
        echo "$way"
        # shellcheck disable=SC2086
        board $way
        persistence=$(cat board/fixture/persistence)
        sweep_all "$1" "dynamic,max$([[ $way != *otherwise* && -z ${THOROUGH:-} ]] || echo ",$FIXED")"
    done
    for doubt in ${THOROUGH:+$doubts}; do
        echo "$1 $doubt"
        rm -rf board
        KERNEL=$BUILD/kernel "$ROOT/tests/boards/make-board" "$1" board "$doubt"
        for _ in fresh locked; do
            remember
            persistence=$(cat board/fixture/persistence)
            sweep_all "$1" "dynamic,max,$FIXED"
            "$PWD/board/usr/bin/jetson_clocks"
        done
    done
}

place=0
for each in $BOARDS; do eval "test_$each() { sweep_board $each $((place++)); }"; done
