# shellcheck shell=bash disable=SC2119
# What stops a sweep, and what must not keep it from restoring the board.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
JETMARK=$BUILD/double/jetmark-stepped

# Starts a sweep that sits at max for a long time; its process is $pid.
start_long_sweep() {
    board orin_nano_super
    sed -i 's/^probe_time = 0/probe_time = 60s/' c.ini
    "$JETMARK" run c.ini -o run --sysroot board --modes 15W,MAXN_SUPER --clocks max >out 2>err &
    pid=$!
    await grep -qs 'it holds' board/var/lib/jetmark/changes.log
}

ends_with() {
    local status=0
    wait "$pid" || status=$?
    same "$status" "$1"
}

test_every_signal_that_can_be_caught_restores() {
    for signal in QUIT ILL TRAP ABRT BUS FPE USR1 SEGV USR2 ALRM STKFLT XCPU VTALRM PROF IO PWR SYS RTMIN RTMAX; do
        start_long_sweep
        kill -s $signal "$pid"
        ends_with 3
        has err 'stopped by a signal'
        as_found
        rm -r run
    done
}

test_a_crash_restores() {
    board tx2
    CRASH_EXPECTED=1 STEPS_FILE=$PWD/steps STEPS_AT=1000 sweep 0 --modes MAXN --clocks max
    rm -r run
    CRASH_EXPECTED=1 STEPS_FILE=$PWD/again STEPS_AT=$(grep -n repeats.csv steps | sed -n '$s/:.*//p') sweep 3 --modes MAXN --clocks max
    has err 'the run crashed'
    as_found
}

test_a_sensor_that_blocks_restores() {
    export STEPS_STALL=$PWD/stall ASAN_OPTIONS=detect_leaks=0
    start_long_sweep
    touch stall
    ends_with 3
    has err 'a sensor does not answer'
    as_found
}

test_a_heat_guard_that_goes_blind_stops_the_sweep() {
    start_long_sweep
    mkdir zones
    mv board/sys/class/thermal/thermal_zone[03] zones/
    ends_with 3
    has err 'temperature can no longer be read'
    lacks board/fixture/log 'nvpmodel -m 2'
    mv zones/* board/sys/class/thermal/
    as_found
}

test_a_hot_board_is_not_touched() {
    board orin_nano_super
    echo 100000 >board/sys/class/thermal/thermal_zone0/temp
    sweep 3 --modes MAXN_SUPER --clocks max
    has err 'cpu-thermal is within 5 °C'
    is_empty "$(cat board/fixture/{log,writes})"
}

test_limits_that_heat_hides_are_put_back_all_the_same() {
    board orin_nano_super
    STEPS_WATCH='board/fixture/kernel --all sys/class/thermal/cooling_device1/cur_state 4' sweep 0 --clocks max
    put sys/class/thermal/cooling_device1/cur_state 0
    as_found
}

test_a_tool_that_outlives_jetmark_keeps_the_lock() {
    board orin_nano_super
    # shellcheck disable=SC2016
    sed -i 's|^log "nvpmodel .*|&; [ "$2" != 0 ] \|\| until [ -e ../go-on ]; do sleep 0.02; done|' board/usr/sbin/nvpmodel
    "$JETMARK" run c.ini -o run --sysroot board --modes 15W &
    await grep -q 'nvpmodel -m' board/fixture/log
    kill -KILL $!
    wait $! || true
    exits 1 flock -n board true
    {
        sleep 0.3
        touch go-on
    } &
    on_board 0 restore
    wait
    as_found
}

test_no_reboot_with_results_that_a_boot_erases() {
    board orin_nano_super
    mkdir board/tmp
    on_board 2 run c.ini -o board/tmp/run --modes 7W --allow-reboot
    has err 'a boot would erase board/tmp/run'
    need_root
    mkdir memory
    exits 2 unshare -m sh -c "mount -t tmpfs none memory && $JETMARK run c.ini -o memory/a/b --sysroot board --modes 7W --allow-reboot"
    is_empty "$(cat board/fixture/log)"
}
