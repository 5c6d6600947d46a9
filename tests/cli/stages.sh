# shellcheck shell=bash disable=SC2119
# --stage: each stage's figures, the latency from end to end, and what the other commands make of them.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

STAGES=$BUILD/double/stages
ALL=(--stage grab --stage infer --stage show)

# staged KEY=VALUE...: one execution of tests/programs/stages.c, into ./run.
staged() {
    need_nvtx
    untraced 0 run "${ALL[@]}" -- "$STAGES" "$@"
}

# of_stage NAME METRIC
of_stage() {
    cells run/repeats.csv median benchmark=stage "variant=$1" "metric=$2"
}

# is_near FIGURE TRUTH: within 5%.
is_near() {
    holds "$1 >= 0.95 * $2 && $1 <= 1.05 * $2"
}

# own_median FROM TO: in ns, between two columns of ./journeys, for the frames that were grabbed once the
# first had been shown.
own_median() {
    awk -v from="$1" -v to="$2" 'NR == 1 { shown = $7 } $2 >= shown { print 1000 * ($to - $from) }' journeys >clock
    own_quantile 1 0.5
}

# own_busy FROM TO: in percent, for one thread that did it all.
own_busy() {
    awk -v from="$1" -v to="$2" 'NR == 1 { first = $to } NR > 1 { sum += $to - ($from > first ? $from : first) }
        END { print 100 * sum / ($to - first) }' journeys
}

has_no_latency() {
    is_empty "$(cells_if_any run/repeats.csv metric metric=end_to_end_p50)$(cells_if_any run/repeats.csv metric metric=dropped)"
}

test_two_processes_agree_with_their_own_clock() {
    staged frames=45 period=15 grab=4 infer=8 show=2
    is_near "$(figure end_to_end_p50)" "$(own_median 2 7)"
    is_near "$(of_stage infer p50)" "$(own_median 4 5)"
    is_near "$(of_stage infer busy)" "$(own_busy 4 5)"
    is_near "$(of_stage show rate)" "$(awk 'NR == 1 { first = $7 } END { print 1e6 * (NR - 1) / ($7 - first) }' journeys)"
    same "$(figure dropped) $(fact run frame_times) $(fact run frame_numbers)" '0 periods followed'
    has out "A frame is each end of the last stage, 'show'."
    same "$(grep -oE '^(grab|infer|show) ' out | paste -sd '')" 'grab infer show '
}

is_followed() {
    staged "$@"
    is_near "$(figure end_to_end_p50)" "$(own_median 2 7)"
}

test_every_type_of_payload_and_every_kind_of_range_will_do() {
    need_nvtx
    side_by_side is_followed type=2 type=3 type=4 type=5 type=6 domain=1
    untraced 0 run --stage 'vision:gr*' --stage 'sh?w' -- "$STAGES" domain=1 frames=20
    is_near "$(figure end_to_end_p50)" "$(own_median 2 7)"
}

test_a_queue_counts_in_the_latency_and_the_stage_behind_it_is_named() {
    staged frames=100 period=10 grab=1 infer=20 show=0
    is_near "$(figure end_to_end_p50)" "$(own_median 2 7)"
    has out 'The stage infer limits the pipeline'
    is_sound
}

test_workers_are_busy_by_their_mean() {
    staged frames=70 period=10 infer=15 workers=3
    is_near "3 * $(of_stage infer busy)" "$(own_busy 4 5)"
}

test_stages_that_take_turns_in_a_thread_limit_it_together() {
    need_nvtx
    untraced 0 run "${ALL[@]}" -- "$PIPELINE" period=0 names=grab,infer,show busy=5,15,5 frames=20
    has out 'The stage infer limits the pipeline most'
    untraced 0 run --stage 'infer*' -- "$PIPELINE" period=0 names=infer,infer_part busy=5 nest frames=20
    same "$(figure p50 samples)" 18
    holds "$(of_stage infer busy) <= 100 && $(of_stage infer p50) >= 10e6"
}

test_drops_are_counted_and_frames_in_flight_are_none() {
    staged frames=120 period=6 grab=1 infer=2 drop=4
    holds "$(figure dropped) >= 22 && $(figure dropped) <= 28"
    untraced 0 run "${ALL[@]}" --duration 1s -- "$STAGES" frames=0 period=10 infer=80 workers=10
    same "$(figure dropped)" 0
}

# is_not_followed WORD KEY=VALUE...
is_not_followed() {
    staged frames=20 "${@:2}"
    has_no_latency
    same "$(fact run frame_numbers)" "$1"
    has out 'The latency from end to end and the share dropped are not known'
    holds "$(of_stage infer p50) >= 6e6"
}

test_numbers_that_are_no_frames_give_no_latency() {
    need_nvtx
    side_by_side is_not_followed 'absent type=0' 'repeated cameras=2' 'repeated cameras=1000' 'unmatched offset=1000' \
        'out-of-order offset=1 period=30'
    untraced 0 run --stage grab --stage show --stage infer -- "$STAGES" frames=20
    has_no_latency
    has out "in the pipeline's order"
}

dies() {
    staged frames=70 "$2=15"
    is_flagged stalled
    has out "the stage '$1' ended nothing for"
    lacks out 'limits the pipeline'
}

