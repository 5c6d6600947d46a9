# shellcheck shell=bash disable=SC2154
# conda-forge's llama-bench, on a tiny model of random weights, swept over a fixture board.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"
# shellcheck source=tests/programs/fetch.sh
. "$ROOT/tests/programs/fetch.sh"

prepare() {
    fetch llama from_conda 'llama.cpp=9222=cpu*'
    fetch_wheels gguf==0.19.0
    board nano
    # No load_time, so that a repeat is one execution, whose figures can be told in the log.
    once 'load_time = 1ms' 'interval = 1ms' '[sweep]' 'probe_time = 0' 'cool_limit = 0' 'settle_limit = 0'
}

# model WIDTH
model() {
    PYTHONPATH=$wheels python3 "$ROOT/tests/programs/tiny_model.py" model.gguf "$1"
}

# bench FOLDER REPEATS OPTION...
bench() {
    untraced 0 "$1" --sysroot board --modes all --clocks max --repeats "$2" -- \
        "$CACHE/llama/bin/llama-bench" -m model.gguf -t 1 -r 10 -p 16 -n 32 "${@:3}"
}

# own_speeds FORMAT: tokens a second, as llama-bench printed them.
own_speeds() {
    case $1 in
    md) grep -oP '[0-9.]+(?= ±)' ;;
    csv | sql) grep -oP "[0-9.]+(?=[\"'], ?[\"'][0-9.]+[\"'](\);)?$)" ;;
    json*) grep -oP '"avg_ts": \K[0-9.]+' ;;
    esac <run/program.log
}

test_the_figures_are_its_own_in_each_format() {
    prepare
    model 128
    for format in md csv json jsonl sql; do
        bench run 1 -pg 8,4 -d 0,32 -o $format
        same "$(distinct run/repeats.csv metric unit=tokens/s)" 'pp16 pp16_d32 pp8+tg4 pp8+tg4_d32 tg32 tg32_d32'
        same "$(distinct run/repeats.csv setting unit=tokens/s status=ok)" '5W/max MAXN/max'
        paste <(own_speeds $format) <(cells run/repeats.csv median unit=tokens/s) >both
        same "$(wc -l <both) $(awk '!($1 > 0 && ($2 / $1 - 1) ^ 2 < 1e-12)' both)" '12 '
        same "$(fact run llm1_backend) $(fact run llm1_gpu_layers) $(fact run llm1_model)" 'BLAS 0 llama ?B all F32 (guessed)'
        same "$(fact run llm1_metrics | wc -w) $(cells_if_any run/run.csv value key=llm2_metrics)" '6 '
        # The table rounds them: 0.69 MiB and 0.18 M.
        holds "($(fact run llm1_bytes) / 722432 - 1) ^ 2 < 1e-4 && ($(fact run llm1_parameters) / 180608 - 1) ^ 2 < 1e-4"
        is_empty "$(fact run llm1_options)"
        "$JETMARK" health run >out || [ $? = 1 ]
        matches out '^(UNKNOWN|LOW): .* on the CPU \(BLAS\) .*a build without CUDA'
        as_found
    done
}

test_a_slower_run_fails_check() {
    prepare
    model 128
    bench narrow 6
    model 768
    bench wide 6
    jm 1 check narrow wide
    "$JETMARK" check narrow wide --format csv >rows || [ $? = 1 ]
    same "$(cells rows verdict setting=MAXN/max metric=tg32) $(cells rows remark setting=MAXN/max metric=tg32)" 'regressed another model'
    has out 'the model was llama ?B all F32 (guessed) (17.3 MiB), not llama ?B all F32 (guessed) (707 KiB)'
}

test_two_models_are_paired_in_any_order_and_format() {
    prepare
    model 768
    mv model.gguf wide.gguf
    model 128
    bench first 3 -m wide.gguf -p 0
    mv model.gguf narrow.gguf
    mv wide.gguf model.gguf
    bench second 3 -m narrow.gguf -p 0 -o csv
    "$JETMARK" check first second --format csv >out || [ $? -le 4 ]
    for metric in tg32:tg32.2 tg32.2:tg32; do
        same "$(cells out run setting=MAXN/max "metric=${metric%:*}")" \
            "$(cells second/summary.csv median setting=MAXN/max "metric=${metric#*:}")"
    done
}
