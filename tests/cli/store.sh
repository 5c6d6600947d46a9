# shellcheck shell=bash disable=SC2016
# Whatever jetmark writes it can read, and what it reads from another tool it judges by the figures alone.

# shellcheck source=tests/boards/lib.sh
. "$ROOT/tests/boards/lib.sh"
# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"
JETMARK=$BUILD/double/jetmark-stepped
DRAWING=$BUILD/double/jetmark

# Makes a whole run look as if it was killed before that repeat was marked.
unfinish() {
    sed -i "/,$2,ok\$/d" "$1/finished.csv"
    sed -i 's/^state,.*/state,running/' "$1/run.csv"
}

test_publish_scrubs_a_fact_with_no_key() {
    FACTS=$'board,b\n,/home/alice/secret' usual run 5000 40
    jm 0 publish run -o published
    finds_none -rl alice published
}

test_a_benchmark_named_like_a_case_is_reported() {
    made_up run 'MAXN/max memory/saxpy-a-x1 foo - cycle host ns 100' 'MAXN/max memory/saxpy-b-x1 foo 1048576 cycle host ns 200'
    jm 0 report run
    same "$(cells run/summary.csv median benchmark=memory/saxpy-a-x1 variant=foo)" 100
    jm 0 advise run
}

test_rows_in_other_units_are_converted() {
    made_up ns 'MAXN/max mine a - time host ns 2500000'
    made_up ms 'MAXN/max mine a - time host ms 2.5'
    made_up slow 'MAXN/max mine a - time host us 5000'
    jm 0 report ms
    same "$(cells ms/summary.csv median unit=ns)" 2500000
    jm 0 check ns ms
    jm 1 check ms slow --format csv
    same "$(cells out slowdown)" 1
}

test_soak_advice_does_not_depend_on_the_order_of_rows() {
    REPEATS=20 SPREAD=0 made_up run 'MAXN/max compute fp32 - throughput host GFLOP/s 1000' 'MAXN/max compute fp32 - power sensor W 9'
    awk -F, -v OFS=, '$5 == "throughput" && $8 > 12 { $11 = 730 } 1' run/repeats.csv >rows
    cp rows run/repeats.csv
    jm 0 advise run --format csv
    matches out 'compute/fp32.* 73%.* 13\b'
    mv out in-order
    {
        head -n 1 rows
        tail -n +2 rows | tac
    } >run/repeats.csv
    jm 0 advise run --format csv
    diff in-order out
}

test_a_loop_on_the_cpu_is_not_blamed_on_the_gpu_clock() {
    for variant in cpu-1khz gpu-1khz; do
        made_up $variant/old "MAXN/max loop $variant - p50 host ns 100000"
        made_up $variant/new "MAXN/max loop $variant - p50 host ns 200000"
        observed $variant/old MAXN/max 1020 3199
        observed $variant/new MAXN/max 510 3199
        jm 1 check $variant/old $variant/new --format csv
        grep -F "loop/$variant," out >$variant/row
    done
    has gpu-1khz/row GPU
    lacks cpu-1khz/row GPU
}

# The repeats are skewed, so a ratio of means would differ.
test_the_medians_of_a_comparison_agree_with_its_ratio() {
    SPREAD=0 made_up old 'MAXN/max mine a - time host ns 100'
    SPREAD=0 made_up new 'MAXN/max mine a - time host ns 100'
    sed -i -E '/,[45],ok,/s/,100,/,172,/' new/repeats.csv
    jm 0 compare old new --format csv
    same "$(cells out reference_median) $(cells out median) $(cells out ratio)" '100 100 1'
    sed -i -E '/,[23],ok,/s/,100,/,125,/' new/repeats.csv
    jm 0 compare old new --format csv
    same "$(cells out reference_median) $(cells out median) $(cells out ratio)" '100 125 1.25'
}

test_power_of_a_whole_benchmark_leaves_out_what_happens_once() {
    board orin_nano_super
    brief 'cases = launch' 'load_time = 900ms'
    sed -i 's/^variants = .*/&, startup/' c.ini
    sweep 0
    same "$(distinct run/summary.csv variant timer=sensor) / $(distinct run/summary.csv variant)" 'null-kernel / null-kernel startup'
}

