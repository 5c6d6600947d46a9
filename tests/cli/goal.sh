# shellcheck shell=bash
# What meets a goal, and which is the fastest, from figures that the test chooses.

# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"
# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

# node SETTING P99_MS RATE WATTS [FLAG]
node() {
    echo "$1 program node - p50 host ns ${2}e6 ${5:-}"
    echo "$1 program node - p99 host ns ${2}e6 tail"
    echo "$1 program node - rate host frames/s $3"
    echo "$1 program node - power sensor W $4"
}

# chosen ARGUMENT...: what advise recommends for ./run.
chosen() {
    jm 0 advise run "$@"
    cp out text
    jm 0 advise run "$@" --format csv
    cells out setting recommended=yes
}

test_a_setting_must_keep_up_with_the_programs_own_pace() {
    made_up run "$(node MAXN/max 10 30 20)" "$(node 25W/max 20 30 12)" "$(node 7W/max 60 16 4)"
    same "$(chosen --deadline 100ms)" 25W/max
    has text "own pace"
    has text 'does not keep up'
    same "$(chosen --deadline 100ms --min-rate 15)" 7W/max
    same "$(chosen --min-rate 25)" 25W/max
    same "$(chosen --max-watts 5)" 7W/max
    jm 1 advise run --deadline 100ms --max-watts 5
    jm 1 advise run --min-rate 31
}

test_with_no_pace_the_floor_is_a_frame_a_deadline_or_the_best_rate() {
    made_up run "$(node A/max 10 90 30)" "$(node B/max 20 45 10)" "$(node C/max 30 20 3)"
    same "$(chosen --deadline 33ms)" B/max
    has text 'one frame a deadline'
    made_up run "$(node A/max 10 9 30)" "$(node B/max 11 6 10)" "$(node C/max 12 3 2)"
    same "$(chosen --deadline 33ms)" A/max
    has text 'the best that a valid setting reached'
    same "$(chosen --deadline 33ms --max-watts 15)" B/max
}

# printed SETTING LATENCY_MS FPS WATTS
printed() {
    echo "$1 program node - latency host ns ${2}e6"
    echo "$1 program node - speed host frames/s $3"
    echo "$1 program node - power sensor W $4"
}

test_energy_for_a_frame_is_watts_over_the_real_rate() {
    made_up run "$(printed MAXN/max 5 30 9)" "$(printed 7W/max 25 30 6)"
    same "$(chosen --deadline 33ms)" 7W/max
    same "$(cells out joules_per_frame | paste -sd' ')" '0.2 0.3'
    has text 'but the tail is unknown'
}

test_no_other_figure_stands_in_for_a_latency_that_never_came() {
    made_up run 'A/max program node - latency host ns failed' 'A/max program node - speed host frames/s 100'
    jm 1 advise run --deadline 33ms
    has out 'latency has no figure in any setting'
    same "$(chosen --deadline 33ms --by speed)" A/max
}

test_one_late_repeat_of_five_meets_no_deadline() {
    made_up run "$(node A/max 10 30 9)"
    sed -i '/,p99,host,ns,2,/s/,ok,9,[^,]*,/,ok,9,80e6,/' run/repeats.csv
    jm 1 advise run --deadline 33ms
    has out '80.0 ms'
}

test_a_deadline_goes_by_the_tail_of_times_printed_for_each_frame() {
    config p.ini '[program]' 'warmup_runs = 0' '[power]' 'idle_time = 0'
    script talker 'for _ in {1..30}; do printf "took %s\n" 10 10 10 80 80; done'
    untraced 0 run --metric 'latency:ms=took (\d+)' -- ./talker
    jm 1 advise run --deadline 33ms
    has out 'p99 of latency 80.0 ms'
    jm 0 advise run --deadline 90ms
    lacks out 'tail is unknown'
}

test_what_went_wrong_is_not_recommended_and_the_table_says_what_to_do() {
    while IFS='|' read -r flag cause remedy; do
        made_up run "$(node A/max 5 30 4 "$flag")" "$(node B/max 20 30 9)"
        same "$flag $(chosen --deadline 33ms --max-watts 15)" "$flag B/max"
        matches text "^A/max +$cause"
        has text "$remedy"
    done <<'END'
stalled|frames stopped|--max-pause
crashed|crashed|program.log
short|ended early|leave out --duration
background|left work running|'wait'
hot|overheated|check the fan
throttled|throttled|jetmark doctor
busy|other load|stop what
END
}

# A sweep of 2 to 5 settings with figures drawn from this seed, of which one may be flagged or lack a figure.
drawn_run() {
    local rows
    mapfile -t rows < <(awk -v seed="$1" 'BEGIN {
        srand(seed); count = 2 + int(rand() * 4); spoiled = int(rand() * count); split("busy stalled lost none", mishaps)
        mishap = mishaps[1 + int(rand() * 4)]; of_program = seed % 2
        for (i = 0; i < count; i++) {
            name = sprintf("M%d/max", (i * 7 + seed) % 10); first = 10 * 3 ^ rand(); second = 10 * 3 ^ rand()
            flag = i == spoiled && mishap != "lost" && mishap != "none" && (of_program || mishap == "busy") ? mishap : ""
            if (i == spoiled && mishap == "lost") second = "failed"
            print name, of_program ? "program node - p50 host ns" : "launch null-kernel - round_trip host ns", first * 1e6, flag
            print name, of_program ? "program node - rate host frames/s" : "compute fp32 - throughput host GFLOP/s", second
            print name, of_program ? "program node" : "compute fp32", "- power sensor W 9"
        } }')
    rm -rf run
    made_up run "${rows[@]}"
}

first_setting() {
    grep -oE 'M[0-9]/max' | sed -n 1p
}

test_every_command_and_page_names_the_same_winner() {
    for seed in $(seq 16); do
        drawn_run "$seed"
        jm 0 advise run
        winner=$(first_setting <out)
        jm 0 compare run -o compared
        same "$seed: compare $(sed 1d out | first_setting)" "$seed: compare ${winner:?}"
        same "$seed: its page $(grep -m1 'class="verdict' compared/*.html | first_setting)" "$seed: its page $winner"
        jm 0 report run
        same "$seed: report $(grep -m1 'class="verdict' run/report.html | first_setting)" "$seed: report $winner"
        same "$seed: budget $(chosen --max-watts 100)" "$seed: budget $winner"
        rm -r compared
    done
}

test_a_rate_that_never_came_does_not_lift_the_floor() {
    made_up run "$(printed A/max 20 failed 9)"
    jm 1 advise run --deadline 33ms
    has out 'speed has no figure in any setting'
}

test_by_names_the_rate_that_must_keep_up() {
    made_up run 'A/max program node - detector host frames/s 30' 'A/max program node - planner host cycles/s 5'
    jm 1 advise run --min-rate 25
    same "$(chosen --min-rate 25 --by detector)" A/max
}

test_a_time_that_is_called_a_mean_has_no_tail_and_wall_times_have_one() {
    config p.ini '[program]' 'warmup_runs = 0' '[power]' 'idle_time = 0'
    script talker 'printf "mean of 20: %s ms\n" 9 9 9 9 9 9 9 9'
    untraced 0 run --metric 'latency:ms=(\d+) ms' -- ./talker
    jm 0 advise run --deadline 33ms
    has out 'the tail is unknown'
    sed -i 's/^sample_time = 0/sample_time = 700ms/' p.ini
    # shellcheck disable=SC2016
    script uneven 'echo >>count' '(($(wc -l <count) % 4)) || sleep 0.3'
    untraced 0 run -- ./uneven
    jm 1 advise run --deadline 200ms
}
