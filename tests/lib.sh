#!/bin/bash
# Runs each test_* function of one file in a folder of its own, and holds the helpers that they share.
# The first command that fails ends the test. Where the shell drops a status, as it does of a $(...) among arguments,
# the test goes on, but the failure is noted in the file $FAILURES, and the test has failed all the same.

JETMARK=$BUILD/double/jetmark
unset SUDO_UID SUDO_GID JETMARK_DOUBLE

# The status of a writer whose reader has seen enough, as head has. The writer is not at fault.
BROKEN_PIPE=141

# It counts even in a condition or before ||, so a loop that waits must poll with a plain command such as grep.
fail() {
    echo "$*" >>"$FAILURES"
    return 1
}

# note_error STATUS PLACE
note_error() {
    if [ "$1" = $BROKEN_PIPE ]; then
        echo "  a broken pipe at $2" >&2
    else
        echo "  status $1 at $2" >>"$FAILURES"
    fi
}

skip() {
    echo "$*" >"$WORK/.skipped"
    exit 0
}

need_root() {
    [ "$(id -u)" = 0 ] || skip "needs root"
    [ -z "${EMULATED:-}" ] || skip "the emulator's namespace has one user"
}

# exits STATUS COMMAND...: runs it, with its output in ./out and ./err.
exits() {
    local wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "exit $status, not $wanted: $*"$'\n'"$(tail -n 15 out err)"
    [ -n "${CRASH_EXPECTED:-}" ] || ! grep -q 'the run crashed' err || fail "a crash: $*"
}

# An empty sysroot keeps a test off the board that it runs on, and that board's load out of its flags.
jm() {
    mkdir -p "$WORK/.root"
    if [[ " $* " == *' --sysroot'* ]] || [ "$JETMARK" = "$BUILD/jetmark" ] || [ $# = 1 ]; then
        exits "$1" "$JETMARK" "${@:2}"
    else
        exits "$1" "$JETMARK" --sysroot "$WORK/.root" "${@:2}"
    fi
}

has() {
    [ -n "$2" ] || fail "nothing to look for in $1"
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2':"$'\n'"$(head -c 2500 "$1")"
}

matches() {
    [ -n "$2" ] || fail "nothing to look for in $1"
    grep -qE -- "$2" "$1" || fail "$1 has no match for '$2':"$'\n'"$(head -c 2500 "$1")"
}

lacks() {
    [ -f "$1" ] || fail "there is no $1"
    ! grep -qF -- "$2" "$1" || fail "$1 holds '$2': $(grep -F -m1 -- "$2" "$1" | head -c 400)"
}

# finds_none GREP_ARGUMENT...: grep can read all that it is given, and selects no line.
finds_none() {
    local status=0
    grep "$@" >&2 || status=$?
    [ "$status" = 1 ] || fail "exit $status, not 1: grep $*"
}

is_empty() {
    [ -z "$1" ] || fail "got '$1', wanted nothing"
}

same() {
    [ -n "$1$2" ] || fail "both sides are empty; if that is meant, use is_empty"
    [ "$1" = "$2" ] || fail "got '$1', wanted '$2'"
}

# holds 'a < b': arithmetic with decimals, and a space on each side of an operator.
# awk would take a word such as nan for 0, join two figures into one, and read " - 1 < 0" as true.
holds() {
    local arithmetic='^[-+*/^()<>=!&|0-9.e ]+$' two_figures='[0-9] +[0-9]' no_operand='(^|[-+*/^(<>=&|]) *[-+*/^] '
    if [[ ! $1 =~ $arithmetic || $1 =~ $two_figures || $1 =~ $no_operand ]]; then
        fail "an operand is missing or is not one number: $1"
    fi
    awk "BEGIN { exit !($1) }" || fail "not true: $1"
}

# read_cells LEAST_ROWS FILE COLUMN [NAME=VALUE]...
read_cells() {
    awk -F, -v least="$1" -v wanted="$3" -v filters="${*:4}" '
        function give_up(why) {
            print why >"/dev/stderr"
            gave_up = 1
            exit 1
        }
        function column(name) {
            if (!(name in at)) give_up("no column \"" name "\" among " $0)
            return at[name]
        }
        NR == 1 {
            for (i = 1; i <= NF; i++) at[$i] = i
            last = NF
            shown = column(wanted)
            count = split(filters, pairs, " ")
            for (i = 1; i <= count; i++) {
                equals = index(pairs[i], "=")
                if (!equals) give_up("\"" pairs[i] "\" is not NAME=VALUE")
                filtered[i] = column(substr(pairs[i], 1, equals - 1))
                value[i] = substr(pairs[i], equals + 1)
            }
            next
        }
        {
            for (i = 1; i <= count; i++) if ($(filtered[i]) "" != value[i]) next
            cell = $shown
            if (shown == last) for (i = last + 1; i <= NF; i++) cell = cell "," $i
            print cell
            rows++
        }
        END {
            if (gave_up) exit 1
            if (NR == 0) give_up("the file is empty")
            if (rows < least) give_up("no row matches")
        }' "$2" || [ $? = $BROKEN_PIPE ] || fail "cannot read: cells ${*:2}"
}

# cells FILE COLUMN [NAME=VALUE]...: that column of the rows that match, one to a line. At least one must.
cells() {
    read_cells 1 "$@"
}

cells_if_any() {
    read_cells 0 "$@"
}

# The distinct values, on one line.
distinct() {
    cells "$@" | LC_ALL=C sort -u | paste -sd' '
}

fact() {
    cells "$1/run.csv" value "key=$2"
}

# config FILE LINE...: a config that measures as briefly as can be.
config() {
    printf '%s\n' '[run]' 'repeats = 2' 'warmup = 0' 'sample_time = 0' "${@:2}" >"$1"
}

# Runs a command as an ordinary user, whoever runs the tests.
as_user() {
    if [ "$(id -u)" = 0 ]; then
        chmod 777 "$WORK"
        setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
    else
        "$@"
    fi
}

need_user() {
    [ -z "${EMULATED:-}" ] || skip "the emulator's namespace has one user"
    if ! as_user "$JETMARK" list >/dev/null 2>&1; then # unchecked: only jetmark's own status matters
        skip "an ordinary user cannot reach the build or its libraries"
    fi
}

# shellcheck source=/dev/null
. "$1"
for name in $(compgen -A function test_ | grep -E "${ONLY:-.}"); do
    WORK=$(mktemp -d)
    FAILURES=$WORK/.failures
    (
        cd "$WORK" || exit 1
        set -eEu -o pipefail
        trap 'note_error $? "${BASH_SOURCE[0]##*/}:$LINENO"' ERR
        "$name"
    ) >"$WORK.log" 2>&1
    status=$?
    if [ -s "$FAILURES" ]; then
        status=1
        cat "$FAILURES" >>"$WORK.log"
    fi
    if [ "$status" != 0 ]; then
        echo "not ok - $name"
        sed 's/^/    /' "$WORK.log"
    elif [ -f "$WORK/.skipped" ]; then
        echo "skip - $name: $(cat "$WORK/.skipped")"
    else
        echo "ok - $name"
    fi
    chmod -R u+rwX "$WORK"
    rm -rf "$WORK" "$WORK.log"
done
