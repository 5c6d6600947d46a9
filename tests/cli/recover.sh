# shellcheck shell=bash
# What comes after a kill, a power cut or a fault: restore, the next run, and --resume.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
JETMARK=$BUILD/double/jetmark-stepped

# Kills a sweep of a TX2 as it is about to store its fourth repeat, with the clocks locked in another mode.
killed_sweep() {
    board tx2
    arguments=(--modes 'MAXN,MAXQ' --clocks max --repeats 3)
    STEPS_FILE=$PWD/steps on_board 0 run c.ini -o whole "${arguments[@]}"
    STEPS_FILE=$PWD/again STEPS_SIGNAL=9 STEPS_AT=$(grep -n repeats.csv steps | sed -n '5s/:.*//p') sweep 137 "${arguments[@]}"
    ! board_state | cmp -s original - || fail "the kill left the board as it was found"
}

test_the_next_run_restores_first() {
    killed_sweep
    on_board 3 doctor
    matches out '^fail +journal'
    on_board 0 run c.ini -o next
    has err 'did not put the board back; restoring it first'
    same "$(distinct next/summary.csv setting) $(fact next clocks_locked)" 'MAXP_CORE_ARM/found no'
    as_found
}

test_restore_after_a_power_cut() {
    killed_sweep
    "$PWD/board/fixture/boot"
    on_board 0 restore
    as_found
    on_board 0 restore
    has out 'nothing to restore'
}

test_resume_keeps_finished_work_and_doubles_nothing() {
    killed_sweep
    cp run/repeats.csv before
    grep -m2 'MAXQ/max' whole/repeats.csv | head -c -20 >>run/repeats.csv
    on_board 0 run --resume run
    cmp before <(head -c "$(wc -c <before)" run/repeats.csv)
    diff <(cut -d, -f1-9 whole/repeats.csv) <(cut -d, -f1-9 run/repeats.csv)
    diff <(cut -d, -f1-9 whole/samples.csv) <(cut -d, -f1-9 run/samples.csv)
    same "$(fact run state) $(cells run/settings.csv setting | paste -sd' ')" 'complete MAXN/max MAXQ/max'
    as_found
}

test_resume_refuses_another_board_or_config() {
    killed_sweep
    on_board 0 restore
    on_board 2 run --resume run --repeats 9
    sed -i 's/^repeats = 3/repeats = 9/' run/config.ini
    on_board 2 run --resume run
    has err 'config.ini was changed'
    cp whole/config.ini run/
    sed -i 's/^board,.*/board,p3448-0000/' run/run.csv
    on_board 2 run --resume run
    has err "begun with board 'p3448-0000'"
    as_found
}

test_a_journal_that_others_can_write_is_not_obeyed() {
    killed_sweep
    journal=board/var/lib/jetmark/journal
    chmod o+w $journal
    on_board 3 restore
    has err 'not trusted'
    chmod o-w $journal
    sed -i 's|^\[found\]|&\n/etc/nv_tegra_release=1|' $journal
    on_board 3 restore
    has err 'is damaged'
    has board/etc/nv_tegra_release R32
}

test_a_restore_that_fails_says_so_and_keeps_the_journal() {
    board tx2
    touch board/fixture/fault-mode-3
    sweep 3 --modes MAXN
    has err 'The board is NOT as it was found'
    cp err advice
    same "$(cat "$(gpu_file max_freq)")" 1120000000
    on_board 0 run c.ini -o meanwhile
    same "$(distinct meanwhile/summary.csv setting)" unknown/found
    rm board/fixture/fault-mode-3
    follow_advice 0 restore advice
    as_found
}

test_values_that_will_not_go_back_are_all_named_and_lock_nobody_out() {
    board nano
    # shellcheck disable=SC2016
    echo 'rm "$GPU_DEVICE/railgate_enable"; mkdir "$GPU_DEVICE/railgate_enable"' >>board/usr/bin/jetson_clocks
    echo 'refuse 1 sys/devices/system/cpu/cpu2/cpuidle/state1/disable' >board/fixture/bad-file
    sweep 3 --clocks max
    has err 'railgate_enable reads nothing and will not go back to 1'
    matches err 'cpu2/cpuidle/state1/disable reads 1 and will not go back to 0: .* refused 0 \(Input/output error'
    matches err 'jetmark-stepped capture'
    same "$(cat "$(gpu_file min_freq)")" 76800000
    on_board 0 run c.ini -o plain
    has err 'since an earlier run'
    on_board 0 doctor
    matches out '^warn +journal'
    on_board 3 restore
    follow_advice 0 sbin/reboot
    boots
    on_board 0 restore
    has out 'nothing to restore'
    rm board/var/lib/jetmark/stuck
    as_found
}

test_a_value_that_goes_back_later_is_restored_then() {
    board thor
    touch board/fixture/fault-persistence
    sweep 3 --clocks max
    has err 'persistence_mode reads Enabled and will not go back to Disabled'
    rm board/fixture/fault-persistence
    on_board 0 restore
    same "$(cat out board/fixture/persistence)" $'The board is as it was found.\nDisabled'
    as_found
}

test_a_closed_pipe_restores() {
    board orin_nano_super
    { sleep 0.2 && "$JETMARK" run c.ini -o run --sysroot board --modes all --allow-reboot 2>&1 || echo $? >status; } | true
    same "$(cat status) $(reboot_count)" '3 0'
    as_found
}

