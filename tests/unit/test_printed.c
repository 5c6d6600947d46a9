/* Which printed figures show a stall, on times that no load on this machine can move. */
#include "support.h"

#include "program/death_notice.h"
#include "program/printed_stall.h"
#include "util/text.h"

#define START_NS NS_PER_S

/*
 * `script` has a word for each quarter of a second, in which commas part the lines; "." prints nothing. The
 * window ends with it, unless the program `stops_itself`.
 */
static bool stalls(const char *script, bool stops_itself)
{
    g_autoptr(MetricRule) speed = metric_rule_parse("speed:fps=(\\d+)f", NULL);
    g_autoptr(MetricRule) took = metric_rule_parse("took:ms=(\\d+)ms", NULL);
    g_autoptr(GPtrArray) printed = printed_new();
    g_auto(GStrv) moments = text_split(script, " ");
    int64_t at_ns = START_NS;
    for (char **moment = moments; *moment; moment++) {
        at_ns += NS_PER_S / 4;
        g_auto(GStrv) lines = text_split(*moment, ",");
        for (char **line = lines; *line; line++) {
            printed_match(printed, speed, (struct printed_line){*line, at_ns, IN_WINDOW, true});
            printed_match(printed, took, (struct printed_line){*line, at_ns, IN_WINDOW, true});
        }
    }
    struct printing_time time = {.due.until_ns = stops_itself ? 0 : at_ns, .start_ns = START_NS};
    g_autofree char *stall = printed_find_stall(printed, time).stall;
    return stall != NULL;
}

TEST(a_camera_with_a_line_of_its_own_must_not_stay_at_zero)
{
    assert_true(stalls("30f,0f,30f 30f,0f,30f 30f,0f,30f 30f,0f,30f 30f,0f,30f", false));
    assert_true(stalls("30f,30f 30f,30f 0f,30f 0f,30f 0f,30f 0f,30f 30f,30f", false));
    assert_true(stalls(". . . 30f,0f,30f", true));
    assert_false(stalls("0f,0f 30f,0f 30f,0f 30f,0f 30f,0f 30f,30f 30f,30f 30f,30f", false));
}

TEST(a_rate_may_end_on_a_zero_but_not_stay_there)
{
    assert_false(stalls("30f 30f 30f 30f 30f 30f 0f", true));
    assert_true(stalls("30f 30f 30f 30f 30f 30f 0f 0f 0f 0f", true));
    assert_true(stalls("30f 30f 30f 30f 0f 30f 30f 30f 30f", true));
}

TEST(bursts_may_print_zeroes_while_they_rest)
{
    assert_false(stalls("9f 9f 9f 9f 0f 0f 0f 9f 9f 9f 9f 0f 0f 0f 9f 9f", false));
}

TEST(one_camera_may_come_up_after_another_but_not_at_the_very_end)
{
    assert_false(stalls("9f/0f 9f/0f 9f/0f 9f/0f 9f/9f 9f/9f 9f/9f 9f/9f", false));
    assert_true(stalls("9f/0f 9f/0f 9f/0f 9f/0f 9f/0f 9f/0f 9f/9f 9f/9f", false));
}

TEST(clean_up_and_figures_of_start_up_are_no_stall)
{
    assert_false(stalls("9ms 9ms 9ms 9ms 9ms 9ms . . . . . . 9ms", true));
    assert_true(stalls("9ms 9ms 9ms 9ms 9ms 9ms . . . . . . 9ms 9ms", true));
    assert_false(stalls("200ms 200ms 200ms 30f 30f 30f 30f 30f 30f 30f 30f", false));
    assert_true(stalls("9ms,30f 9ms,30f 9ms,30f 30f 30f 30f 30f 30f 30f 30f 30f", false));
}

TEST(a_frozen_frame_shows_in_its_own_time_however_the_lines_come)
{
    assert_true(stalls("9ms,9ms,9ms,9ms,9ms,9ms,1500ms,9ms,9ms,9ms,9ms,9ms", true));
    assert_false(stalls("1500ms,9ms,9ms,9ms,9ms,9ms,9ms,9ms,9ms,9ms,9ms,9ms", true));
}

/* The shells' notices are tested with the real ones. */
TEST(a_ros_launcher_tells_of_a_node_that_died)
{
    assert_int_equal(
        death_notice_in("[ERROR] [node-1]: process has died [pid 12, exit code -11, cmd 'node']."),
        DEATH_CRASHED);
    assert_int_equal(
        death_notice_in("[ERROR] [node-1]: process has died [pid 12, exit code -2, cmd 'node']."),
        DEATH_NONE);
    assert_int_equal(death_notice_in("Aborted the goal, and Killed 3 tracks"), DEATH_NONE);
}

RUN_TESTS(CASE(a_camera_with_a_line_of_its_own_must_not_stay_at_zero),
          CASE(a_rate_may_end_on_a_zero_but_not_stay_there), CASE(bursts_may_print_zeroes_while_they_rest),
          CASE(one_camera_may_come_up_after_another_but_not_at_the_very_end),
          CASE(clean_up_and_figures_of_start_up_are_no_stall),
          CASE(a_frozen_frame_shows_in_its_own_time_however_the_lines_come),
          CASE(a_ros_launcher_tells_of_a_node_that_died))
