# shellcheck shell=bash disable=SC2119
# Sweeps over the fixture boards that nothing interrupts.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
JETMARK=$BUILD/double/jetmark-stepped

test_settings_record_what_was_observed_and_requested() {
    board orin_nano_super
    sweep 0 --modes 15w,2 --clocks 'max,GPU 0.408GHz+emc2133+cpu960'
    same "$(distinct run/summary.csv setting)" \
        '15W/gpu408+emc2133+cpu960 15W/max MAXN_SUPER/gpu408+emc2133+cpu960 MAXN_SUPER/max'
    same "$(grep '^15W/max' run/settings.csv | cut -d, -f2-13,16)" '15W,612000000,2133000000,1497000000,4.5,0,max,,,,ok,43.5,68.256'
    same "$(grep '^MAXN_SUPER/gpu' run/settings.csv | cut -d, -f3-5,9-11)" \
        408000000,2133000000,960000000,408000000,2133000000,960000000
    same "$(fact run board) $(fact run sysroot) $(fact run mode)" 'p3767-0005 yes 25W'
}

test_dynamic_unlocks_a_board_found_locked() {
    board thor locked
    echo performance >board/sys/devices/system/cpu/cpufreq/policy2/scaling_governor
    remember
    STEPS_FILE=$PWD/steps sweep 0 --clocks dynamic
    as_found
    STEPS_FILE=$PWD/again STEPS_AT=$(grep -n -m1 'file settings.csv' <(sed '1,/journal/s/settings//' steps) | cut -d: -f1) STEPS_SIGNAL=9 \
        on_board 137 run c.ini -o killed --clocks dynamic
    board_state | grep -v jetmark >unlocked
    board thor
    diff <(grep -v '/rate:' original) <(grep -v '/rate:' unlocked)
}

test_a_scan_stays_within_the_mode() {
    board thor
    on_board 0 run c.ini --clocks gpu-scan,emc-scan --dry-run --format csv
    same "$(cells out setting action=measure | sed 's|120W/||' | paste -sd' ')" \
        'gpu315 gpu468 gpu621 gpu774 gpu927 gpu1080 gpu1233 gpu1386 emc2750 emc3200 emc4266'
    board nano
    on_board 0 run c.ini --modes all --clocks gpu921,gpu614.4,emc204 --dry-run --format csv
    same "$(cells out setting action=measure | paste -sd' ')" 'MAXN/gpu921 MAXN/gpu614 MAXN/emc204 5W/gpu614 5W/emc204'
    has err 'left out: gpu921 is above the 614 MHz that 5W allows'
    sweep 2 --modes 5w --clocks gpu921
    sweep 2 --clocks gpu600
    has err 'the nearest is gpu614'
    sweep 2 --clocks fast
    has err 'not a choice of clocks'
    as_found
    [ ! -e run ]
}

test_modes_are_chosen_by_name_or_id() {
    board agx_orin_jp6
    on_board 0 run c.ini --modes 15w,0,Mode_50W --dry-run --format csv
    same "$(distinct out setting action=measure)" 'MAXN/dynamic MODE_15W/dynamic MODE_50W/dynamic'
    board xavier_nx
    sweep 2 --modes 15W
    has err 'several modes fit '\''15W'\''; name one of: 0 MODE_15W_2CORE, 2 MODE_15W_6CORE'
    sweep 2 --modes MAXN
    has err '8 MODE_20W_6CORE'
}

test_a_dry_run_lists_the_fewest_reboots_and_changes_nothing() {
    board agx_orin_jp6
    on_board 0 run --modes all --dry-run
    same "$(awk '$1 + 0 && $2 !~ /^settings/ { print $2, $3 }' out | paste -sd,)" \
        'measure MODE_30W/dynamic,reboot MAXN,measure MAXN/dynamic,measure MODE_50W/dynamic,reboot MODE_15W,measure MODE_15W/dynamic,reboot MODE_30W,restore MODE_30W'
    matches out '4 settings of 12 cases and 5 repeats, and 3 reboots: about [0-9]+ min.* MiB'
    as_found
    is_empty "$(cat board/fixture/log)"
    [ ! -e results ]
    [ ! -e board/var/lib/jetmark ]
}

