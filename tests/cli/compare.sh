# shellcheck shell=bash disable=SC2016
# compare, and report with several runs.

# shellcheck source=tests/pages/runs.sh
. "$ROOT/tests/pages/runs.sh"

test_single_settings_are_paired_whatever_their_names() {
    usual orin 5000 40
    FACTS=board,p3448-0000 SETTING=5W/dynamic TIMER=events usual nano 20000 10 '5W/dynamic host copy 4096 bandwidth host GB/s 3'
    jm 0 compare orin nano
    matches out '^Jetson Nano 5W/dynamic against Orin Nano 8 GB MAXN/max'
    matches out 'call +host +5.00 µs +20.0 µs +0.250× worse'
    matches out 'd2d/64MiB +bandwidth +host +40.0 GB/s +10.0 GB/s +0.250× worse'
    has out '1 device rows come from another timer'
    has out 'but not in Orin Nano 8 GB MAXN/max: host/copy/4KiB'
    jm 0 compare orin nano --format csv --only '*:call'
    same "$(cells out ratio)" 4
}

test_of_several_settings_the_named_or_the_fastest_is_taken() {
    usual a 5000 40 '15W/max launch null-kernel - call host ns 9000' '15W/max memcpy d2d 67108864 bandwidth host GB/s 27'
    observed a MAXN/max 1020 3199
    observed a 15W/max 1020 2133
    SETTING=0/max usual b 9000 20 '1/max launch null-kernel - call host ns 4000'
    jm 0 compare a b
    matches out '^b 1/max against a MAXN/max'
    has out 'Each run is in its fastest setting'
    jm 0 compare a:15w/MAX b:0/max --format csv
    same "$(cells out ratio metric=call)" 1
    jm 2 compare a:7W b
    has err 'it has: MAXN/max, 15W/max'
    jm 0 compare a
    has out '1 worse row, such as memcpy/d2d/64MiB, can be explained: the memory clock was 2133 MHz, not 3199'
}

test_nothing_to_compare_is_an_error() {
    usual a 5000 40
    made_up b 'MAXN/max host copy 4096 bandwidth host GB/s 9'
    jm 2 compare a
    jm 2 compare a b
    has err 'no row in common'
    jm 2 report a a -o b
    has err 'b is a run'
}

test_a_report_of_several_runs_overlays_them() {
    usual a 5000 40
    usual b 6000 30
    jm 0 report a b -o page
    has page/plots/overlay-memcpy-d2d.svg '>b<'
    has page/report.html '0.833× worse'
    same "$(grep -c '<img' page/report.html)" 4
}

