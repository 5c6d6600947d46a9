# shellcheck shell=bash
# A picture never contradicts a figure: each plot's data is compared with the run's.

# shellcheck source=tests/pages/runs.sh
. "$ROOT/tests/pages/runs.sh"

# contradictions FOLDER: a line for each point that is no median of summary.csv by the timer that its plot names,
# and for each bar that does not end at its label. The last line counts what was looked at.
contradictions() {
    local plots
    # These show samples, sensors, shares, a model and worst repeats, which are no medians.
    mapfile -t plots < <(find "$1/plots" -name '*.csv' | grep -vE '/(launch|time-.*|health|roofline|loop|soak)\.csv$')
    awk -F, -f "$ROOT/tests/pages/contradictions.awk" "$1/summary.csv" "${plots[@]}"
}

caption_of() {
    grep -A1 "alt=\"$2\"" "$1/report.html" | sed -n 's|<figcaption>\(.*\)</figcaption>.*|\1|p'
}

# listed PLOT ROLE COLUMN [NAME=VALUE]...
listed() {
    cells "$1.csv" "$3" "role=$2" "${@:4}" | paste -sd' '
}

test_every_plot_of_a_real_run_shows_its_figures() {
    jm 0 report "$ROOT/results/baselines/h100" -o page
    contradictions page >found
    matches found '^[0-9]{3,} points, [0-9]{2,} bars$'
    is_empty "$(sed '$d' found)"
    sed -i 's/cupti timer/host timer/' page/plots/compute.csv
    sed -i '0,/^\(mark,.*,\)[0-9.]* .s$/s//\11.00 ns/' page/plots/memory-x1-1MiB.csv
    contradictions page >found
    matches found 'compute.csv: .* is no median by the host timer'
    matches found 'memory-x1-1MiB.csv: a bar ends at .* and is labelled 1.00 ns'
}

test_a_key_that_is_taller_than_its_plot_is_whole() {
    local kind='MAXN/max memory saxpy-pinned-x1 1048576' format name
    made_up run "$kind cycle host ns 5000" "$kind "{cpu_write,to_device,launch,sync,to_host,cpu_read}" host ns 1000"
    jm 0 report run
    cells run/plots/memory-x1-1MiB.csv text role=series >names
    holds "$(wc -l <names) >= 4"
    for format in svg narrow; do
        gnuplot -c "$ROOT/plots/stages.gp" run memory-x1-1MiB $format >picture.svg
        while read -r name; do has picture.svg ">$name<"; done <names
    done
}

test_a_stacked_bar_ends_at_its_label_whatever_its_stages_add_up_to() {
    local short='MAXN/max memory saxpy-pinned-x1 1048576' long='MAXN/max memory saxpy-managed-x1 1048576'
    made_up run "$short cycle host ns 564000" "$short cpu_write host ns 113000" "$short sync host ns 200000" \
        "$long cycle host ns 600000" "$long cpu_write host ns 600000" "$long sync host ns 200000"
    jm 0 report run
    same "$(listed run/plots/memory-x1-1MiB mark text)" '564 µs 600 µs'
    same "$(listed run/plots/memory-x1-1MiB point high x=1)" '113 313 564'
    same "$(listed run/plots/memory-x1-1MiB point high x=2)" '450 600'
}

test_a_table_and_its_plot_take_the_same_timer() {
    local int8='MAXN/max compute gemm-int8-4096 - throughput' fp32='MAXN/max compute fp32 - throughput'
    made_up run "$int8 host GOP/s 1221625" "$int8 events GOP/s 1523021" "$fp32 host GFLOP/s 50000" "$fp32 events GFLOP/s 66000"
    jm 0 report run
    matches out 'INT8 .* 1523 TOPS .*events$'
    same "$(listed run/plots/compute mark text)" '66.0 TFLOP/s 1523 TOPS'
    has run/plots/compute.svg 'Orin Nano 8 GB, MAXN/max, events timer'
    has run/plots/compute.svg 'Rate (TOPS or TFLOP/s)'
}

# at SETTING GFLOPS WATTS
at() {
    printf '%s\n' "$1 compute fp32 - throughput cupti GFLOP/s $2" "$1 compute fp32 - power sensor W $3"
}

test_a_point_is_beaten_only_if_the_table_says_worse() {
    local title='Arithmetic: FP32 multiply-add, against power'
    made_up run "$(at A/max 1000 10)" "$(at B/max 980 10.1)" "$(at C/max 850 10.1)"
    jm 0 compare run -o page
    matches out 'throughput .* 0.980× same .* 0.850× worse$'
    same "$(listed page/plots/pareto-compute-fp32 point y series=1)" '1 0.98'
    matches <(caption_of page "$title") '^Beaten .*: C/max\.$'
    jm 0 compare run -o page --threshold 30
    matches out 'throughput .* 0.980× same .* 0.850× same$'
    same "$(listed page/plots/pareto-compute-fp32 point y series=1)" '1 0.98 0.85'
    is_empty "$(caption_of page "$title")"
}

test_a_sweeps_verdict_agrees_with_its_first_picture() {
    local copy='memcpy d2d 1048576 bandwidth host GB/s'
    made_up run "7W/max $copy 10" "25W/max $copy 40" "15W/max $copy 39"
    jm 0 report run
    has run/report.html '25W/max and 15W/max are the fastest, within 5% of each other.'
    same "$(listed run/plots/settings tick text)" '25W/max 15W/max 7W/max'
    same "$(listed run/plots/settings point y)" '1 0.975 0.25'
}

test_a_caption_gives_the_highest_point_of_its_plot() {
    local read='MAXN/max bandwidth read-device'
    made_up run "$read 65536 bandwidth cupti GB/s 400 fits-l2" "$read 67108864 bandwidth cupti GB/s 90" \
        "$read 65536 bandwidth host GB/s 500" 'MAXN/max bandwidth copy-device 67108864 bandwidth cupti GB/s 95'
    jm 0 report run --png
    same "$(caption_of run 'Kernels streaming device memory')" \
        'The highest figure is 400 GB/s: reading device memory, at 64KiB, which fits in the L2 cache.'
    same "$(head -c 4 run/plots/bandwidth-device.png | tail -c 3)" PNG
}

test_a_board_keeps_its_colour_and_no_figure_strays_into_a_key() {
    three_boards
    jm 0 compare 'nx:*W/max' thor -o page
    same "$(listed page/plots/relative-speed point series)" '2 1 1'
    same "$(listed page/plots/across-compute-fp32-throughput-cupti point series)" '2 1 1'
    same "$(listed page/plots/overlay-memcpy-h2d-pinned series x)" '1 1 2'
    jm 0 compare thor agx nx -o page
    for plot in page/plots/across-{compute-fp32-throughput-cupti,compute-gemm-fp16-4096-throughput-cupti,bandwidth-*}.svg; do
        same "$(grep -cE '<text>[0-9.]+ (.*/s|mJ)<' "$plot")" 3
    done
}

test_a_plot_of_a_doubles_figures_says_so() {
    usual a 5000 40
    FACTS=board,p3701-0005$'\n'gpu_runtime,test-double usual b 5000 40
    jm 0 report a
    lacks a/plots/memcpy-d2d.svg 'not real'
    jm 0 compare a b -o page
    has page/plots/relative-speed.svg 'Test figures, not real'
    for plot in page/plots/*.svg; do has "$plot" 'Test figures, not real'; done
}
