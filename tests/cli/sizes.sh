# shellcheck shell=bash
# Sizes off the stock ladder.

test_any_size_or_product_is_measured_and_shown_alone() {
    config c.ini '[memory]' 'variants = saxpy-pinned-x1, saxpy-zero-copy-x1' 'sizes = 64x36x3, 7780, 7784, 4KiB..64KiB'
    jm 0 run c.ini -o run
    same "$(distinct run/summary.csv bytes status=ok)" '16384 4096 65536 6912 7780 7784'
    same "$(sed -n '/^Fastest memory/,/^$/p' out | awk 'NR > 1 && NF { print $1 }' | paste -sd' ')" \
        '4KiB 6912B 7780B 7784B 16KiB 64KiB'
    jm 0 advise run
    has out 'on 7780B'
    has out 'on 7784B'
}

test_a_curve_has_ticks_only_at_sizes_that_were_measured() {
    config c.ini '[memcpy]' 'variants = d2d' 'sizes = 100, 7777, 7780, 300x300'
    jm 0 run c.ini -o run
    same "$(grep '^tick' run/plots/memcpy-d2d.csv | cut -d, -f7 | paste -sd' ')" '100B 7777B 90000B'
}

test_only_like_and_resume_keep_the_size() {
    config c.ini '[memcpy]'
    jm 0 run c.ini -o first --only memcpy/d2d/64x36x3 --only memcpy/h2d-pinned/777
    local cases='memcpy/d2d/6912B memcpy/h2d-pinned/777B'
    same "$(distinct first/summary.csv case status=ok)" "$cases"
    jm 0 run --like first -o second
    same "$(distinct second/summary.csv case status=ok)" "$cases"
    sed -i 's/^state,.*/state,running/' second/run.csv
    sed -i '$d' second/finished.csv
    jm 0 run --resume second
    same "$(distinct second/repeats.csv case repeat=2 status=ok)" "$cases"
}

test_ragged_ends_are_worked_on_and_checked() {
    config c.ini '[memcpy]' 'sizes = 1, 7, 9, 7777' '[host]' 'sizes = 1, 63, 7777' '[alloc]' 'sizes = 1, 7777' \
        '[bandwidth]' 'variants = *-device, *-pinned' 'sizes = 16, 48, 16400' '[latency]' 'sizes = 384, 12928' \
        '[memory]' 'variants = *-x1' 'sizes = 4, 7780'
    jm 0 run c.ini -o run --repeats 1
    same "$(distinct run/summary.csv status)" ok
}

test_a_wrong_last_byte_fails_its_case() {
    config c.ini '[memcpy]' 'sizes = 7777, 7779' '[memory]' 'variants = add-pinned-x1' 'sizes = 7780'
    JETMARK_DOUBLE=corrupt-end=7777 jm 3 run c.ini -o copies --repeats 1
    same "$(distinct copies/summary.csv status bytes=7777) $(distinct copies/summary.csv status bytes=7779)" 'failed ok'
    JETMARK_DOUBLE=corrupt-end=7780 jm 3 run c.ini -o cycles --repeats 1
    same "$(distinct cycles/summary.csv status bytes=7780)" failed
}

test_a_ragged_kernel_that_leaves_out_a_vector_fails() {
    config c.ini '[bandwidth]' 'variants = triad-pinned, triad-device' 'sizes = 16400'
    JETMARK_DOUBLE=wrong=ragged_stream_triad jm 3 run c.ini -o run --repeats 1
    same "$(distinct run/summary.csv variant status=failed)" triad-pinned
}

test_a_case_that_needs_a_multiple_or_more_memory_is_skipped_and_says_so() {
    config c.ini '[memory]' 'variants = add-pinned-x1' 'sizes = 7777, 8, 500GiB' '[bandwidth]' 'variants = copy-device' \
        'sizes = 7780' '[latency]' 'variants = device' 'sizes = 7780'
    jm 0 run c.ini -o run
    same "$(distinct run/summary.csv bytes status=ok)" 8
    has out 'memory/add-pinned-x1/7777B: needs a multiple of 4 bytes, such as 7780B'
    has out 'needs a multiple of 16 bytes, such as 7792B'
    has out 'needs a multiple of 128 bytes, such as 7808B'
}

test_what_is_no_size_is_refused() {
    local sizes wanted
    while IFS='|' read -r sizes wanted; do
        config c.ini '[memcpy]' "sizes = $sizes"
        jm 2 list c.ini
        has err "$wanted"
    done <<END
0|is no bytes at all
1920x0|is no bytes at all
0..4KiB|is no bytes at all
4294967296x4294967296|is not a size
99999999999999999999|is not a size
2048GiB|is not a size
5.93MiB|whole number of bytes
1920x1080x|is not a size
1.5x2|is not a size
-4|is not a size
6,220,800|can be read in two ways
1,5MiB|can be read in two ways
100.000|can be read in two ways
$(seq -s ', ' 201)|more than 200 sizes
END
    jm 2 list --only memcpy/d2d/0
    has err 'is no bytes at all'
}
