# shellcheck shell=bash
# Where a frame's time goes, the cures, and which clock it follows. tests/unit/test_cures.c has the decisions.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"
# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"

# launches FOLDER KERNEL
launches() {
    [ -f p.ini ] || once
    measure 0 "$1" --frame-line '^frame' --max-pause 1min -- "$BUILD/double/launcher" "${@:2}"
}

entry() {
    cells "$1/summary.csv" median benchmark=frame "metric=$2"
}

test_a_traced_program_gets_an_account_that_adds_up_and_a_timeline() {
    launches run $'odd"\\<b>\t`touch x`'
    has out 'the GPU works for'
    parts=$(for part in kernels copies allocating waiting launching own_work asleep; do entry run $part; done | paste -sd+)
    holds "(${parts//+/ + }) / $(figure p50) > 0.9999 && (${parts//+/ + }) / $(figure p50) < 1.0001"
    holds "$(entry run launches) > 45 && $(entry run launches) < 55 && $(entry run asleep) > 0"
    same "$(entry run changing_frames) $(entry run allocations) $(entry run other_threads)" '0 0 0'
    same "$(distinct run/summary.csv benchmark)" 'frame kernel program'
    xmllint --noout run/plots/frame-account.svg run/plots/frame-timeline.svg
    lacks run/report.html '<b>'
    [ ! -e x ]

    has run/timeline.json $'"name":"odd\\"\\\\<b> `touch x`"'
    holds "$(sed -n 's/.*"dur":\([0-9.]*\),"name":"the slowest frame.*/\1/p' run/timeline.json) > 300000"
    mv run/timeline.json first.json
    jm 0 report run
    cmp first.json run/timeline.json
}

has_habit() {
    once
    JETMARK_DOUBLE='cupti=pageable call-ns=5000' measure 0 run --frame frame --max-pause 1min -- "$BUILD/double/launcher" work "$1"
    holds "$(entry run "$2") > 0.9 * $3 && $(entry run "$2") < 1.1 * $3"
    case $1 in
    upload) holds "$(entry run price_pinned_upload) > 0" ;;
    busy) holds "$(entry run price_round_trip) > 0 && $(entry run price_graph_node) > 0" ;;
    *) finds_none price_graph run/summary.csv ;;
    esac
}

test_what_a_frame_does_is_counted_and_priced_where_a_cure_needs_it() {
    need_nvtx
    side_by_side has_habit 'upload pageable_upload_size 1000000' 'allocate allocations 1' 'wait inner_waits 49' 'busy launches 900'
}

test_a_refused_trace_says_what_is_missing_and_how_to_get_it() {
    JETMARK_DOUBLE=cupti=refuse launches run work
    jm 0 advise run
    has out 'There is no account of a frame, and so no cures: CUPTI needs root'
    has run/report.html 'There is no account of a frame'
    [ ! -e run/timeline.json ]
}

