# shellcheck shell=bash
# Reading a board: its facts, its sensors, the doctor, and files that are missing or garbage.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"

info() {
    on_board 0 info --format csv
    for key in "$@"; do cells out value "key=$key"; done | paste -sd'|'
}

test_each_board_is_known() {
    declare -A wanted=(
        [nano]='p3448-0000|32.7.6|MAXN|25.6|POM_5V_IN|CPU-therm GPU-therm'
        [tx2]='p3310-1000|32.3.1|MAXP_CORE_ARM|51.2|VDD_IN|CPU-therm GPU-therm'
        [agx_xavier]='p2888-0001|32.7.4|MODE_15W|85.1968|GPU+CPU+SOC+CV+VDDRQ+SYS5V|CPU-therm GPU-therm'
        [xavier_nx]='p3668-0000|35.5.0|MODE_10W_DESKTOP|51.2|VDD_IN|CPU-therm GPU-therm'
        [agx_orin_jp5]='p3701-0000|35.4.1|MODE_30W|204.736|VDD_GPU_SOC+VDD_CPU_CV+VIN_SYS_5V0|CPU-therm GPU-therm CV0-therm tj-therm'
        [agx_orin_jp6]='p3701-0005|36.5.0|MODE_30W|204.736|VDD_GPU_SOC+VDD_CPU_CV+VIN_SYS_5V0|cpu-thermal gpu-thermal cv0-thermal tj-thermal'
        [orin_nano_super]='p3767-0005|36.4.4|25W|102.368|VDD_IN|cpu-thermal gpu-thermal cv0-thermal tj-thermal'
        [orin_nx]='p3767-0000|36.4.3|40W|102.368|VDD_IN|cpu-thermal gpu-thermal cv0-thermal tj-thermal'
        [orin_nano_jp72]='p3767-0005|39.2.1|25W|102.368|VDD_IN|cpu-thermal gpu-thermal cv0-thermal tj-thermal'
        [thor]='p3834-0008|38.4.0|120W|273.024|VIN|tj-thermal gpu-thermal cpu-thermal')
    for name in $BOARDS; do
        board "$name"
        same "$(info board l4t mode peak_gb_per_s power_total thermal_zones)" "${wanted[$name]}"
    done
    same "$(info emc_steps_mhz rails)" '665.6 2750 3200 4266|VDD_GPU VDD_CPU_SOC_MSS VIN_SYS_5V0 VIN'
}

test_facts_have_second_sources() {
    board nano
    rm board/etc/nv_tegra_release board/var/lib/nvpmodel/status
    mkdir -p board/var/lib/dpkg
    printf 'Package: a\nVersion: 1.2\n\nPackage: nvidia-l4t-core\nStatus: ok\nVersion: 32.7.1-2022\n' >board/var/lib/dpkg/status
    printf '#!/bin/sh\necho "NV Fan Mode:quiet\nNV Power Mode: MAXN\n0\nNVPM ERROR: emc_iso_cap"' >board/usr/sbin/nvpmodel
    same "$(info l4t mode)" '32.7.1|MAXN'
}

test_an_unknown_module_or_rail_layout_gets_no_figure() {
    board thor
    rm -r board/sys/class/hwmon/hwmon6
    printf 'nvidia,p4071-0000+p9999-0001\0nvidia,tegra264\0' >board/sys/firmware/devicetree/base/compatible
    brief 'cases = launch'
    sweep 0
    same "$(fact run board)|$(fact run peak_gb_per_s)|$(fact run power_total)|$(cells run/settings.csv idle_w)" 'p9999-0001|||'
    same "$(distinct run/summary.csv status timer=sensor)" skipped
}

test_watts_and_joules_of_a_steady_load() {
    board agx_orin_jp6
    brief 'cases = launch/null-kernel' 'load_time = 2s' 'interval = 20ms'
    rail=board/sys/bus/i2c/drivers/ina3221/1-0040/hwmon/hwmon3/curr1_input
    {
        await grep -qs MODE run/telemetry.csv
        echo 1280 >raised
        mv raised $rail
    } &
    JETMARK_DOUBLE=slow=do_nothing sweep 0
    same "$(cells run/settings.csv idle_w) $(cells run/summary.csv median unit=W | paste -sd' ')" '6.4 10.4 4'
    read -r whole above < <(cells run/summary.csv median unit=J | paste -sd' ')
    holds "$whole > 10.4 * 0.002 && $whole < 10.4 * 0.1 && ($above / $whole - 4 / 10.4) ^ 2 < 1e-10"
    same "$(distinct run/summary.csv note timer=sensor)" 'rail VDD_GPU_SOC+VDD_CPU_CV+VIN_SYS_5V0'
    same "$(distinct run/telemetry.csv sensor kind=temperature)" 'cpu-thermal gpu-thermal tj-thermal'
}

