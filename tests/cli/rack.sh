# shellcheck shell=bash disable=SC2016
# A rack before and after, on made-up boards, and what the playbook makes of its runs.

# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"

DATED=$'board,p3767-0005\nstarted,2026-01-01T00:00:00Z'

# steady NAME...: boards that did not change.
steady() {
    local name
    usual one 5000 40
    mkdir -p before after
    for name in "$@"; do
        cp -r one "before/$name"
        cp -r one "after/$name"
    done
}

test_a_copy_of_a_baseline_is_no_new_run() {
    steady b1
    FACTS=$DATED usual before/b2 5000 40
    cp -r before/b2 after/b2
    jm 0 check before after
    same "$(line 1)" 'INCONCLUSIVE: nothing is proved slower, but 1 of 2 boards could not be settled: b2.'
    same "$(line 2)" 'The new run is only a copy of the baseline on b2.'
    jm 4 check before after --strict --junit junit.xml
    same "$(count failure b2) $(count failure b1)" '1 0'
    jm 0 check before/b2 after/b2 --junit junit.xml
    same "$(line 1)" 'INCONCLUSIVE: the run is only a copy of its baseline; measure it again.'
    same "$(count skipped)" 1
    jm 4 check before/b2 before/b2 --strict
    FACTS=$DATED usual after/b2 5001 40
    jm 0 check before after --strict
}

test_a_copy_of_a_baseline_that_went_wrong_has_no_verdict_in_the_table_too() {
    steady b1
    FACTS=$DATED made_up before/b2 'MAXN/max program app - rate host frames/s 30 stalled'
    cp -r before/b2 after/b2
    jm 3 check before after
    matches out '^b2 +NO VERDICT'
}

