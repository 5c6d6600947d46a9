/* Where the temperature is going: on simulated boards, with seeded noise, and on real logs where those are at
 * hand. */
#include "support.h"

#include "analysis/endurance.h"
#include "analysis/memory_growth.h"
#include "program/speed_course.h"
#include "util/clock.h"

#include <stdio.h>

enum {
    TRIALS = 60
};

enum board_kind {
    ONE_CONSTANT,
    CHIP_AND_SINK,
    SINK_AND_ENCLOSURE,
    SEALED_BOX,
    FAN_CURVE,
    FAN_STEP,
    BOARD_KIND_COUNT
};

static struct run *made_up_run(void)
{
    static struct run *run;
    if (!run) {
        run = run_new("made-up", facts_new());
        facts_set(run->facts, FACT_SLOWDOWN_C, "99");
    }
    return run;
}

static double between(GRand *random, double low, double high)
{
    return exp(g_rand_double_range(random, log(low), log(high)));
}

static double gaussian(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

struct simulated_board {
    enum board_kind kind;
    double rise_c;
    double slow_s;
    double fast_s;
    double fast_share;
    double fan_from_c;
    double noise_c;
};

static struct simulated_board board_of(enum board_kind kind, GRand *random)
{
    struct simulated_board board = {kind, g_rand_double_range(random, 10, 45), between(random, 60, 900), 1};
    board.noise_c = g_rand_double_range(random, 0.05, 0.4);
    board.fan_from_c = 40 + board.rise_c * g_rand_double_range(random, 0.3, 0.8);
    if (kind == CHIP_AND_SINK) {
        board.slow_s = between(random, 100, 1200);
        board.fast_s = g_rand_double_range(random, 3, 30);
        board.fast_share = g_rand_double_range(random, 0.15, 0.5);
    } else if (kind == SINK_AND_ENCLOSURE) {
        board.fast_s = g_rand_double_range(random, 20, 150);
        board.slow_s = board.fast_s * g_rand_double_range(random, 4, 15);
        board.fast_share = g_rand_double_range(random, 0.3, 0.8);
    } else if (kind == SEALED_BOX) {
        board.fast_s = between(random, 40, 300);
        board.slow_s = between(random, 1200, 6000);
        board.fast_share = g_rand_double_range(random, 0.4, 0.8);
    }
    return board;
}

/* From 0 to 1. At 1 the board sheds twice the heat. */
static double fan_speed(const struct simulated_board *board, double celsius)
{
    if (board->kind == FAN_STEP)
        return celsius > board->fan_from_c ? 0.5 : 0;
    return board->kind == FAN_CURVE ? CLAMP((celsius - board->fan_from_c) / 20, 0, 1) : 0;
}

/* From 40 °C in a room at 30, with a reading a second in steps of 0.5 °C. Returns where the board really
 * settles. */
static double simulate(const struct simulated_board *board, int duration_s, GRand *random,
                       struct course *course)
{
    double slow_c = 40;
    double fast_c = 0;
    for (int second = 0; second < duration_s + 12 * board->slow_s; second++) {
        if (second <= duration_s) {
            double reading_c = round(2 * (slow_c + fast_c + board->noise_c * gaussian(random))) / 2;
            course_add(course, KIND_TEMPERATURE, "tj", "C", (struct track_point){second, reading_c});
            course_add(course, KIND_POWER, SENSOR_TOTAL, "W",
                       (struct track_point){second, 15 + 0.2 * gaussian(random)});
        }
        double heating_c = 10 + board->rise_c * (1 - board->fast_share);
        slow_c += (heating_c - (1 + fan_speed(board, slow_c)) * (slow_c - 30)) / board->slow_s;
        fast_c += (board->rise_c * board->fast_share - fast_c) / board->fast_s;
    }
    return slow_c + fast_c;
}

/* NaN if it cannot tell. */
static double error_c(const struct simulated_board *board, int duration_s, GRand *random)
{
    g_autoptr(Course) course = course_new(made_up_run(), "default");
    double steady_c = simulate(board, duration_s, random, course);
    struct heat heat = heat_of(course);
    return heat.finding == HEAT_FORECAST ? fabs(heat_outlook(&heat, 0).steady_c - steady_c) : NAN;
}

static int trial_count(void)
{
    return g_getenv("THOROUGH") ? 1000 : TRIALS;
}

TEST(where_it_answers_it_is_within_two_degrees)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int all_answers = 0;
    int all_misses = 0;
    for (enum board_kind kind = 0; kind < BOARD_KIND_COUNT; kind++) {
        int answers = 0;
        int misses = 0;
        for (int trial = 0; trial < trial_count(); trial++) {
            struct simulated_board board = board_of(kind, random);
            double error = error_c(&board, (int)between(random, 60, 3600), random);
            answers += !isnan(error);
            misses += error > 2;
        }
        printf("# kind %d: %d of %d answered, %d more than 2 °C off\n", kind, answers, trial_count(), misses);
        assert_true(kind == SEALED_BOX || answers > trial_count() / 10);
        all_answers += answers;
        all_misses += misses;
    }
    assert_true(all_misses <= 0.05 * all_answers);
}

