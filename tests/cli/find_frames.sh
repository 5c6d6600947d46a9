# shellcheck shell=bash
# Frames that are found in a program's waits for the GPU. tests/unit/test_wait_loop.c has the hard cases.

# shellcheck source=tests/programs/lib.sh
. "$ROOT/tests/programs/lib.sh"
LOOP=$BUILD/double/toy-loop

own_period() {
    sed -n 's/^own period //p' run/program.log | head -n 1
}

test_the_period_is_the_programs_own_however_it_reaches_the_driver() {
    local way
    for way in dlsym address linked; do
        untraced 0 run --find-frames -- "$LOOP" "$way" 0 30 30000 10000
        holds "($(figure p50) / $(own_period) - 1) ^ 2 < 0.03 ^ 2"
        same "$(fact run frame_times) $(figure p50 samples)" 'periods 28'
        has out "A frame is one turn of the program's loop, which launches 2 kernels"
    done
}

test_a_wrapper_and_the_users_own_preload_are_kept() {
    # shellcheck disable=SC2016
    script wrapper 'echo "$LD_PRELOAD" >preloaded' "$LOOP address 0 30 5000"
    JETMARK=$BUILD/no-cuda/jetmark
    once
    LD_PRELOAD=libm.so.6 ASAN_OPTIONS=verify_asan_link_order=0 measure 0 run --find-frames -- ./wrapper
    matches preloaded '^libm.so.6:/.*libjetmark-waits.so$'
}

test_a_program_with_no_loop_gets_no_frames() {
    untraced 3 run --find-frames -- "$LOOP" address 0 1 9000 3000 5000
    has out 'no frames were found'
    untraced 3 run --find-frames -- true
    has out 'no wait for the GPU was seen'
}

test_an_inner_loop_is_not_taken_for_the_frame() {
    untraced 3 run --find-frames -- "$LOOP" address 0 12 2000 2000 2000 2000 2000 500
    matches out 'a frame may come every .* ms \(60 times\), or every .* ms \(12 times\); say what a frame is'
}

test_a_wall_time_that_is_mostly_start_up_says_so_and_ranks_only_on_request() {
    once
    measure 0 run --repeats 2 -- "$LOOP" address 900 20 3000
    matches out '^program/toy-loop: wall time .*, of which about [0-9]+% is start-up'
    has out "jetmark run --find-frames -- $LOOP address 900 20 3000"
    jm 2 advise run --deadline 1min
    has err 'only with --by wall'
    jm 0 advise run
    has out 'run --find-frames'
    jm 0 advise run --deadline 1h --by wall
    jm 0 advise run --by wall
    lacks out 'mostly start-up'
    jm 0 check run run --all
    has out 'program/toy-loop wall'
}

test_a_wall_time_that_is_mostly_the_loop_is_left_alone() {
    once
    measure 0 run -- "$LOOP" address 0 40 20000
    lacks out start-up
}

test_a_long_start_up_loop_is_not_taken_for_the_loop_that_follows() {
    # Waits are judged 32768 at a time, so the second loop shares its batch with the last turns of the first.
    local loops first_count count period_us
    for loops in '40000 30 30000' '33000 30 100000' '33000 6 500000'; do
        read -r first_count count period_us <<<"$loops"
        script wrapper "$LOOP address 0 $first_count 1 && $LOOP address 0 $count $period_us"
        untraced 3 run --find-frames -- ./wrapper
        has out 'no frames were'
    done
}
