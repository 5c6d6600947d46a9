# shellcheck shell=bash
# Advice, from figures that the test chooses.

# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"

# work SETTING GFLOPS WATTS [FLAG]
work() {
    echo "$1 compute fp32 - throughput host GFLOP/s $2 ${4:-}"
    echo "$1 compute fp32 - power sensor W $3"
    echo "$1 compute fp32 - energy sensor J $(($3 * 1000 / $2))e-3"
}

test_modes_are_ranked_for_each_kind_of_work() {
    made_up run "$(work MAXN/max 2000 30)" "$(work MAXN/dynamic 1995 29)" "$(work 15W/max 1200 12)" "$(work 7W/max 500 7)" \
        "$(work 25W/max 9000 9 busy)" 'MAXN/max launch null-kernel - round_trip host ns 15000' \
        'MAXN/dynamic launch null-kernel - round_trip host ns 35000' '15W/max launch null-kernel - round_trip host ns 12000'
    sed -i '1s/$/,note/; /,sensor,/s/$/,rail VDD_IN/' run/repeats.csv
    jm 0 advise run
    has out '25W/max: it shared the board with other programs'
    has out 'Fastest: MAXN/max, 2.00 TFLOP/s at 30.0 W. Same: MAXN/dynamic'
    has out 'Most frugal: 15W/max, 1.20 TFLOP/s at 12.0 W, 10.0 mJ per operation.'
    has out 'mean of rail VDD_IN under that load'
    has out 'Fastest: 15W/max, 12.0 µs.'
    has out '7W/max is not ranked: it has no figure'
    has out 'Locking the clocks in MAXN goes from 35.0 µs to 15.0 µs (better).'
    has out '(same), and from 29.0 W to 30.0 W'
    has out 'If you choose 15W/max: its clocks must be locked again'
    jm 0 advise run --max-watts 10W
    same "$(head -n 1 out)" 'Use 7W/max: throughput 500 GFLOP/s at 7.00 W, within 10.0 W.'
    jm 1 advise run --max-watts 3
    has out 'No setting stays within 3.00 W. The nearest is 7W/max'
    jm 2 advise run --max-watts lots
}

# frames SETTING P99_MS WATTS MILLIJOULES
frames() {
    echo "$1 program node - p99 host ns ${2}e6"
    echo "$1 program node - p50 host ns 5e6"
    echo "$1 program node - power sensor W $3"
    echo "$1 program node - energy_per_frame sensor J ${4}e-3"
}

test_a_goal_gets_one_recommendation_whose_interval_meets_it() {
    made_up run "$(frames MAXN/max 12 24 300)" "$(frames 25W/max 20 14 280)" "$(frames 15W/max 32.9 9 250)" "$(frames 7W/max 50 6 200)" \
        'MAXN/max launch null-kernel - round_trip host ns 11000' '25W/max launch null-kernel - round_trip host ns 22000'
    jm 0 advise run --deadline 33ms --max-watts 15
    matches <(head -n 1 out) '^Use 25W/max: .* 20.0 ms at 14.0 W, within 33.0 ms and 15.0 W'
    has out 'cost 22.0 µs'
    lacks out '11.0 µs'
    jm 0 advise run --deadline 33ms --max-watts 15 --format csv
    same "$(cells out setting | paste -sd' ')|$(cells out result | paste -sd' ')" '25W/max 15W/max 7W/max MAXN/max|pass fail fail fail'
    same "$(cells out joules_per_frame recommended=yes) $(cells out why setting=15W/max)" '0.28 too near to be sure'
    jm 0 advise run --deadline 40ms
    has out 'Use 15W/max'
    jm 0 advise run --deadline 10ms --by p50
    has out 'Use 7W/max'
    jm 1 advise run --deadline 10ms
    has out 'The nearest is MAXN/max'
    jm 2 advise run --deadline 10ms --by p42
    has err "no figure 'p42'"
}