/* As an H100 does: most of its rise comes and goes in a second, and its watts are a mean over one. */
TEST(the_cooling_while_a_program_exits_is_no_part_of_the_curve)
{
    const double load_s = 180;
    for (int exit_s = 1; exit_s < 8; exit_s++) {
        g_autoptr(Course) course = course_new(made_up_run(), "default");
        for (int reading = 0; reading < 5 * (load_s + exit_s); reading++) {
            double time_s = reading / 5.0;
            double since_end_s = fmax(time_s - load_s, 0);
            double celsius = 45 + 17 * exp(-since_end_s / 0.3) - 6 * exp(-time_s / 50);
            double watts = 690 - 565 * fmin(since_end_s, 1);
            course_add(course, KIND_TEMPERATURE, "tj", "C", (struct track_point){time_s, celsius});
            course_add(course, KIND_POWER, SENSOR_TOTAL, "W", (struct track_point){time_s, watts});
        }
        struct heat heat = heat_of(course);
        assert_int_equal(heat.finding, HEAT_FORECAST);
        assert_near(heat_outlook(&heat, 0).steady_c, 62, 0.1);
    }
}

/* At 19 W for `heavy_s` and then at 15.5 W, with a fan that fails `failing_s` before the end. */
static struct heat heat_of_two_loads(struct course *course, int heavy_s, int whole_s, int failing_s)
{
    double celsius = 35;
    for (int second = 0; second <= whole_s; second++) {
        double watts = second < heavy_s ? 19 : 15.5;
        celsius += second > whole_s - failing_s ? 3.0 / failing_s : (22 + 2.4 * watts - celsius) / 100;
        course_add(course, KIND_TEMPERATURE, "tj", "C", (struct track_point){second, celsius});
        course_add(course, KIND_POWER, SENSOR_TOTAL, "W", (struct track_point){second, watts});
    }
    return heat_of(course);
}

TEST(a_lighter_load_never_answers_for_a_heavier_one_before_it)
{
    for (int heavy_s = 300; heavy_s < 700; heavy_s += 19) {
        g_autoptr(Course) course = course_new(made_up_run(), "default");
        struct heat heat = heat_of_two_loads(course, heavy_s, 2400, 0);
        assert_true(heat.finding == HEAT_FORECAST || heavy_s < 600);
        if (heat.finding == HEAT_FORECAST)
            assert_near(heat_outlook(&heat, 0).steady_c, 22 + 2.4 * 19, 2);
    }
}

TEST(a_rise_at_the_end_counts_even_if_the_watts_fall)
{
    g_autoptr(Course) course = course_new(made_up_run(), "default");
    assert_int_equal(heat_of_two_loads(course, 3570, 3600, 30).finding, HEAT_RISING_AGAIN);
}

