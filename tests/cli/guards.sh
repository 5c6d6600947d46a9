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

# The sensors are looked for again after each change. The GPU's zone, which still answers, is no guard for the CPU.
test_zones_that_a_change_takes_away_stop_the_sweep_and_its_resumption() {
    board orin_nano_super
    mkdir zones
    cp board/usr/bin/jetson_clocks sound
    echo 'mv sys/class/thermal/thermal_zone[03] ../zones/' >>board/usr/bin/jetson_clocks
    sweep 3 --modes 15W,MAXN_SUPER --clocks max
    has err 'temperature can no longer be read'
    lacks board/fixture/log 'nvpmodel -m 2'
    cp sound board/usr/bin/jetson_clocks
    on_board 3 run --resume run
    has err 'temperature can no longer be read'
    lacks board/fixture/log 'nvpmodel -m 2'
    mv zones/* board/sys/class/thermal/
    as_found
    on_board 0 run --resume run
    as_found
}

test_a_board_with_no_zone_for_its_cpu_is_guarded_by_the_others() {
    board orin_nano_super
    rm -r board/sys/class/thermal/thermal_zone[03]
    sweep 0 --clocks max
    lacks err 'cannot stop for heat'
    rm -r run
    echo 'rm -rf sys/class/thermal/thermal_zone1' >>board/usr/bin/jetson_clocks
    sweep 3 --modes 15W,MAXN_SUPER --clocks max
    has err 'temperature can no longer be read'
}

test_blind_readings_add_up_over_brief_repeats() {
    board orin_nano_super
    sed -i 's/^idle_time = 0/&\ninterval = 1s/' c.ini
    jm 3 --sysroot board run c.ini -o run --repeats 20 -- rm -rf board/sys/class/thermal/thermal_zone{0,3}
    has err 'temperature can no longer be read'
}

test_a_soak_that_goes_blind_stops_though_it_changed_nothing() {
    board orin_nano_super
    jm 3 --sysroot board run soak -o run --duration 20s -- sh -c 'rm -r board/sys/class/thermal/thermal_zone[03]; exec sleep 60'
    has err 'temperature can no longer be read'
}

test_doctor_does_not_pass_the_heat_of_a_board_whose_cpu_zones_are_silent() {
    board orin_nano_super
    : >board/sys/class/thermal/thermal_zone0/temp
    : >board/sys/class/thermal/thermal_zone3/temp
    on_board 0 doctor
    matches out '^unknown +heat .*cannot stop for heat'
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

# loses_its_rail STATUS REPEATS EXECUTIONS: in those executions of a program, a rail is silent for the second half.
# shellcheck disable=SC2016
loses_its_rail() {
    board orin_nano_super
    printf '%s\n' '[run]' "repeats = $2" '[program]' 'warmup_runs = 0' '[sweep]' 'probe_time = 0' '[power]' 'idle_time = 0' \
        'load_time = 100ms' 'interval = 10ms' >c.ini
    printf '%s\n' 'rail=board/sys/bus/i2c/drivers/ina3221/1-0040/hwmon/hwmon3/curr1_input' 'echo >>executions' 'sleep 0.5' \
        '[[ $(wc -l <executions) != $1 ]] || : >$rail' 'sleep 0.7' 'echo 900 1<>$rail' >app
    JETMARK=$BUILD/no-cuda/jetmark jm "$1" --sysroot board run c.ini -o run -- bash app "$3"
}

test_watts_need_readings_across_the_whole_load() {
    loses_its_rail 3 2 '[123]'
    same "$(distinct run/repeats.csv status timer=sensor) $(cells run/summary.csv status metric=wall)" 'failed ok'
    has <(cells run/summary.csv note metric=energy) 'miss part of the load'
    same "$(wc -l <executions)" 3
}

test_a_repeat_with_one_gap_in_its_watts_is_measured_again() {
    loses_its_rail 0 1 1
    has err 'had a gap, so repeat 1 is measured again'
    same "$(wc -l <executions) $(cells run/summary.csv median metric=power)" '2 4.5'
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
