# shellcheck shell=bash disable=SC2016
# The models of llama-bench: their facts, their pairing, and whether their speed is normal. The figures are made up.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"
# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"

SMALL='llama 3B Q4_K - Medium | 1.87 GiB | 3.21 B'
LARGE='llama 8B Q4_K - Medium | 4.58 GiB | 8.03 B'
OTHER='qwen2 7B Q4_K - Medium | 4.36 GiB | 7.62 B'

# table FILE ROW...: a ROW is "MODEL | SIZE | PARAMS | BACKEND | NGL | TEST | SPEED".
table() {
    echo '| model | size | params | backend | ngl | test | t/s |' >"$1"
    printf '| %s ± 0.10 |\n' "${@:2}" >>"$1"
}

# generates FOLDER 'MODEL | SIZE | PARAMS:SPEED'...
generates() {
    local rows=() each
    for each in "${@:2}"; do
        rows+=("${each%:*} | CUDA | 99 | tg128 | ${each#*:}")
    done
    table bench.md "${rows[@]}"
    untraced 0 "$1" --repeats 3 -- cat bench.md
}

# stored MODEL GIB SPEED: a run at the clocks of an Orin Nano's 25W mode, unless the variables say otherwise.
stored() {
    rm -rf run
    FACTS="board,${BOARD:-p3767-0005}
llm1_model,$1
llm1_bytes,$(awk "BEGIN { printf \"%.0f\", $2 * 2 ^ 30 }")
llm1_parameters,${PARAMETERS:-3210000000}
llm1_backend,${BACKEND:-CUDA}
llm1_gpu_layers,${LAYERS:-99}
llm1_options,${OPTIONS:-}
llm1_metrics,${TEST:-tg128}" made_up run "M/max program llama-bench - ${TEST:-tg128} host tokens/s $3 printed"
    printf '%s\n' setting,mode,gpu_hz,emc_hz,cpu_hz,idle_w,gpu_multiprocessors,flags \
        "M/max,M,${GPU_MHZ:-918}e6,${EMC_MHZ:-3199}e6,,,${SMS:-8},${FLAGS:-}" >run/settings.csv
}

# verdict STATUS WORDS
verdict() {
    jm "$1" health run
    matches out "$2"
}

test_each_format_gives_the_same_facts() {
    table md 'llama 3B Q4_0 | 1.00 GiB | 3.21 B | CUDA | 20 | tg128 | 9'
    names='build_commit backends model_type model_size model_n_params flash_attn n_gpu_layers n_prompt n_gen avg_ts stddev_ts'
    echo "${names// /,}"$'\n''"","CUDA","llama 3B Q4_0","1073741824","3210000000","0","20","0","128","9","0"' >csv
    echo "INSERT INTO t (${names// /, }) VALUES ('', 'CUDA', 'llama 3B Q4_0', '1073741824', '3210000000', '0', '20', '0', '128', '9', '0');" >sql
    echo '{"build_commit": "", "cuda": true, "model_type": "llama 3B Q4_0", "model_size": 1073741824,' \
        '"model_n_params": 3210000000, "flash_attn": false, "n_gpu_layers": 20, "n_prompt": 0, "n_gen": 128, "avg_ts": 9}' >jsonl
    sed 's/, "/,\n"/g' jsonl >json
    # This one has a cell more than its header has names.
    sed 's/^build_commit,backends/cuda,cpu_info/; s/^"","CUDA"/"1","0",""/' csv >older
    # As other tools pass them on.
    tr -d '"' <csv >unquoted
    sed -E '1s/[a-z_]+/"&"/g' csv >quoted
    sed 's/: /:/g; s/, /,/g; s/"n_gen"/"n_batch":2048.0,&/' jsonl >minified
    tr -d '{},' <json | sort | sed '1s/^/{\n/; $!s/$/,/; $s/$/\n}/' >sorted
    sed 's/"n_prompt"/"power": {"mean_w": 7}, &/; s/true/True/; s/false/False/' jsonl >enriched
    for format in md csv older sql json jsonl enriched unquoted quoted minified sorted; do
        untraced 0 run -- cat $format
        same "$(grep ^llm run/run.csv | cut -d, -f2 | paste -sd'|')" 'llama 3B Q4_0|1073741824|3210000000|CUDA|20||tg128'
    done
    echo "[$(cat minified),$(sed 's/:128/:64/' minified)]" >two
    untraced 0 run -- cat two
    same "$(fact run llm1_metrics)" 'tg128 tg64'
    # Both of its outputs may have the same test.
    untraced 0 run -- sh -c 'cat md; cat csv >&2'
    same "$(distinct run/repeats.csv metric unit=tokens/s)" tg128
}

