/* The gate's known answers, and its error rates in seeded simulation. docs/statistics.md quotes what this
 * prints. */
#include "support.h"

#include "analysis/capped_test.h"
#include "analysis/difference.h"
#include "analysis/drift_allowance.h"
#include "analysis/holm.h"
#include "analysis/sensitivity.h"
#include "analysis/shifts.h"

enum {
    ROWS = 40,
    REPEATS = 10,
    TRIALS = 1000,
    RUNS = 100,
    SEEDS = 200
};

static GPtrArray *made;

/* It lives until forget_series(). */
static const struct series *series_from(const double *values, int count, const char *unit, double step)
{
    struct row row = row_make(row_key_make("s", "b", "v", 0, "m", "host"), unit, 0);
    struct series *series = series_new(&row);
    for (row.step = step; row.repeat < count; row.repeat++) {
        row.median = values[row.repeat];
        series_add(series, &row);
    }
    series_summarise(series);
    made = made ? made : g_ptr_array_new_with_free_func(series_free);
    g_ptr_array_add(made, series);
    return series;
}

static void forget_series(void)
{
    g_ptr_array_set_size(made, 0);
}

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static const struct series *noisy_run(GRand *random, double factor, double noise, double wander)
{
    double values[REPEATS];
    double level = 1000 * factor * exp(wander * normal(random));
    for (int i = 0; i < REPEATS; i++)
        values[i] = level * exp(noise * normal(random));
    return series_from(values, REPEATS, "ns", 0);
}

/* From scipy: Welch's error on the logarithms, with the 8 degrees of freedom of two like spreads. */
TEST(known_answers)
{
    const struct series *before = series_from((double[]){100, 101, 99, 102, 98}, 5, "ns", 0);
    const struct series *after = series_from((double[]){106, 108, 105, 107, 109}, 5, "ns", 0);
    struct difference difference = difference_between(level_of(before), after, 0.03);
    assert_near(exp(difference.centre), 1.070014, 1e-6);
    assert_near(difference.error, 0.009679, 1e-5);
    assert_near(difference.freedom, 8.0, 1e-9);
    assert_near(exp(difference_lower_bound(&difference)), 1.0464, 2e-3);
    assert_true(difference_p(&difference, TOWARD_WORSE) <= 0.00217 &&
                difference_p(&difference, TOWARD_WORSE) > 0.0015);
}

TEST(a_slower_repeat_never_turns_a_failure_into_a_pass)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int failures = 0;
    for (int trial = 0; trial < 300; trial++) {
        const struct series *before = noisy_run(random, 1, 0.03, 0);
        int count = 3 + trial % 10;
        double values[12];
        for (int i = 0; i < count; i++)
            values[i] = 1120 * exp(0.03 * normal(random));
        bool failed = false;
        for (int round = 0; round < 8; round++) {
            bool fails = verdict_of(before, series_from(values, count, "ns", 0)) == VERDICT_WORSE;
            assert_true(fails || !failed);
            failures += (failed = fails) && !round;
            values[g_rand_int_range(random, 0, count)] *= exp(fabs(normal(random)) * (round % 2 ? 1 : 0.05));
        }
        forget_series();
    }
    assert_true(failures > 150);
}

/* The other rows are 3% slower, which is what brings the drift allowance in. */
TEST(nor_does_it_while_drift_is_allowed_for)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    int failures = 0;
    for (int trial = 0; trial < 100; trial++) {
        struct difference others[ROWS];
        for (int row = 1; row < ROWS; row++)
            others[row] = difference_between(level_of(noisy_run(random, 1, 0.01, 0)),
                                             noisy_run(random, 1.03, 0.01, 0), 0.05);
        struct level before = level_of(noisy_run(random, 1, 0.01, 0));
        double values[REPEATS];
        for (int i = 0; i < REPEATS; i++)
            values[i] = 1090 * exp(0.01 * normal(random));
        bool failed = false;
        for (int round = 0; round < 8; round++) {
            struct difference rows[ROWS];
            struct difference *pointers[ROWS];
            others[0] = difference_between(before, series_from(values, REPEATS, "ns", 0), 0.05);
            for (int row = 0; row < ROWS; row++) {
                rows[row] = others[row];
                pointers[row] = &rows[row];
            }
            assert_true(differences_allow_for_drift(pointers, ROWS));
            differences_judge(pointers, ROWS, SIGNIFICANCE);
            assert_true(rows[0].verdict == VERDICT_WORSE || !failed);
            failures += (failed = rows[0].verdict == VERDICT_WORSE) && !round;
            values[g_rand_int_range(random, 0, REPEATS)] *= exp(0.1 * fabs(normal(random)));
        }
        forget_series();
    }
    assert_true(failures > 50);
}