test_a_stage_that_is_missing_or_dies_does_not_pass() {
    need_nvtx
    side_by_side dies 'grab blind' 'show mute'
    untraced 3 run --stage grab --stage detect -- "$STAGES" frames=5
    has out "no NVTX range is called 'detect'; give --stage one of those seen: 'grab', 'infer', 'show'"
    untraced 3 run --frame infer "${ALL[@]}" -- "$STAGES" frames=10 mute=1
    has out "the stage 'show' ended fewer than three times"
    untraced 3 run --stage '*r*' --stage infer -- "$STAGES" frames=5
    has out "the range 'infer' matches both"
}

test_globs_that_cannot_serve_are_refused() {
    untraced 2 run --stage "$(seq -s, 17)" -- true
    has err 'at most 16'
    untraced 2 run --stage "$(printf 'x%.0s' {1..256})" -- true
    has err 'longer than 255 bytes'
    untraced 2 run --stage a --stage a -- true
    has err 'given twice'
    untraced 2 run --stage , -- true
}

test_a_range_or_a_line_beside_the_stages_gives_the_frames() {
    need_nvtx
    untraced 0 run --frame infer "${ALL[@]}" -- "$STAGES" frames=20
    same "$(fact run frame_times) $(figure p50)" "latencies $(of_stage infer p50)"
    is_near "$(figure end_to_end_p50)" "$(own_median 2 7)"
    untraced 0 run --frame-line shown "${ALL[@]}" -- "$STAGES" frames=20 period=70 say=1
    lacks out 'the last stage'
    is_near "$(figure end_to_end_p50)" "$(own_median 2 7)"
}

test_a_deadline_goes_by_the_latency_from_end_to_end() {
    need_nvtx
    config p.ini '[program]' 'warmup_runs = 0' '[power]' 'idle_time = 0'
    untraced 0 run "${ALL[@]}" --deadline 25ms --max-pause 1min -- "$STAGES" frames=30 period=10 infer=30 workers=5
    same "$(figure missed)" "$(figure end_to_end_p99 samples)"
    jm 1 advise run --deadline 25ms
    has out 'It goes by end_to_end_p99'
    jm 0 advise run --deadline 20s
    has out 'the wait for the GPU was not checked'
    echo program_gpu,unopened >>run/run.csv
    jm 0 advise run --deadline 20s
    lacks out 'not checked'
}

test_the_other_commands_take_stages() {
    need_nvtx
    config p.ini '[program]' 'warmup_runs = 0' '[power]' 'idle_time = 0'
    local JETMARK=$BUILD/no-cuda/jetmark
    measure 0 old "${ALL[@]}" -- "$STAGES" frames=10
    jm 0 run --like old -o new -- "$STAGES" frames=10 type=0
    jm 1 check old new
    matches out 'end_to_end_p50 .* lacks this row'
    jm 0 compare old new
    matches out '^stage/infer +p50'
    jm 0 trend old new -o trend
    jm 0 export old --to prometheus
    has out infer
    sed -i 's/^state,complete/state,interrupted/' old/run.csv
    sed -i '$d' old/finished.csv
    jm 0 run --resume old -- "$STAGES" frames=10
    same "$(distinct old/repeats.csv repeat variant=infer metric=busy)" '1 2'
}

test_ab_gates_the_latency_from_end_to_end() {
    need_nvtx
    once
    JETMARK=$BUILD/no-cuda/jetmark jm 1 ab p.ini -o ab "${ALL[@]}" -- \
        "$STAGES" frames=10 period=10 infer=1 workers=5 --vs "$STAGES" frames=10 period=10 infer=40 workers=5
    has out end_to_end_p50
}

test_a_baseline_holds_no_private_name_of_a_stage() {
    need_nvtx
    untraced 0 run --frame-line 'marguerite|done' --stage grab --stage marguerite_infer -- \
        "$PIPELINE" names=grab,marguerite_infer say=done period=70 frames=20
    sed -i 's/^sysroot,yes/sysroot,no/; /^frame_origin,/d' run/run.csv
    printf '%s\n' user,marguerite "frame_origin,each end of 'marguerite_infer'" >>run/run.csv
    jm 0 publish run -o baselines/one
    finds_none -rli marguerite baselines
    has baselines/one/config.ini 'grab, *_infer'
    jm 0 report baselines/one -o page
    matches out '^removed_infer-1 '
    JETMARK=$BUILD/no-cuda/jetmark jm 0 run --like baselines/one -o again -- \
        "$PIPELINE" names=grab,own_infer say=done period=70 frames=20
}

test_ranges_that_overlap_in_a_thread_count_once() {
    staged frames=30 period=20 grab=5 twin=1 type=0
    is_near "$(of_stage grab busy)" "$(own_busy 2 3)"
}

test_of_two_saturated_stages_the_one_with_the_lower_rate_limits() {
    # shellcheck source=tests/made_up.sh
    . "$ROOT/tests/made_up.sh"
    SPREAD=0 made_up run 'default program node - rate host frames/s 10' \
        'default stage decode - p50 host ns 2e7' 'default stage decode - rate host frames/s 50' 'default stage decode - busy host % 99.9' \
        'default stage detect - p50 host ns 1e8' 'default stage detect - rate host frames/s 10' 'default stage detect - busy host % 96'
    jm 0 advise run
    has out 'The stage detect limits the pipeline'
}
