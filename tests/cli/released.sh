# shellcheck shell=bash
# What each release stored must open, resume and restore.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"
RELEASED=$ROOT/tests/fixtures/0.1.0
JETMARK=$BUILD/double/jetmark-stepped

# opens NAME CASE METRIC [SETTING]: every command reads the run, and finds the middle one of that row's three repeats.
opens() {
    cp -r "$RELEASED/$1" run
    local row=("case=$2" "metric=$3" ${4:+"setting=$4"}) median
    median=$(cells run/repeats.csv median "${row[@]}" | sort -g | sed -n 2p)
    jm 0 report run -o drawn
    same "$(cells drawn/summary.csv median "${row[@]}")" "${median:?}"
    cp -r run later
    jm 0 compare "run${4:+:$4}" "later${4:+:$4}" --format csv
    same "$(distinct out ratio "case=$2" "metric=$3")" 1
    jm 0 check run later --format csv --all
    has out "$2,$3"
    jm 0 advise run
    sed -i 's/^started,2/started,3/' later/run.csv
    jm 0 trend run later -o trend
    diff -r "$RELEASED/$1" run
}

test_a_sweep_opens() {
    opens sweep launch/null-kernel round_trip 25W/max
    same "$(distinct drawn/summary.csv setting)" '15W/max 25W/max'
    jm 0 advise run --format csv
    same "$(cells out choice topic=Launches metric=round_trip)" 15W/max
}

test_a_programs_run_opens() {
    opens program program/app wall
    same "$(cells drawn/summary.csv median variant=tiny metric=calls)" 1
}

# A program's repeat was whole when it had all its rows, whatever its kernels.
test_a_programs_run_resumes() {
    cp -r "$RELEASED/program" run
    cp "$BUILD/double/app" .
    sed -i "s/^kernel,.*/kernel,$(uname -r)/; s/^state,.*/state,running/; /^cpu_cores_usable,/d" run/run.csv
    awk -F, -v OFS=, 'NR > 1 { $14 = "" } 1' "$RELEASED/program/settings.csv" >run/settings.csv
    sed -i '$d' run/repeats.csv
    jm 0 run --resume run -- ./app 10
    same "$(distinct run/summary.csv repeats status=ok) $(distinct run/finished.csv subject)" '3 program'
    diff <(cut -d, -f1-11 "$RELEASED/program/repeats.csv" | grep ',[12],ok') <(cut -d, -f1-11 run/repeats.csv | grep ',[12],ok')
}

test_a_baseline_opens_and_can_be_measured_again() {
    opens baseline host/copy/4KiB bandwidth
    jm 0 run --like run -o ours
    same "$(distinct ours/repeats.csv case) $(distinct ours/repeats.csv repeat)" 'host/copy/4KiB 1 2 3'
}

# Leaves the board and ./run as the kill did. What the run knows of the machine under the fixture becomes this one's.
killed() {
    board tx2
    "$PWD/board/usr/sbin/nvpmodel" -m 1
    "$PWD/board/usr/bin/jetson_clocks"
    mkdir -p board/var/lib/jetmark
    (umask 022 && sed "s|^run=.*|run=$(realpath .)/run|" "$RELEASED/journal" >board/var/lib/jetmark/journal)
    cp -r "$RELEASED/killed" run
    sed -i "s/^kernel,.*/kernel,$(uname -r)/" run/run.csv
    awk -F, -v OFS=, 'NR > 1 { $14 = "" } 1' "$RELEASED/killed/settings.csv" >run/settings.csv
    ! board_state | cmp -s original - || fail "the kill left the board as it was found"
}

test_a_killed_run_is_restored() {
    killed
    on_board 0 restore
    as_found
    jm 0 report run
    same "$(cells run/summary.csv repeats metric=call | paste -sd' ')" '3 1'
}

test_a_killed_run_resumes_whole_with_no_row_twice() {
    killed
    on_board 0 run --resume run
    as_found
    same "$(fact run state) $(distinct run/summary.csv repeats) $(distinct run/summary.csv setting)" 'complete 3 MAXN/max MAXQ/max'
    diff <(cut -d, -f1-16 "$RELEASED/killed/repeats.csv") <(head -n 21 run/repeats.csv | cut -d, -f1-16)
    is_empty "$(cut -d, -f1-8 run/repeats.csv | sort | uniq -d)$(cut -d, -f1-9 run/samples.csv | sort | uniq -d)"
    same "$(cells run/finished.csv repeat status=ok | paste -sd' ')" '1 2 3 1 2 3'
    for file in repeats settings; do
        same "$(awk -F, '{ print NF }' run/$file.csv | sort -u | wc -l)" 1
    done
    same "$(cells run/settings.csv peak_gb_per_s setting=MAXN/max)" 59.712
}