test_a_full_disk_restores_and_can_be_resumed() {
    board nano
    sed -i 's/^sample_time = 0/sample_time = 5ms/' c.ini
    (ulimit -f 100 && sweep 3 --modes all --clocks max --repeats 3)
    has err 'free some space'
    as_found
    [ -n "$(cells run/repeats.csv repeat)" ]
    on_board 0 run --resume run
    same "$(distinct run/summary.csv repeats) $(distinct run/summary.csv setting)" '3 5W/max MAXN/max'
}

test_heat_stops_the_sweep_and_restores() {
    board orin_nano_super
    echo 'echo 100000 >sys/class/thermal/thermal_zone1/temp' >>board/usr/bin/jetson_clocks
    sweep 3 --modes all --clocks max --allow-reboot
    has err 'gpu-thermal is within 5 °C of its critical trip point'
    same "$(reboot_count)" 0
    is_empty "$(cells_if_any run/repeats.csv repeat)"
    echo 38500 >board/sys/class/thermal/thermal_zone1/temp
    as_found
}

test_the_wait_to_cool_is_bounded() {
    board nano
    sed -i 's/^cool_limit = 0/cool_limit = 300ms/' c.ini
    echo 'echo 60000 >sys/class/thermal/thermal_zone1/temp' >>board/usr/bin/jetson_clocks
    sweep 0 --clocks max,dynamic
    has err 'going on at 60 °C, though the sweep began at 42 °C'
}

test_a_file_that_a_new_kernel_dropped_does_not_block_the_restore() {
    killed_sweep
    rm -r board/sys/class/devfreq/*.vic
    on_board 0 restore
    [ ! -e board/var/lib/jetmark/journal ]
}

test_limits_are_not_journalled_while_heat_holds_them_down() {
    board nano
    echo 1 >board/sys/class/thermal/cooling_device1/cur_state
    sweep 3 --clocks max
    has err 'the board is throttling'
    is_empty "$(cat board/fixture/log)"
}

test_the_journal_holds_a_governors_own_speed_and_no_locked_rate_as_a_cap() {
    board orin_nano_super locked
    echo userspace >board/sys/devices/system/cpu/cpufreq/policy0/scaling_governor
    echo 960000 >board/sys/devices/system/cpu/cpufreq/policy0/scaling_setspeed
    echo 'cp var/lib/jetmark/journal fixture/' >>board/usr/bin/jetson_clocks
    sweep 0 --clocks max
    has board/fixture/journal scaling_setspeed=960000
    sed -n '/^\[found/,/^$/p' board/fixture/journal >found
    has found '[found'
    lacks found nvpmodel_clk_cap
}

test_a_way_back_that_nvpmodel_refuses_locks_nobody_out() {
    board agx_orin_jp6
    sweep 5 --modes 0 --allow-reboot
    touch board/fixture/fault-mode-2
    boots
    on_board 3 restore --allow-reboot
    on_board 0 run c.ini -o meanwhile
    has err 'The board was found in mode MODE_30W'
    same "$(distinct meanwhile/summary.csv setting)" MAXN/found
}

test_a_lock_that_will_not_open_is_not_left_at_an_idle_rate() {
    board nano
    echo 204000000 >board/sys/kernel/debug/clk/override.emc/clk_rate
    echo 'ignore 1 sys/kernel/debug/clk/override.emc/clk_state' >board/fixture/bad-file
    sweep 3 --clocks max
    same "$(cat board/sys/kernel/debug/clk/override.emc/clk_rate)" 1600000000
}

test_an_idle_state_that_stayed_off_is_not_taken_for_the_owners() {
    board orin_nx
    echo 'ignore 1 sys/devices/system/cpu/cpu7/cpuidle/state1/disable' >board/fixture/bad-file
    sweep 3 --clocks max
    on_board 3 run c.ini -o next --clocks dynamic
    has err 'an idle state stays off'
    "$PWD/board/usr/sbin/nvpmodel" -m 3
    on_board 3 restore
}

test_a_fan_that_stays_at_full_speed_is_said() {
    for fault in ignore refuse; do
        board nano
        rm -rf run
        echo "$fault 1 sys/devices/pwm-fan/target_pwm" >board/fixture/bad-file
        sweep 3 --clocks max,dynamic
        has err 'the fan would not go back'
        has err 'NOT as it was found'
        same "$(cat board/sys/devices/pwm-fan/{target_pwm,temp_control} | paste -sd' ')" '255 1'
        on_board 0 restore
    done
}

test_a_fan_that_jetson_clocks_set_without_taking_it_over_goes_back() {
    board nano
    echo 'ignore 0 sys/devices/pwm-fan/temp_control' >board/fixture/bad-file
    sweep 0 --clocks max
    as_found
}

test_a_way_back_that_fails_halfway_locks_nobody_out() {
    board thor
    echo "refuse 2 $(realpath --relative-to=board board/sys/class/devfreq/gpu-gpc-0/device/power/control)" >board/fixture/bad-file
    sweep 3 --modes MAXN --clocks dynamic
    on_board 0 run c.ini -o meanwhile
    has err 'NOT as it was found'
    same "$(distinct meanwhile/summary.csv setting)" unknown/found
}
