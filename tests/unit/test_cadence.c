/* Which silences are stalls, on times that no load on this machine can move. */
#include "support.h"

#include "program/cadence.h"
#include "util/clock.h"

/* `count` frames, each `gap_ms` after the one before. A count of 0 ends the list. */
struct stretch {
    int count;
    int gap_ms;
};

#define STRETCHES(...) ((const struct stretch[]){__VA_ARGS__, {0}})

enum {
    OPENS_MS = 1000
};

/* In a window that opens at once and lasts `window_ms`; with 0 the program starts and stops as it likes. */
static int64_t stall_ms(const struct stretch *stretches, int window_ms, int max_pause_ms)
{
    struct cadence cadence = {0};
    int64_t at_ms = OPENS_MS;
    for (const struct stretch *stretch = stretches; stretch->count; stretch++) {
        for (int i = 0; i < stretch->count; i++) {
            at_ms += stretch->gap_ms;
            cadence_add(&cadence, at_ms * NS_PER_MS);
        }
    }
    struct due_time due = {.max_pause_ns = max_pause_ms * NS_PER_MS};
    if (window_ms) {
        due.from_ns = OPENS_MS * NS_PER_MS;
        due.until_ns = (OPENS_MS + window_ms) * NS_PER_MS;
    }
    int64_t stall_ns = cadence_stall_ns(&cadence, due);
    cadence_clear(&cadence);
    return stall_ns / NS_PER_MS;
}

TEST(a_stall_counts_anywhere_in_the_window)
{
    assert_int_equal(stall_ms(STRETCHES({1, 1700}, {30, 10}), 2000, 0), 1700);
    assert_int_equal(stall_ms(STRETCHES({25, 10}, {1, 1500}, {25, 10}), 2000, 0), 1500);
    assert_int_equal(stall_ms(STRETCHES({30, 10}), 2000, 0), 1700);
    assert_int_equal(stall_ms(STRETCHES({9000, 33}, {1, 600}, {9000, 33}), 0, 0), 600);
}

TEST(one_slow_frame_does_not_excuse_the_next_silence)
{
    assert_int_equal(stall_ms(STRETCHES({50, 10}, {1, 450}, {5, 10}), 2000, 0), 1000);
}

TEST(two_freezes_are_no_rhythm)
{
    assert_int_equal(stall_ms(STRETCHES({300, 33}, {1, 1500}, {300, 33}, {1, 1500}, {300, 33}), 0, 0), 1500);
}

TEST(a_steady_pace_is_no_stall_however_slow)
{
    assert_int_equal(stall_ms(STRETCHES({60, 33}), 2000, 0), 0);
    assert_int_equal(stall_ms(STRETCHES({10, 200}), 2100, 0), 0);
    assert_int_equal(stall_ms(STRETCHES({2, 1000}), 2900, 0), 0);
    assert_int_equal(stall_ms(STRETCHES({5, 10000}), 59000, 0), 0);
}

TEST(regular_bursts_are_no_stall_until_one_is_missing)
{
    const struct stretch burst = {20, 5};
    const struct stretch rest = {1, 900};
    assert_int_equal(stall_ms(STRETCHES(burst, rest, burst, rest, burst, rest, burst), 4000, 0), 0);
    assert_int_equal(stall_ms(STRETCHES(burst, rest, burst, rest, burst, rest, burst), 7100, 0), 4000);
}

TEST(a_timer_is_late_once_it_misses_a_second_turn)
{
    assert_int_equal(stall_ms(STRETCHES({4, 5000}), 30000, 0), 0);
    assert_int_equal(stall_ms(STRETCHES({4, 5000}), 31000, 0), 11000);
}

TEST(a_stated_pause_is_the_only_limit)
{
    const struct stretch *uneven = STRETCHES({100, 10}, {1, 3000}, {10, 10}, {1, 700}, {400, 10});
    assert_int_equal(stall_ms(uneven, 0, 0), 3000);
    assert_int_equal(stall_ms(uneven, 0, 3500), 0);
    assert_int_equal(stall_ms(STRETCHES({100, 10}, {1, 120}, {100, 10}), 0, 100), 120);
}

RUN_TESTS(CASE(a_stall_counts_anywhere_in_the_window), CASE(one_slow_frame_does_not_excuse_the_next_silence),
          CASE(two_freezes_are_no_rhythm), CASE(a_steady_pace_is_no_stall_however_slow),
          CASE(regular_bursts_are_no_stall_until_one_is_missing),
          CASE(a_timer_is_late_once_it_misses_a_second_turn), CASE(a_stated_pause_is_the_only_limit))