test_the_plot_scripts_draw_released_data() {
    cp -r "$RELEASED/drawn" .
    for pair in bars:across-launch-null-kernel-round_trip-host curves:memcpy-h2d distribution:launch stages:memory-x1-1MiB \
        pareto:pareto-launch-null-kernel timeline:time-power trend:trend-launch-null-kernel-call-host; do
        gnuplot -c "$ROOT/plots/${pair%:*}.gp" drawn "${pair#*:}" >picture.svg
        xmllint --noout picture.svg
        title=$(cells "drawn/plots/${pair#*:}.csv" text role=title | sed 's|，|,|g')
        has picture.svg "${title:?}"
    done
    exits 1 gnuplot -c "$ROOT/plots/bars.gp" drawn
    has err 'name the plot'
}

test_the_runs_of_0_2_0_open() {
    RELEASED=$ROOT/tests/fixtures/0.2.0
    while read -r name row; do
        rm -rf run later drawn trend
        # shellcheck disable=SC2086
        opens "$name" $row
    done <<'END'
sweep launch/null-kernel round_trip 25W/max
frames program/node p50
ranges program/node p50
cameras program/printf speed
END
    jm 1 check "$RELEASED/pair/old" "$RELEASED/pair/new"
    jm 0 advise "$RELEASED/tuned" --deadline 27ms --max-watts 15 -o advice
    has out "$(fact "$RELEASED/tuned" recommended)"
}

test_a_run_that_0_2_0_left_killed_is_restored_and_resumed() {
    RELEASED=$ROOT/tests/fixtures/0.2.0
    killed
    on_board 0 restore
    as_found
    on_board 0 run --resume run
    as_found
    same "$(fact run state) $(distinct run/summary.csv repeats) $(distinct run/summary.csv setting)" 'complete 3 MAXN/max MAXQ/max'
    is_empty "$(cut -d, -f1-8 run/repeats.csv | sort | uniq -d)$(cut -d, -f1-9 run/samples.csv | sort | uniq -d)"
}

# two_of_three NAME: ./run, as if it had been killed in its last repeat.
two_of_three() {
    rm -rf run
    cp -r "$ROOT/tests/fixtures/0.2.0/$1" run
    sed -i "s/^kernel,.*/kernel,$(uname -r)/; s/^state,.*/state,running/; /^cpu_cores_usable,/d; /^program_sha256,/d" run/run.csv
    awk -F, -v OFS=, 'NR > 1 { $14 = "" } 1' "$ROOT/tests/fixtures/0.2.0/$1/settings.csv" >run/settings.csv
    sed -i '$d' run/finished.csv
}

test_no_repeat_is_added_to_a_row_that_meant_something_else() {
    JETMARK=$BUILD/double/jetmark
    two_of_three cameras
    jm 2 run --resume run -- printf '15 FPS 30 FPS 30 FPS took 12\n'
    has err 'was begun by jetmark 0.2.0, which stored one figure for the several matches in a line'
    lacks err 'run --resume'
    same "$(cells run/repeats.csv median metric=speed | paste -sd' ')" '30 30'
    need_nvtx
    cp "$BUILD/double/node" .
    two_of_three ranges
    jm 2 run --resume run -- ./node push 150
    has err 'one figure for ranges of several names'
    two_of_three frames
    jm 0 run --resume run -- ./node push 150 gpu
    same "$(cells run/summary.csv repeats benchmark=program metric=p50)" 3
}

# against NAME ARGUMENT...: measures into ./NAME, and checks that against the stored run by a threshold that no load reaches.
against() {
    jm 0 run "$RELEASED/$1/config.ini" -o "$1" "${@:2}"
    jm 0 check "$RELEASED/$1" "$1" --threshold 400
    has out ' 0 failed'
}

test_a_clean_run_passes_against_a_baseline_of_0_2_0() {
    RELEASED=$ROOT/tests/fixtures/0.2.0
    JETMARK=$BUILD/double/jetmark
    need_nvtx
    cp "$BUILD/double/node" .
    JETMARK_DOUBLE=kernel-ns=700 against frames -- ./node push 150 gpu
    lacks out 'Not compared'
    against ranges -- ./node push 150
    has out 'the baseline pooled ranges of several names'
    against cameras -- printf '15 FPS 30 FPS 30 FPS took 12\n'
    jm 0 check "$RELEASED/cameras" cameras
    jm 0 run "$RELEASED/cameras/config.ini" -o dead -- printf '15 FPS 0 FPS 30 FPS took 12\n'
    jm 1 check "$RELEASED/cameras" dead
}