test_reboots_can_be_done_by_hand() {
    board agx_orin_jp6 locked
    sweep 5 --modes all
    has err 'a reboot is needed to reach MAXN, MODE_50W, MODE_15W: 3 in all'
    same "$(distinct run/summary.csv setting) $(fact run state) $(reboot_count)" 'MODE_30W/dynamic paused 0'
    board_state | grep -v parked | diff original -
    cp err advice
    follow_advice 0 sbin/reboot advice
    boots
    cp advice err
    for status in 5 5 0; do
        cp err advice
        follow_advice 0 nvpmodel advice
        boots
        follow_advice "$status" '--resume [^ ]* --sysroot' advice
    done
    same "$(fact run state) $(reboot_count) $(cells run/repeats.csv setting metric=call | wc -l)" 'complete 4 4'
    as_found
}

test_a_board_that_never_reaches_the_mode_stops_rebooting() {
    board agx_orin_jp6
    touch board/fixture/fault-forgets-mode
    sweep 5 --modes MAXN --allow-reboot
    boots
    same "$unit_status $(reboot_count)" '3 4'
    has err 'reboots no more'
    as_found
}

test_the_unit_runs_a_copy_after_nvpmodel() {
    board orin_nano_super
    # shellcheck disable=SC2016
    run='a "b" 100% $HOME é\x'
    on_board 5 run c.ini -o "$run" --modes 7W --allow-reboot
    unit=board/etc/systemd/system/jetmark-resume.service
    matches $unit '^After=nvpmodel.service'
    has $unit "ExecStart=\"$PWD/board/var/lib/jetmark/boot/jetmark"
    sed -i 's/^modes = .*/modes = all/' "$run/config.ini"
    boots
    same "$unit_status $(distinct "$run/summary.csv" setting)" '0 7W/dynamic'
    as_found
}

test_a_run_that_vanishes_over_a_reboot_ends_the_reboots() {
    board orin_nano_super
    sweep 5 --modes 7W --allow-reboot
    rm -r run
    boots
    same "$unit_status $(reboot_count)" '3 1'
    follow_advice 5 'restore --allow-reboot'
    boots
    as_found
}

test_no_reboot_without_a_unit() {
    board orin_nano_super
    touch board/fixture/fault-systemctl
    sweep 3 --modes 7W --allow-reboot
    same "$(reboot_count)" 0
    as_found
}

test_a_setting_that_does_not_take_hold_is_failed() {
    board orin_nano_super
    for fault in 'mode-0:nvpmodel did not switch' 'hollow-0:named but not in force' 'clocks:clock is held to'; do
        touch "board/fixture/fault-${fault%%:*}"
        rm -rf run
        sweep 3 --modes 15W,25W --clocks max,dynamic
        same "$(distinct run/summary.csv status setting=15W/max)|$(distinct run/summary.csv median setting=15W/max)" 'failed|'
        same "$(distinct run/summary.csv status setting=25W/dynamic)" ok
        has <(cells run/settings.csv note setting=15W/max) "${fault#*:}"
        as_found
        rm board/fixture/fault-*
    done
}

test_a_clock_that_sags_under_load_fails_its_setting() {
    board nano
    freeze "$(gpu_file cur_freq)" 460800000
    sweep 3 --clocks max
    has err 'under load the gpu clock ran at 460 MHz, not 921'
}

test_a_memory_lock_needs_the_firmware_halted() {
    board orin_nano_super
    echo 'ignore 0 sys/kernel/debug/bpmp/debug/bwmgr/bwmgr_halt' >board/fixture/bad-file
    sweep 3 --clocks max
    has err 'the emc clock is not locked'
    as_found
}

