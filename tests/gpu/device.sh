# shellcheck shell=bash
# What only a real GPU can show. Nothing here changes a setting.

JETMARK=$BUILD/jetmark

small() {
    config c.ini '[power]' 'idle_time = 0' '[query]' '[memcpy]' 'sizes = 4K, 4M' '[memory]' 'sizes = 4K, 1M' \
        '[launch]' 'variants = startup, null-*, spin-*, batch-*, graph-*, poll-flag, resident, args-*, idle-1ms' \
        '[bandwidth]' 'sizes = 4K, 1M' '[bandwidth large]' 'variants = *-device' 'sizes = 64M' \
        '[latency]' 'sizes = 4K, 1M' '[compute]' 'variants = fp*, gemm-*-256' \
        '[alloc]' 'sizes = 4K' '[loop]' 'variants = *-1khz' '[contention]' 'sizes = 4M'
}

test_every_case_verifies_with_both_timers() {
    small
    printf '%s\n' '[conv]' '[sharing]' 'variants = alone, *-100us' '[stress]' >>c.ini
    for timer in auto events; do
        jm 0 run c.ini -o $timer --timer $timer --repeats 1
        same "$(fact $timer gpu_runtime)" cuda
        is_empty "$(cells_if_any $timer/summary.csv case status=failed)"
    done
}

test_the_board_is_not_low() {
    jm 0 health -o run
    matches out '^(NORMAL|UNKNOWN)'
}

# Not a speed target: a timer that misreads a kernel of known length is wrong.
test_the_timers_read_a_known_length() {
    for timer in auto events; do
        jm 0 run quick --only launch/spin-100us -o $timer --timer $timer --repeats 1
        time_ns=$(cells $timer/summary.csv median metric=device)
        holds "$time_ns >= 99000 && $time_ns < 125000"
    done
}

test_compute_sanitizer_finds_nothing() {
    sanitizer=$(PATH=$PATH:/usr/local/cuda/bin command -v compute-sanitizer) || skip "no compute-sanitizer"
    small
    # The sanitizer is itself a CUPTI client.
    exits 0 "$sanitizer" --target-processes all --error-exitcode 9 --log-file "$PWD/sanitizer.log" \
        "$JETMARK" run c.ini -o run --repeats 1 --timer events
    has sanitizer.log 'ERROR SUMMARY: 0 errors'
}

# The bare loop keeps no reserve, so it must not run on a Jetson. jetmark's own is 256 MiB of a card.
test_capacity_agrees_with_a_bare_allocation_loop() {
    jm 0 info --format csv
    [ "$(cells out value key=gpu_integrated)" = 0 ] || skip "needs a GPU with memory of its own"
    nvcc=$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc) || skip "no nvcc"
    "$nvcc" -Wno-deprecated-gpu-targets "$ROOT/perf/bare_capacity.cu" -o bare
    ./bare >bare.csv
    jm 0 run capacity -o run --allow-busy
    for metric in total block; do
        bare_bytes=$(cells bare.csv bytes metric=$metric)
        bytes=$(cells run/summary.csv median metric=$metric)
        holds "$bytes <= 1.02 * $bare_bytes && $bytes + $(cells run/summary.csv median metric=reserve) >= 0.985 * $bare_bytes"
    done
}
