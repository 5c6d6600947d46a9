# shellcheck shell=bash
# The gate.

# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"

# says TEXT: in ./out, wherever its lines were broken.
says() {
    tr -s '\n ' ' ' <out >joined
    has joined "$1"
}

# rows FOLDER COUNT REPEATS FIGURE [FLAGS [P99]]: both are awk expressions of the row k, from 0, and the repeat r.
rows() {
    made_up "$1"
    awk "BEGIN {
        print \"setting,benchmark,variant,bytes,metric,timer,unit,repeat,status,samples,median,p99,flags\"
        for (k = 0; k < $2; k++) for (r = 1; r <= $3; r++) {
            noise = 1 + (r % 5 - 2) * 0.005
            print \"MAXN/max,launch,${VARIANT:-v}\" k \",,call,host,ns,\" r \",ok,999,\" ($4) * noise \",\" (${6:-$4}) * noise \",${5:-}\"
        }
    }" >"$1/repeats.csv"
}

# opens STATUS LINE ARGUMENT...: the check begins with that line, in text and in Markdown, and the text fits.
opens() {
    jm "$1" check "${@:3}" --format markdown
    same "$(head -n 1 out)" "$2"
    jm "$1" check "${@:3}"
    same "$(head -n 1 out)" "$2"
    holds "$(LC_ALL=C.UTF-8 wc -L <out) <= 100"
}

test_verdicts_come_worst_first_with_their_exit_codes() {
    usual base 5000 40
    usual same 5010 40
    jm 0 check base same --strict
    same "$(tail -n 1 out)" '0 worse, 0 failed, 0 better, 4 same, 0 unclear.'
    matches out 'would catch a slowdown of [67]\.[0-9]+%'
    usual mixed 4000 30
    jm 1 check base mixed --format csv --junit reports/junit.xml
    same "$(cells out verdict | paste -sd' ')" 'regressed improved same same'
    holds "($(cells out slowdown verdict=regressed) - 1 / 3) ^ 2 < 1e-10"
    same "$(xmllint --xpath 'concat(//testsuite/@tests, " ", //testsuite/@failures, " ", //failure/../@name)' reports/junit.xml)" \
        '4 1 memcpy/d2d/64MiB bandwidth'
    usual near 5280 40
    jm 0 check base near --format markdown
    matches out '^\| launch/null-kernel call .* \+5\.6% .* [0-9]+ repeats would settle it'
    jm 4 check base near --strict
    jm 1 check base near --threshold 2
}

test_a_gated_row_that_is_lost_fails() {
    usual base 5000 40
    usual broken 5000 failed
    jm 1 check base broken
    made_up narrow 'MAXN/max launch null-kernel - call host ns 5000'
    jm 1 check base narrow
    has out 'the run lacks this row'
    jm 0 check narrow base
    says 'memcpy/d2d/1MiB bandwidth (on one side only)'
}

test_what_cannot_be_compared_never_passes() {
    usual base 5000 40
    FACTS=board,p3701-0005 usual board 5000 40
    SETTING=15W/max usual setting 5000 40
    REPEATS=1 usual single 5000 40
    made_up apart 'MAXN/max host copy 4096 bandwidth host GB/s 9'
    REPEATS=0 usual empty 5000 40
    for pair in board:'own baseline' setting:"baseline's setting" single:'single repeat' apart:'no gated row' empty:'no rows'; do
        jm 2 check base "${pair%%:*}" --junit junit.xml
        has err "${pair#*:}"
        has junit.xml '<error'
    done
}

test_what_cannot_be_compared_leaves_the_verdict_to_the_other_rows() {
    usual base 5000 40
    TIMER=events usual timer 5000 40
    TIMER=events usual slower 6000 40
    jm 0 check base timer
    says 'but 1 more could not be compared'
    says 'run with sudo as the baseline was'
    jm 1 check base slower
    printf '[check]\ngate = launch:device\n' >device.ini
    jm 2 check base timer --config device.ini
    has err sudo

    local energy='MAXN/max compute fp32 - energy sensor J'
    usual rail 5000 40 "$energy 1"
    usual other 5000 40 "$energy 2"
    sed -i '1s/$/,note/; /,sensor,/s/$/,rail VDD_IN/' rail/repeats.csv
    sed -i '1s/$/,note/; /,sensor,/s/$/,rail VDD_GPU_SOC/' other/repeats.csv
    printf '[check]\ngate = launch, compute:energy\n' >both.ini
    jm 0 check rail other --config both.ini
    says 'of another rail: compute/fp32 energy'
    printf '[check]\ngate = compute:energy\n' >energy.ini
    jm 2 check rail other --config energy.ini
    has err 'another rail'
}