test_a_setting_that_stalled_or_overheated_is_never_recommended() {
    made_up run "$(frames A/max 5 5 100 | sed '1s/$/ stalled/')" "$(frames B/max 10 6 200)" "$(frames C/max 20 9 300)" \
        'D/max program node - p50 host ns 1e6' 'D/max program node - p99 host ns failed'
    printf 'setting,gpu_hz,emc_hz,flags\nB/max,,,hot\n' >run/settings.csv
    jm 0 advise run --deadline 33ms --format csv
    same "$(cells out setting recommended=yes)|$(cells out why | paste -sd,)" 'C/max|,frames stopped,overheated,no figure'
    made_up printed 'A/max program node - load host ns 5e6' 'A/max program node - infer host ns 50e6'
    jm 1 advise printed --deadline 30ms
}

test_without_a_program_a_deadline_goes_by_the_loop() {
    made_up run 'MAXN/max loop gpu-1khz - p99 host ns 2e5' '7W/max loop gpu-1khz - p99 host ns 9e5'
    jm 0 advise run --deadline 500us
    has out 'Use MAXN/max'
}

test_sharing_is_advised_on() {
    made_up run 'default sharing stream-100us - p99 host ns 2e6' 'default sharing priority-100us - p99 host ns 150e3' \
        'default sharing green-100us - p99 host ns 70e3' 'default sharing green-100us - bulk_rate host blocks/s 900' \
        'default sharing bulk-100us - bulk_rate host blocks/s 1000'
    sed -i '1s/$/,note/; /,green-100us,/s/$/,4 of the 8 multiprocessors/' run/repeats.csv
    jm 0 advise run
    has out 'in place of a plain one: 150 µs against 2.00 ms, better.'
    has out '70.0 µs against 150 µs, better. It takes 4 of the 8 multiprocessors for good: the bulk job loses 10%'
}

test_memory_and_launches_come_with_numbers_and_restrictions() {
    FACTS=$'board,b\ngpu_concurrent_managed_access,0' made_up run \
        'default memory saxpy-managed-x1 4096 cycle host ns 50000' 'default memory saxpy-pinned-x1 4096 cycle host ns 50100' \
        'default memory saxpy-pageable-x1 4096 cycle host ns 90000' 'default launch null-kernel - round_trip host ns 10000' \
        'default launch batch-100 - per_launch host ns 4000' 'default launch graph-100 - per_launch host ns 1000' \
        'default launch poll-flag - round_trip host ns 10020'
    jm 0 advise run
    has out '4KiB, 1 pass: managed, 50.0 µs. Same: pinned (50.1 µs). Worse: pageable (90.0 µs).'
    has out 'must touch no managed buffer while any kernel runs'
    has out 'for a kernel of 90.0 µs or more'
    has out 'Each of 100 in a graph: 1.00 µs against 4.00 µs, better. A graph fixes'
    has out '10.0 µs against 10.0 µs, same.'
    jm 0 report run
    has run/report.html 'must touch no managed buffer'
}

test_a_soak_says_when_and_how_far() {
    FACTS=$'board,b\nduration_s,600' SPREAD=0 REPEATS=20 made_up run "$(work default 1000 20)"
    awk -F, -v OFS=, '$5 == "throughput" && $8 > 8 { $11 = 750 } 1' run/repeats.csv >sagged
    mv sagged run/repeats.csv
    jm 0 advise run
    has out "sustains 75% of its first minute's speed: 750 GFLOP/s after 1.00 TFLOP/s. It sags from repeat 9, about 4 min 0 s in"
    printf 'setting,gpu_hz,emc_hz,flags\ndefault,,,hot\n' >run/settings.csv
    jm 0 advise run
    has out 'limited by heat.'
    jm 0 report run
    xmllint --noout run/plots/soak.svg
}

test_a_soak_names_its_limit_whatever_the_shape_of_its_curve() {
    FACTS=$'board,b\nduration_s,900' SPREAD=0 REPEATS=30 made_up run "$(work default 1000 20)"
    jm 0 advise run
    has out 'Nothing limited it.'
    printf 'setting,gpu_hz,emc_hz,flags\ndefault,,,hot\n' >run/settings.csv
    jm 0 advise run
    has out 'It held that speed, but was limited by heat.'
    awk -F, -v OFS=, '$5 == "throughput" && $8 > 8 && $8 != 29 { $11 = 750 } 1' run/repeats.csv >sagged
    mv sagged run/repeats.csv
    jm 0 advise run
    has out '750 GFLOP/s after 1.00 TFLOP/s. It sags now and then, limited by heat.'
}
