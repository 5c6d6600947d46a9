# shellcheck shell=bash disable=SC2034
# Tracing a real program whose work is known.

JETMARK=$BUILD/jetmark

test_counts_are_exact_times_right_and_a_slow_kernel_is_named() {
    config p.ini '[power]' 'idle_time = 0' 'load_time = 400ms' '[program]' 'warmup_runs = 0'
    jm 0 run p.ini -o before --repeats 3 -- "$BUILD/known" 1000 100
    [ "$(fact before program_traced)" = yes ] || skip "$(cat err)"
    figure() { grep -E "^[^,]*,kernel,$1[^,]*,,$2," before/summary.csv | cut -d, -f10; }
    same "$(figure slow calls) $(figure in_graph calls) $(figure empty calls) $(figure memcpy-HtoD calls) $(figure memcpy-DtoH calls)" '40 30 100 6 2'
    holds "($(figure slow mean) / 1e6 - 1) ^ 2 < 0.02 ^ 2 && ($(figure in_graph mean) / 5e5 - 1) ^ 2 < 0.02 ^ 2"
    jm 0 run p.ini -o after --repeats 3 -- "$BUILD/known" 1200 100
    jm 1 check before after
    matches out '^kernel/slow total .* \+(19|20)\.[0-9]%'
}

test_a_range_meets_a_deadline_only_with_its_wait_inside() {
    python3 -c 'import torch' 2>/dev/null || skip 'needs PyTorch'
    config p.ini '[power]' 'idle_time = 0'
    jm 0 run p.ini -o waits --frame detect -- python3 "$ROOT/tests/programs/model.py" 1 own
    [ "$(fact waits program_traced)" = yes ] || skip "$(cat err)"
    jm 0 advise waits --deadline 10s
    lacks out 'not checked'
    jm 0 run p.ini -o leaves --frame detect -- python3 "$ROOT/tests/programs/model.py" 1 own late-wait
    jm 1 advise leaves --deadline 10s
    has out 'no latency'
    jm 0 advise leaves --min-rate 0.1
}

test_a_loop_of_small_kernels_is_offered_a_graph_and_its_twin_is_not() {
    python3 -c 'import torch' 2>/dev/null || skip 'needs PyTorch'
    config p.ini '[power]' 'idle_time = 0'
    for way in launches graph; do
        jm 0 run p.ini -o $way --frame frame -- python3 "$ROOT/tests/programs/small_kernels.py" $way
        [ "$(fact $way program_traced)" = yes ] || skip "$(cat err)"
        jm 0 advise $way --format csv
        cp out $way.csv
    done
    is_empty "$(cells_if_any graph.csv median topic=cure choice=graph)"
    holds "($(cells launches.csv median topic=cure choice=graph) / $(cells graph/summary.csv median metric=p50) - 1) ^ 2 < 0.2 ^ 2"
}

test_a_soaks_rate_is_that_of_the_programs_own_clock() {
    python3 -c 'import torch' 2>/dev/null || skip 'needs PyTorch'
    jm 0 run soak -o run --frame detect --duration 10min -- python3 "$ROOT/tests/programs/model.py" 20 own
    read -r _ _ count start_s end_s <own
    rate=$(cells run/telemetry.csv value kind=rate | awk '{ sum += $1 } END { print sum / NR }')
    holds "($rate * ($end_s - $start_s) / $count - 1) ^ 2 < 0.01 ^ 2"
}