test_a_name_keeps_its_model_through_a_run() {
    table both "$LARGE | CUDA | 99 | tg128 | 10" "$SMALL | CUDA | 99 | tg128 | 20"
    table one "$SMALL | CUDA | 99 | tg128 | 21"
    untraced 3 run --repeats 2 -- sh -c '[ -e seen ] && cat one || cat both; : >seen'
    same "$(figure tg128 status | paste -sd' '), $(figure tg128.2 | paste -sd' ')" 'ok failed, 20 21'
}

test_check_pairs_models_by_what_they_are() {
    generates base "$SMALL:20" "$LARGE:10"
    generates swapped "$LARGE:10" "$SMALL:20"
    jm 0 check base swapped
    jm 0 compare base swapped
    matches out 'tg128 +host +20.0 tokens/s +20.0 tokens/s +1.00× same'
    generates slower "$LARGE:8" "$SMALL:20"
    jm 1 check base slower
    lacks out 'another order'
    # By their order, both rows would be as they were.
    generates crossed "$LARGE:20" "$SMALL:10"
    jm 1 check base crossed
    matches out 'tg128 +20.0 tokens/s +10.0 tokens/s .*llama 3B'
    generates fewer "$LARGE:20"
    jm 1 check base fewer
    has out "one of the baseline's models"
    has out 'llama 3B Q4_K - Medium (1.87 GiB) on CUDA is missing'
    generates alone "$LARGE:10"
    jm 0 check alone base
}

test_baselines_that_list_their_models_in_other_orders_are_pooled_by_model() {
    for day in 1 2 3; do generates "baselines/$day" "$SMALL:42" "$LARGE:8"; done
    generates baselines/4 "$LARGE:8" "$SMALL:42"
    generates run "$LARGE:8" "$SMALL:42"
    jm 0 check baselines run
}

