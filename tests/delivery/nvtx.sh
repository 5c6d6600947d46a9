# shellcheck shell=bash disable=SC2119,SC2154
# A Python program that uses NVIDIA's nvtx package, with no GPU and no root.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"
# shellcheck source=tests/programs/fetch.sh
. "$ROOT/tests/programs/fetch.sh"

# The user may be unable to reach the build, the cache or root's own Python.
prepare() {
    PATH=/usr/bin:$PATH fetch_wheels nvtx==0.2.17
    python=$(PATH=/usr/bin:$PATH command -v python3)
    cp -r "$wheels/nvtx" "$ROOT/tests/programs/node.py" .
    mkdir bin .root
    cp -rL "$BUILD"/no-cuda/{jetmark,jetmark-worker,libjetmark-frames.so,share} bin
    chmod -R a+rX .
    once
}

# as_ordinary_user STATUS ARGUMENT...
as_ordinary_user() {
    rm -rf run clock
    exits "$1" as_user bin/jetmark run p.ini -o run --sysroot .root "${@:2}"
}

test_each_way_to_mark_a_frame_agrees_with_pythons_clock() {
    prepare
    for way in annotate push start workers; do
        as_ordinary_user 0 --frame detect -- "$python" node.py $way 50
        echo "for $way"
        agrees_with_own_clock
        holds "$(figure first_frame) >= 0.1e9"
    done
    has out 'program/python3 node.py: median frame'
    as_ordinary_user 3 --frame infer -- "$python" node.py push 3
    has run/repeats.csv "'detect', 'resize'"
}

test_the_payloads_of_two_processes_give_the_latency_from_end_to_end() {
    prepare
    cp "$ROOT/tests/programs/stages.py" .
    as_ordinary_user 0 --stage grab --stage vision:detect -- "$python" stages.py
    holds "$(figure end_to_end_p50) >= 0.95 * $(own_quantile 1 0.5) && $(figure end_to_end_p50) <= 1.05 * $(own_quantile 1 0.5)"
    holds "$(figure dropped) >= 17 && $(figure dropped) <= 23"
}

test_a_node_is_stopped_by_a_keyboard_interrupt() {
    prepare
    as_ordinary_user 0 --frame detect --ready ready --duration 1s -- "$python" node.py annotate 0
    has run/program.log KeyboardInterrupt
    holds "$(figure p50) >= 5e6 && $(figure p50 samples) <= 1 / 0.005"
}
