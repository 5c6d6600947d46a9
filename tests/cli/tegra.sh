# shellcheck shell=bash disable=SC2119
# What differs on a Tegra GPU: its governor, its timer, its CUPTI and its caches.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"

# governed OUTPUT [SCRIPT] [OPTION...]: runs c.ini with the governor played.
governed() {
    JETMARK=$BUILD/double/jetmark-stepped JETMARK_DOUBLE="board=nano governor=$PWD/$(gpu_file '') ${2:-}" \
        on_board 0 run c.ini -o "$1" "${@:3}"
}

mixed_config() {
    printf '%s\n' '[run]' 'repeats = 1' 'warmup = 1ms' 'sample_time = 1ms' "seed = $1" '[sweep]' 'probe_time = 0' '[power]' \
        'idle_time = 0' '[launch]' 'variants = null-kernel, idle-100ms, batch-100' '[memcpy]' 'variants = h2d-pinned, d2d' \
        'sizes = 64KiB, 4MiB' '[host]' 'variants = copy' 'sizes = 4KiB' >c.ini
}

# The double's clock is its own here, so these figures do not depend on this machine's speed.
test_rates_do_not_depend_on_the_order_or_on_a_lock() {
    board nano
    mixed_config 1
    governed locked '' --clocks max
    for seed in 1 2 3; do
        mixed_config $seed
        governed $seed "$([ $seed != 3 ] || echo forgetful)"
        same "$(distinct $seed/repeats.csv gpu_hz benchmark=memcpy)|$(distinct $seed/repeats.csv flags benchmark=memcpy bytes=4194304)" '921600000|'
        same "$(cells $seed/repeats.csv median benchmark=memcpy timer=cupti)" "$(cells locked/repeats.csv median benchmark=memcpy timer=cupti)"
        same "$(distinct $seed/repeats.csv gpu_hz variant=idle-100ms) $(distinct $seed/repeats.csv emc_hz)" '76800000 1600000000'
        same "$(grep -c 'clocks were not locked' out)" 1
    done
    same "$(distinct locked/repeats.csv gpu_hz benchmark=launch)|$(distinct locked/repeats.csv gpu_hz benchmark=host)" '921600000|'
    jm 0 report locked
    lacks out 'not locked'
}

test_a_row_whose_clock_moved_says_so() {
    board nano
    brief
    sed -i 's/^sample_time = 0/sample_time = 300ms/; s/^governor_limit = 0/governor_limit = 1ms/; s/null-kernel/spin-100us/' c.ini
    governed run
    same "$(distinct run/repeats.csv flags metric=round_trip)" clock-moved
    holds "$(cells run/repeats.csv gpu_hz metric=round_trip) < 921600000"
}

test_a_known_length_is_known_on_a_nano() {
    board nano
    brief
    sed -i 's/null-kernel/spin-100us/; s/^sample_time = 0/sample_time = 20ms/' c.ini
    governed run
    holds "($(cells run/repeats.csv min metric=device) / 100000 - 1) ^ 2 < 0.05 ^ 2"
    same "$(cells run/repeats.csv step metric=device)" 52
}

test_old_cupti_is_started_before_the_context_in_a_process_of_its_own() {
    config c.ini '[launch]' 'variants = graph-100, null-kernel' '[memcpy]' 'variants = d2d' 'sizes = 4K'
    JETMARK_DOUBLE="cupti=old log=$PWD/log" jm 0 run c.ini -o run --repeats 1
    same "$(distinct run/summary.csv timer) $(grep -E '^(process|subscribe)' log | paste -sd' ')" 'cupti host process subscribe process'
}

test_engines_are_not_compared_on_a_rising_clock() {
    board nano
    config c.ini '[sweep]' 'probe_time = 0' '[power]' 'idle_time = 0' '[conv]' 'variants = depthwise-256'
    governed run many-engines --repeats 1
    has run/summary.csv 'the engine that it ranks 2'
}

test_a_card_at_its_power_limit_flags_only_the_case_that_took_it_there() {
    config c.ini '[memcpy]' 'variants = d2d' 'sizes = 4K' '[latency]' 'variants = device' 'sizes = 4K' '[launch]' 'variants = null-kernel'
    JETMARK_DOUBLE='board=discrete power-hungry=chase_chain' jm 0 run c.ini -o run --repeats 4
    same "$(cells run/summary.csv case flags='fits-l2' | sort -u)" memcpy/d2d/4KiB
    same "$(grep -c throttled run/repeats.csv) $(distinct run/repeats.csv gpu_hz benchmark=latency)" '4 880000000'
    same "$(distinct run/repeats.csv gpu_hz benchmark=launch)" 1000000000
}

