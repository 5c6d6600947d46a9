# shellcheck shell=bash
# tune, on a fixture board with a program whose speed and power follow its clocks.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
# shellcheck source=tests/programs/clocked_model.sh
. "$ROOT/tests/programs/clocked_model.sh"
# shellcheck source=tests/programs/tuning.sh
. "$ROOT/tests/programs/tuning.sh"
JETMARK=$BUILD/double/jetmark-stepped

# The program leaves its current on the rail.
as_found_but_the_rail() {
    board_state | sed /curr1_input/d | diff original - || fail "the board differs from its original"
}

# least_energy DEADLINE_US: in nJ, of all the settings of mode 25W.
least_energy() {
    for clocks in {306,408,510,612,714,816,918},{665,2133,3199},{729,960,1344}; do
        IFS=, read -ra each <<<"$clocks"
        cost "${each[@]}"
        [ "$time_us" -gt "$1" ] || echo $((time_us * power_mw))
    done | sort -n | sed -n 1p
}

test_it_recommends_what_it_measured_and_goes_on_after_an_interruption() {
    orin
    STEPS_FILE=$PWD/steps STEPS_AT=330 STEPS_SIGNAL=2 tune 3 t.ini -o run --deadline 27ms --max-watts 15
    as_found_but_the_rail
    holds "$(cells run/settings.csv setting | wc -l) > 2"
    tune 0 --resume run
    as_found_but_the_rail
    [[ $(fact run recommended) =~ ^25W/gpu([0-9]+)\+emc([0-9]+)\+cpu([0-9]+)$ ]]
    cost "${BASH_REMATCH[@]:1}"
    holds "$time_us <= 27000 && $time_us * $power_mw <= 1.07 * $(least_energy 27000)"
    # Whether a repeat holds enough executions for a tail goes by the machine's speed.
    head -n 1 out | sed 's/p99 of //' >first
    has first "Use $(fact run recommended): latency"
    matches out '[0-9]+% less energy for a frame than 25W/dynamic'
    has out 'bound by the GPU clock'
    same "$(cells run/settings.csv setting | grep -c gpu)" 15
    same "$(cells run/repeats.csv repeat "setting=$(fact run recommended)" metric=latency | paste -sd' ')" '1 2 3 4'

    cp -r run/deploy before
    jm 0 advise run --deadline 20ms
    diff -r before run/deploy

    # As a mode, it gives the same clocks.
    recommended=$(cells run/settings.csv gpu_hz "setting=$(fact run recommended)")
    sed -i '/PM_CONFIG/e cat run/deploy/nvpmodel-mode.conf' board/etc/nvpmodel/board.conf
    on_board 0 info --format csv
    has <(cells out value key=modes) '4 TUNED_4'
    has <(cells out value key=mode_caps_mhz) "TUNED_4:$((recommended / 1000000)):"
}

test_the_modes_own_setting_may_win_and_none_may() {
    orin
    tune 0 t.ini -o fastest --max-watts 30 --budget 1
    same "$(fact fastest recommended)" 25W/max
    tune 1 t.ini -o none --deadline 5ms --budget 1
    has out 'The nearest is 25W/max'
    is_empty "$(fact none recommended)$(find none -name deploy)"
    as_found_but_the_rail
}

test_a_dry_run_and_a_bad_request_change_nothing() {
    orin
    tune 0 t.ini --deadline 33ms --dry-run
    has out 'at most 15 settings'
    tune 2 t.ini -o run
    has err 'needs a goal'
    tune 2 t.ini -o run --deadline 33ms --budget 0
    tune 2 t.ini -o run --deadline 33ms --modes 7W
    has err 'without a reboot'
    is_empty "$(cat board/fixture/writes)"
}

# tuned_app LINE...: `clocked`, after these lines. $n counts its executions, and $gpu_mhz is the GPU's cap.
tuned_app() {
    # shellcheck disable=SC2016
    printf '%s\n' '#!/bin/bash' 'echo >>executions; n=$(wc -l <executions)' \
        'gpu_mhz=$(($(cat board/sys/class/devfreq/17000000.gpu/max_freq) / 1000000))' "clocked=$ROOT/tests/programs/clocked" "$@" >app
    chmod +x app
    sed -i 's/^load_time = .*/load_time = 300ms/; s/^warmup_runs = .*/warmup_runs = 0/' t.ini
}

# shellcheck disable=SC2016
test_a_setting_where_a_process_crashes_is_never_chosen_and_no_old_script_stays() {
    orin
    tuned_app '[ "$gpu_mhz" -gt 800 ] || (bash -c "sleep 0.02; kill -SEGV \$\$" &)' 'exec "$clocked"'
    jm 0 tune t.ini --sysroot board -o run --deadline 40ms --budget 2 -- ./app
    matches out ' crashed '
    holds "$(cells run/settings.csv gpu_hz "setting=$(fact run recommended)") > 800e6"
    echo mine >run/deploy/notes
    jm 1 tune --resume run --sysroot board --max-watts 1 -- ./app
    same "$(fact run recommended)$(ls run/deploy)" notes
}

# shellcheck disable=SC2016
test_a_gap_in_the_watts_ends_no_search_and_a_drift_is_said() {
    orin
    tuned_app '"$clocked" | awk -v n="$n" "{ print \$1, int(\$2 * (1 + n / 50)), \$3 }"' \
        '[ "$n" != 2 ] || { echo 0 | tee board/sys/bus/i2c/drivers/ina3221/*/hwmon/*/curr1_input >/dev/null; sleep 0.4; }'
    jm 0 tune t.ini --sysroot board -o run --deadline 100ms --budget 2 -- ./app
    has run/settings.csv 25W/gpu
    has out 'The speed drifted during the search'
}