TEST(direction_and_the_timers_step)
{
    const double low[] = {100, 100, 100};
    const double high[] = {132, 132, 132};
    assert_int_equal(verdict_of(series_from(low, 3, "ns", 0), series_from(high, 3, "ns", 0)), VERDICT_WORSE);
    assert_int_equal(verdict_of(series_from(low, 3, "GB/s", 0), series_from(high, 3, "GB/s", 0)),
                     VERDICT_BETTER);
    assert_int_equal(verdict_of(series_from(low, 3, "ns", 0), series_from(low, 3, "ns", 0)), VERDICT_SAME);
    assert_int_equal(verdict_of(series_from(low, 3, "ns", 64), series_from(high, 3, "ns", 64)),
                     VERDICT_UNCLEAR);
}

/* With 10 degrees of freedom, t = 2.5, 2.3 and 1.5 give p = 0.016, 0.022 and 0.082: Holm takes two of three.
 */
TEST(holm_steps_down)
{
    struct difference rows[] = {{.log_slowdown = 2.3, .centre = 2.3, .error = 1, .freedom = 10},
                                {.log_slowdown = 1.5, .centre = 1.5, .error = 1, .freedom = 10},
                                {.log_slowdown = 2.5, .centre = 2.5, .error = 1, .freedom = 10}};
    differences_judge((struct difference *[]){&rows[0], &rows[1], &rows[2]}, 3, SIGNIFICANCE);
    assert_int_equal(rows[0].verdict, VERDICT_WORSE);
    assert_int_equal(rows[1].verdict, VERDICT_UNCLEAR);
    assert_int_equal(rows[2].verdict, VERDICT_WORSE);
    rows[2].centre = 2.3;
    differences_judge((struct difference *[]){&rows[0], &rows[1], &rows[2]}, 3, SIGNIFICANCE);
    assert_int_equal(rows[0].verdict, VERDICT_UNCLEAR);
}

struct scene {
    const char *name;
    double noise;
    double first_row; /* the factor by which it is slower */
    double other_rows;
    double wander;
    int baseline_runs;
};

/* The share of checks that fail; where one row alone is slower, of those that name it. */
static double failing_share(struct scene scene)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    int failures = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct difference rows[ROWS];
        struct difference *pointers[ROWS];
        for (int row = 0; row < ROWS; row++) {
            struct level runs[5];
            for (int i = 0; i < scene.baseline_runs; i++)
                runs[i] = level_of(noisy_run(random, 1, scene.noise, scene.wander));
            const struct series *now =
                noisy_run(random, row ? scene.other_rows : scene.first_row, scene.noise, scene.wander);
            rows[row] = difference_between(level_of_runs(runs, (guint)scene.baseline_runs), now, 0.05);
            pointers[row] = &rows[row];
        }
        differences_allow_for_drift(pointers, ROWS);
        differences_judge(pointers, ROWS, SIGNIFICANCE);
        forget_series();
        bool failed = false;
        for (int row = 0; row < (scene.first_row == scene.other_rows ? ROWS : 1); row++)
            failed |= rows[row].verdict == VERDICT_WORSE;
        failures += failed;
    }
    print_message("# %s: %.1f%% fail\n", scene.name, 100.0 * failures / TRIALS);
    return (double)failures / TRIALS;
}

/* The simulations take minutes under qemu, and the known answers cover the arithmetic. */
static void skip_if_emulated(void)
{
    if (g_getenv("EMULATED"))
        skip();
}

TEST(error_rates)
{
    skip_if_emulated();
    assert_true(failing_share((struct scene){"1% noise, identical", 0.01, 1, 1, 0, 1}) <= 0.01);
    assert_true(failing_share((struct scene){"1% noise, one row 10% slower", 0.01, 1.1, 1, 0, 1}) >= 0.99);
    assert_true(failing_share((struct scene){"1% noise, all at the threshold", 0.01, 1.05, 1.05, 0, 1}) <=
                0.07);
    assert_true(failing_share((struct scene){"4.5% noise, one row 20% slower", 0.045, 1.2, 1, 0, 1}) >= 0.95);
    assert_true(failing_share((struct scene){"2% wander, 1 baseline run", 0.01, 1, 1, 0.02, 1}) > 0.05);
    assert_true(failing_share((struct scene){"2% wander, 5 baseline runs", 0.01, 1, 1, 0.02, 5}) <= 0.05);
    assert_true(failing_share((struct scene){"2% wander, 2 baseline runs", 0.01, 1, 1, 0.02, 2}) <= 0.1);
    assert_true(failing_share(
                    (struct scene){"2% wander, 2 runs, one row twice as slow", 0.01, 2, 1, 0.02, 2}) >= 0.99);
    assert_true(
        failing_share((struct scene){"2% wander, 5 runs, one row 30% slower", 0.01, 1.3, 1, 0.02, 5}) >= 0.9);
}

