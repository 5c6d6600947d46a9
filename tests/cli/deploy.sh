# shellcheck shell=bash disable=SC2119
# The script and the unit that advise and tune write. `make test` takes a sample of the boards.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"
JETMARK=$BUILD/double/jetmark-stepped

# A mode that needs no reboot, and clocks within it.
declare -A WANTED=([nano]='5W gpu307+emc1600+cpu614' [tx2]='MAXQ gpu522+emc665+cpu806' [agx_xavier]='MAXN gpu522+emc1331+cpu1420'
    [xavier_nx]='8 gpu306+emc1600+cpu1190' [agx_orin_jp5]='MODE_30W gpu408+emc2133+cpu1113' [agx_orin_jp6]='MODE_30W gpu408+emc2133+cpu1113'
    [orin_nx]='25W gpu306+emc2133+cpu1190' [orin_nano_super]='15W gpu510+emc2133+cpu960' [orin_nano_jp72]='MAXN_SUPER gpu510+emc2133+cpu960'
    [thor]='MAXN gpu900+emc2750+cpu1674')

# script_for SETTING: the sweep in ./run, as if only that setting met the deadline.
script_for() {
    rm -rf chosen
    made_up chosen "$1 program node - p99 host ns 1e6"
    cp run/{run,settings}.csv chosen
    jm 0 advise chosen --deadline 2ms
}

deploy() {
    exits "$1" chosen/deploy/jetmark-setting "$2" --sysroot "$PWD/board"
}

observed_in() {
    for column in mode gpu_hz emc_hz cpu_hz; do cells "$1/settings.csv" $column "${@:2}"; done | paste -sd' '
}

applies_and_undoes() {
    board "$1"
    rm -rf run seen
    clock_state >clocks
    read -r mode clocks <<<"${WANTED[${1%-*}]}"
    STEPS_WATCH=$WATCH sweep 0 --modes "$mode" --clocks "dynamic,max,$clocks"
    for setting in $(cells run/settings.csv setting); do
        script_for "$setting"
        deploy 0 apply
        # Whether nvpmodel rounds a mode's floors down to a step is in doubt.
        [[ $setting == */dynamic && $1 == *-otherwise ]] && loose=min_freq || loose='^$'
        clock_state | diff -I "$loose" "seen/${setting/\//-}" - || fail "$1 is not in $setting"
        rm -rf found
        on_board 0 run c.ini -o found
        same "$1 $(observed_in found)" "$1 $(observed_in run "setting=$setting")"
        deploy 0 undo
        # nvpmodel leaves its limits on a cluster that it takes offline, where they do nothing.
        board_state | grep -v cpufreq/policy | diff <(grep -v cpufreq/policy original) -
        clock_state | diff clocks -
    done
}

test_on_each_board_the_script_sets_what_was_measured_and_undoes_it() {
    names='tx2-otherwise xavier_nx orin_nano_jp72'
    [ -z "${THOROUGH:-}" ] || names="$BOARDS ${BOARDS// /-otherwise } ${BOARDS##* }-otherwise"
    for name in $names; do applies_and_undoes "$name"; done
}

test_the_script_works_after_a_boot_and_refuses_a_locked_board_or_another_module() {
    board orin_nano_super
    STEPS_WATCH=$WATCH sweep 0 --modes 15W --clocks gpu510+emc2133
    script_for 15W/gpu510+emc2133
    has out 'sudo systemctl enable jetmark-setting'
    deploy 0 apply
    "$PWD/board/fixture/boot"
    deploy 0 apply
    clock_state | diff seen/15W-gpu510+emc2133 -
    deploy 0 undo
    as_found
    exits 1 chosen/deploy/jetmark-setting sideways --sysroot ''
    has err 'needs a folder'
    rm -r board/sys/kernel/debug/bpmp
    deploy 1 apply
    has err 'no file to set the memory clock'
    board orin_nano_super locked
    deploy 1 apply
    has err 'jetson_clocks has locked the clocks'
    as_found
    board orin_nx
    deploy 1 apply
    has err 'measured on module p3767-0005'
    as_found
}

# The boards and settings that the tests below take: all, or under `make test` one of each kind of setting.
cases() {
    if [ -z "${THOROUGH:-}" ]; then
        printf '%s\n' 'nano max' 'orin_nano_super dynamic' 'thor fixed'
        return
    fi
    for name in $BOARDS; do printf '%s\n' "$name"{,-otherwise}' '{dynamic,max,fixed}; done
}