TEST(what_an_enclosure_adds_unseen_is_allowed_for)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int answers = 0;
    int too_cool_count = 0;
    int unsafe_count = 0;
    for (int trial = 0; trial < 2 * trial_count(); trial++) {
        struct simulated_board board = board_of(trial % 2 ? SEALED_BOX : SINK_AND_ENCLOSURE, random);
        g_autoptr(Course) course = course_new(made_up_run(), "default");
        double steady_c = simulate(&board, (int)between(random, 140, 1200), random, course);
        struct heat heat = heat_of(course);
        if (heat.finding != HEAT_FORECAST)
            continue;
        answers++;
        too_cool_count += steady_c > heat_outlook(&heat, 0).steady_c + 2;
        unsafe_count += steady_c + heat_outlook(&heat, 0).boxed_spare_c > heat.trip_c;
    }
    printf("# %d answered, %d of them too cool, %d by more than was allowed for\n", answers, too_cool_count,
           unsafe_count);
    assert_true(too_cool_count > 0);
    assert_true(unsafe_count <= 0.02 * answers);
}

TEST(a_plain_curve_is_answered_after_two_and_a_half_time_constants_and_not_after_one)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int answers = 0;
    for (int trial = 0; trial < trial_count(); trial++) {
        struct simulated_board board = board_of(ONE_CONSTANT, random);
        double error = error_c(&board, (int)(2.5 * board.slow_s), random);
        assert_false(error > 2);
        answers += !isnan(error);
        if (trial % 4 == 0)
            assert_true(isnan(error_c(&board, (int)board.slow_s, random)));
    }
    printf("# %d of %d answered\n", answers, trial_count());
    assert_true(answers >= 0.9 * trial_count());
}

static struct course *course_of(double (*value_at)(double time_s), const char *kind, const char *sensor,
                                struct course *course)
{
    if (!course)
        course = course_new(made_up_run(), "default");
    for (int second = 0; second < 900; second++)
        course_add(course, kind, sensor, "", (struct track_point){second, value_at(second)});
    return course;
}

static double warming_to_80(double time_s)
{
    return 80 - 40 * exp(-time_s / 200);
}

static double rising_fan(double time_s)
{
    return 30 + time_s / 20;
}

TEST(a_warmer_room_brings_the_trip_point_at_its_time)
{
    g_autoptr(Course) course = course_of(warming_to_80, KIND_TEMPERATURE, "tj", NULL);
    struct heat heat = heat_of(course);
    assert_near(heat_outlook(&heat, 0).margin_c, 19, 0.2);
    assert_true(isnan(heat_outlook(&heat, 18).trip_s));
    assert_near(heat_outlook(&heat, 23).trip_s, 200 * log(40 / 4.0), 10);
    assert_near(heat_outlook(&heat, 19.3).trip_s, 200 * log(40 / 0.3), 60);
}

TEST(a_fan_that_is_speeding_up_or_a_throttled_board_gets_no_forecast)
{
    g_autoptr(Course) fanned =
        course_of(warming_to_80, KIND_TEMPERATURE, "tj", course_of(rising_fan, KIND_FAN, SENSOR_FAN, NULL));
    assert_int_equal(heat_of(fanned).finding, HEAT_FAN_SPEEDING_UP);
    g_autoptr(Course) throttled = course_of(warming_to_80, KIND_TEMPERATURE, "tj", NULL);
    for (int second = 0; second < 900; second++)
        course_add(throttled, KIND_LIMIT, SENSOR_HEAT, "share", (struct track_point){second, second >= 700});
    assert_int_equal(heat_of(throttled).finding, HEAT_THROTTLED);
    assert_near(heat_of(throttled).throttled_s, 700, 0);
}

/* One course for each log, from its first so many seconds. Each also has all of its temperatures, as the
 * sensor "rest". */
