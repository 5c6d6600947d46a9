# shellcheck shell=bash
# Long operations take both timers from one traced pass, and short ones do not.

# With slow=stream_copy an operation takes over 20 ms, and a launch of the double's about a microsecond.
measure() {
    config c.ini '[bandwidth]' 'variants = copy-pinned, read-pinned' 'sizes = 4KiB' '[memory]' 'variants = add-pinned-x1' \
        'sizes = 4KiB'
    JETMARK_DOUBLE="slow=stream_copy slow-us=20000 log=$PWD/log $1" jm "${2:-0}" run c.ini -o run --repeats 3 "${@:3}"
}

# Each as VARIANT:REPEAT, for the host's rows that come from a traced pass.
traced_rows() {
    awk -F, '$6 == "host" && $19 ~ /traced/ { print $3 ":" $8 }' run/repeats.csv | sort -u | paste -sd' '
}

launches() {
    grep -c "$1" log
}

test_a_long_operation_is_sampled_once_after_the_first_repeat() {
    measure ''
    same "$(traced_rows)" 'copy-pinned:2 copy-pinned:3'
    same "$(distinct run/summary.csv status) $(distinct run/summary.csv repeats)" 'ok 3'
    # A warm-up and three samples in each pass.
    same "$(launches stream_copy)" $((4 * (2 + 1 + 1)))
    holds "$(cells run/summary.csv median variant=copy-pinned timer=host) < 8192 / 2e7"
}

test_a_copy_that_is_long_on_any_gpu_shares_from_the_first_repeat_unless_tracing_is_slow() {
    config c.ini '[memcpy]' 'variants = h2d-pageable, d2d' 'sizes = 128MiB'
    jm 0 run c.ini -o run --repeats 1
    same "$(traced_rows)" 'h2d-pageable:1'
    rm -r run
    JETMARK_DOUBLE=tracing-us=2000 jm 0 run c.ini -o run --repeats 1
    is_empty "$(traced_rows)"
    same "$(distinct run/summary.csv status)" ok
}

test_copies_through_the_start_of_a_larger_pinned_buffer_are_checked() {
    config c.ini 'memory_budget = 2GiB' '[memcpy]' 'variants = h2d-pinned, d2h-registered' 'sizes = 67108865, 65MiB'
    jm 0 run c.ini -o right --repeats 1
    same "$(distinct right/summary.csv status)" ok
    JETMARK_DOUBLE=corrupt-end=67108865 jm 3 run c.ini -o wrong --repeats 1
    same "$(distinct wrong/summary.csv status bytes=67108865) $(distinct wrong/summary.csv status bytes=68157440)" 'failed ok'
}

test_a_size_does_not_fail_for_want_of_a_larger_sizes_buffers() {
    config c.ini 'memory_budget = 4GiB' '[memcpy]' 'variants = h2d-pinned' 'sizes = 64MiB, 160MiB'
    local shortage
    for shortage in block-bytes=100000000 memory-bytes=200000000; do
        JETMARK_DOUBLE=$shortage jm 3 run c.ini -o $shortage --repeats 1
        same "$(distinct $shortage/summary.csv bytes status=failed) $(distinct $shortage/summary.csv bytes status=ok)" '167772160 67108864'
    done
}

test_a_traced_pass_of_a_millisecond_takes_only_a_few_samples() {
    config c.ini '[bandwidth]' 'variants = copy-pinned' 'sizes = 4KiB' 'sample_time = 1ms'
    JETMARK_DOUBLE='slow=stream_copy slow-us=100' jm 0 run c.ini -o run --repeats 1
    same "$(cells run/repeats.csv samples timer=cupti)" 3
}

test_no_sample_pays_for_the_pause_after_a_flush() {
    measure ''
    grep -x -A1 flush log >after
    has after do_nothing
    lacks after stream_copy
}

test_an_old_cupti_that_needs_a_process_of_its_own_shares_too() {
    measure cupti=old
    same "$(traced_rows)" 'copy-pinned:2 copy-pinned:3'
}

test_a_long_cycle_with_a_short_stage_keeps_its_untraced_pass() {
    config c.ini '[memory]' 'variants = add-pinned-x1' 'sizes = 4KiB'
    JETMARK_DOUBLE='slow=add_vectors slow-us=20000' jm 0 run c.ini -o run --repeats 3
    holds "$(cells run/summary.csv median metric=cycle) > 2e7"
    is_empty "$(traced_rows)"
}

test_slow_tracing_brings_the_second_pass_back() {
    measure tracing-us=500
    is_empty "$(traced_rows)"
    same "$(launches stream_copy)" $((4 * 2 * 3))
}

test_a_pass_that_was_put_off_is_made_up_if_tracing_has_become_slow() {
    measure 'tracing-us=500 tracing-from=2'
    is_empty "$(traced_rows)"
    same "$(distinct run/summary.csv status) $(distinct run/summary.csv repeats)" 'ok 3'
    same "$(launches stream_copy)" $((4 * 2 * 3))
}

test_events_never_share_a_pass() {
    measure '' 0 --timer events
    is_empty "$(traced_rows)"
}

test_a_discrete_gpus_abridged_cycles_in_shared_memory_are_still_checked() {
    config c.ini '[memory]' 'variants = *-zero-copy-x1, *-managed-x1' 'sizes = 2097156'
    JETMARK_DOUBLE=board=discrete jm 0 run c.ini -o right --repeats 1
    same "$(distinct right/summary.csv status)" ok
    JETMARK_DOUBLE='board=discrete wrong=saxpy' jm 3 run c.ini -o wrong --repeats 1
    same "$(distinct wrong/summary.csv variant metric=kernel status=failed)" 'saxpy-managed-x1 saxpy-zero-copy-x1'
}

test_a_large_cycle_that_is_abridged_for_its_kernel_is_still_checked() {
    config c.ini '[memory]' 'variants = *-pinned-x1, *-managed-prefetch-x1' 'sizes = 2MiB'
    jm 0 run c.ini -o right --repeats 1
    same "$(distinct right/summary.csv status)" ok
    JETMARK_DOUBLE=wrong=saxpy jm 3 run c.ini -o wrong --repeats 1
    same "$(distinct wrong/summary.csv variant metric=kernel status=failed)" 'saxpy-managed-prefetch-x1 saxpy-pinned-x1'
}
