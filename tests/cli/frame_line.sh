# shellcheck shell=bash disable=SC2119,SC2016
# --frame-line, and the periods that it gives in place of latencies.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

twice() {
    config p.ini '[program]' 'warmup_runs = 0' '[power]' 'idle_time = 0'
}

# ./paced COUNT SECONDS prints a line for each frame, and adds the time of each to ./ends.
paced() {
    script paced 'for ((i = 0; i < $1; i++)); do sleep "$2"; echo "frame $i"; echo "${EPOCHREALTIME/./}000" >>ends; echo "boxes: 3"; done'
}

test_the_figures_agree_with_the_programs_own_pace() {
    paced
    untraced 0 run --frame-line '^frame' -- ./paced 80 0.03
    same "$(figure p50 samples) $(fact run frame_times)" '78 periods'
    awk 'NR > 2 { print $1 - last } { last = $1 }' ends >clock
    holds "$(figure p50) >= 0.9 * $(own_quantile 1 0.5) && $(figure p50) <= 1.1 * $(own_quantile 1 0.5)"
    rate=$(awk 'NR == 3 { first = $1 } END { print 1e9 * (NR - 3) / ($1 - first) }' ends)
    holds "$(figure rate) >= 0.95 * $rate && $(figure rate) <= 1.05 * $rate"
    has out 'median period'
}

test_standard_output_is_a_terminal_and_no_match_is_a_failure() {
    untraced 3 run --frame-line '^frame' -- bash -c '[ -t 1 ] && echo terminal'
    has run/program.log terminal
    has out 'no line matched --frame-line'
}

# is_refused NAME: of a script in the test's folder.
is_refused() {
    cp ../paced .
    untraced 3 run --frame-line '^frame' -- "../$1"
    matches out "came in lumps .* 'stdbuf -oL'"
}

test_lines_that_come_in_lumps_are_refused() {
    paced
    script at_the_end './paced 20 0.01 | grep frame | cat'
    script in_pairs 'for i in {1..15}; do sleep 0.03; cat <<<$(printf "frame a\nframe b"); done'
    side_by_side is_refused at_the_end in_pairs
    script uneven 'for i in {1..4}; do for pause in 0.6 0.012 0.012; do sleep $pause; echo frame; done; done'
    untraced 0 run --frame-line '^frame' --max-pause 1min -- ./uneven
    script mended './paced 20 0.07 | stdbuf -oL grep frame | cat'
    untraced 0 run --frame-line '^frame' -- ./mended
}

test_a_stall_is_caught() {
    paced
    untraced 0 run --frame-line '^frame' -- bash -c './paced 15 0.02; sleep 0.9; ./paced 15 0.02'
    is_flagged stalled
    untraced 0 run --frame-line '^frame' --duration 1500ms -- bash -c './paced 15 0.02; sleep 9'
    is_flagged stalled
    holds "$(figure rate) < 15"
}

test_a_period_neither_meets_nor_misses_a_deadline() {
    paced
    twice
    untraced 0 run --frame-line '^frame' --deadline 10ms --max-pause 1min -- ./paced 12 0.1
    is_empty "$(cells_if_any run/repeats.csv median metric=missed)"
    has out 'neither meet nor miss a deadline. Go by the rate: jetmark advise run --min-rate 100'
    jm 2 advise run --deadline 10ms
    has err 'jetmark advise run --min-rate 100'
    jm 2 advise run --deadline 10s
    has err 'neither meet nor miss'
    jm 2 advise run --deadline 10s --by p99
    jm 1 advise run --min-rate 100
    jm 0 advise run --min-rate 0.01
    jm 2 tune p.ini -o tuned --frame-line '^frame' --deadline 10ms -- ./paced 12 0.025
    has err 'give --min-rate 100'
}

test_a_period_is_never_compared_with_a_latency_but_the_rate_is() {
    need_nvtx
    twice
    untraced 0 ranges --frame detect --max-pause 1min -- "$PIPELINE" period=25 frames=10
    untraced 0 lines --frame-line shown --max-pause 1min -- "$PIPELINE" period=120 say=shown frames=10
    # So that a busy machine cannot blur the verdict.
    sed -i -E 's/^(([^,]*,){4}rate,([^,]*,){5})[^,]*/\140/' ranges/repeats.csv
    sed -i -E 's/^(([^,]*,){4}rate,([^,]*,){5})[^,]*/\110/' lines/repeats.csv
    jm 0 compare ranges lines
    matches out '^program/pipeline +rate .*worse'
    finds_none -E '^program/pipeline +(p50|p99|max) ' out
    jm 1 check ranges lines
    has out 'rate is 300.0% slower'
    has out 'Not compared, because one side has the time that a frame takes'
    has out '1 worse, 0 failed'
    jm 0 trend ranges lines -o trend
    has out 'there is no figure for program/pipeline p50'
    finds_none 'no figure for .*rate' out
}