static GPtrArray *real_courses(char **lines, double until_s)
{
    GPtrArray *courses = g_ptr_array_new_with_free_func((GDestroyNotify)course_free);
    struct course *course = NULL;
    for (char **line = lines + 1; *line && **line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        if (!course || strcmp(course->setting, cells[0]) != 0)
            g_ptr_array_add(courses, course = course_new(made_up_run(), cells[0]));
        double time_s = g_ascii_strtod(cells[1], NULL);
        struct track_point temperature = {time_s, g_ascii_strtod(cells[2], NULL)};
        course_add(course, time_s <= until_s ? KIND_TEMPERATURE : "rest", "tj", "C", temperature);
        if (time_s <= until_s)
            course_add(course, KIND_POWER, SENSOR_TOTAL, "W",
                       (struct track_point){time_s, g_ascii_strtod(cells[3], NULL)});
    }
    return courses;
}

/* The furthest that any later reading lies from the forecast, or with NULL from the last reading. */
static double worst_error_c(const struct course *course, const struct warming *warming)
{
    const struct track *rest = course_track(course, "rest", "tj");
    double last_c = track_last(course_track(course, KIND_TEMPERATURE, "tj")).value;
    double worst_c = 0;
    for (guint i = 0; i < rest->points->len; i++) {
        struct track_point point = track_at(rest, i);
        double foreseen_c =
            warming ? decay_value(&warming->curve, point.time_s - warming->curve_from_s) : last_c;
        worst_c = fmax(worst_c, fabs(point.value - foreseen_c));
    }
    return worst_c;
}

TEST(real_loads_are_foreseen_within_two_degrees_or_not_at_all)
{
    /* On the stack, since skip() jumps past any clean-up. */
    char path[PATH_MAX];
    g_snprintf(path, sizeof path, "%s/../shared/data/thermal/orin-nano-loads.csv",
               g_getenv("ROOT") ? g_getenv("ROOT") : ".");
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        skip();
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int minutes = 1; minutes <= 8; minutes *= 2) {
        g_autoptr(GPtrArray) courses = real_courses(lines, 60.0 * minutes);
        guint answers = 0;
        double sums_c[2] = {0};
        double worst_c[3] = {0};
        for (guint i = 0; i < courses->len; i++) {
            struct heat heat = heat_of(courses->pdata[i]);
            worst_c[2] = fmax(worst_c[2], worst_error_c(courses->pdata[i], NULL));
            if (heat.finding != HEAT_FORECAST)
                continue;
            answers++;
            for (int naive = 0; naive < 2; naive++) {
                double error = worst_error_c(courses->pdata[i], naive ? NULL : &heat.warming);
                sums_c[naive] += error;
                worst_c[naive] = fmax(worst_c[naive], error);
            }
        }
        printf("# %d min: %u of %u answered; mean and worst error %.2f and %.2f; of the last reading %.2f "
               "and %.2f, and in all loads %.2f\n",
               minutes, answers, courses->len, sums_c[0] / MAX(answers, 1), worst_c[0],
               sums_c[1] / MAX(answers, 1), worst_c[1], worst_c[2]);
        assert_true(worst_c[0] <= 2);
        assert_true(minutes < 8 || answers > courses->len / 2);
    }
}

/* Frames a second, by the time. */
static struct endurance endurance_at(double (*rate_at)(double time_s), double jitter, guint32 seed)
{
    static struct course *course;
    g_clear_pointer(&course, course_free);
    course = course_new(made_up_run(), "default");
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct speed_course *speed = speed_course_new();
    for (double time_s = 1; time_s < 900;) {
        double frame_s = exp(jitter * gaussian(random)) / rate_at(time_s);
        time_s += frame_s;
        speed_course_add(speed, (int64_t)(time_s * NS_PER_S), 1, frame_s * NS_PER_S);
    }
    g_autoptr(GArray) points = speed_course_points(speed);
    speed_course_unref(speed);
    assert_in_range(points->len, 512, 1024);
    for (guint i = 0; i < points->len; i++) {
        struct speed_point point = g_array_index(points, struct speed_point, i);
        double time_s = (double)point.middle_ns / NS_PER_S;
        course_add(course, KIND_RATE, SENSOR_FRAMES, "frames/s", (struct track_point){time_s, point.per_s});
        course_add(course, KIND_P99, SENSOR_FRAMES, "ns", (struct track_point){time_s, point.p99_ns});
    }
    return endurance_of(course, &(struct heat){.trip_c = NAN});
}

