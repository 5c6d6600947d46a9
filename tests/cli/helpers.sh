# shellcheck shell=bash disable=SC2016
# The tests' own helpers, and scripts/check-tests, fail when they should.

# run_test LINE: runs it as the start of a test that then ends well. The runner's words are left in ./out.
run_test() {
    echo "with: $1"
    printf '%s\n' name,size,note a,1, 'b,2,x=y' >table.csv
    printf '%s\n' "table=$PWD/table.csv" 'test_it() {' "$1" true '}' >inner.sh
    ONLY='' exits 0 bash "$ROOT/tests/lib.sh" ./inner.sh
}

passes() {
    run_test "$1"
    same "$(cat out)" 'ok - test_it'
}

# fails_with MESSAGE LINE
fails_with() {
    run_test "$2"
    matches out '^not ok - test_it$'
    has out "$1"
}

test_cells_picks_rows_and_a_column() {
    passes 'same "$(cells "$table" size name=b)" 2'
    passes 'same "$(cells "$table" name note=x=y)" b'
    passes 'is_empty "$(cells "$table" note name=a)"'
    passes 'is_empty "$(cells_if_any "$table" size name=c)"'
}

test_cells_fails_wherever_it_is_called() {
    fails_with 'no column "nope"' 'is_empty "$(cells "$table" nope)"'
    fails_with 'no column "nope"' 'is_empty "$(cells_if_any "$table" size nope=1)"'
    fails_with 'is not NAME=VALUE' 'cells "$table" size name | cat || true'
    fails_with 'no row matches' 'for size in $(cells "$table" size name=c); do :; done'
    fails_with 'cannot read: cells gone.csv' 'cat <(distinct gone.csv size)'
    fails_with 'the file is empty' 'if cells_if_any /dev/null size; then :; fi'
}

test_a_failure_counts_where_the_shell_drops_its_status() {
    fails_with 'status 1 at inner.sh:3' 'is_empty "$(cat gone)"'
    fails_with 'status 2 at inner.sh:3' 'diff <(grep a gone) /dev/null'
    fails_with "got '1', wanted '2'" 'both() { same 1 2; same 3 3; }; both || true'
    fails_with "got '1', wanted '2'" 'same 1 2 & wait'
    fails_with "got '1', wanted '2'" 'echo "$(same 1 2)"; skip "too late"'
}

test_a_handled_failure_is_no_failure() {
    passes 'is_empty "$(grep c "$table" || true)"'
    passes 'status=0; (exit 3) || status=$?; same $status 3'
}

test_empty_operands_fail() {
    fails_with 'both sides are empty' 'same "" ""'
    fails_with "got 'a', wanted nothing" 'is_empty a'
    fails_with 'nothing to look for' 'has "$table" ""'
    fails_with 'nothing to look for' 'matches "$table" ""'
    fails_with 'exit 2, not 1' 'finds_none a gone'
    fails_with 'exit 0, not 1' 'finds_none a "$table"'
    passes 'finds_none c "$table"'
}

test_holds_takes_only_whole_arithmetic() {
    passes 'holds "(-0.2 + 0.2) ^ 2 < 1e-4 && 1 - -1 == 2"'
    fails_with 'not true' 'holds "2 < 1"'
    for expression in '' ' - 1 < 0' '1 < 2 +  + 3' 'nan < 1' '1 2 > 5' '( / 2 < 1) || ( / 2 < 1)'; do
        fails_with 'an operand is missing' "holds '$expression'"
    done
}

# finds FINDING LINE...: the last line has that finding.
finds() {
    printf '%s\n' 'helper() {' '}' "${@:2}" >some.sh
    exits 1 "$ROOT/scripts/check-tests" some.sh
    matches err "^some.sh:$(wc -l <some.sh): .*$1"
}

test_the_check_finds_what_set_e_passes_over() {
    finds 'before &&' '[ -e a ] && [ -e b ]'
    finds 'before &&' '[ -e a ] &&' '    [ -e b ]'
    finds 'before &&' 'for i in 1 2; do true || { a && b; }; done'
    finds 'before &&' '(sleep 1 && touch a) &'
    finds 'after !' '! grep -q a b'
    finds 'after !' "cat <<'END'" "it's" END 'one() { ! a | b; }'
    finds 'a function' 'helper a || fail b'
    finds 'a function' 'if ! helper; then a; fi'
}

test_the_check_leaves_sound_statements_alone() {
    cat >some.sh <<'END'
helper() { a; }
[[ -e a && -e b ]]
((a && b))
(cd a && b) >out
if a && ! b; then c; fi
a && b || fail c
! grep -q a b || fail c
holds "$(a "b") > 1 && 2 > 1" # a && b
awk 'a &&
    b' c
helper | diff a - || fail b
helper || skip a # unchecked: it is one command
END
    exits 0 "$ROOT/scripts/check-tests" some.sh
}
