# shellcheck shell=bash disable=SC2119,SC2016
# A run stops when it can no longer watch the CPU's temperature, and only then.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

CPU_ZONE=board/sys/class/thermal/thermal_zone0/temp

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
    has err 'may not stop for heat'
    rm -r run
    echo 'rm -rf sys/class/thermal/thermal_zone1' >>board/usr/bin/jetson_clocks
    sweep 3 --modes 15W,MAXN_SUPER --clocks max
    has err 'temperature can no longer be read'
}

test_blind_readings_add_up_over_brief_repeats() {
    orin_without_rails
    once 'interval = 1s'
    untraced 3 run --sysroot board --repeats 30 -- bash -c 'rm -rf board/sys/class/thermal/thermal_zone{0,3}; sleep 0.1'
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
    matches out '^unknown +heat .*may not stop for heat'
}

test_a_sensor_that_was_late_to_answer_guards_from_then_on() {
    board xavier_nx
    : >$CPU_ZONE
    script app "echo 44000 >$CPU_ZONE" 'sleep 1' ": >$CPU_ZONE" 'exec sleep 60'
    jm 3 --sysroot board run soak -o run --duration 20s -- ./app
    has err 'may not stop for heat'
    has err 'temperature can no longer be read'
}

# reads_zero STATUS GPU_MILLIDEGREES
reads_zero() {
    board xavier_nx
    echo "$2" >board/sys/class/thermal/thermal_zone1/temp
    once 'load_time = 1ms'
    untraced "$1" run --sysroot board -- sh -c "echo 0 >$CPU_ZONE; sleep 2.5"
}

test_zero_degrees_is_a_reading_only_on_a_cold_chip() {
    side_by_side reads_zero '0 -500' '3 40000'
}

test_a_brief_silence_stops_nothing() {
    board xavier_nx
    once 'load_time = 1ms' 'interval = 10ms'
    untraced 0 run --sysroot board -- sh -c ": >$CPU_ZONE; sleep 0.1; echo 44000 >$CPU_ZONE; sleep 1.2"
}