test_one_run_under_two_names_passes_for_neither_board() {
    steady b1 b2 b3
    FACTS=$DATED usual after/b1 5001 40
    FACTS=$DATED usual after/b2 5002 40
    jm 0 check before after
    cp after/b2/* after/b3/
    jm 3 check before after
    same "$(line 1)" 'NO VERDICT: 2 of 3 boards could not be judged: b2, b3.'
    has out "its run and b3's are one measurement"
    FACTS=$DATED usual before/b1 5003 40
    cp before/b1/* after/b3/
    jm 3 check before after
    matches out '^b3 +NO VERDICT: its run is a baseline of b1'
}

test_boards_that_share_a_baseline_do_not_prove_its_noise_together() {
    local number
    mkdir -p with_busy/b{1..8}
    for number in {1..8}; do
        FACTS=$DATED SPREAD=0.06 usual "before/b$number" 5000 40
        SPREAD=0.06 usual "after/b$number" $((5550 + number)) 40
    done
    jm 0 check before after
    matches <(line 1) '^INCONCLUSIVE'
    for number in {1..8}; do
        cp -r "before/b$number" "with_busy/b$number/shared"
        FACTS=${DATED/01-01/02-01} made_up "with_busy/b$number/own" "MAXN/max launch null-kernel - call host ns 500$number busy"
    done
    jm 0 check with_busy after
    matches <(line 1) '^INCONCLUSIVE'
    for number in {1..8}; do usual "after/b$number" $((8000 + number)) 40; done
    jm 1 check before after
    same "$(line 1)" 'FAIL: launch/null-kernel call is 60.1% slower on all 8 boards.'
}

# slow_in_each_group STATUS PLACES: six baselines have three boards each, and the boards in those places are slow.
slow_in_each_group() {
    local group place
    for group in {1..6}; do
        for place in 1 2 3; do
            FACTS=$DATED SPREAD=0.06 usual "before/g$group-$place" $((5000 + group)) 40
            SPREAD=0.06 usual "after/g$group-$place" "$([[ $2 == *$place* ]] && echo 5850 || echo 5000)" 40
        done
    done
    jm "$1" check before after
}

test_the_names_of_boards_that_share_a_baseline_decide_nothing() {
    slow_in_each_group 1 12
    slow_in_each_group 1 23
    slow_in_each_group 0 1
    slow_in_each_group 0 3
}

test_a_board_whose_baseline_lacks_a_row_is_named() {
    steady b1 b2 b3
    sed -i /67108864/d before/b3/repeats.csv
    usual after/b3 5000 20
    jm 0 check before after
    same "$(line 2)" 'Rows that the baseline lacks are not judged on b3.'
}

line() {
    sed -n "$1p" out
}

# count ELEMENT [SUITE]: in ./junit.xml.
count() {
    xmllint --xpath "count(//testsuite${2:+[@name=\"$2\"]}//$1)" junit.xml
}

test_what_changed_everywhere_and_the_odd_board_are_in_the_first_four_lines() {
    upgraded_rack
    jm 1 check before after --junit junit.xml -o page
    same "$(line 1,4)" 'FAIL: launch/null-kernel call is 20.0% slower on all 6 boards.
Likely cause: L4T 36.4.4, not 36.3.0.
b4 differs: memcpy/d2d/64MiB bandwidth is 42.9% slower.
Likely cause: the memory clock was 2133 MHz, not 3199.'
    same "$(count testcase) $(count failure) $(count failure b4)" '24 7 2'
    sed '/<h2/,$d' page/report.html >top
    has top 'b4 differs'
    has top '<td>+18.6 to +21.4</td>'
    same "$(cells page/plots/boards-2.csv text role=tick x=1) $(cells page/plots/boards-2.csv y role=point x=1)" 'b4 42.9'
    jm 1 check before after --format markdown
    has out 'b4 differs'
    jm 1 check before after --format json
    has out '"verdict": "FAIL: launch/null-kernel call is 20.0% slower on all 6 boards."'
    jm 1 check before after --format csv
    same "$(cells out board verdict=regressed case=memcpy/d2d/64MiB) $(distinct out board_verdict)" 'b4 fail'
    jm 1 check before after --all
    same "$(grep -c '^The threshold is 5%' out)" 6
    jm 0 check before after --threshold 50
}

test_a_board_differs_by_being_far_worse_or_by_being_spared() {
    steady b1 b2 b3 b4 b5
    for name in b1 b2 b3; do usual after/$name 6000 40; done
    usual after/b4 9000 40
    jm 1 check before after
    same "$(line 1,4)" 'FAIL: launch/null-kernel call is 20.0% slower on 4 of 5 boards.
The runs record no cause that most of these boards share.
b4 differs: launch/null-kernel call is 80.0% slower.
That does not show on b5.'
    jm 0 check after before
    has out 'Better: launch/null-kernel call is 20.0% faster on 4 of 5 boards.'
}

test_a_cause_that_the_healthy_boards_share_is_not_blamed() {
    steady b1 b2 b3
    for name in b1 b2; do FACTS=$'board,p3767-0005\nl4t,36.4.4' usual after/$name 5000 40; done
    FACTS=$'board,p3767-0005\nl4t,36.4.4\ncuda,12.2\nlabel,mine' usual after/b3 7000 40
    jm 1 check before after
    same "$(line 1,3)" 'FAIL: 1 of 3 boards got worse: b3.
b3 differs: launch/null-kernel call is 40.0% slower.
Likely cause: CUDA 12.2, not unstated.'
}

test_boards_together_prove_what_none_does_alone() {
    local name
    for name in b{1..8}; do
        SPREAD=0.06 usual "before/$name" 5000 40
        SPREAD=0.06 usual "after/$name" 5550 40
    done
    jm 0 check before/b1 after/b1
    jm 1 check before after
    same "$(line 1)" 'FAIL: launch/null-kernel call is 11.0% slower on all 8 boards.'
}

test_a_slowdown_that_one_board_of_many_barely_shows_is_inconclusive() {
    steady b{1..8}
    usual after/b3 5350 40
    jm 1 check before/b3 after/b3
    jm 0 check before after --junit junit.xml
    same "$(line 1)" 'INCONCLUSIVE: b3 fails when checked alone, which among 8 boards may be chance; measure it again.'
    same "$(count failure) $(count skipped b3)" '0 1'
    jm 4 check before after --strict --junit junit.xml
    same "$(count failure b3)" 1
}

test_a_board_that_is_far_worse_fails_if_the_others_show_how_small_the_noise_is() {
    REPEATS=3 SPREAD=0.06 steady b{1..12}
    REPEATS=3 SPREAD=0.06 usual after/b7 6050 40
    jm 1 check before after
    same "$(line 1)" 'FAIL: 1 of 12 boards got worse: b7.'
}

test_compare_names_the_odd_board_before_its_title() {
    steady b{1..10}
    usual after/b7 6050 40
    jm 0 compare after --strict
    matches <(line 1) '^b7 stands out among 10 boards of its kind: launch/null-kernel call is 6.05'
}

# never_passes WORD TEXT COMMAND: after the command has spoilt b2.
never_passes() {
    rm -rf before after
    steady b1 b2 b3
    eval "$3"
    jm 3 check before after --junit junit.xml --format csv
    matches err '^jetmark: NO VERDICT: 1 of [34] boards could not be judged: b2\.$'
    same "$3: $(cells out board_verdict board=b2) $(count error b2)" "$3: $1 1"
    has out "$2"
}

test_a_board_that_cannot_be_checked_is_named_and_never_passes() {
    never_passes missing 'there is no run in after/b2' 'rm -r after/b2'
    never_passes missing 'no run in' 'mv after/b2 after/b2-renamed'
    never_passes missing 'no run in' 'rm after/b2/run.csv'
    never_passes missing 'no run in' 'rm -r after/b2/* before/b2'
    never_passes missing 'no run in' 'rm -r after/b2 before/b2; ln -s gone after/b2'
    never_passes missing 'no run in' 'rm -r after/b2 before/b2/*; mkdir before/b2/old; cp -r one before/b2/old/1'
    never_passes unfinished resume 'sed -i s/complete/running/ after/b2/run.csv; rm -r after/b2/repeats.csv before/b2'
    never_passes uncompared 'same folder as its baseline' 'rm -r after/b2; ln -s ../before/b2 after/b2'
    never_passes uncompared 'folder of runs' 'rm after/b2/*; cp -r one after/b2/1'
    never_passes uncompared 'neither a run' 'rm before/b2/*'
    never_passes uncompared 'own baseline' 'FACTS=board,p3701-0005 usual after/b2 5000 40'
    never_passes uncompared "baseline's setting" 'SETTING=15W/max usual after/b2 5000 40'
    never_passes uncompared 'single repeat' 'REPEATS=1 usual after/b2 5000 40'
    never_passes uncompared repeats.csv 'echo rubbish >after/b2/repeats.csv'
    usual after/b3 9000 40
    jm 1 check before after
    has <(line 1,4) 'Not comparable: b2.'
}

test_a_board_with_no_baseline_is_skipped_unless_all_are() {
    steady b1 b2
    cp -r one after/b3
    jm 0 check before after --strict --junit junit.xml
    same "$(line 1,2)" 'PASS: nothing is slower by more than its threshold on 2 boards; 1 more has no baseline.
Skipped, with no baseline yet: b3.'
    same "$(count skipped b3) $(count error)" '1 0'
    rm -r before/*
    jm 2 check before after --junit junit.xml
    matches out '^NO VERDICT: no board has a baseline yet'
    same "$(count error)" 1
    jm 2 check typo after
    jm 2 check one after
    has err 'one is one run and after a folder of runs'
}

test_an_entry_of_before_may_be_a_folder_of_runs_and_has_its_own_gate() {
    steady b1 b2
    rm before/b1/*
    for call in 4700 4850 5000 5150 5300; do usual "before/b1/$call" $call 40; done
    usual after/b1 5450 40
    usual after/b2 6000 40
    printf '[check]\nthreshold = 30%%\n' >before/b2/config.ini
    jm 0 check before after
    rm -r before/b1/{4700,4850,5150,5300}
    jm 1 check before after
    same "$(line 1)" 'FAIL: 1 of 2 boards got worse: b1.'
    jm 2 check before after --config nowhere.ini
}

test_what_is_no_board_is_passed_over() {
    steady b1 .b2
    mv before/.b2 old
    mkdir before/.b2
    mv old before/.b2
    mkdir after/{.cache,notes,lost+found}
    touch after/{junit.xml,notes/todo.txt}
    for page in after/page after after; do
        jm 0 check before after -o $page
        same "$(line 1)" 'PASS: nothing is slower by more than its threshold on 2 boards.'
    done
}

test_names_stay_text_everywhere() {
    local name names=('=1+1, "x"' '<b>&`touch pwned`' $'two\nlines' $'\xff%s' -n)
    steady "${names[@]}"
    for name in "${names[@]:0:2}"; do usual "after/$name" 9000 40; done
    jm 1 check before after --junit junit.xml -o page --format json
    python3 -c 'import json; assert len({row["board"] for row in json.load(open("out"))["rows"]}) == 5'
    same "$(xmllint --xpath 'count(//testsuite)' junit.xml)" 5
    xmllint --noout page/plots/boards-1.svg
    lacks page/report.html '<b>'
    is_empty "$(find . -name pwned)"
    jm 1 check before after --format csv
    has out "\"'=1+1, \"\"x\"\"\",fail"
}

# collect STATUS BOARD...: as the playbook calls it, on the runs in ./after.
collect() {
    local run
    rm -rf round
    mkdir -p round/runs
    for run in after/*; do tar -czf "round/runs/${run#*/}.tgz" -C "$run" .; done
    exits "$1" "$ROOT/configs/fleet/collect" "$JETMARK-stepped" round before "${@:2}"
    cp round/junit.xml .
}

