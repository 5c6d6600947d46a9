# shellcheck shell=bash
# Files as people save them. tests/fixtures/format-1 is a stored run that every release must open; never edit it.

FIXTURE=$ROOT/tests/fixtures/format-1

# resaved COMMAND: the fixture in ./run, with its repeats.csv put through the command.
resaved() {
    rm -rf run
    mkdir run
    cp "$FIXTURE/run.csv" run/
    bash -c "$1" <"$FIXTURE/repeats.csv" >run/repeats.csv
}

need_converters() {
    [ -z "${EMULATED:-}" ] || skip "the cross-compiler's C library has no character converters"
}

test_a_format_1_run_opens_whole() {
    jm 0 report "$FIXTURE" -o page --format csv
    diff <(cut -d, -f1-13 "$FIXTURE/summary.csv") <(cut -d, -f1-13 out)
    has page/report.html 'a fixture, &quot;kept&quot;'
    jm 0 check "$FIXTURE" "$FIXTURE"
    jm 0 run --like "$FIXTURE" --dry-run
}

test_each_way_of_saving_gives_the_same_figures() {
    need_converters
    while read -r command; do
        resaved "$command"
        LC_ALL=de_DE.UTF-8 jm 0 report run -o 'pâge "it'\''s"' --format csv 2>/dev/null
        diff <(cut -d, -f1-13 "$FIXTURE/summary.csv") <(cut -d, -f1-13 out) || fail "after: $command"
    done <<'END'
printf '\357\273\277'; sed 's/$/\r/'
iconv -t UTF-16
sed '2s/$/gr\xfc\xdfe/'
head -c -1
sed 'G; s/,/ , /g'
sed '1s/.*/\U&/'
tr ,. ';,'
tr , '\t'
echo 'Results of Friday'; echo; cat
awk -F, -v OFS=, '{ kept = $1; $1 = $11; $11 = kept; print NR == 1 ? "mine" : 7, $0 }'
sed 's/,67108864,/,6.71E+07,/'
sed 's/,67108864,/,"67,108,864",/'
END
}

test_what_is_wrong_is_refused_by_file_and_line() {
    while IFS='|' read -r command wanted; do
        resaved "$command"
        jm 2 report run
        matches err "repeats.csv:[0-9]+: .*$wanted"
    done <<'END'
sed -E '3s/(,ok,[0-9]+,)[0-9.]+/\1NaN/'|not a number
sed -E '3s/GB.s(,1,ok,[0-9]+,)/ns\1-/'|is negative
sed 2p|duplicate row
sed '1s/median/middle/'|no column 'median'
sed '3s/$/"open/; 3s/,"open/,"open"x/'|quoted cell
END
    resaved cat
    sed -i 's/^format,1/format,2/' run/run.csv
    jm 2 report run
    has err 'format 2 is newer'
}

test_a_torn_last_row_is_reported_and_dropped() {
    resaved 'head -c -40'
    jm 0 report run --format csv
    has err 'cut off'
    same "$(cells out repeats | paste -sd' ')" '3 2'
}

test_a_config_from_windows_means_the_same() {
    need_converters
    printf '[host]\nvariants = copy\nsizes = 64MiB\n' >clean.ini
    printf '; Größen\r\n\r\n[ HOST ]\r\n Variants=copy ; the one\r\nSIZES = 64 MiB, 64M, 67108864 # thrice' >typed.ini
    jm 0 list clean.ini
    mv out wanted
    for encoding in UTF-16 LATIN1; do
        iconv -f UTF-8 -t $encoding typed.ini >saved.ini
        jm 0 list saved.ini
        cmp wanted out
    done
}

test_input_past_the_limits_is_refused() {
    resaved 'cat; head -c 70000 /dev/zero | tr "\0" x'
    jm 2 report run
    has err limit
    truncate -s 81M run/repeats.csv
    jm 2 report run
    has err limit
    jm 2 run full --repeats 1000
    has err 'the limit is 300000'
}

test_root_follows_no_planted_link() {
    need_root
    resaved cat
    mkdir secret
    echo precious >secret/file
    ln -s ../secret/file run/summary.csv
    ln -s ../secret/file run/.report.html.new
    jm 0 report run
    rm -r run/plots
    ln -s ../secret run/plots
    jm 3 report run
    ln -s secret output
    chown -h 65534 output
    jm 3 run host -o output/run
    same "$(ls secret) $(cat secret/file)" 'file precious'
}

test_root_takes_no_program_from_the_users_path() {
    need_root
    mkdir bin
    printf '#!/bin/sh\ntouch "%s/pwned"\n' "$PWD" >bin/gnuplot
    chmod +x bin/gnuplot
    PATH=$PWD/bin:$PATH jm 0 report "$FIXTURE" -o page
    [ ! -e pwned ]
}

test_a_read_only_folder_is_refused_before_any_change() {
    need_root
    need_user
    mkdir -m 555 locked
    exits 3 as_user "$JETMARK" run host -o locked/run --sysroot .
    has err 'name a place that you can write to'
}
