# shellcheck shell=bash disable=SC2119
# What health and doctor find on fixture boards, and whether their remedies work there.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"
JETMARK=$BUILD/double/jetmark-stepped

# examine [SHARE [OPTION]...]: health's output on the board as it is. Its rates are that share of a healthy board's.
examine() {
    rm -rf run figures
    sweep 0 "${@:2}"
    local setting bits gpu_hz emc_hz per_clock=256 tensor_per_clock=2048
    setting=$(cells run/settings.csv setting) bits=$(fact run memory_bus_bits)
    gpu_hz=$(cells run/settings.csv gpu_hz) emc_hz=$(cells run/settings.csv emc_hz)
    [ "$(fact run soc)" != tegra194 ] || per_clock=128 tensor_per_clock=1024
    [ "$(fact run soc)" != tegra264 ] || tensor_per_clock=8192
    # The double has two multiprocessors.
    read -r gb_per_s fp32 tensor < <(awk "BEGIN { share = ${1:-1} / 1e9; memory = 0.8 * $emc_hz * $bits / 4; gpu = 0.8 * $bits * $gpu_hz
        if (\"$(fact run soc)\" == \"tegra234\" && gpu < memory) memory = gpu
        print share * memory, share * 0.95 * 2 * $per_clock * $gpu_hz, share * 0.6 * 2 * $tensor_per_clock * $gpu_hz }")
    made_up figures "$setting bandwidth copy-device 67108864 bandwidth cupti GB/s $gb_per_s" \
        "$setting compute "{"fp32 - throughput cupti GFLOP/s $fp32","gemm-fp16-4096 - throughput cupti GFLOP/s $tensor"}
    cp figures/repeats.csv run
    "$JETMARK" health run >out || true
}

# held_by CAUSE, with "" for none.
held_by() {
    same "$(head -n 1 out | sed -E 's/^NORMAL: .* allow(, but is held back by )?//')" "$1."
}

doctor() {
    "$JETMARK" doctor --sysroot board >said || true
    matches said '^(pass|warn|fail) '
}

boot_into() {
    printf 'pmode:%04d\n' "$1" >board/var/lib/nvpmodel/status
    "$PWD/board/fixture/boot"
}

# Does what the last fix in health's output says, as a person would.
follow_fix() {
    local fix
    fix=$(grep -o 'Fix: .*' out | tail -n 1)
    [[ $fix != *reboot* ]] || "$PWD/board/fixture/boot"
    [[ $fix =~ sudo\ nvpmodel\ -m\ ([0-9]+)$ ]] || fail "no mode to switch to in: $fix"
    SHUTDOWN_ENDS='' "$PWD/board/usr/sbin/nvpmodel" -m "${BASH_REMATCH[1]}" <<<YES 2>/dev/null
    boots
}

test_in_every_mode_a_healthy_board_is_normal_or_held_back_by_a_mode_that_the_fix_leaves() {
    names='nano tx2-otherwise xavier_nx orin_nx'
    [ -z "${THOROUGH:-}" ] || names="$BOARDS ${BOARDS// /-otherwise } ${BOARDS##* }-otherwise"
    for name in $names; do
        board "$name"
        ids=$(grep -oP '^< POWER_MODEL ID=\K\d+' board/etc/nvpmodel/board.conf)
        for id in $ids; do
            echo "$name in mode $id"
            boot_into "$id"
            doctor
            finds_none -E '^(warn|fail) +(mode|caps|firmware|heat|over-current|CPU)' said
            [ $((id % 2)) = 0 ] || "$PWD/board/usr/bin/jetson_clocks"
            examine
            for _ in 1 2; do
                grep -q 'held back' out || break
                held_by 'the mode'
                follow_fix
                examine
                [[ $name == *-otherwise ]] || break
            done
            held_by ''
        done
    done
}

test_a_mode_is_said_to_take_what_it_takes() {
    board xavier_nx
    boot_into 6
    examine
    has out '- Mode MODE_20W_2CORE holds the CPU to 2 cores. MODE_20W_6CORE allows 6 cores. Fix: sudo nvpmodel -m 8'
    board orin_nano_super
    boot_into 0
    examine
    has out 'holds the GPU to 612 MHz and the memory to 2133 MHz. MAXN_SUPER allows 1020 MHz and 3199 MHz; that should give about 94.2 GB/s and 2.09 TFLOP/s in FP32.'
}

test_a_mode_that_is_only_named_is_no_plain_normal() {
    board orin_nano_super
    : >board/fixture/fault-boot-service
    boot_into 0
    rm board/fixture/fault-boot-service
    doctor
    matches said '^fail +mode'
    examine
    held_by 'a mode that is not in force'
    lacks out 'holds the GPU'
    follow_fix
    examine
    held_by 'the mode'
}

test_a_cap_of_something_elses_is_named_by_both_and_gone_after_a_reboot() {
    for cap in 'class/devfreq/17000000.gpu/max_freq 714000000' 'devices/system/cpu/cpufreq/policy4/scaling_max_freq 729600'; do
        board orin_nano_super
        boot_into 2
        # shellcheck disable=SC2086
        put sys/$cap
        examine
        held_by "a cap that is not the mode's"
        doctor
        has said "$(grep -oP '^- \KThe .* is held to [^.]*' out)"
        boot_into 2
        examine
        held_by ''
    done
}

test_a_low_figure_gets_its_likely_cause() {
    board orin_nano_super locked
    examine 0.2
    has out 'Likely cause: unknown.'
    echo 900 >"$(gpu_file device/load)"
    examine 0.2
    has out 'Likely cause: other load.'
    board orin_nano_super
    freeze "$(gpu_file cur_freq)" 510000000
    examine 0.2
    has out 'Likely cause: unlocked clocks.'
    has out "reached only 510 of the mode's 918 MHz"
    board orin_nano_super
    boot_into 2
    examine 1 --clocks max
    held_by ''
}

test_a_slow_cpu_is_no_plain_normal() {
    board thor
    boot_into 0
    echo 250 >board/fixture/cpu-permille
    "$PWD/board/usr/bin/jetson_clocks"
    doctor
    matches said '^fail +CPU clock'
    examine
    held_by 'a slow CPU'
}

test_heat_goes_by_the_boards_own_trip_points_and_cooling_devices() {
    board thor
    boot_into 0
    echo 90000 >board/sys/class/thermal/thermal_zone0/temp
    examine
    doctor
    lacks out '°C'
    matches said '^pass +heat'
    board orin_nano_super
    boot_into 2
    echo 90000 >board/sys/class/thermal/thermal_zone0/temp
    examine
    doctor
    held_by ''
    for file in out said; do has $file 'No clock was lowered, at 90 °C, but this board slows down from 99 °C.'; done
    put sys/class/thermal/cooling_device1/cur_state 2
    examine
    held_by heat
}

# counting FILE STEP: while a run lasts, the counter rises by that much a hundred times a second.
counting() {
    brief '[launch long]' 'variants = spin-100us' 'sample_time = 100ms'
    for count in $(seq "$2" "$2" $(($2 * 3000))); do
        echo "$count" >next
        mv next "$1"
        sleep 0.01
    done &
    local counter=$!
    examine
    kill $counter
}

test_over_current_goes_by_kind_and_rate() {
    local counters=board/sys/class/hwmon/hwmon1
    board orin_nano_super
    boot_into 2
    {
        sleep 0.1
        echo 50 >$counters/oc3_event_cnt
    } &
    brief '[launch long]' 'variants = spin-100us' 'sample_time = 100ms'
    examine
    held_by ''
    counting $counters/oc3_event_cnt 100
    held_by over-current
    lacks out supply
    has out 'take mode 25W: sudo nvpmodel -m 1'
    counting $counters/oc1_event_cnt 1
    held_by under-voltage
    has out 'stronger supply'
}

test_doctor_reads_each_generations_counters() {
    board nano
    sed -i 's/^ 75:  0  0/ 75:  300  200/' board/proc/interrupts
    doctor
    matches said "^warn +over-current The supply's voltage sagged in 500 events"
    for counter in agx_xavier:oc4_irq_cnt thor:oc3_event_cnt; do
        board "${counter%:*}"
        echo 5000 >"board/sys/class/hwmon/hwmon1/${counter#*:}"
        echo '3600.5 9000.1' >board/proc/uptime
        doctor
        matches said '^pass +over-current 5000 events'
        echo '48.0 90.1' >board/proc/uptime
        doctor
        matches said '^warn +over-current .* 100 times a second'
        if [[ $counter == thor* ]]; then
            lacks said supply
        else
            same "$(grep -c supply said)" 2
        fi
    done
    board xavier_nx
    echo 3 >board/sys/class/hwmon/hwmon1/oc1_event_cnt
    doctor
    lacks said supply
    echo 3 >board/sys/class/hwmon/hwmon1/oc2_event_cnt
    doctor
    has said 'voltage sagged in 3 events'
}

test_over_current_is_answered_with_the_next_mode_down_in_watts() {
    while read -r name id cost lower; do
        board "$name"
        boot_into "$id"
        echo 26000 >board/sys/class/hwmon/hwmon1/oc3_event_cnt
        echo '98 1' >board/proc/uptime
        doctor
        has said "may cost $cost%"
        has said "take mode $lower:"
    done <<'END'
orin_nx 0 13 40W
orin_nx 2 13 10W
xavier_nx 8 13 MODE_15W_6CORE
thor 0 6 120W
END
}

test_a_cpu_that_the_mode_or_a_governor_holds_low_is_named() {
    board orin_nano_super locked
    examine
    has out 'Mode 25W holds the CPU to 1344 MHz. MAXN_SUPER allows 1728 MHz.'
    boot_into 2
    echo powersave >board/sys/devices/system/cpu/cpufreq/policy0/scaling_governor
    examine
    held_by "a cap that is not the mode's"
}

test_a_deployed_setting_is_undone_before_a_switch() {
    board orin_nano_super
    echo 2 >board/var/lib/jetmark-setting.mode
    examine
    has out 'Fix: sudo jetmark-setting undo, and then: sudo nvpmodel -m 2'
}

test_old_firmware_and_missing_super_modes_are_named_and_promise_no_clock() {
    board orin_nano_super
    for top in sys fixture/sys-at-power-on; do
        echo {306,408,510,612}000000 624750000 >board/$top/class/devfreq/17000000.gpu/available_frequencies
    done
    for id in 0 1 2; do
        boot_into $id
        examine
        doctor
        held_by 'old firmware'
        for file in out said; do has $file 'its firmware lists no GPU clock above 624 MHz'; done
        finds_none -E 'allows (918|1020)|jtop' out said
    done
    sed -i '/^< POWER_MODEL ID=1/,/^< POWER_MODEL ID=3/{/ID=3/!d}' board/etc/nvpmodel/board.conf
    boot_into 0
    examine
    doctor
    held_by 'the lack of the Super modes'
    has said 'flash JetPack 6.2 or later'
}

test_a_module_is_known_by_what_it_emulates_and_a_tx1_by_its_old_names() {
    board orin_nx
    while read -r module compatible; do
        tr ' ' '\0' <<<"$compatible" >board/sys/firmware/devicetree/base/compatible
        on_board 0 info --format csv
        same "$(cells out value key=board)" "$module"
    done <<'END'
p3767-0000 nvidia,p3737-0000+p3701-0000-as-p3767-0000 nvidia,p3701-0000 nvidia,tegra234
p3767-0004 nvidia,p3768-0000+p3767-0000-as-p3767-0004 nvidia,tegra234
p2180-1000 nvidia,jetson-cv nvidia,tegra210
END
}

test_a_missing_driver_is_looked_for_in_its_releases_package() {
    for pair in orin_nano_super:nvidia-l4t-cuda$ orin_nano_jp72:nvidia-l4t-cuda-nvgpu; do
        board "${pair%:*}"
        JETMARK_DOUBLE=driver=none doctor
        matches said "${pair#*:}"
    done
}