test_a_mode_that_is_not_in_force_lends_no_name_and_is_left_so() {
    board orin_nano_super
    touch board/fixture/fault-boot-service
    "$PWD/board/fixture/boot"
    remember
    sweep 0
    same "$(distinct run/summary.csv setting) $(fact run mode_in_force)" 'unknown/found no'
    on_board 0 run c.ini -o second --modes 25W,15W
    same "$(cells second/settings.csv gpu_hz mode=25W)" 918000000
    as_found
}

test_other_load_is_named_and_refused() {
    board tx2
    echo 870 >"$(gpu_file device/load)"
    mkdir -p board/proc/4242/fd
    echo detector >board/proc/4242/comm
    ln -s /dev/nvhost-ctrl-gpu board/proc/4242/fd/7
    remember
    sweep 3 --clocks max
    has err 'the GPU is 87% busy with detector (pid 4242)'
    [ ! -e run ]
    sweep 0 --clocks max --allow-busy
    same "$(distinct run/summary.csv flags)" busy
    as_found
}

test_cpu_load_is_refused() {
    board nano
    for ticks in $(seq 0 1000 1200000); do
        echo "cpu $ticks 0 0 5" >stat
        mv stat board/proc/stat
        sleep 0.05
    done &
    sleep 0.1
    sweep 3 --clocks max
    kill $!
    has err 'CPU cores are busy'
}

test_a_sweep_needs_root_and_a_plain_run_does_not() {
    need_root
    need_user
    board agx_orin_jp6
    chmod 700 board/sys/kernel/debug
    exits 3 as_user "$JETMARK" run c.ini -o run --clocks max --sysroot board
    has err 'needs root; nothing was changed'
    exits 0 as_user "$JETMARK" run c.ini -o run --sysroot board
    has err 'Root would add'
    same "$(cells run/settings.csv setting),$(cells run/settings.csv emc_hz)" 'MODE_30W/found,'
}

test_under_sudo_results_belong_to_the_user_across_reboots() {
    need_root
    board thor
    SUDO_UID=1234 SUDO_GID=4321 sweep 5 --modes all --allow-reboot
    same "$(find board/var/lib/jetmark -printf '%U\n' | sort -u)" 0
    boots
    same "$(find run -printf '%U:%G\n' | sort -u)" 1234:4321
}

test_two_runs_do_not_share_a_board() {
    board nano
    exits 3 flock board "$JETMARK" run c.ini -o run --sysroot board
    has err 'another jetmark is using this board'
}

test_no_other_machines_clocks_are_changed() {
    mkdir board
    brief
    sweep 3 --clocks max
    has err 'this is no Jetson'
    sweep 0
    same "$(distinct run/summary.csv setting)" default
}

test_a_switch_that_needs_no_reboot_after_all_still_gets_the_announced_one() {
    board agx_orin_jp6
    echo 0 >board/fixture/mask
    sweep 5 --modes MAXN --allow-reboot
    boots
    same "$unit_status $(reboot_count)" '0 2'
    as_found
}

test_another_modes_caps_or_mask_are_not_this_mode() {
    board orin_nano_super
    "$PWD/board/usr/sbin/nvpmodel" -m 0
    touch board/fixture/fault-hollow-2
    sweep 3 --modes MAXN_SUPER --clocks max
    has err 'MAXN_SUPER is named but not in force'
    echo pmode:0002 >board/var/lib/nvpmodel/status
    on_board 0 info
    has err 'gpu clock may reach 612 MHz, not 1020'
    board agx_orin_jp6
    echo 0 >"$(gpu_file device/tpc_pg_mask)"
    on_board 0 info
    has err 'TPC_PG_MASK is 0, not 240'
}

test_a_cluster_that_the_mode_leaves_out_and_a_cap_between_steps() {
    board tx2
    "$PWD/board/usr/sbin/nvpmodel" -m 2
    sed -i '/^CPU_A57_1 M/d' board/etc/nvpmodel/board.conf
    echo 2035200 >board/sys/devices/system/cpu/cpufreq/policy1/scaling_max_freq
    freeze "$(gpu_file cur_freq)" 1032750000
    sweep 0 --clocks max
    same "$(cells run/settings.csv setting)" MAXP_CORE_ALL/max
}
