# shellcheck shell=bash disable=SC2119
# Boards as kernels and owners really leave them.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
JETMARK=$BUILD/double/jetmark-stepped

CPU=sys/devices/system/cpu
NANO_EMC=board/sys/kernel/debug/clk/override.emc

watched() {
    STEPS_WATCH=$WATCH sweep "$@"
}

test_the_fixture_is_as_harsh_as_a_kernel() {
    board xavier_nx
    exits 22 board/fixture/kernel $CPU/cpu4/cpufreq/scaling_min_freq 1190400
    exits 22 board/fixture/kernel sys/class/devfreq/17000000.gv11b/device/railgate_enable 1
    board nano locked
    exits 22 board/fixture/kernel sys/class/devfreq/57000000.gpu/max_freq 76800000
    put "${NANO_EMC#board/}/clk_state" 1 "${NANO_EMC#board/}/clk_state" 0 "${NANO_EMC#board/}/clk_update_rate" 0
    same "$(cat $NANO_EMC/clk_{state,update_rate,rate} | paste -sd' ')" '1 1 204000000'
    board orin_nano_super locked
    put sys/kernel/debug/bpmp/debug/clk/emc/rate 1600000000
    same "$(cat board/sys/kernel/{debug/bpmp/debug/clk/emc/rate,nvpmodel_clk_cap/emc} | paste -sd' ')" '2133000000 2133000000'
}

test_a_shared_rail_is_recorded_whether_or_not_the_device_tree_tells() {
    board orin_nano_super locked
    sweep 0 --clocks dynamic
    same "$(cells run/settings.csv note)" 'the idle GPU is never powered off'
    rm -r run board/sys/firmware/devicetree/base/chosen
    echo 'refuse 0 sys/devices/platform/17000000.gpu/railgate_enable' >board/fixture/bad-file
    sweep 0 --clocks dynamic
    has <(cells run/settings.csv note status=ok) 'railgate_enable refused 1'
}

test_a_nano_that_was_locked_twice_gets_its_own_memory_clock_back() {
    board nano locked
    "$PWD/board/usr/bin/jetson_clocks"
    watched 0 --modes all --clocks dynamic,max,emc204
    has seen/MAXN-dynamic clk_state:0
    has seen/5W-emc204 clk_rate:204000000
    same "$(cat $NANO_EMC/clk_{state,rate} | paste -sd' ')" '1 1600000000'
}

test_cores_that_come_online_get_their_idle_states() {
    board nano
    "$PWD/board/usr/sbin/nvpmodel" -m 1
    "$PWD/board/usr/bin/jetson_clocks"
    remember
    watched 0 --modes all --clocks dynamic
    same "$(grep -c disable:0 seen/MAXN-dynamic)" 8
    as_found
}

test_an_idle_state_that_the_owner_switched_off_stays_off() {
    board tx2
    put $CPU/cpu0/cpuidle/state1/disable 1
    watched 0 --clocks dynamic
    same "$(grep disable:1 seen/*)" devices/system/cpu/cpu0/cpuidle/state1/disable:1
    has <(cells run/settings.csv note) 'found switched off'
}

test_jetpack_7_2_caps_and_locks_its_memory_through_devfreq() {
    board orin_nano_jp72
    "$PWD/board/usr/sbin/nvpmodel" -m 0
    sweep 0
    same "$(distinct run/summary.csv setting) $(fact run peak_gb_per_s)" '15W/found 68.256'
    "$PWD/board/usr/bin/jetson_clocks"
    "$JETMARK" doctor --sysroot board >out || true
    matches out '^pass +clocks +locked: gpu612\+emc2133\+cpu1497'
}

test_a_floor_of_minus_one_is_the_top_step() {
    board agx_orin_jp6
    sed -i '/ID=2 /,/^$/s/MIN_FREQ .*/MIN_FREQ -1/' board/etc/nvpmodel/board.conf
    "$PWD/board/usr/sbin/nvpmodel" -m 2
    remember
    watched 0 --clocks dynamic
    same "$(grep min_freq seen/MODE_30W-dynamic | sed 's/.*://' | sort -u | paste -sd' ')" '1728000 612000000'
    as_found
}

test_a_cpu_at_a_quarter_of_its_request_is_failed_or_flagged() {
    board thor
    echo 250 >board/fixture/cpu-permille
    put $CPU/cpu1/online 1
    sweep 3 --clocks dynamic,max
    same "$(distinct run/summary.csv flags setting=120W/dynamic) $(cells run/settings.csv cpu_hz setting=120W/dynamic)" 'throttled 650000000'
    has <(cells run/settings.csv note setting=120W/max status=failed) 'asked for 2601 MHz but runs at 650'
    on_board 3 doctor
    matches out '^fail +CPU clock .*asked for 2601 MHz but runs at 650'
}