static double steady_rate(double time_s)
{
    return 30;
}

static double slow_rate(double time_s)
{
    return 0.3;
}

static double falling_rate(double time_s)
{
    return time_s < 600 ? 30 : 27;
}

static double dipping_rate(double time_s)
{
    return time_s > 300 && time_s < 330 ? 15 : 30;
}

/* A governor that steps down and up again. */
static double sawing_rate(double time_s)
{
    return time_s > 400 && fmod(time_s, 20) < 5 ? 20 : 30;
}

static double late_starting_rate(double time_s)
{
    return time_s < 80 ? 10 : falling_rate(time_s);
}

static double early_falling_rate(double time_s)
{
    return time_s < 25 ? 30 : 20;
}

static double warming_up_rate(double time_s)
{
    return time_s < 80 ? 10 : 30;
}

static double long_dipping_rate(double time_s)
{
    return time_s > 200 && time_s < 600 ? 28 : 30;
}

TEST(the_speed_at_first_is_that_after_warming_up_and_before_any_fall)
{
    assert_near(endurance_at(late_starting_rate, 0.05, 1).slow.from_s, 600, 3);
    assert_near(endurance_at(early_falling_rate, 0.05, 1).slow.from_s, 25, 3);
    struct endurance warm = endurance_at(warming_up_rate, 0.05, 1);
    assert_int_equal(warm.finding, ENDURANCE_HELD);
    assert_near(warm.first_value, 30, 0.5);
    assert_int_equal(endurance_at(long_dipping_rate, 0.05, 1).finding, ENDURANCE_DIPPED);
}

static double rising_time_ns(double time_s)
{
    return time_s < 450 ? 30e6 : 33e6;
}

TEST(a_printed_time_stands_for_the_rate)
{
    g_autoptr(Course) course = course_of(rising_time_ns, KIND_P99, "latency", NULL);
    assert_int_equal(endurance_of(course, &(struct heat){.trip_c = NAN}).finding, ENDURANCE_FELL);
}

static double leaking_watts(double time_s)
{
    return 15 + 0.04 * (warming_to_80(time_s) - 80);
}

TEST(a_chip_that_drew_more_as_it_warmed_gains_more_than_its_room)
{
    g_autoptr(Course) course = course_of(warming_to_80, KIND_TEMPERATURE, "tj",
                                         course_of(leaking_watts, KIND_POWER, SENSOR_TOTAL, NULL));
    struct heat heat = heat_of(course);
    assert_near(heat_outlook(&heat, 10).steady_c, 80 + 10 / (1 - 0.04 * 55 / 15), 0.2);
}

TEST(a_steady_rate_holds_however_noisy_or_slow)
{
    for (guint32 seed = 0; seed < 20; seed++) {
        assert_int_equal(endurance_at(steady_rate, 0.02 * seed, seed).finding, ENDURANCE_HELD);
        assert_int_equal(endurance_at(slow_rate, 0.005 * seed, seed).finding, ENDURANCE_HELD);
    }
    assert_near(endurance_at(steady_rate, 0, 0).first_value, 30, 1e-3);
    assert_near(endurance_at(slow_rate, 0, 0).first_value, 0.3, 1e-5);
}

TEST(a_fall_and_a_dip_are_found_at_their_times)
{
    struct endurance fall = endurance_at(falling_rate, 0.05, 1);
    assert_int_equal(fall.finding, ENDURANCE_FELL);
    assert_near(fall.slow.from_s, 600, 3);
    assert_near(fall.slow_value, 27, 0.2);
    assert_int_equal(fall.cause, SLOWDOWN_UNSEEN);
    struct endurance dip = endurance_at(dipping_rate, 0.05, 1);
    assert_int_equal(dip.finding, ENDURANCE_DIPPED);
    assert_near(dip.slow.from_s, 300, 2);
    assert_near(interval_s(dip.slow), 30, 3);
    struct endurance saw = endurance_at(sawing_rate, 0.05, 1);
    assert_int_equal(saw.finding, ENDURANCE_FELL);
    assert_near(saw.slow.from_s, 400, 3);
}