# Some 30 samples, by the host's clock before the device's.
test_a_dip_flags_a_case_only_if_it_came_before_the_median() {
    config c.ini '[compute]' 'variants = fp32' 'sample_time = 60ms'
    local card='board=discrete slow=fma_fp32 power-hungry=fma_fp32'
    JETMARK_DOUBLE="$card hungry-from=22" jm 0 run c.ini -o late --repeats 1
    same "$(distinct late/repeats.csv gpu_hz timer=host)/$(distinct late/repeats.csv flags timer=host)" 1000000000/
    JETMARK_DOUBLE="$card hungry-from=3" jm 0 run c.ini -o early --repeats 1
    same "$(distinct early/repeats.csv gpu_hz timer=host)/$(distinct early/repeats.csv flags timer=host)" 880000000/throttled
}

flagged() {
    grep -E "^default,.*,[^,]*$1[^,]*," run/summary.csv | cut -d, -f3 | sort -u | paste -sd' '
}

test_only_memory_that_the_gpu_caches_fits_its_l2() {
    config c.ini '[memcpy]' 'variants = h2d-*, both-*, d2d' 'sizes = 4K' '[bandwidth]' 'variants = read-*' 'sizes = 4K'
    jm 0 run c.ini -o run --repeats 1
    same "$(flagged fits-l2)" 'd2d read-device read-managed'
    same "$(flagged sequential)" both-pageable
    lacks run/summary.csv malloc
    rm -r run
    JETMARK_DOUBLE=board=thor jm 0 run c.ini -o run --repeats 1
    same "$(flagged fits-l2)" 'both-pageable both-registered d2d h2d-pageable h2d-registered read-device read-malloc read-registered'
    rm -r run
    JETMARK_DOUBLE=board=nano jm 0 run c.ini -o run --repeats 1
    same "$(flagged sequential)" 'both-pageable both-pinned'
    has run/summary.csv 'since this GPU has one copy engine'
}

test_thor_computes_in_malloc_memory() {
    config c.ini '[memory]' 'variants = *-malloc-*' 'sizes = 4K' '[bandwidth]' 'variants = *-malloc' 'sizes = 4K'
    JETMARK_DOUBLE=board=thor jm 0 run c.ini -o run --repeats 1
    same "$(distinct run/summary.csv status) $(cells run/summary.csv case | sort -u | wc -l)" 'ok 8'
}

test_a_refused_allocation_frees_what_is_kept_and_tries_again() {
    config c.ini '[memcpy]' 'variants = d2d, h2d-pinned' 'sizes = 1M, 2M'
    JETMARK_DOUBLE=memory-bytes=$((5 << 20)) jm 0 run c.ini -o run
    same "$(distinct run/summary.csv status)" ok
}

test_an_operation_too_long_for_the_limit_is_skipped() {
    config c.ini 'case_limit = 500ms' '[launch]' 'variants = idle-1s, idle-1ms'
    jm 0 run c.ini -o run --repeats 1
    same "$(distinct run/summary.csv note status=skipped)" '"one operation takes 1.00 s, too long for a case_limit of 500ms"'
}

test_a_tx2_is_measured_on_an_a57() {
    HWLOC_SYNTHETIC='package:2 core:3 pu:1(indexes=0,4,5,1,2,3)' jm 0 info --format csv
    same "$(cells out value key=cpu_measuring)" 5
}

test_the_estimate_allows_for_a_nano() {
    for name in nano thor; do
        board $name locked
        on_board 0 run default --dry-run --repeats 100
        sed -nE 's/.*about (([0-9]+) h )?([0-9]+) min.*/0\2 * 60 + \3/p' <(tail -n 3 out) >$name
    done
    holds "$(cat nano) > 3 * ($(cat thor))"
}

test_events_do_not_time_the_launch_call() {
    config c.ini '[launch]' 'variants = null-kernel'
    JETMARK_DOUBLE=slow-call jm 0 run c.ini -o run --timer events --repeats 1
    holds "$(cells run/repeats.csv min metric=call) >= 2e6 && $(cells run/repeats.csv min metric=device) < 2e6"
}

test_idle_watts_wait_for_the_rail_to_fall() {
    board orin_nano_super
    sed -i 's/^idle_time = 0/idle_time = 200ms\ninterval = 20ms/' c.ini
    rail=board/sys/bus/i2c/drivers/ina3221/1-0040/hwmon/hwmon3/curr1_input
    echo 3000 >$rail
    {
        await test -e run/run.csv
        sleep 0.4
        echo 900 >fallen
        mv fallen $rail
    } &
    sweep 0
    same "$(cells run/settings.csv idle_w)" 4.5
}