# measured FOLDER MODEL SPEED [MODEL SPEED]: a stored run. $LAYERS is for both.
measured() {
    local facts="board,p3767-0005" rows=() number=1 metric=tg128 folder=$1
    for ((; $# > 1; number++)); do
        facts+=$(printf "\nllm${number}_%s" "model,$2" backend,CUDA "gpu_layers,${LAYERS:-99}" "metrics,$metric")
        rows+=("M/max program llama-bench - $metric host tokens/s $3 printed")
        metric=tg128.2
        shift 2
    done
    FACTS=$facts$'\nstarted,2025-01-0'${folder: -1}T00:00:00Z made_up "$folder" "${rows[@]}"
}

test_only_baselines_of_one_setup_are_pooled_and_the_runs_own_come_first() {
    for day in 1 2 3; do measured "before/a/$day" 8B 10; done
    for day in 4 5; do measured "before/a/$day" 3B 20; done
    LAYERS=10 measured before/a/6 3B 12
    measured new9 3B 12
    mkdir after
    mv new9 after/a
    jm 1 check before/a after/a
    matches out 'tg128 +20.0 tokens/s +12.0 tokens/s'
    has out '1 (another model or setup)'
    jm 1 check before after
    measured new7 8B 10
    jm 0 check before/a new7
    measured new8 7B 12
    jm 0 check before/a new8
}

test_compare_and_trend_go_by_model_and_leave_out_other_setups() {
    for day in 1 2 3 4; do measured "runs/$day" 3B 20 8B 10; done
    for day in 5 6 7; do measured "runs/$day" 8B 10 3B 20; done
    LAYERS=10 measured runs/8 3B 5 8B 3
    jm 0 compare runs --strict
    lacks out 'stands out'
    jm 0 trend runs
    lacks out '% worse'
    has err 'with 10 layers, which is followed apart as tg128.3'
    for day in 5 6 7; do measured "runs/$day" 8B 5 3B 20; done
    jm 1 compare runs --strict
    matches out '^5 stands out among 7 boards.* 5.00 tokens/s, and 10.0 tokens/s'
    jm 0 trend runs
    matches out 'tg128.2 got 100.0% worse at 5'
}

test_one_model_on_each_side_is_compared_and_the_change_is_named() {
    generates base "$SMALL:20"
    generates other "$OTHER:10"
    jm 1 check base other
    has out 'the model was qwen2 7B Q4_K - Medium (4.36 GiB), not llama 3B Q4_K - Medium (1.87 GiB)'
    table old "$SMALL | CUDA | 99 | tg128 | 20"
    table new "$SMALL | CUDA | 10 | tg128 | 10"
    JETMARK=$BUILD/no-cuda/jetmark jm 1 ab p.ini -o pair --rounds 4 -- cat old --vs cat new
    has out 'ran on CUDA with 10 layers, not on CUDA'
}

test_advice_goes_by_generation_and_shows_the_prompt() {
    made_up run 'A/max program bench - pp512 host tokens/s 900 printed' 'A/max program bench - tg128 host tokens/s 17 printed' \
        'B/max program bench - pp512 host tokens/s 400 printed' 'B/max program bench - tg128 host tokens/s 26 printed' \
        'A/max program bench - power sensor W 12' 'B/max program bench - power sensor W 12'
    jm 0 advise run
    has out 'Fastest: B/max, 26.0 tokens/s in tg128 (pp512 400 tokens/s)'
    jm 0 advise run --max-watts 15
    has out 'Use B/max: tg128 26.0 tokens/s (pp512 400 tokens/s)'
    jm 0 advise run --max-watts 15 --by pp512
    has out 'Use A/max: pp512 900 tokens/s'
}

# 2.008 GB / (6.62 x 8 x 0.918 GB/s) + 3.56e6 / 918e6 s = 45.2 ms, or 22.1 tokens a second.
test_only_a_wide_gap_is_low() {
    stored 'llama 3B Q4_K - Medium' 1.87 20.8
    verdict 0 '^NORMAL: llama 3B .* generates 20.8 tokens/s, where 15.5 to 32.1 tokens/s is expected'
    stored 'llama 3B Q4_K - Medium' 1.87 14
    verdict 0 '^UNKNOWN: .*under the usual'
    stored 'llama 3B Q4_K - Medium' 1.87 13
    verdict 1 '^LOW: .*Likely cause: unknown'
    jm 1 health run --format csv
    same "$(cells out verdict figure=tg128)" low
    stored 'llama 3B Q4_K - Medium' 1.87 70
    verdict 0 '^UNKNOWN: .*more than a dense model'
}

test_it_never_expects_more_than_the_memory_gives() {
    EMC_MHZ=665 stored 'llama 3B Q4_K - Medium' 1.87 8
    verdict 0 '^NORMAL: .* to 9.75 tokens/s is expected'
}

test_every_orin_is_one_chip_and_others_are_unknown() {
    BOARD=p3767-0000 GPU_MHZ=1173 stored 'llama 3B Q4_K - Medium' 1.87 7
    verdict 1 ^LOW
    for board in p3310 p3834-0008 'NVIDIA H100 80GB HBM3'; do
        BOARD=$board stored 'llama 3B Q4_K - Medium' 1.87 1
        verdict 0 '^UNKNOWN: .*no rule for this machine'
    done
}

test_what_the_rule_was_not_fitted_to_is_unknown() {
    for model in 'qwen3moe 30B.A3B Q8_0' 'gpt-oss 20B F16' 'llama 8x7B Q4_0' 'gemma4 26B.A4B Q4_0' 'deepseek2 16B Q4_0' \
        'gemma4 E2B Q4_0' 'llama 8B IQ1_S - 1.5625 bpw'; do
        stored "$model" 1.87 1
        verdict 0 ^UNKNOWN
    done
    for test in tg128_d4096 tg4096 pp512+tg128; do
        TEST=$test stored 'llama 3B Q4_0' 1.87 1
        verdict 0 ^UNKNOWN
    done
    BACKEND=Vulkan stored 'llama 3B Q4_0' 1.87 1
    verdict 0 ^UNKNOWN
    stored 'llama 3B Q4_0' 1.87 1
    sed -i '1s/$/,requested_cpu_hz/; 2s/$/,115200000/' run/settings.csv
    verdict 0 '^UNKNOWN: .*the CPU was set slower'
    TEST=tg128_d2048 stored 'llama 3B Q4_0' 1.87 1
    verdict 1 ^LOW
}

test_so_are_other_devices_caches_and_short_tests() {
    for options in dev=Vulkan0 dev=CUDA0/Vulkan0 type_k=q4_0 type_v=q8_0; do
        BACKEND=CUDA+Vulkan OPTIONS=$options stored 'llama 3B Q4_0' 1.87 5
        verdict 0 ^UNKNOWN
    done
    OPTIONS=dev=CUDA0 TEST=tg16 stored 'llama 3B Q4_0' 1.87 5
    verdict 1 ^LOW
    TEST=tg15 stored 'llama 3B Q4_0' 1.87 5
    verdict 0 '^UNKNOWN: .*too short a test'
    # At this depth a Llama 2 7B reads 1 GiB of context for each token.
    PARAMETERS=6740000000 TEST=tg128_d2048 stored 'llama 7B Q4_0' 3.56 7
    verdict 0 ^UNKNOWN
    PARAMETERS=6740000000 stored 'llama 7B Q4_0' 3.56 7
    verdict 1 ^LOW
}

test_so_are_experts_that_the_name_does_not_show() {
    for model in 'granitehybrid 1B' 'granitehybrid ?B' 'granitehybrid 32B' 'novel 3B' 'novel 800M'; do
        PARAMETERS=6940000000 stored "$model Q4_0" 3.96 3
        verdict 0 '^UNKNOWN: .*mixture of experts'
    done
    stored 'granitehybrid 3B Q4_0' 1.87 20
    verdict 0 ^NORMAL
}

test_it_is_normal_only_if_ngl_covers_any_model_of_its_size() {
    for each in 3:16:UNKNOWN 8:28:UNKNOWN 8:49:NORMAL 32:40:UNKNOWN 32:64:UNKNOWN 32:65:NORMAL; do
        IFS=: read -r billions layers word <<<"$each"
        PARAMETERS=${billions}000000000 LAYERS=$layers stored "llama ${billions}B Q4_0" 1.87 20
        verdict 0 "^$word"
    done
}

test_the_cause_is_named() {
    LAYERS=20 stored 'llama 3B Q4_0' 1.87 10
    verdict 1 'Likely cause: layers left on the CPU'
    LAYERS=20 FLAGS=hot stored 'llama 3B Q4_0' 1.87 10
    verdict 1 'Likely cause: heat'
    OPTIONS=nkvo=1 stored 'llama 3B Q4_0' 1.87 10
    verdict 1 'Likely cause: an option'
    BACKEND=BLAS stored 'llama 3B Q4_0' 1.87 10
    verdict 1 'on the CPU \(BLAS\) .*Likely cause: a build without CUDA'
    # However fast the CPU is, that is not normal.
    BACKEND=CPU stored 'llama 3B Q4_0' 1.87 20
    verdict 0 '^UNKNOWN: .*on the CPU'
    PARAMETERS=8000000000 LAYERS=20 stored 'llama 8B Q4_0' 4.58 9
    verdict 0 '^UNKNOWN: .*held back by layers left on the CPU'
}

# on_orin SPEED [COMMAND]: as the board is found, with the governor in charge.
on_orin() {
    table bench.md "$SMALL | CUDA | 99 | tg128 | $1"
    untraced 0 run --sysroot board -- sh -c "${2:-:}; cat bench.md"
}

test_the_mode_swapping_and_a_failed_cuda_are_seen_on_a_board() {
    orin_without_rails
    once '[sweep]' 'probe_time = 0'
    "$PWD/board/usr/sbin/nvpmodel" -m 0 >/dev/null
    on_orin 14.6
    verdict 0 '^NORMAL: .*held back by the mode'
    matches out 'At the clocks of mode MAXN_SUPER, .* 1.7 times what these do'
    mkdir -p board/proc
    echo $'pswpin 0\npswpout 0' >board/proc/vmstat
    on_orin 3 "sed -i 's/pswpin 0/pswpin 90000/' board/proc/vmstat"
    verdict 1 'Likely cause: swapping'
    on_orin 20 'echo "ggml_cuda_init: failed to initialize CUDA: unknown error" >&2'
    verdict 0 '^UNKNOWN: .*on the CPU \(CUDA did not start\)'
}

test_results_that_jetson_owners_have_published() {
    [ -f "${PUBLISHED_TOKENS:-}" ] || skip "needs other people's results; name their file in PUBLISHED_TOKENS"
    declare -A boards=([orin-nano]=p3767-0005 [agx-orin]=p3701-0005 [agx-xavier]=p2888 [nano]=p3448)
    while IFS=, read -r board _ _ _ model _ kind gib _ _ _ speed SMS GPU_MHZ EMC_MHZ _; do
        [ "$kind" = dense ] || continue
        for share in 1 0.25; do
            BOARD=${boards[$board]} stored dense "$gib" "$(awk "BEGIN { print $speed * $share }")"
            "$JETMARK" health run >out || [ $? = 1 ]
            echo "$share $(head -1 out | cut -d: -f1) $model" >>verdicts
        done
    done <"$PUBLISHED_TOKENS"
    same "$(grep -v '^1 NORMAL' verdicts | grep '^1 ' | paste -sd,)" '1 LOW Orca-Mini 3B,1 LOW DeepSeek R1 7B'
    same "$(grep -c '^0.25 LOW' verdicts)" 86
}