test_a_new_jetpack_is_listed_and_a_slow_clock_explains() {
    FACTS=$'board,b\nl4t,35.5.0' usual base 5000 40
    FACTS=$'board,b\nl4t,36.4.4' usual new 6000 28
    observed base MAXN/max 1020 3199
    observed new MAXN/max 1020 2133
    jm 1 check base new --format csv
    has err 'L4T 36.4.4, not 35.5.0'
    same "$(cells out remark case=memcpy/d2d/64MiB)" '"the memory clock was 2133 MHz, not 3199"'
    is_empty "$(cells out remark metric=call)"
}

test_the_config_sets_thresholds_and_asks_for_tails() {
    for run in base:1 new:2; do
        usual "${run%:*}" 5000 $((48 - 6 * ${run#*:})) "MAXN/max loop 1khz - p99 host ns ${run#*:}000" \
            "MAXN/max launch startup - first_launch host ns ${run#*:}000" "MAXN/max loop 1khz - missed host count ${run#*:}"
    done
    printf '[check]\nthresholds = memcpy 50%%, memcpy/*/64M 20%%\n' >new/config.ini
    jm 0 check base new
    has out '4 same'
    jm 1 check base new --threshold 10%
    printf '[check]\nthreshold = 5%%\n' >base/config.ini
    jm 1 check base new
    printf '[check]\nthresholds = memcyp 50%%\n' >slip.ini
    jm 1 check base new --config slip.ini
    has err "'memcyp' picks no case"
    printf '[check]\ngate = launch, loop:p99\n' >tails.ini
    jm 1 check base new --config tails.ini --format csv
    same "$(cells out metric | paste -sd' ')" 'p99 call device'
    printf '[check]\nthresholds = memcpy\n' >bad.ini
    jm 2 check base new --config bad.ini
    has err 'bad.ini:2'
}

test_a_folder_of_baselines_allows_for_their_spread() {
    for call in 4700 4850 5000 5150 5300; do usual "runs/$call" $call 40; done
    usual new 5450 40
    jm 1 check runs/5000 new
    jm 0 check runs new
    usual runs/slow 9000 40
    jm 1 check runs runs/slow
}

test_regression_gates_at_most_40_rows_of_10_repeats() {
    sed 's/= [25]0ms/= 0/; s/64MiB/128KiB/; s/1MiB/4KiB/' "$ROOT/configs/regression.ini" >r.ini
    has r.ini 'repeats = 10'
    jm 0 run r.ini -o base --repeats 3
    jm 0 check base base --format csv
    holds "$(cells out verdict | wc -l) <= 40 && $(cells out verdict | wc -l) > 20"
    JETMARK_DOUBLE=kernel-ns=700 jm 0 run r.ini -o before --only launch/null-kernel
    JETMARK_DOUBLE=kernel-ns=900 jm 0 run --like before -o after
    jm 1 check before after
    matches out '^launch/null-kernel device by cupti +700 ns +900 ns +\+28\.6%'
}

test_no_row_leaves_the_gate_unseen() {
    usual base 5000 40
    usual halved 5000 20
    printf '[check]\ngate = launch, memcpy\n' >base/config.ini
    printf '[check]\ngate = launch\n' >halved/config.ini
    jm 1 check base halved
    printf '[check]\ngate = launch, memcpy:bandwith\n' >typo.ini
    jm 2 check base halved --config typo.ini
    usual broken 5000 failed
    usual zero 5000 0
    jm 0 check broken base
    says 'the baseline has no figure above 0: memcpy/d2d/64MiB bandwidth'
    jm 1 check base zero
    says 'bandwidth has a rate of 0'
    usual unfinished 5000 40
    sed -i s/complete/running/ unfinished/run.csv
    jm 3 check base unfinished
    has out 'NO VERDICT: the run is unfinished'
}

test_a_kernel_is_minor_by_its_median_share() {
    for run in base:1000 slow:2000; do
        FACTS=$'board,b\nprogram_arguments,app '${run#*:} made_up "${run%:*}" "default kernel k - total cupti ns ${run#*:}" 'default kernel k - share cupti % 1.2'
        sed -i '2s/$/minor/' "${run%:*}/repeats.csv"
    done
    jm 1 check base slow
    has out 'the command was app 2000, not app 1000'
}

test_the_first_line_is_the_verdict_and_fits() {
    rows base 30 5 1000
    rows near 30 5 'k ? 1000 : 1052'
    rows mixed 30 5 'k == 7 ? 1200 : k == 3 ? 1500 : k == 5 ? 800 : 1000'
    opens 0 'PASS: none of the 30 gated rows is slower by more than its threshold.' base base
    lacks out launch/
    opens 0 'INCONCLUSIVE: nothing is proved slower, but 1 of 30 rows could not be settled.' base near
    opens 1 'FAIL: launch/v3 call is 50.0% slower; also slower: launch/v7 call.' base mixed
    same "$(awk '/^launch/ { print $1, $3, $5, $7 }' out | paste -sd,)" \
        'launch/v3 1.00 1.50 +50.0%,launch/v7 1.00 1.20 +20.0%,launch/v5 1.00 800 -20.0%'
    jm 1 check base mixed --all
    same "$(grep -c ^launch out)" 30
    VARIANT=a-name-that-is-far-too-long-for-the-first-line-of-a-verdict rows long 30 5 1000
    VARIANT=a-name-that-is-far-too-long-for-the-first-line-of-a-verdict rows slow 30 5 120000
    jm 1 check long slow
    matches out '^FAIL: launch/a-name-.* is 11900\.0% slower; 29 more rows are slower\.$'
    holds "$(LC_ALL=C.UTF-8 wc -L <out) <= 100"
}

test_one_very_slow_repeat_hides_no_regression() {
    rows base 30 5 1000
    for outlier in 1500 2250 150000; do
        rows slow 30 5 "k ? 1000 : r == 3 ? $outlier : 1500"
        jm 1 check base slow --format csv
        same "$(cells out case verdict=regressed)" launch/v0
    done
}

test_one_bad_baseline_run_hides_no_regression() {
    for i in 1 2 4 5; do rows base/r$i 30 10 1000; done
    rows new 30 10 1150
    for flag in throttled busy ''; do
        rows base/r3 30 10 1300 $flag
        jm 1 check base new
        has out '30 worse'
        matches out '^launch/v0 call +1\.00 µs +1\.15 µs +\+15\.0%'
        if [ -n "$flag" ]; then has out "Left out of the baseline: r3 ($flag)."; fi
    done
    # Two runs have no outlier, so only the flag can leave one out.
    rm -r base/r[245]
    rows base/r3 30 10 1300 throttled
    jm 1 check base new
    rows base/r1 30 10 1300 busy
    jm 0 check base new
    lacks out 'Left out'
    has out 'flagged throttled'
}

test_an_unsettled_row_says_why_and_warns_if_it_looks_far_worse() {
    rows base 30 5 1000
    rows erratic 30 5 'k || r < 3 ? 1000 : 2000'
    opens 0 'INCONCLUSIVE: launch/v0 call LOOKS 98% SLOWER, but is too noisy.' base erratic
    says 'LOOKS FAR WORSE'
    jm 4 check base erratic --strict
    rows edge 30 5 'k == 0 ? 1050 : k > 1 || r < 3 ? 1000 : r == 5 ? 1061 : 9000'
    jm 0 check base edge --format csv
    same "$(cells out remark case=launch/v0)" 'too near the threshold to settle'
    same "$(cells out remark case=launch/v1)" 'too noisy to settle'
}

test_a_tail_that_moved_is_said_and_does_not_gate() {
    rows base 3 5 1000 '' 2000
    rows tail 3 5 1000 '' 'k == 1 ? 6000 : 2200'
    opens 0 'PASS: no gated row is slower by more than its threshold, BUT A TAIL GOT WORSE.' base tail --strict
    same "$(grep ^TAIL out)" 'TAIL: launch/v1 call_p99 went from 2.00 µs to 6.00 µs (+200%); tails do not gate.'
}

test_the_first_line_says_what_the_other_failures_are_and_energy_is_more() {
    local energy='MAXN/max compute fp32 - energy sensor J'
    usual base 5000 40 "$energy 1"
    usual hungry 5000 40 "$energy 2"
    usual both 6000 40 "$energy 2"
    usual lost 6000 failed "$energy 1"
    opens 1 'FAIL: compute/fp32 energy is 100.0% more.' base hungry
    lacks out slower
    opens 1 'FAIL: compute/fp32 energy is 100.0% more; slower: launch/null-kernel call.' base both
    opens 1 'FAIL: memcpy/d2d/64MiB bandwidth has no figure; slower: launch/null-kernel call.' base lost
    rows few 9 5 1000
    rows slow 9 5 '1500 - k'
    opens 1 'FAIL: launch/v0 call is 50.0% slower; also slower: launch/v1 call, launch/v2 call and 6 more.' few slow
}

test_a_page_has_the_verdict_the_cause_and_the_intervals_and_never_outlives_them() {
    upgraded_rack
    jm 1 check before/b4 after/b4 -o page
    same "$(tail -n 1 out)" 'Report: page/report.html'
    sed '/<h2/,$d' page/report.html >top
    has top 'FAIL: memcpy/d2d/64MiB bandwidth is 42.9% slower'
    has top 'Likely cause: the memory clock was 2133 MHz, not 3199.'
    has top 'L4T 36.4.4, not 36.3.0'
    has top '<td>+41.2 to +44.5</td>'
    same "$(cells page/plots/changes.csv low role=point x=1) $(cells page/plots/changes.csv high role=point x=1)" '41.2 44.5'
    jm 2 check before/b4 nowhere -o page
    has page/report.html 'NO VERDICT: nowhere is not a run'
    jm 2 check before/b4 after/b4 -o after/b4
    test ! -e after/b4/report.html
}
