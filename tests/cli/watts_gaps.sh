# shellcheck shell=bash disable=SC2016
# A program's repeat whose power readings have a gap.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"

# loses_its_rail STATUS REPEATS EXECUTIONS LINE: in those executions, a rail is silent for the second half.
# LINE ends the program, and has the execution's number in $n.
loses_its_rail() {
    board orin_nano_super
    once 'load_time = 100ms' 'interval = 10ms' '[sweep]' 'probe_time = 0'
    script app 'rail=board/sys/bus/i2c/drivers/ina3221/1-0040/hwmon/hwmon3/curr1_input' 'echo >>executions' \
        'n=$(wc -l <executions)' 'sleep 0.5' "[[ \$n != $3 ]] || : >\$rail" 'sleep 0.7' 'echo 900 1<>$rail' "$4"
    untraced "$1" run --sysroot board --repeats "$2" --metric 'front:fps=front (\d+)' --metric 'rear:fps=rear (\d+)' -- ./app
}

test_watts_need_readings_across_the_whole_load() {
    loses_its_rail 3 2 '[123]' 'echo front 30 rear 30'
    same "$(distinct run/repeats.csv status timer=sensor) $(cells run/summary.csv status metric=front)" 'failed ok'
    has <(cells run/summary.csv note metric=power) 'miss part of the load'
    same "$(wc -l <executions)" 3
}

test_a_second_try_gives_the_watts_and_no_other_figure() {
    loses_its_rail 0 1 1 'echo front $((n - 1)) rear 30'
    has err 'repeat 1 runs again for them'
    same "$(wc -l <executions) $(figure power) $(figure front)" '2 4.5 0'
}

test_a_second_try_hides_no_lost_figure() {
    loses_its_rail 3 1 1 '[ $n = 1 ] && echo front 30 || echo front 30 rear 30'
    same "$(figure rear status) $(figure power status)" 'failed ok'
}

test_a_crash_in_the_second_try_counts() {
    loses_its_rail 0 1 1 'echo front 30 rear 30; [ $n = 1 ] || { (sh -c "sleep 0.05; kill -SEGV \$\$" &); sleep 0.5; }'
    is_flagged crashed
}
