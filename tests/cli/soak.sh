# shellcheck shell=bash
# A program's soak on a fixture board, and logs of tegrastats. tests/unit/test_heat.c has the model.

# shellcheck source=tests/programs/soaking.sh
. "$ROOT/tests/programs/soaking.sh"
# shellcheck source=tests/made_up.sh
. "$ROOT/tests/made_up.sh"

test_a_board_that_throttles_gives_the_time_and_the_cause_and_is_left_as_found() {
    soak_board
    jm 0 run soak.ini --sysroot board -o run --ambient 22 --duration 5s "${SPEED[@]}" -- "$ROOT/tests/programs/heating" 30
    as_found
    head -n 1 out >first
    matches first '^The speed did not hold: after [0-9]+ s, the rate .speed. fell from 30.0 frames/s to 20.0 frames/s\.'
    has first 'The cause is heat: cpu-thermal reached 99 °C, and the gpu clock fell from 918 to 612 MHz.'
    has out 'Cannot tell where the temperature is going: the board was already throttling'
    same "$(grep -c '^==' run/program.log) $(distinct run/repeats.csv benchmark) $(fact run ambient_c)" '1 program 22'
    same "$(distinct run/telemetry.csv value kind=fan)" 40
    xmllint --noout run/plots/course.svg
    has run/report.html 'The speed did not hold'
    jm 0 advise run --format csv
    same "$(cells out choice topic=soak)" fell
    holds "($(cells out median topic=soak) - $(cat throttled) / 1e6) ^ 2 < 1"
    is_empty "$(cells out median topic=steady-temperature)"
}

test_an_interrupted_soak_keeps_what_it_had() {
    soak_board
    "$BUILD/double/jetmark" run soak.ini --sysroot board -o run --clocks max "${SPEED[@]}" -- "$ROOT/tests/programs/heating" 100000 >out 2>err &
    for _ in $(seq 600); do
        [[ $(grep -cs ',1,.*,fan,' run/telemetry.csv) -lt 4 ]] || break
        sleep 0.05
    done
    kill -TERM $!
    status=0
    wait $! || status=$?
    same $status 3
    has run/config.ini 'duration = 900s'
    matches <(head -n 1 out) '^The speed held at 30.0 frames/s until the soak was stopped'
    has run/report.html 'until the soak was stopped'
    jm 0 advise run --format csv
    is_empty "$(cells out choice topic=soak)"
    as_found
}

test_a_program_that_ends_or_hangs_has_not_held() {
    soak_board
    script ends 'for i in {1..45}; do echo 30 FPS; sleep 0.04; done'
    jm 0 run soak.ini --sysroot board -o ended --duration 1min "${SPEED[@]}" -- ./ends
    has <(head -n 1 out) 'The speed did not hold: the program went wrong'
    script hangs 'for i in {1..25}; do echo 30 FPS; sleep 0.04; done' 'sleep 60'
    jm 0 run soak.ini --sysroot board -o hung --duration 6s "${SPEED[@]:0:2}" --max-pause 500ms -- ./hangs
    matches <(head -n 1 out) '^The speed did not hold: .* to 0 frames/s'
}

test_a_soak_refuses_what_does_not_fit_it() {
    jm 2 run soak --repeats 3 -- true
    has err 'a soak runs the program once'
    jm 2 run soak --ambient 72F -- true
    has err 'give it in °C'
    jm 0 run soak --ambient '-5 °C' --dry-run -- true
    has out '15 min'
}

WARMING='80 - 40 * exp(-t / 200)'

# steady RUN [OPTION]...: in whole degrees.
steady() {
    jm 0 advise "$@" --format csv
    cells out median topic=steady-temperature | awk '$1 { printf "%.0f", $1 }'
}

test_a_log_becomes_a_run_that_answers_for_other_rooms() {
    tegrastats 0 700 "$WARMING" >t.log
    jm 0 report t.log -o run
    same "$(head -n 1 out)" 'At 15.0 W, tj settles at about 80 °C (estimated), which is 19 °C under an assumed trip point of 99 °C.'
    xmllint --noout run/plots/{course,time-temperature}.svg
    same "$(distinct run/telemetry.csv sensor kind=temperature)" 'cpu gpu tj'
    jm 2 report t.log -o run
    jm 2 advise run --ambient 45
    has err 'jetmark report run --ambient 22'
    jm 0 report run --ambient 22
    has out 'The warmest room in which this load holds is about 38 °C.'
    same "$(steady run) $(steady run --ambient 45)" '80 103'
    jm 0 advise run --ambient 45
    has <(head -n 1 out) 'So it throttles: it reaches an assumed trip point of 99 °C about 8 min after the load begins.'
}

# It ends at 110 °C.
test_a_short_log_of_a_sealed_box_gets_no_all_clear() {
    tegrastats 0 150 '110 - 30 * exp(-t / 6000) - 40 * exp(-t / 50) + (t * 7 % 5) / 3' >t.log
    jm 0 report t.log -o run
    has <(head -n 1 out) 'Cannot tell whether it holds in a sealed box, which may warm too slowly to show in 3 min; soak one for an hour.'
}

test_a_log_that_does_not_settle_it_says_how_much_longer() {
    tegrastats 0 200 "$WARMING" >short.log
    tegrastats 0 900 '50 + t / 60' >straight.log
    tegrastats 0 900 '60 + 5 * sin(t / 30)' '12 + 6 * sin(t / 30)' >changing.log
    tegrastats 0 900 '110 - 70 * exp(-t / 200) > 99 ? 99 : 110 - 70 * exp(-t / 200)' >throttled.log
    for pair in 'short:at least 7 min longer' 'straight:has not bent' 'changing:the load kept changing' 'throttled:may have been throttling'; do
        jm 0 report "${pair%:*}.log" -o "${pair%:*}"
        has <(head -n 1 out) 'Cannot tell'
        has out "${pair#*:}"
        is_empty "$(steady "${pair%:*}")"
    done
}