test_names_and_labels_stay_text_everywhere() {
    nasty='=cmd|'\''x'\''!A1 ""q"" <script>alert(1)</script> `touch pwned` $(touch pwned) _a_ @b
next'
    for i in 1 2 3 4 5 6 7 8; do
        FACTS="board,\"$nasty\"
started,2026-01-0$i
label,\"$i $nasty\"" usual "runs/=\`touch pwned\` <b> | _${i}_" $((i < 5 ? 5000 : 9000)) 40
    done
    FACTS="board,\"$nasty 2\"" usual other 5000 40
    set -- runs/*
    jm 1 check "$1" "$8" --junit junit.xml --format markdown
    has out '&lt;script&gt;alert(1)&lt;/script&gt; \`touch pwned\` \$(touch pwned) \_a\_ \@b next'
    has <(xmllint --xpath 'string(//testsuite/@name)' junit.xml) '=cmd|'\''x'\''!A1 "q" <script>'
    jm 0 compare "$1" '`touch pwned` <b>=other' --format markdown -o compared
    same "$(grep '^|' out | sed 's/\\|//g' | tr -cd '|\n' | sort -u | paste -sd' ')" '||| |||||||'
    jm 0 compare "$1" other --format csv
    has out ",\"'=cmd"
    jm 0 trend runs -o trend --format csv
    has out ",'=\`touch"
    jm 0 report "$1" -o single
    jm 0 publish "$1" -o "baselines/<i>|\`x\`"
    has baselines/*/run.csv "board,\"'=cmd"
    has baselines/README.md '| [\=cmd\|'
    has baselines/README.md '\@b next](./%3Ci%3E%7C%60x%60/report.html) |'
    for file in {compared,trend,single,baselines/*/}/report.html baselines/index.html {compared,trend}/plots/*.svg; do
        lacks "$file" '<script'
        lacks "$file" '<b>'
        [[ $file != *.svg ]] || xmllint --noout "$file"
    done
    has compared/plots/overlay-memcpy-d2d.svg '`touch pwned`'
    is_empty "$(find . "$ROOT/plots" -name pwned)"
}

test_what_is_missing_is_named() {
    for i in 1 2 3 4 5 6 7 8; do usual "runs/$i" $((i < 4 ? 8000 : 4000)) "$([ $i -lt 7 ] && echo 40 || echo failed)"; done
    jm 0 trend runs -o page
    has out '50.0% better'
    has out 'From 7 on there is no figure for MAXN/max memcpy/d2d/64MiB'
    sed -i '/,device,/s/,ok,9,[0-9.]*/,failed,,/' runs/2/repeats.csv
    jm 0 compare runs/1 runs/2
    has out 'launch/null-kernel device (failed)'
}

test_a_plot_that_matches_nothing_is_refused() {
    usual a 5000 40
    usual b 5000 40
    jm 2 compare a b --plot nothing
    has err 'no figure matches'
}

test_the_figures_shown_agree_with_their_ratio() {
    REPEATS=3 SPREAD=0 made_up a 'MAXN/max launch null-kernel - call host ns 1000'
    cp -r a b
    sed -i '3s/,1000,$/,1250,/; $s/,1000,$/,8000,/' b/repeats.csv
    jm 0 check a b
    matches out '1\.00 µs +1\.25 µs +\+25\.0%'
    jm 0 compare a b
    matches out '1\.00 µs +1\.25 µs +0\.800×'
}

test_boards_go_by_their_names_or_by_the_users() {
    three_boards
    jm 0 compare nx agx thor
    matches out '^Orin NX 16 GB, AGX Orin 64 GB, AGX Thor T5000 compared$'
    has out 'AGX Thor T5000 MAXN/max is the fastest, at 3.12× the speed of Orin NX 16 GB MAXN_SUPER/max'
    cp -r agx 'a=b'
    jm 0 compare 'My robot=nx:15W/max' 'a=b' --format csv
    same "$(distinct out label)" 'AGX Orin 64 GB MAXN/max'
    jm 0 compare 'My robot=nx:15W/max' 'Theirs=a=b'
    matches out '^Theirs MAXN/max against My robot 15W/max$'
}

test_a_star_takes_every_setting_and_a_limit_leaves_some_out() {
    three_boards
    jm 0 compare 'nx:*' 'agx:*' --format csv --only compute/fp32:throughput
    same "$(cells out median | paste -sd' ')" '1800 2300 2400 5200'
    jm 0 compare 'nx:*' 'agx:*' --max-watts 25 --format csv --only compute/fp32:throughput
    same "$(cells out median | paste -sd' ')" '1800 2400'
    jm 0 compare nx agx --max-watts 25
    matches out '^AGX Orin 64 GB MODE_30W/max against Orin NX 16 GB 25W/max$'
    has out 'more than 25 W are left out'
    jm 2 compare nx thor --max-watts 25
    has err 'thor has no setting that is known to stay under 25 W'
}

test_rails_are_named_where_they_differ_and_get_no_verdict() {
    three_boards
    jm 0 compare nx thor -o page
    matches out '^Orin NX 16 GB .* VDD_IN \(the module\)$'
    matches out '^AGX Thor T5000 .* VIN \(the module and the carrier board\)$'
    matches out 'energy +sensor +179 mJ +224 mJ +0.800× \(rails differ\)$'
    lacks page/report.html 'class="bad"'
    for plot in speed-per-watt pareto-compute-fp32 across-bandwidth-copy-device-256MiB-energy-sensor; do
        has page/plots/$plot.svg 'different rails'
    done
    jm 0 compare nx
    lacks out 'different rails'
    matches out 'energy +sensor +107 mJ +134 mJ +0.800× worse'
}

test_a_comparison_of_boards_opens_with_speed_and_speed_per_watt() {
    made_up a 'MAXN/max compute fp32 - throughput cupti GFLOP/s 1000' 'MAXN/max compute fp32 - power sensor W 10'
    FACTS=board,p3701-0005 made_up b 'MAXN/max compute fp32 - throughput cupti GFLOP/s 3000' 'MAXN/max compute fp32 - power sensor W 60'
    jm 0 compare a b -o page
    has out 'AGX Orin 64 GB is the fastest, at 3.00× the speed of Orin Nano 8 GB. Orin Nano 8 GB does the most per watt'
    same "$(grep -o 'alt="[^"]*"' page/report.html | head -n 2 | paste -sd' ')" 'alt="Relative speed" alt="Speed per watt"'
    same "$(cells page/plots/relative-speed.csv y role=point | paste -sd' ')" '3 1'
    same "$(cells page/plots/speed-per-watt.csv y role=point | paste -sd' ')" '1 0.5'
    same "$(cells page/plots/speed-per-watt.csv text role=tick | paste -sd,)" 'Orin Nano 8 GB,AGX Orin 64 GB'
    sed -i 's/GFLOP\/s,\(.\),ok,9,[0-9]*/GFLOP\/s,\1,ok,9,1020/' b/repeats.csv
    jm 0 compare a b
    has out 'AGX Orin 64 GB and Orin Nano 8 GB are the fastest, within 5% of each other'
}

test_changes_are_sorted_and_above_one_is_better_for_times_and_rates() {
    usual a 5000 40 'MAXN/max launch graph-1 - round_trip host ns 8000' 'MAXN/max launch graph-1 - share host % 9'
    usual b 2500 80 'MAXN/max launch graph-1 - round_trip host ns 32000' 'MAXN/max launch graph-1 - share host % 1'
    jm 0 compare a b -o page
    has out 'b is worse in 1 figure and better in 2. The largest clear change is launch/graph-1 round_trip, from 8.00 µs to 32.0 µs.'
    same "$(awk '/^(launch|memcpy)\// { print $NF }' out | paste -sd' ')" 'worse better better same same 1.00%'
    same "$(grep -c '2.00× better' out)" 2
    same "$(cells page/plots/changes.csv y role=point | paste -sd' ')" '0.25 1 2 2'
    same "$(cells page/plots/changes.csv text role=mark | paste -sd,)" '0.250× worse,1.00× same,2.00× better,2.00× better'
}

test_the_verdict_on_a_rack_names_the_odd_board() {
    for number in 1 2 3 4 5 6; do
        usual "b$number" $((number == 4 ? 6100 : 5000 + number)) $((number == 4 ? 33 : 40))
    done
    jm 0 compare b?
    matches <(sed -n 1p out) '^b4 stands out'
}

# vitals FOLDER GB_PER_S LAUNCH_NS [FLAGS]
vitals() {
    made_up "$1" "${SETTING:-MAXN/max} bandwidth copy-device 67108864 bandwidth ${TIMER:-cupti} GB/s $2 ${4:-}" \
        "${SETTING:-MAXN/max} bandwidth copy-device 67108864 bandwidth host GB/s $2" \
        "${SETTING:-MAXN/max} launch null-kernel - round_trip host ns $3"
}

# odd_c STATUS TEXT: of the three boards in ./rack, only c stands out.
odd_c() {
    jm "$1" compare rack --strict
    matches <(sed -n 1p out) "^c.* stands out among 3 boards.*$2"
    same "$(grep -c 'stands out' out)" 1
}

test_strict_fails_a_board_beyond_the_fixed_limits_whatever_else_is_true_of_it() {
    vitals rack/a 100 10000
    vitals rack/b 90 10100
    vitals rack/c 80 10200
    jm 0 compare rack --strict
    lacks out 'stands out'
    vitals rack/c 76 10200
    odd_c 1 'Memory bandwidth is 76.0 GB/s, and 90.0 GB/s on the median board'
    jm 0 compare rack
    SETTING=15W/max vitals rack/c 76 10200
    odd_c 1 'It is in 15W/max, and most are in MAXN/max'
    TIMER=events vitals rack/c 76 10200
    odd_c 1 '76.0 GB/s'
    vitals rack/c 76 10200 busy
    odd_c 1 'Likely cause: other'
    vitals rack/c 95 20300
    odd_c 1 'Launch and wait is 20.3 µs'
    vitals rack/c 95 14000
    odd_c 0 'Healthy boards can differ'
    mkdir rack/d
    jm 2 compare rack --strict
    has err 'rack/d is not a run'
}

test_runs_in_as_many_settings_are_meant_to_differ() {
    SETTING=7W/max vitals a 30 10000
    SETTING=15W/max vitals b 60 10000
    SETTING=25W/max vitals c 90 10000
    jm 0 compare a b c
    lacks out 'stands out'
    jm 1 compare a b c --strict
}

test_a_lead_that_noise_could_explain_is_named_so() {
    usual quick 5000 44
    usual slow 5500 40
    usual slower 6000 36
    jm 0 compare slower quick slow
    has out 'quick is the fastest, at 1.22× the speed of slower.'
    SPREAD=0.2 usual noisy 5000 44
    jm 0 compare slower noisy slow
    has out 'noisy is the fastest, at 1.22× the speed of slower, but its lead over slow is within the noise.'
}