TEST(a_stretch_has_the_p99_of_its_frames)
{
    struct speed_course *speed = speed_course_new();
    for (int frame = 0; frame <= 2000; frame++)
        speed_course_add(speed, 1 + frame * (250 * NS_PER_US), 1, frame % 500 + 1);
    g_autoptr(GArray) points = speed_course_points(speed);
    speed_course_unref(speed);
    assert_int_equal(points->len, 4);
    assert_near(g_array_index(points, struct speed_point, 1).per_s, 4000, 1e-6);
    assert_near(g_array_index(points, struct speed_point, 1).p99_ns, 495, 0);
}

static double leaking_bytes(double time_s)
{
    return 500.0 * MIB + time_s * 0.1 * MIB + fmod(time_s, 30) * MIB;
}

static double filling_cache_bytes(double time_s)
{
    return (900 - 400 * exp(-time_s / 200)) * MIB;
}

static double stepping_bytes(double time_s)
{
    return (time_s < 500 ? 500.0 : 900.0) * MIB;
}

static double late_leaking_bytes(double time_s)
{
    return (500 + fmax(time_s - 650, 0)) * MIB;
}

static double stopped_leak_bytes(double time_s)
{
    return (500 + fmin(time_s, 730)) * MIB;
}

static double available_bytes(double time_s)
{
    return 3600.0 * MIB;
}

TEST(only_memory_that_keeps_growing_is_named)
{
    g_autoptr(Course) leak = course_of(leaking_bytes, KIND_MEMORY, SENSOR_USED,
                                       course_of(available_bytes, KIND_MEMORY, SENSOR_AVAILABLE, NULL));
    assert_near(memory_growth_of(leak).left_s, 36000, 1000);
    g_autoptr(Course) cache = course_of(filling_cache_bytes, KIND_MEMORY, SENSOR_USED, NULL);
    assert_true(isnan(memory_growth_of(cache).bytes_per_s));
    g_autoptr(Course) late = course_of(late_leaking_bytes, KIND_MEMORY, SENSOR_USED, NULL);
    assert_near(memory_growth_of(late).bytes_per_s / MIB, 1, 0.05);
    g_autoptr(Course) stopped = course_of(stopped_leak_bytes, KIND_MEMORY, SENSOR_USED, NULL);
    assert_true(isnan(memory_growth_of(stopped).bytes_per_s));
    g_autoptr(Course) step = course_of(stepping_bytes, KIND_MEMORY, SENSOR_USED, NULL);
    assert_true(isnan(memory_growth_of(step).bytes_per_s));
}

RUN_TESTS(CASE(where_it_answers_it_is_within_two_degrees),
          CASE(the_cooling_while_a_program_exits_is_no_part_of_the_curve),
          CASE(a_lighter_load_never_answers_for_a_heavier_one_before_it),
          CASE(a_rise_at_the_end_counts_even_if_the_watts_fall),
          CASE(what_an_enclosure_adds_unseen_is_allowed_for),
          CASE(a_plain_curve_is_answered_after_two_and_a_half_time_constants_and_not_after_one),
          CASE(a_warmer_room_brings_the_trip_point_at_its_time),
          CASE(a_fan_that_is_speeding_up_or_a_throttled_board_gets_no_forecast),
          CASE(real_loads_are_foreseen_within_two_degrees_or_not_at_all),
          CASE(the_speed_at_first_is_that_after_warming_up_and_before_any_fall),
          CASE(a_printed_time_stands_for_the_rate),
          CASE(a_chip_that_drew_more_as_it_warmed_gains_more_than_its_room),
          CASE(a_steady_rate_holds_however_noisy_or_slow), CASE(a_fall_and_a_dip_are_found_at_their_times),
          CASE(a_stretch_has_the_p99_of_its_frames), CASE(only_memory_that_keeps_growing_is_named))