test_the_hottest_part_of_a_log_is_never_passed_over() {
    tegrastats 0 4500 37 5 >mostly-idle.log
    tegrastats 4500 5200 '80 - 43 * exp(-(t - 4500) / 200)' >>mostly-idle.log
    tegrastats 0 1500 58 8 >hot-end.log
    tegrastats 1500 1600 '58 + (t - 1500) / 3' 25 >>hot-end.log
    tegrastats 0 200 '110 - 70 * exp(-t / 200)' 28 >low-trip.log
    tegrastats 200 900 85 21 >>low-trip.log
    tegrastats 0 5000 't % 2 ? 100 : 60' >spikes.log
    tegrastats 0 3600 '70 - 30 * exp(-t / 200) + (t > 3510 ? (t - 3510) / 15 : 0)' >failing-fan.log
    for name in mostly-idle hot-end low-trip spikes failing-fan; do
        jm 0 report $name.log -o $name
        head -n 1 out >$name.first
    done
    has mostly-idle.first 'settles at about 80 °C'
    has hot-end.first 'got to 91 °C'
    has low-trip.first 'may have been throttling'
    has spikes.first 'at up to 100 °C'
    has failing-fan.first 'had levelled off near 70 °C, and at the end rose to 76 °C'
}

test_a_load_that_comes_in_cycles_is_judged_by_its_peaks() {
    tegrastats 0 900 "$WARMING + 4 * sin(t / 7)" '12 + 6 * sin(t / 7)' >t.log
    jm 0 report t.log -o run
    has out 'tj settles at about 80 °C (estimated), with peaks of 84 °C, which is 15 °C under'
}

test_idle_ends_gaps_reboots_and_cut_lines_are_ordinary() {
    tegrastats 0 700 "$WARMING" >plain.log
    {
        tegrastats 0 300 40 5
        tegrastats 300 1000 '80 - 40 * exp(-(t - 300) / 200)'
        tegrastats 1000 1400 '40 + 39 * exp(-(t - 1000) / 200)' 5
    } >idle.log
    tegrastats 2000 2200 '50 + (t - 2000) / 10' >rebooted.log
    printf '08-02-2026 00:36:40 RAM 14\0\0\0' >>rebooted.log
    cat plain.log >>rebooted.log
    tegrastats 0 200 '50 + t / 10' >gap.log
    tegrastats 500 1200 '80 - 40 * exp(-(t - 500) / 200)' >>gap.log
    cut -c21- plain.log >unstamped.log
    printf 'RAM 1411/7546MB (lfb 12x4MB) CPU [9%%@17' >>unstamped.log
    sed 's/$/\r/' plain.log | iconv -t UTF-16 >windows.log
    for name in idle rebooted gap windows unstamped; do
        jm 0 report $name.log -o $name
        cp out $name.out
        same "$name $(steady $name)" "$name 80"
    done
    has rebooted.out 'with 1 gap or reboot'
    has unstamped.out 'assuming that its lines without a time stamp are 1 s apart'
    gzip -k plain.log
    jm 2 report plain.log.gz -o packed
    has err 'unpacked if it is compressed'
    [ ! -e packed ]
}

test_every_generation_of_tegrastats_is_read() {
    local samples=$ROOT/../shared/jetson/data/tegrastats name watts trip
    [ -d "$samples" ] || skip 'no ../shared/jetson/data/tegrastats'
    while read -r name watts trip; do
        jm 0 report "$samples/$name"* -o "$name"
        same "$name $(cells_if_any "$name/telemetry.csv" value sensor=total time_s=0) $(fact "$name" slowdown_c)" "$name ${watts#-} $trip"
        holds "$(cells "$name/telemetry.csv" value kind=temperature | sort -n | sed -n '1p') > 20"
        holds "$(cells "$name/telemetry.csv" value kind=temperature | sort -n | sed -n '$p') < 70"
    done <<'END'
agx-orin_r35 6.831 99
agx-orin_r36.4 8.726 99
agx-orin_r36.5 10.109 99
agx-thor - 109
agx-xavier 3.718 90
nano 4.52 90
orin-nano-super_r39 3.582 99
tx2 1.84 90
END
}

test_a_recommendation_on_a_warming_board_comes_with_the_soak_that_checks_it() {
    FACTS=$'board,p3767-0005\nprogram,node\nprogram_arguments,./node.sh --fast' made_up run \
        {15W,25W}'/gpu612 program node - '{'p99 host ns 2e7','power sensor W 9'}
    printf '%s\n' '[program]' 'frame = detect *' >run/config.ini
    for rise in 0.1 0; do
        awk -v rise=$rise 'BEGIN { print "setting,repeat,time_s,kind,sensor,unit,value"
            for (t = 0; t < 120; t++) print (t < 60 ? "15W" : "25W") "/gpu612,1," t ",temperature,tj-thermal,C," 50 + rise * t }' >run/telemetry.csv
        jm 0 advise run --deadline 33ms
        cp out "rise-$rise"
    done
    has rise-0.1 'The board was still warming in 15W/gpu612, by 5 °C'
    has rise-0.1 "sudo jetmark run soak --modes 15W --clocks gpu612 --frame 'detect *' -- ./node.sh --fast"
    lacks rise-0 'still warming'
}
