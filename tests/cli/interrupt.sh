# shellcheck shell=bash
# Sweeps that are cut short. `make test` takes a sample of the boards and steps; `make test-thorough` takes them all.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
# shellcheck source=tests/sample.sh
. "$ROOT/tests/sample.sh"
JETMARK=$BUILD/double/jetmark-stepped

declare -A OTHER_MODE=([nano]=5W [tx2]=MAXN [agx_xavier]=0 [xavier_nx]=8 [orin_nx]=25W [orin_nano_jp72]=0
    [agx_orin_jp5]=MAXN [agx_orin_jp6]=15W [orin_nano_super]=7W [thor]=90W)

# Leaves the exit status of the last jetmark, be it the unit's, in $unit_status.
# shellcheck disable=SC2086
sweep_through() {
    board "$1" $2
    rm -rf run steps
    unit_status=0
    export STEPS_FILE=$PWD/steps
    "$JETMARK" run c.ini -o run --sysroot board --allow-reboot --modes "${OTHER_MODE[$1]}" --clocks max,gpu-max+emc-max \
        >out 2>err || unit_status=$?
    boots
    unset STEPS_FILE
}

# After the signal there is no reboot, unless it came while nvpmodel was being told to make one.
check_after_signal() {
    [ "$unit_status" = 3 ] || [ "$unit_status" = 0 ] || fail "exit $unit_status: $(cat err)"
    [ "$(sed -n "$1p" all-steps | cut -d' ' -f1)" = reboot ] ||
        same "$(reboot_count)" "$(head -n "$1" all-steps | grep -c '^reboot' || true)"
    [ ! -e board/etc/systemd/system/jetmark-resume.service ]
    if grep -q 'To finish the job' err; then
        follow_advice 5 'restore --allow-reboot'
        boots
    fi
}

check_after_kill() {
    status=0
    "$JETMARK" restore --allow-reboot --sysroot board >out 2>err || status=$?
    [ "$status" = 0 ] || [ -e board/fixture/going-down ] || fail "restore exits $status: $(cat err)"
    boots
}

interrupt_each_step() {
    sweep_through "$1" "${2:-}"
    same "$unit_status" 0
    mv steps all-steps
    tried=0
    for step in $(seq "$(wc -l <all-steps)"); do
        for signal in INT TERM HUP PIPE KILL; do
            [ -n "${THOROUGH:-}" ] || [ $((tried++ % 101)) = 17 ] || continue
            # A caught signal is only looked at between writes to the board, so one such write stands for its run.
            [ -z "${THOROUGH:-}" ] || [ $signal = KILL ] || [ "$(sed -n "$((step - 1)),${step}p" all-steps | grep -c '^board')" != 2 ] || continue
            echo "$1: SIG$signal before step $step, $(sed -n "${step}p" all-steps)" >where
            trap 'cat where >&2' EXIT
            STEPS_AT=$step STEPS_SIGNAL=$(kill -l $signal) sweep_through "$1" "${2:-}" 2>/dev/null
            if [ $signal = KILL ]; then check_after_kill; else check_after_signal "$step"; fi
            as_found
        done
    done
    [ -f where ] || fail "no step was interrupted"
}

declare -A FOUND=([tx2]=locked [agx_xavier]=locked [orin_nano_jp72]=locked [agx_orin_jp5]=locked [orin_nano_super]=locked)
# The half that bad_file.sh leaves out.
# shellcheck disable=SC2086
for each in $(every_other 1 $BOARDS); do eval "test_$each() { interrupt_each_step $each ${FOUND[$each]:-}; }"; done