/* As on a real machine, where a whole run is off by about half of what its repeats are. */
TEST(drift_between_two_runs_is_allowed_for_and_hides_no_large_change)
{
    skip_if_emulated();
    assert_true(failing_share((struct scene){"4% noise, 2% wander, 1 baseline run", 0.04, 1, 1, 0.02, 1}) <=
                0.05);
    assert_true(failing_share((struct scene){"1% noise, all 10% slower", 0.01, 1.1, 1.1, 0, 1}) >= 0.99);
    assert_true(failing_share((struct scene){"1% noise, one 10% and the rest 3% slower", 0.01, 1.1, 1.03, 0,
                                             1}) >= 0.95);
}

TEST(what_a_check_says_it_could_catch_is_caught_four_times_in_five)
{
    struct difference difference = {
        .error = 0.03 * sqrt(2.0 / REPEATS) * 1.05, .freedom = 14, .margin = log(1.05)};
    double slowdown = difference_detectable(&difference, SIGNIFICANCE / ROWS);
    assert_near(failing_share((struct scene){"3% noise, the stated slowdown", 0.03, 1 + slowdown, 1, 0, 1}),
                0.8, 0.05);
}

/* Each run is 1% off as a whole, besides the 1% between its repeats. */
static GArray *history(guint32 seed, int step_at, double step, double drift)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct level levels[RUNS];
    for (int i = 0; i < RUNS; i++)
        levels[i] =
            level_of(noisy_run(random, (i >= step_at ? step : 1) * (1 + drift * i / (RUNS - 1)), 0.01, 0.01));
    forget_series();
    return shifts_find(levels, RUNS, 1, log(1.02));
}

TEST(steps_and_drift_are_found_and_noise_is_not)
{
    int placed = 0;
    int quiet = 0;
    int drifting = 0;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        int at = 10 + (int)seed % 80;
        g_autoptr(GArray) stepped = history(seed, at, 1.05, 0);
        g_autoptr(GArray) flat = history(seed + SEEDS, 0, 1, 0);
        g_autoptr(GArray) creeping = history(seed + 2 * SEEDS, 0, 1, 0.08);
        const struct shift *step = stepped->len == 1 ? &g_array_index(stepped, struct shift, 0) : NULL;
        const struct shift *creep = creeping->len == 1 ? &g_array_index(creeping, struct shift, 0) : NULL;
        placed += step && step->first == step->last && ABS((int)step->first - at) <= 2 &&
                  fabs(step->log_slowdown - log(1.05)) < 0.015;
        quiet += flat->len == 0;
        drifting += creep && creep->last > creep->first && fabs(creep->log_slowdown - log(1.08)) < 0.02;
    }
    print_message("# of %d seeds: step placed %d, none in noise %d, drift found %d\n", SEEDS, placed, quiet,
                  drifting);
    assert_true(placed >= SEEDS * 95 / 100 && quiet >= SEEDS * 98 / 100 && drifting >= SEEDS * 95 / 100);
}

TEST(a_drift_that_levels_off_is_found_whole)
{
    for (guint32 seed = 0; seed < 20; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        struct level levels[RUNS];
        for (int i = 0; i < RUNS; i++)
            levels[i] = level_of(noisy_run(random, 1 + 0.04 * CLAMP(i - 30, 0, 30) / 30, 0.01, 0.002));
        g_autoptr(GArray) shifts = shifts_find(levels, RUNS, ROWS, log(1.02));
        assert_int_equal(shifts->len, 1);
        assert_near(g_array_index(shifts, struct shift, 0).log_slowdown, log(1.04), 0.004);
        assert_near(g_array_index(shifts, struct shift, 0).last, 60.0, 6);
    }
}

RUN_TESTS(CASE(a_slower_repeat_never_turns_a_failure_into_a_pass),
          CASE(nor_does_it_while_drift_is_allowed_for), CASE(a_drift_that_levels_off_is_found_whole),
          CASE(known_answers), CASE(direction_and_the_timers_step), CASE(holm_steps_down), CASE(error_rates),
          CASE(drift_between_two_runs_is_allowed_for_and_hides_no_large_change),
          CASE(what_a_check_says_it_could_catch_is_caught_four_times_in_five),
          CASE(steps_and_drift_are_found_and_noise_is_not))