test_nvml_gives_the_watts_of_a_discrete_gpu() {
    [ ! -e /etc/nv_tegra_release ] || skip 'this is a Jetson'
    config c.ini '[launch]' 'variants = null-kernel' '[power]' 'cases = launch' 'load_time = 1500ms' 'interval = 10ms' 'idle_time = 0'
    LD_LIBRARY_PATH=$BUILD/double JETMARK_DOUBLE='board=discrete nvml=123500 nvml-held=4' \
        exits 0 "$JETMARK" run c.ini -o run --repeats 1
    same "$(cells run/summary.csv median metric=power) $(cells run/settings.csv gpu_hz) $(fact run power_total)" '123.5 1000000000 NVML'
    has <(cells run/summary.csv flags metric=power) throttled
}

test_a_card_that_is_still_awake_from_its_last_program_gives_its_true_idle_watts() {
    [ ! -e /etc/nv_tegra_release ] || skip 'this is a Jetson'
    config c.ini '[launch]' 'variants = null-kernel' '[power]' 'idle_time = 400ms'
    LD_LIBRARY_PATH=$BUILD/double JETMARK_DOUBLE='board=discrete nvml=70000 nvml-awake-ms=2200' \
        exits 0 "$JETMARK" run c.ini -o run --repeats 1
    same "$(cells run/settings.csv idle_w)" 70
}

# at_limit REASONS STATUS: advice on a program that NVML gives these reasons for.
at_limit() {
    config c.ini '[program]' 'warmup_runs = 0' '[power]' 'load_time = 1ms' 'interval = 10ms' 'idle_time = 0'
    LD_LIBRARY_PATH=$BUILD/double JETMARK_DOUBLE="board=discrete nvml=123500 nvml-held=$1" \
        exits 0 "$JETMARK" run c.ini -o "run$1" -- sleep 0.3
    # This run sees the machine that the tests load.
    sed -i 's/ \?busy//' "run$1"/{repeats,settings}.csv
    jm "$2" advise "run$1" --deadline 1min
}

test_a_program_at_a_discrete_gpus_power_limit_counts_and_a_hot_one_does_not() {
    [ ! -e /etc/nv_tegra_release ] || skip 'this is a Jetson'
    at_limit 4 0
    has out 'but the GPU was at its power limit'
    at_limit 32 1
    has out 'was throttled'
}

test_heat_flags_a_repeat() {
    board orin_nano_super
    echo 2 >board/sys/class/thermal/cooling_device1/cur_state
    sweep 0
    same "$(distinct run/summary.csv flags)" throttled
    has out 'flagged: hot throttled'
}

test_a_sweep_is_drawn() {
    board orin_nano_super
    brief 'cases = launch' 'load_time = 700ms' 'interval = 5ms'
    sweep 0 --modes 15W,25W
    for plot in pareto-launch-null-kernel across-launch-null-kernel-energy-sensor time-clock time-power time-temperature launch-15W-dynamic; do
        xmllint --noout "run/plots/$plot.svg"
    done
    has run/plots/launch-15W-dynamic.svg 'launch and spin'
    has run/plots/launch-15W-dynamic.svg 'Test figures, not real. Orin Nano 8 GB, 15W/dynamic, host timer'
    jm 0 report run --plot launch:sync
    has run/plots/across-launch-null-kernel-sync-host.svg 25W/dynamic
    jm 2 report run --plot launch:nothing
}

test_doctor_passes_a_sound_board() {
    board agx_orin_jp6 locked
    mkdir board/dev
    touch board/dev/nvmap
    exits 0 env -u container -u SNAP "$JETMARK" doctor --sysroot board --format csv
    same "$(cells out check result=pass | paste -sd,)" 'device nodes,confinement,driver,kernel,CUPTI,gnuplot,mode,clocks,heat,power,over-current,other load'
    as_found
}