test_any_name_gives_well_formed_svg() {
    for name in 'a<b>&"c' $'\x01\x1b[0m\x7f' $'\xff\xfe\xc3' $'\xef\xbf\xbe\xef\xbf\xbf' ']]>--\n' '`touch x`@a{^_' "$(printf 'é%.0s' {1..300})"; do
        made_up run 'MAXN/max kernel k - total cupti ns 100'
        NAME=${name//\"/\"\"} LC_ALL=C awk 'NR == 1 { print $0 ",note"; next } { print $0 ",\"k" ENVIRON["NAME"] "\"" }' run/repeats.csv >rows
        mv rows run/repeats.csv
        JETMARK=$DRAWING jm 0 report run
        cp -r run "r${name:0:40}"
        JETMARK=$DRAWING jm 0 compare run "r${name:0:40}" -o both
        xmllint --noout run/plots/kernels.svg both/plots/*.svg
        rm -r run both
    done
}

test_a_long_kernel_name_is_shortened_and_stored_once() {
    [ -z "${EMULATED:-}" ] || skip "cc builds for another machine"
    cat >app.c <<'END'
#include <kernel_shim.h>
#include <string.h>
static void nothing(const struct double_position *position, void *arguments) {}
int main(void)
{
    static char name[20000];
    void *device;
    cudaMalloc(&device, 8);
    double_register(name, memset(name, 'k', sizeof name - 1), nothing, 0);
    cudaLaunchKernel(name, (dim3){1, 1, 1}, (dim3){1, 1, 1}, 0, 0, 0);
    return cudaFree(device);
}
END
    # With the build's own flags, since a sanitised double loads only into a sanitised program.
    read -ra compiler <"$BUILD/settings"
    [ "${compiler[-1]}" != 1 ] || unset 'compiler[-1]'
    "${compiler[@]}" -w app.c -I"$ROOT"/{tests/double/include,harness/common,harness/worker} -L"$BUILD/double" -ldouble -Wl,-rpath,"$BUILD/double" -o app
    config p.ini '[power]' 'idle_time = 0' '[program]' 'warmup_runs = 0'
    jm 0 run p.ini -o run --repeats 3 -- ./app
    same "$(cells run/repeats.csv note metric=total | awk '{ print (length > 100) + (length > 4000) }' | paste -sd' ')" '1 0 0'
    matches run/summary.csv 'k{200}'
}

test_more_kernel_rows_than_can_be_read_are_refused_beforehand() {
    config p.ini
    jm 2 run p.ini -o run --repeats 500 -- /bin/true
    [ ! -e run ]
}

test_long_arguments_and_labels_are_read_back_and_resumed() {
    config p.ini '[power]' 'idle_time = 0'
    mapfile -t words < <(seq -f 'images/"frame",%06g.jpg' 3500)
    words=($'two\nlines' "${words[@]}")
    jm 0 run p.ini -o run --label "$(printf '"%.0s' {1..70000})" -- /bin/true "${words[@]}" 'last '
    unfinish run 2
    jm 2 run --resume run -- /bin/true "${words[@]}" other
    jm 0 run --resume run -- /bin/true "${words[@]}" 'last '
    jm 0 report run
    same "$(cells run/summary.csv repeats metric=wall)" 2
}

test_samples_stop_growing_before_they_block_a_resume() {
    config c.ini '[launch]' 'variants = null-kernel' '[power]' 'idle_time = 0'
    jm 0 run c.ini -o run
    unfinish run 2
    {
        head -n 1 run/samples.csv
        seq -f "default,launch,null-kernel,,call,host,ns,1,0,%0955g" 15000
    } >samples
    cp samples run/samples.csv
    jm 0 run --resume run
    cmp samples run/samples.csv
    same "$(distinct run/summary.csv repeats)" 2
}

lock_gpu() {
    put "$WORK/$(gpu_file min_freq)" 306000000 "$WORK/$(gpu_file max_freq)" "$1" "$WORK/$(gpu_file min_freq)" "$1"
}

test_resume_refuses_other_clocks() {
    board orin_nano_super
    lock_gpu 408000000
    sweep 0 --repeats 2
    unfinish run 2
    cp -r run before
    lock_gpu 918000000
    on_board 2 run --resume run
    cmp before/settings.csv run/settings.csv
    lock_gpu 408000000
    on_board 0 run --resume run
    same "$(cells run/settings.csv gpu_hz) $(distinct run/summary.csv repeats)" '408000000 2'
}

test_a_live_run_has_one_writer() {
    JETMARK=$BUILD/no-cuda/jetmark
    config c.ini '[host]' 'variants = copy' 'sizes = 4KiB' '[power]' 'idle_time = 0' '[program]' 'warmup_runs = 0'
    mkdir root other
    program=(/bin/sh -c 'touch waiting; for i in $(seq 500); do [ -e go ] || sleep 0.02; done')
    "$JETMARK" run c.ini -o run --sysroot root -- "${program[@]}" >/dev/null 2>&1 &
    await test -e waiting
    # Another root, so that it is not the board's lock that refuses.
    jm 2 run --resume run --sysroot other -- "${program[@]}"
    touch go
    wait $!
    jm 0 run --resume run --sysroot other -- "${program[@]}"
    same "$(cells run/repeats.csv repeat metric=wall | paste -sd' ')" '1 2'
}

test_resume_retries_a_failed_setting() {
    board tx2
    touch board/fixture/fault-mode-1
    sweep 3 --modes MAXN,MAXQ
    same "$(distinct run/finished.csv setting status=failed) $(distinct run/repeats.csv setting status=failed)" 'MAXQ/dynamic MAXQ/dynamic'
    grep ^MAXN run/repeats.csv >kept
    rm board/fixture/fault-mode-1
    on_board 0 run --resume run
    same "$(distinct run/repeats.csv status) $(distinct run/settings.csv status) $(distinct run/finished.csv status)" 'ok ok ok'
    same "$(grep -c ^MAXQ run/repeats.csv)" "$(wc -l <kept)"
    grep ^MAXN run/repeats.csv | cmp kept -
    as_found
}

# json STATUS TEST COMMAND...: it prints one object, in which no number is a string and some row passes the test.
# The `value` of a fact is let off, since a version such as 12.10 is no number.
json() {
    jm "$1" "$3" --format json "${@:4}"
    jq -es "length == 1 and (.[0] | keys == [\"notes\", \"rows\", \"verdict\"] and any(.rows[]; $2))" out >/dev/null ||
        fail "$3: no row has $2: $(head -c 900 out)"
    same "$3 $(jq -c '[.rows[] | to_entries[] | select(.key != "value") | select(.value | strings | test("^-?[0-9.]+ ?(%|[nµm]?s|GB/s|x)?$"))] | unique_by(.key)' out)" "$3 []"
}

test_json_has_numbers_as_numbers() {
    command -v jq >/dev/null || skip "needs jq"
    config c.ini '[launch]' 'variants = null-kernel' '[power]' 'idle_time = 0' '[program]' 'warmup_runs = 0'
    for i in 1 2 3 4 5 6 7 8; do
        FACTS=$'board,b\n'"started,2026-01-0${i}T00:00:00Z" usual runs/day$i $((i > 4 ? 10000 : 5000)) 40 'MAXN/max launch null-kernel - round_trip host ns 8000'
    done
    json 0 '.median > 0 and .unit == "ns"' run c.ini -o run
    json 0 '.median == 5000 and .unit == "ns"' report runs/day1
    json 0 '.ratio == 2' compare runs/day1 runs/day8
    json 1 '.slowdown == 1' check runs/day1 runs/day8
    json 0 '.median == 8000 and .unit == "ns"' advise runs/day1
    json 0 '.slowdown == 1 and .run == "day5"' trend runs -o trend
    json 0 'any(.[]; . == "launch/null-kernel")' list
    json 0 'any(.[]; . == "gpu_multiprocessors") and any(.[]; . == 2)' info
    json 0 'length > 1' doctor
    json 1 '.slowdown > 1' ab c.ini -o ab -- /bin/true --vs /bin/sleep 0.05
    json 0 'length > 1' run c.ini --dry-run
}

test_advice_as_csv_is_a_table() {
    made_up run 'MAXN/max memory saxpy-pinned-x1 1048576 cycle host ns 900' 'MAXN/max memory saxpy-zero-copy-x1 1048576 cycle host ns 300'
    jm 0 advise run --format csv
    same "$(cells out median choice=zero-copy case=memory/saxpy-zero-copy-x1/1MiB unit=ns)" 300
    same "$(sed 's/"[^"]*"//g' out | awk -F, '{ print NF }' | sort -u | wc -l)" 1
}