test_the_playbook_fails_for_a_board_that_regressed_is_down_or_is_unfinished() {
    steady b1 b2 retired
    rm -r after/retired
    collect 0 b1 b2
    collect 1 b1 b2 down
    same "$(count error down)" 1
    # A second try at the round, in which no board answers, neither passes on the first's runs nor removes them.
    exits 1 "$ROOT/configs/fleet/collect" "$JETMARK-stepped" round before b1 b2
    has out 'No new run: b1, b2.'
    cmp after/b1/repeats.csv round/runs/b1/repeats.csv
    usual after/b2 6000 40
    collect 1 b1 b2
    same "$(count failure b2)" 1
    rm -r before
    collect 0 b1 b2
    same "$(count skipped)" 2
    collect 1 b1 b2 down
    sed -i s/complete/paused/ after/b2/run.csv
    collect 1 b1 b2
    same "$(count error b2)" 1
}

test_the_playbook_fails_for_an_odd_board_only_in_a_round_of_health() {
    local launch='MAXN/max launch null-kernel - round_trip host ns'
    made_up after/b1 "$launch 10000"
    made_up after/b2 "$launch 11000"
    made_up after/b3 "$launch 15000"
    JETMARK_CONFIG=health collect 0 b1 b2 b3
    made_up after/b3 "$launch 23000"
    JETMARK_CONFIG=health collect 1 b1 b2 b3
    matches out '^b3 stands out'
    has out 'the fastest'
    collect 0 b1 b2 b3
    matches out '^b3 stands out'
}

test_one_odd_board_does_not_speak_for_boards_that_are_only_noisy() {
    local number calls=(0 5400 5400 5400 4600 4600 4600)
    steady odd
    usual after/odd 9000 40
    for number in 1 2 3 4 5 6; do
        SPREAD=0.1 usual "before/b$number" 5000 40
        SPREAD=0.1 usual "after/b$number" "${calls[number]}" 40
    done
    jm 1 check before after
    same "$(line 1)" 'FAIL: 1 of 7 boards got worse: odd.'
}