test_one_slow_cluster_fails_a_locked_setting() {
    board orin_nano_super
    freeze board/$CPU/cpufreq/policy0/cpuinfo_cur_freq 970000
    sweep 3 --clocks max
    has err 'asked for 1344 MHz but runs at 970'
}

test_max_keeps_to_a_memory_cap_that_jetson_clocks_ignores() {
    board nano
    sed -i 's/^EMC MAX_FREQ 1600000000/EMC MAX_FREQ 204000000/' board/etc/nvpmodel/board.conf
    sweep 0 --modes 5W --clocks max
    same "$(cells run/settings.csv emc_hz)" 204000000
}

test_what_only_jetson_clocks_changes_and_cannot_be_read_bars_only_max() {
    for name in thor orin_nx; do
        board $name
        if [ $name = thor ]; then sed -i 's/cat fixture.persistence/exit 9/' board/usr/sbin/nvidia-smi; else : >"$(gpu_file device/railgate_enable)"; fi
        on_board 3 run c.ini -o $name --clocks dynamic,max
        same "$(cells $name/settings.csv status | paste -sd' ')" 'ok failed'
        lacks board/fixture/log jetson_clocks
    done
}

test_with_secure_boot_max_is_measured_and_the_memory_clock_unknown() {
    board orin_nx
    rm -r board/sys/kernel/debug/bpmp
    remember
    sweep 0 --modes 25W,40W --clocks dynamic,max
    same "$(cells run/settings.csv gpu_hz setting=25W/max)|$(distinct run/settings.csv emc_hz)" '408000000|'
    has <(cells run/settings.csv note setting=40W/max) 'the memory clock is unknown'
    as_found
}

test_nixos_keeps_its_programs_elsewhere() {
    board orin_nx
    mkdir -p board/run/current-system/sw/bin
    mv board/usr/sbin/nvpmodel board/usr/bin/jetson_clocks board/run/current-system/sw/bin/
    sweep 0 --modes 25W --clocks max
    same "$(cells run/settings.csv gpu_hz)" 408000000
    lacks err apt-get
    as_found
}

# Two runs of the board as it is, as runs/NAME.
measure() {
    sed -i 's/^repeats = 1/repeats = 2/' c.ini
    on_board 0 run c.ini -o "runs/$1"
}

test_a_module_that_an_upgrade_renames_is_the_same_board() {
    board orin_nano_super
    measure 2-after
    printf 'nvidia,p3768-0000+p3767-0003\0nvidia,p3767-0003\0nvidia,p3767-0005\0nvidia,tegra234\0' >board/sys/firmware/devicetree/base/compatible
    echo '# R35 (release), REVISION: 3.1' >board/etc/nv_tegra_release
    measure 1-before
    same "$(fact runs/1-before board) $(fact runs/2-after board)" 'p3767-0003 p3767-0005'
    for _ in as-stored as-format-1-stored-it; do
        jm 0 check runs/1-before runs/2-after --threshold 1000
        jm 0 trend runs -o trend
        sed -i '/^modules,/d' runs/1-before/run.csv
    done
    sed -i 's/p3767-0005/p3767-0004/' runs/2-after/run.csv
    jm 2 check runs/1-before runs/2-after
}

test_containers_that_hide_the_device_tree_do_not_make_two_orins_one() {
    for name in orin_nano_super:a orin_nano_super:b agx_orin_jp6:c; do
        board "${name%:*}"
        rm -r board/sys/firmware board/etc/nvpmodel.conf board/sys/bus/i2c
        measure "${name#*:}"
    done
    same "$(fact runs/a board)" "$(fact runs/c board)"
    jm 0 check runs/a runs/b --threshold 1000
    jm 2 check runs/a runs/c
    has err 'with cpu_cores_fitted 12, not 6'
    jm 2 trend runs -o trend
}

test_an_absent_counter_is_unknown_and_not_passed() {
    board nano
    rm board/proc/interrupts
    "$JETMARK" doctor --sysroot board >out || true
    matches out '^unknown +over-current'
}

# The journals are as release 0.1.0 left them when it was killed with the board in another mode.
test_journals_of_format_1_are_restored() {
    for way in 'nano locked 1' 'xavier_nx fresh 8' 'orin_nano_super locked 0'; do
        read -r name how mode <<<"$way"
        board "$name" "${how#fresh}"
        rm -rf board
        cp -a "$BUILD/boards/$name" board
        "$PWD/board/usr/sbin/nvpmodel" -m "$mode"
        "$PWD/board/usr/bin/jetson_clocks"
        install -D -m 644 "$ROOT/tests/fixtures/journals-1/$name" board/var/lib/jetmark/journal
        on_board 0 restore
        as_found
        [ "$name" != nano ] || same "$(cat $NANO_EMC/clk_{state,rate} | paste -sd' ')" '1 1600000000'
    done
}
