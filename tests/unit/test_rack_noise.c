/*
 * Racks of boards whose repeats are real ones, or seeded noise. docs/statistics.md quotes what this prints
 * with THOROUGH=1.
 */
#include "support.h"

#include "analysis/rack.h"
#include "store/row_reader.h"

#include "generated_run.h"

enum {
    SIDE = 10,
    REAL_REPEATS = 60,
    WINDOWS = REAL_REPEATS - SIDE + 1,
    FULL_RACK = 20,
    THOROUGH_TIMES = 20
};

/* What is made slower: one row, on the first so many boards. */
struct scene {
    guint board_count;
    guint slowed_count;
    double slower;
    double wander; /* if above 0, the repeats are seeded, and each run of a row is off by this much */
};

static struct run *real;
static struct run *windows[WINDOWS];

static bool take(const struct row *row, const char *path, unsigned line, void *run, GError **error)
{
    (void)path, (void)line;
    return run_add_row(run, row, error) != NULL;
}

static void add_series(struct run *run, const struct series *model, const double *values, double slower)
{
    struct row row = row_make(model->key, model->unit, 0);
    struct series *series = NULL;
    row.step = model->step;
    for (row.repeat = 1; row.repeat <= SIDE; row.repeat++) {
        row.median = values[row.repeat - 1] * pow(slower, -series_direction(model));
        series = run_add_row(run, &row, NULL);
    }
    series_summarise(series);
}

static struct run *window_run(guint start, guint slowed_row, double slower)
{
    struct run *run = run_new(".", facts_new());
    for (guint i = 0; i < real->series->len; i++) {
        const struct series *whole = real->series->pdata[i];
        add_series(run, whole, &g_array_index(whole->values, double, start), i == slowed_row ? slower : 1);
    }
    return run;
}

static struct run *wandering_run(GRand *random, double wander)
{
    struct run *run = run_new(".", facts_new());
    for (guint i = 0; i < real->series->len; i++) {
        double level = 1e6 * exp(wander * normal(random));
        double values[SIDE];
        for (int repeat = 0; repeat < SIDE; repeat++)
            values[repeat] = level * exp(0.01 * normal(random));
        add_series(run, real->series->pdata[i], values, 1);
    }
    return run;
}

static void load(void)
{
    if (g_getenv("EMULATED"))
        skip();
    if (real)
        return;
    real = run_new(".", facts_new());
    g_autofree char *path = g_build_filename(g_getenv("ROOT") ? g_getenv("ROOT") : ".",
                                             "tests/fixtures/h100-60-repeats.csv", NULL);
    assert_true(rows_read(path, take, real, NULL));
    for (guint start = 0; start < WINDOWS; start++)
        windows[start] = window_run(start, 0, 1);
}

static struct check *check_of(struct run *before, const struct run *after)
{
    g_autoptr(Gate) gate = gate_of_config(NULL);
    g_autoptr(GPtrArray) baselines = g_ptr_array_new();
    g_ptr_array_add(baselines, before);
    struct check *check = check_make(baselines, after, gate, NULL);
    assert_non_null(check);
    return check;
}

static struct run *kept(GPtrArray *runs, struct run *run)
{
    g_ptr_array_add(runs, run);
    return run;
}

/* Two windows of ten repeats in a row that share none, as two runs of a board would not. */
static struct check *check_of_windows(GRand *random, guint slowed_row, double slower, GPtrArray *runs)
{
    int before = 0;
    int after = 0;
    while (ABS(before - after) < SIDE) {
        before = g_rand_int_range(random, 0, WINDOWS);
        after = g_rand_int_range(random, 0, WINDOWS);
    }
    if (slower == 1)
        return check_of(windows[before], windows[after]);
    return check_of(windows[before], kept(runs, window_run((guint)after, slowed_row, slower)));
}

/* With a row slowed, whether a board that has that is failed for it; otherwise whether the rack fails at all.
 */
static bool fails(GRand *random, struct scene scene, guint slowed_row)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    g_autoptr(Rack) rack = rack_new();
    for (guint b = 0; b < scene.board_count; b++) {
        struct check *check;
        if (scene.wander > 0) {
            struct run *before = kept(runs, wandering_run(random, scene.wander));
            check = check_of(before, kept(runs, wandering_run(random, scene.wander)));
        } else {
            check = check_of_windows(random, slowed_row, b < scene.slowed_count ? scene.slower : 1, runs);
        }
        g_ptr_array_add(rack->boards, rack_board_of_check("board", check));
    }
    rack_judge(rack);
    if (!scene.slowed_count)
        return rack_outcome(rack, false) == CHECK_FAILS;
    for (guint b = 0; b < scene.slowed_count; b++) {
        const struct comparison *gated = ((struct rack_board *)rack->boards->pdata[b])->check->gated;
        for (guint i = 0; i < gated->counts[VERDICT_WORSE]; i++)
            if (row_key_equal(((struct change *)gated->changes->pdata[i])->before,
                              real->series->pdata[slowed_row]))
                return true;
    }
    return false;
}

static double failing_share(struct scene scene, guint trials)
{
    load();
    if (g_getenv("THOROUGH"))
        trials *= THOROUGH_TIMES;
    g_autoptr(GRand) random = g_rand_new_with_seed(scene.board_count);
    guint failures = 0;
    for (guint trial = 0; trial < trials; trial++)
        failures += fails(random, scene, trial % real->series->len);
    print_message("# %s, %u boards, %u of them %.0f%% slower: %u of %u fail, %.2f%%\n",
                  scene.wander > 0 ? "wandering runs" : "real repeats", scene.board_count, scene.slowed_count,
                  100 * (scene.slower - 1), failures, trials, 100.0 * failures / trials);
    return (double)failures / trials;
}

TEST(more_boards_bring_no_more_false_alarms_on_real_repeats)
{
    double alone = failing_share((struct scene){1, 0, 1}, 400);
    assert_true(failing_share((struct scene){FULL_RACK, 0, 1}, 50) <= alone);
    if (!g_getenv("THOROUGH"))
        return;
    assert_true(failing_share((struct scene){2, 0, 1}, 100) <= alone);
    assert_true(failing_share((struct scene){6, 0, 1}, 50) <= alone);
}

/* These fail a lone board often, and would fail nearly every rack if its boards were judged one by one. */
TEST(nor_on_boards_that_wander_from_run_to_run)
{
    double alone = failing_share((struct scene){1, 0, 1, 0.02}, 60);
    assert_true(failing_share((struct scene){FULL_RACK, 0, 1, 0.02}, 10) <= alone);
    if (!g_getenv("THOROUGH"))
        return;
    assert_true(failing_share((struct scene){2, 0, 1, 0.02}, 60) <= alone);
    assert_true(failing_share((struct scene){6, 0, 1, 0.02}, 10) <= alone);
}

TEST(a_rack_still_catches_what_is_real)
{
    assert_true(failing_share((struct scene){FULL_RACK, FULL_RACK, 1.1}, 9) >= 0.6);
    assert_true(failing_share((struct scene){FULL_RACK, 1, 1.3}, 9) >= 0.6);
    if (g_getenv("THOROUGH"))
        assert_true(failing_share((struct scene){FULL_RACK, 1, 1.2}, 9) >= 0.6);
}

RUN_TESTS(CASE(more_boards_bring_no_more_false_alarms_on_real_repeats),
          CASE(nor_on_boards_that_wander_from_run_to_run), CASE(a_rack_still_catches_what_is_real))