# prepare BOARD dynamic|max|fixed: a script for that, and in $seen what the clocks were when it was measured.
prepare() {
    echo "$1 with $2 clocks"
    board "$1"
    rm -rf run seen
    read -r mode clocks <<<"${WANTED[${1%-*}]}"
    STEPS_WATCH=$WATCH sweep 0 --modes "$mode" --clocks "${2/fixed/$clocks}"
    setting=$(cells run/settings.csv setting)
    seen=seen/${setting/\//-}
    [[ $2 == dynamic && $1 == *-otherwise ]] && loose=min_freq || loose='^$'
    script_for "$setting"
}

is_as_measured() {
    clock_state | diff -I "$loose" "$seen" - || fail "the board is not in $setting"
    same "$(reboot_count)" 0
}

# Whatever the script ends with, it must be one of the two.
ends_there_or_as_found() {
    remember
    clock_state >clocks
    if chosen/deploy/jetmark-setting apply --sysroot "$PWD/board" >out 2>err; then
        is_as_measured
    else
        has err 'The board is as it was found'
        clock_state | diff clocks -
        # The fixture shortens its list of steps when nvpmodel runs, and not when the cap moves.
        board_state | grep -v cpufreq/policy | diff -I available_frequencies <(grep -v cpufreq/policy original) -
        is_empty "$(find board -name 'jetmark-setting.*')"
    fi
}

test_it_gets_there_after_a_boot_at_which_nvpmodel_failed_or_the_driver_was_late() {
    while read -r name clocking; do
        prepare "$name" "$clocking"
        deploy 0 apply
        : >board/fixture/fault-boot-service
        "$PWD/board/fixture/boot"
        mkdir aside
        gpu=$(dirname "$(gpu_file max_freq)")
        mv "$gpu" aside
        {
            sleep 0.7
            mv aside/* "$gpu"
            rmdir aside
        } &
        deploy 0 apply
        is_as_measured
        # As when nvpmodel's service runs again.
        "$PWD/board/usr/sbin/nvpmodel" -m "$(cells run/settings.csv requested_mode_id)" 2>/dev/null || true
        deploy 0 apply
        is_as_measured
    done < <(cases)
}

test_with_an_edited_conf_or_a_deaf_file_it_ends_there_or_as_found() {
    while read -r name clocking; do
        prepare "$name" "$clocking"
        cp -a board fresh
        for edit in 's/^GPU MAX_FREQ .*/GPU MAX_FREQ 420000000/' 's/^CPU_ONLINE CORE_1 .*/CPU_ONLINE CORE_1 0/;s/^\(CPU_.* MAX_FREQ\) .*/\1 800000/'; do
            sed -i "$edit" board/etc/nvpmodel/board.conf
            ends_there_or_as_found
            rm -rf board
            cp -a fresh board
        done
        deploy 0 apply
        deaf_files=$(cut -d' ' -f1 board/fixture/writes | grep -E '(gpu[^/]*|\.g[a-z0-9]*|policy0)/(scaling_)?m.._freq|emc/rate|clk_state|cpu3/online' | sort -u)
        [ -n "${THOROUGH:-}" ] || deaf_files=$(tail -n 2 <<<"$deaf_files")
        for file in $deaf_files; do
            rm -rf board
            cp -a fresh board
            echo "ignore 0 $file" | tee board/fixture/bad-file
            ends_there_or_as_found
        done
        rm -rf fresh
    done < <(cases)
}

test_a_driver_that_never_comes_or_a_mode_that_needs_a_reboot_fails_with_the_board_as_found() {
    prepare orin_nano_super max
    mv board/sys/class/devfreq/17000000.gpu aside
    JETMARK_DRIVER_WAIT_S=1 ends_there_or_as_found
    has err "driver did not start within 1 s"
    mv aside board/sys/class/devfreq/17000000.gpu
    echo pmode:0003 >board/var/lib/nvpmodel/status
    "$PWD/board/fixture/boot"
    ends_there_or_as_found
    has err 'mode 0 needs a reboot'
    same "$(reboot_count)" 0
}

test_a_cap_for_heat_is_no_failure_and_does_not_outlast_the_heat() {
    prepare orin_nano_super max
    clock_state >cool
    put sys/class/thermal/cooling_device1/cur_state 2
    deploy 0 apply
    put sys/class/thermal/cooling_device1/cur_state 0
    is_as_measured
    deploy 0 undo
    clock_state | diff cool -
}

test_after_undo_no_unit_applies_it_again() {
    prepare orin_nano_super fixed
    cp chosen/deploy/jetmark-setting.service board/etc/systemd/system/
    "$PWD/board/bin/systemctl" enable jetmark-setting.service
    same "$(cd board/etc/systemd/system && echo *.wants/*)" "$(echo {multi-user.target,nvpmodel.service}.wants/jetmark-setting.service)"
    deploy 0 apply
    deploy 0 undo
    is_empty "$(find board/etc/systemd/system -type l)"
}

test_a_run_of_0_2_0_gets_a_script_that_works_and_odd_limits_get_none() {
    board orin_nano_super
    jm 0 advise "$ROOT/tests/fixtures/0.2.0/tuned" --deadline 27ms --max-watts 15 -o chosen
    has out "has not stored the mode's limits"
    deploy 0 apply
    same "$(cat "$(gpu_file min_freq)")" 510000000
    prepare orin_nano_super max
    sed -i "s/ gpu=/ ';reboot;' gpu=/" run/settings.csv
    script_for "$setting"
    [ ! -e chosen/deploy ]
}

test_heat_on_one_clock_excuses_no_other_and_hides_no_limit() {
    local heat=sys/class/thermal/cooling_device1/cur_state
    prepare orin_nano_super max
    put $heat 1
    echo 'ignore 0 sys/devices/platform/17000000.gpu/devfreq/17000000.gpu/min_freq' >board/fixture/bad-file
    deploy 1 apply
    has err 'min_freq reads 306000000'
    prepare orin_nano_super fixed
    put $heat 3
    same "$(cat board/sys/devices/system/cpu/cpufreq/policy0/scaling_max_freq)" 960000
    deploy 0 apply
    put $heat 0
    is_as_measured
}

test_it_leaves_the_speed_of_a_fan_that_regulates_itself() {
    local fan=board/sys/devices/pwm-fan
    for clocking in dynamic max; do
        prepare nano $clocking
        deploy 0 apply
        echo 160 >$fan/target_pwm
        echo 65000 >"$(dirname "$(grep -l CPU-therm board/sys/class/thermal/*/type)")/temp"
        deploy 0 undo
        same "$(cat $fan/target_pwm) $(cat $fan/temp_control)" '160 1'
    done
}

test_it_outwaits_a_failing_nvpmodel_and_a_late_dla() {
    local dla=board/sys/devices/platform/15880000.nvdla0
    prepare agx_orin_jp6 dynamic
    mv $dla aside
    : >board/fixture/fault-mode-2
    {
        sleep 0.5
        mv aside $dla
        sleep 1.2
        rm board/fixture/fault-mode-2
    } &
    deploy 0 apply
    is_as_measured
}

test_a_cluster_that_goes_offline_keeps_no_pin() {
    WANTED[agx_xavier]='MAXN gpu522+emc1331+cpu729'
    prepare agx_xavier fixed
    deploy 0 apply
    deploy 0 undo
    "$PWD/board/usr/sbin/nvpmodel" -m 0
}

test_undo_is_read_back() {
    prepare nano max
    deploy 0 apply
    "$PWD/board/usr/bin/jetson_clocks"
    "$PWD/board/usr/bin/jetson_clocks"
    deploy 0 undo
    same "$(cat board/sys/kernel/debug/clk/override.emc/clk_state)" 0
    prepare orin_nano_super fixed
    deploy 0 apply
    echo 'ignore 0 sys/kernel/debug/bpmp/debug/bwmgr/bwmgr_halt' >board/fixture/bad-file
    deploy 1 undo
    has err 'bwmgr_halt stays at 1'
    rm board/fixture/bad-file
    deploy 0 undo
    as_found
}

test_a_cap_that_was_raised_a_little_is_not_the_mode_that_was_measured() {
    prepare orin_nx dynamic
    sed -i 's/^GPU MAX_FREQ .*/GPU MAX_FREQ 420000000/' board/etc/nvpmodel/board.conf
    deploy 1 apply
    has err 'reads 420000000, not 408000000'
}
