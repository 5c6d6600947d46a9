# shellcheck shell=bash disable=SC2016
# ab, on scripts that print their figures, so that no verdict depends on this machine's speed.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

# ab STATUS ARGUMENT...: into ./ab, which it replaces. "./app SIDE MS..." prints the next of its figures, in a circle,
# and adds SIDE to ./order.
ab() {
    once
    script app 'echo "$1" >>order; n=0' 'while read -r side; do [ "$side" != "$1" ] || n=$((n + 1)); done <order' \
        'shift; echo "took ${*:(n - 1) % $# + 1:1} ms"'
    rm -rf ab order
    JETMARK=$BUILD/no-cuda/jetmark jm "$1" ab p.ini -o ab --metric 'latency:ms=took ([0-9.]+)' "${@:2}"
}

figures() {
    cells "ab/$1/repeats.csv" median metric=latency | paste -sd' '
}

test_a_slower_build_fails_at_the_first_look_and_leaves_two_runs() {
    ab 1 --junit junit.xml --label pr7 -- ./app old 10 --vs ./app new 12
    same "$(head -n 1 out)" 'FAIL: program/app latency is 20.0% slower.'
    matches out '^program/app latency +10\.0 ms +12\.0 ms +\+20\.0%'
    has err '5 of at most 30 rounds'
    same "$(figures old)" '10000000 10000000 10000000 10000000 10000000'
    same "$(figures new)" '12000000 12000000 12000000 12000000 12000000'
    same "$(fact ab/old state) $(fact ab/new state) $(fact ab/new label)" 'complete complete pr7'
    same "$(xmllint --xpath 'concat(//testsuite/@failures, " ", //failure/../@name)' junit.xml)" '1 program/app latency'
    has ab/report.html 'FAIL: program/app latency is 20.0% slower.'
    mv out first
    jm 1 check ab/old ab/new -o ab
    cmp first out
    jm 0 check ab/old ab/new --threshold 25
}

test_drift_that_both_sides_share_cancels() {
    ab 0 --strict -- ./app old 10 20 30 40 50 --vs ./app new 10.2 20.4 30.6 40.8 51
    matches out '^PASS: '
    has err '5 of at most 30 rounds'
    jm 1 check ab/old ab/new --threshold 1 --format csv
    holds "($(cells out slowdown) - 0.02) ^ 2 < 1e-10"
}

test_an_unsettled_row_uses_every_round_in_a_random_balanced_order() {
    ab 4 --rounds 60 --strict -- ./app old 10 --vs ./app new 9 12.25
    matches out '^INCONCLUSIVE: '
    has err '60 of at most 60 rounds'
    # Both orders of two rounds turn up, unless a coin falls the same way 30 times.
    same "$(paste -d' ' - - - - <order | sort -u | paste -sd,)" 'new old old new,old new new old'
    same "$(wc -l <order)" 120
}

test_the_kernel_that_changed_is_named() {
    once
    jm 1 ab p.ini -o ab --rounds 4 --format csv --metric 'steady:ms=(1)' -- \
        sh -c 'echo 1; JETMARK_DOUBLE=kernel-ns=1000 "$0" 20' "$BUILD/double/app" --vs \
        sh -c 'echo 1; JETMARK_DOUBLE=kernel-ns=1000 "$0" 30' "$BUILD/double/app"
    matches out '^regressed,default,kernel/[^,]*conv[^,]*,total,cupti,ns,20000,30000,0\.5,'
    same "$(cells out verdict case=kernel/tiny)" same
}

test_a_side_that_fails_ends_it_at_once() {
    ab 1 --name app -- ./app old 10 --vs false
    same "$(head -n 1 out)" 'FAIL: program/app latency has no figure.'
    has err '1 of at most 30 rounds'
    ab 3 --junit junit.xml -- ./app old none --vs ./app new 10
    has err 'the old side, in ab/old, has no figure to compare with: no line gave latency'
    has junit.xml '<error'
}

test_bad_usage_runs_nothing() {
    while IFS='|' read -r arguments message; do
        # shellcheck disable=SC2086
        ab 2 $arguments
        has err "$message"
        if [ -e order ] || [ -e ab ]; then fail "$arguments ran something"; fi
    done <<'END'
-- ./app old 1|needs two programs
-- ./app old 1 --vs|needs two programs
-- --vs ./app new 1|needs two programs
-- ./app old 1 --vs ./missing|'./missing' is not a program
--rounds 1 -- ./app old 1 --vs ./app new 1|--rounds: '1' is not
--threshold much -- ./app old 1 --vs ./app new 1|much
END
    mkdir -p ab/old
    jm 2 ab -o ab -- ./app old 1 --vs ./app new 1
    has err 'never overwritten'
}

test_wild_executions_do_not_rescue_a_slower_build() {
    ab 1 -- ./app old 10 10.1 9.9 --vs ./app new 12 12.1 240
}

test_the_new_side_is_the_newest_for_export_and_trend() {
    ab 1 -- ./app old 10 --vs ./app new 12
    jm 0 export ab --to csv
    same "$(cells out run metric=latency | paste -sd' ')" 'old new'
    jm 0 export ab --to prometheus
    matches out 'latency.* 0\.012$'
}