# accounted FOLDER FRAME_NS FLAGS METRIC=FIGURE...: entries that are not given are 0.
accounted() {
    local -A figures=()
    local rows=("default program net - p50 host ns $2 $3") pair metric timer
    for metric in kernels copies allocating waiting launching own_work asleep launches graph_launches allocations inner_waits \
        inner_wait_time blocked pageable_{up,down}load{s,_size,_time} changing_frames other_threads top_kernels; do
        figures[$metric]=0
    done
    for pair in "${@:4}"; do figures[${pair%=*}]=${pair#*=}; done
    for metric in "${!figures[@]}"; do
        timer=cupti
        [[ $metric != price_* ]] || timer=host
        rows+=("default frame account - $metric $timer ns ${figures[$metric]} detail")
    done
    made_up "$1" "${rows[@]}"
}

LAUNCH_BOUND='kernels=1e6 launching=4e6 launches=300 price_round_trip=10000 price_graph_node=1000'
DOWNLOADS='copies=3e6 pageable_downloads=1 pageable_download_size=8e6 pageable_download_time=3e6 price_pinned_download=1e6'

# shellcheck disable=SC2086
test_cures_come_with_the_largest_saving_first_and_as_estimates() {
    accounted run 8e6 '' $LAUNCH_BOUND $DOWNLOADS
    jm 0 advise run --format csv
    same "$(cells out choice topic=cure | paste -sd' ')" 'graph pinned'
    same "$(cells out median topic=cure | paste -sd' ')" '4010000 6000000'
    jm 0 advise run
    has out 'A frame takes 8.00 ms, and the GPU works for 4.00 ms of it. The rest goes on launching kernels.'
    has out 'Capture the frame in a CUDA graph: about 4.01 ms (estimated; up to 15% off on an H100).'
    has out torch.cuda.graph
    has out 'jetmark ab'
    jm 0 report run
    has out 'Capture the frame'
    same "$(grep -c 'Capture the frame' run/report.html)" 1

    accounted slower 8e6 '' $LAUNCH_BOUND $DOWNLOADS kernels=3e6 launching=2e6
    jm 0 check run slower --all --format csv
    same "$(distinct out case)" program/net
    jm 0 compare run slower
    lacks out 'worse in'
    jm 0 export run --to bencher
    lacks out frame/account

    FACTS=$'board,p3448-0000\ngpu_integrated,1\ngpu_host_register,0' accounted nano 8e6 '' $LAUNCH_BOUND $DOWNLOADS
    jm 0 advise nano --format csv
    same "$(cells out choice topic=cure)" graph
}

# shellcheck disable=SC2086
test_sleep_is_headroom_and_frames_that_are_not_valid_get_no_cure() {
    accounted paced 33e6 period $LAUNCH_BOUND asleep=28e6
    jm 0 advise paced
    has out "A frame's work takes 5.00 ms"
    has out 'It sleeps for the other 28.0 ms of its period of 33.0 ms.'
    has out 'about 1.01 ms'
    for flag in work-pending stalled; do
        accounted $flag 5e6 $flag $LAUNCH_BOUND
        jm 0 advise $flag --format csv
        is_empty "$(cells_if_any out choice topic=cure)"
    done
}

# swept FOLDER TIME_FORMULA GPU,EMC,CPU...: the formula is awk's, in the MHz g, e and c.
swept() {
    local rows=() clocks setting
    mkdir "$1"
    echo setting,mode,gpu_hz,emc_hz,cpu_hz >"$1/settings.csv"
    for clocks in "${@:3}"; do
        IFS=, read -r g e c <<<"$clocks"
        setting=MAXN/gpu$g+emc$e+cpu$c
        echo "$setting,MAXN,${g}000000,${e}000000,${c}000000" >>"$1/settings.csv"
        rows+=("$setting program net - p50 host ns $(awk -v g="$g" -v e="$e" -v c="$c" "BEGIN { print 1e6 * ($2) }")")
    done
    made_up "$1" "${rows[@]}"
}

# follows FOLDER: the choice, or "unknown".
follows() {
    jm 0 advise "$1" --format csv
    cells out choice topic=bound | sed 's/^$/unknown/'
}

test_a_sweep_says_which_clock_a_frame_follows_or_that_it_cannot_tell() {
    local clocks=({306,612,1020}","{2133,3199}","{729,1728})
    swept gpu '1 + 8000 / g + 3000 / e' "${clocks[@]}"
    swept emc '1 + 1000 / g + 30000 / e' "${clocks[@]}"
    swept cpu '1000 / g + 20000 / c' "${clocks[@]}"
    swept paced '25000 / g > 33 ? 25000 / g : 33' {306,612,816,1020},{2133,3199},{729,1728}
    REPEATS=1 swept lucky 'g + e + c == 5716 ? 31 : 33' {816,1020},{2133,3199},{1497,1728}
    swept none 33 "${clocks[@]}"
    swept together '8000 / g' 306,665,729 612,2133,1190 918,3199,1728
    swept apart '30000 / e' 306,665,729 612,665,1458 306,3199,729 612,3199,1458
    swept unvaried '10 + 500 / g' {306,612,1020},3199,1728
    swept one_varied '1 + 8000 / g' {306,612,1020},3199,1728
    SPREAD=0.5 swept noisy '4 + 1500 / g' {816,1020},{2600,3199},{1400,1728}
    for pair in gpu:gpu emc:emc cpu:cpu none:none paced:none lucky:unknown together:unknown apart:emc unvaried:unknown one_varied:gpu noisy:unknown; do
        same "${pair%:*}:$(follows "${pair%:*}")" "$pair"
    done
    jm 0 advise together
    has out 'These settings cannot tell'
    jm 0 report gpu
    has out 'In MAXN/gpu1020+emc3199+cpu'
    has gpu/report.html 'bound by the GPU clock'
}

test_a_real_load_follows_the_memory_at_its_lowest_clock_and_the_gpu_at_its_highest() {
    local grid=$ROOT/../shared/data/orin-nano-grid.csv rows
    [ -f "$grid" ] || skip 'no ../shared/data/orin-nano-grid.csv'
    mapfile -t rows < <(awk -F, '$1 == "proxy" { print "MAXN/gpu" $3 "+emc" $2, "program net - p50 host ns", 1000 * $6 }' "$grid")
    for clocks in {306,612,1020}+emc{665:emc,3199:gpu}; do
        SPREAD=0.002 FACTS=$'board,p3767-0005\nrecommended,MAXN/gpu'${clocks%:*} made_up run "${rows[@]}"
        awk -F, 'BEGIN { print "setting,mode,gpu_hz,emc_hz" } $1 == "proxy" { print "MAXN/gpu" $3 "+emc" $2 ",MAXN," $3 "e6," $2 "e6" }' \
            "$grid" >run/settings.csv
        same "${clocks%:*}:$(follows run)" "$clocks"
    done
}
