# shellcheck shell=bash disable=SC2016
# run --precision, on scripts that print their figures.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

JETMARK=$BUILD/no-cuda/jetmark

# precise STATUS MOST_REPEATS ARGUMENT...: "./app MS..." prints its figures one by one, and then keeps to the last. At
# "stop" it interrupts the jetmark whose id is in ./pid.
precise() {
    once
    sed -i "s/^repeats = 1/repeats = 3\nmost_repeats = $2/" p.ini
    script app 'echo >>count; mapfile lines <count; n=${#lines[@]}; figure=${*:(n < $# ? n : $#):1}' \
        '[ "$figure" != stop ] || { kill -INT "$(<pid)"; sleep 60; }' 'echo "took $figure ms"'
    mkdir -p .root
    exits "$1" bash -c 'echo $$ >pid; exec env --default-signal=INT "$@"' - "$JETMARK" run p.ini -o run --sysroot .root \
        --metric 'latency:ms=took ([0-9.]+)' "${@:3}"
}

# repeats NAME=VALUE...
repeats() {
    cells run/summary.csv repeats "$@"
}

# By Student's t at 97.5% on the logarithms, the interval reaches 5.0% from the median after 6 repeats and 3.9% after 7.
test_it_stops_at_the_first_repeat_that_is_precise_enough() {
    precise 0 20 --precision 4.5 -- ./app 94 106 100
    same "$(repeats metric=latency)" 7
    has out 'Every case is known to within 4.5%.'
    holds "($(cells run/summary.csv ci_high metric=latency) / 1e6 - 103.9) ^ 2 < 0.01"
}

test_only_wide_cases_go_on_and_those_that_never_get_there_are_named() {
    # No timed copy repeats to 0.01%.
    precise 0 5 --precision 0.01 --only host/copy/16KiB -- ./app 100
    same "$(repeats metric=latency) $(repeats benchmark=host metric=bandwidth)" '3 5'
    matches out 'These did not get within 0\.01%: host/copy/16KiB \(bandwidth within [0-9.]+% after 5 repeats\)\.$'
}

test_the_bound_is_stated_and_a_bad_precision_is_refused() {
    precise 0 17 --precision 2 --dry-run -- ./app 100
    matches out ' 2%.* 17 '
    precise 2 17 --precision fine -- ./app 100
    has err fine
}

test_a_resumed_run_goes_on_to_the_same_precision() {
    precise 3 20 --precision 4.5 -- ./app 94 106 100 100 stop 100
    jm 0 run --resume run -- ./app 94 106 100 100 stop 100
    same "$(cells run/repeats.csv repeat metric=latency | paste -sd' ')" '1 2 3 4 5 6 7'
    has out 'Every case is known to within 4.5%.'
}

test_a_case_with_no_figure_is_not_called_precise() {
    config c.ini '[program]' 'warmup_runs = 0' '[power]' 'idle_time = 0'
    JETMARK=$BUILD/no-cuda/jetmark jm 3 run c.ini -o run --precision 2 -- false
    cat out err >said
    lacks said 'Every case is known'
}