test_doctor_names_each_fault_with_its_fix() {
    board agx_orin_jp6
    touch board/fixture/fault-boot-service board/.dockerenv
    "$PWD/board/fixture/boot"
    echo 100000 >board/sys/class/thermal/thermal_zone0/temp
    JETMARK_DOUBLE=cupti=crash on_board 3 doctor
    for line in 'warn +confinement' 'warn +CUPTI' 'fail +mode' 'fix: sudo nvpmodel -m 2  # on the host' 'warn +clocks' 'fail +heat'; do
        matches out "$line"
    done
    same "$(grep -c 'fix: ' out)" "$(grep -cE '^(warn|fail)' out)"
    JETMARK_DOUBLE=idle=all on_board 3 doctor
    matches out 'fail +kernel .*compute nothing'
    JETMARK_DOUBLE=driver=old on_board 3 doctor
    matches out 'fail +driver .*older than the toolkit'
}

test_doctor_names_the_group_to_join() {
    need_root
    need_user
    board nano
    mkdir board/dev
    install -m 660 -g video /dev/null board/dev/nvmap
    exits 3 as_user "$JETMARK" doctor --sysroot board
    has out 'sudo usermod -aG video'
}

spoil() {
    rm "$2"
    case $1 in
    unreadable) mkdir "$2" ;;
    empty) : >"$2" ;;
    text) echo '12 o clock' >"$2" ;;
    binary) printf '\377\001\0\2009\n' >"$2" ;;
    huge) echo 99999999999999999999999 >"$2" ;;
    esac
}

test_any_one_bad_file_gives_an_empty_cell_or_a_clear_error() {
    JETMARK=$BUILD/double/jetmark-stepped
    tried=0
    for name in nano agx_orin_jp6 thor; do
        board $name
        mapfile -t paths < <(find board/{sys,proc,etc,var} -type f | grep -vE 'cpu([2-9]|1[0-9])/|policy([2-9]|1[0-9])' | sort)
        for path in "${paths[@]}"; do
            for how in missing unreadable empty text binary huge; do
                [ -n "${THOROUGH:-}" ] || [ $((tried++ % 53)) = 0 ] || continue
                board $name
                spoil $how "$path"
                rm -rf run
                on_board 0 info --format csv
                ! grep -E '^(peak|memory_bus|[a-z]*_steps).*[, ](0|nan|-[0-9]+)( |$)' out || fail "$how $path"
                status=0
                "$JETMARK" run c.ini -o run --sysroot board --clocks found,gpu-max+emc-max >out 2>err || status=$?
                [ $status = 0 ] || { [ $status = 3 ] && grep -q '^jetmark: .*;' err; } || fail "$how $path: exit $status: $(cat err)"
                [ ! -e board/var/lib/jetmark/journal ] || fail "$how $path: not restored: $(cat err)"
                [ ! -d run ] || ! cut -d, -f3-6,13-16 run/settings.csv | grep -E '(^|,)(0|nan|-[0-9.]+)(,|$)' || fail "$how $path"
            done
        done
    done
}

# heats LINE STATUS [OPTION]...: a program that does this to the board late in its window.
heats() {
    board orin_nano_super
    brief 'interval = 10ms' '[program]' 'warmup_runs = 0'
    sed -i '/^\[launch\]/,+1d' c.ini
    printf '%s\n' '#!/bin/bash' "{ sleep 1.1; $1; } &" 'while :; do echo took 5; sleep 0.05; done' >app
    chmod +x app
    jm "$2" run c.ini -o run --sysroot board --clocks max --metric 'latency:ms=took (\d+)' --duration 2s "${@:3}" -- ./app
}

test_throttling_late_in_the_window_counts() {
    heats 'echo 2 >board/sys/class/thermal/cooling_device1/cur_state' 0
    has <(cells run/summary.csv flags metric=latency) throttled
    jm 1 advise run --deadline 33ms
    has out 'it overheated'
}

test_a_setting_that_was_stopped_for_heat_is_not_advised() {
    heats '! grep -q latency run/repeats.csv || echo 100000 >board/sys/class/thermal/thermal_zone1/temp' 3 --repeats 2
    has <(cells run/settings.csv flags) hot
    jm 1 advise run --deadline 33ms
    has out 'it overheated'
}
