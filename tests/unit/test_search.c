/*
 * tune's search, replayed on grids that others recorded on real boards. They lie in ../shared/data, or in the
 * folder that GRIDS names. docs/guides/setting.md quotes what this prints.
 */
#include "support.h"

#include "analysis/search.h"
#include "stats/order.h"

enum {
    BUDGET = 15,
    SEEDS = 20
};

struct outcome {
    double excess_sum;
    int met;
    int trials;
};

static char **lines_of(const char *name)
{
    g_autofree char *path = g_getenv("GRIDS") ? g_build_filename(g_getenv("GRIDS"), name, NULL)
                                              : g_build_filename(g_getenv("ROOT") ? g_getenv("ROOT") : ".",
                                                                 "../shared/data", name, NULL);
    g_autofree char *text = NULL;
    return !g_getenv("EMULATED") && g_file_get_contents(path, &text, NULL, NULL)
               ? g_strsplit(g_strstrip(text), "\n", -1)
               : NULL;
}

static void add_point(GArray *grid, double gpu_hz, double emc_hz, double cpu_hz, double time_ns,
                      double joules)
{
    struct trial_point point = {.time_ns = time_ns, .watts = joules / time_ns * 1e9, .joules = joules};
    point.hz[DOMAIN_GPU] = gpu_hz;
    point.hz[DOMAIN_EMC] = emc_hz;
    point.hz[DOMAIN_CPU] = cpu_hz;
    g_array_append_val(grid, point);
}

static double cost_of(const struct trial_point *point, double deadline_ns)
{
    return isnan(deadline_ns) ? point->time_ns : point->time_ns <= deadline_ns ? point->joules : INFINITY;
}

/* The search sees only what it has asked for, and the top clocks, which tune always measures. */
static double search(const GArray *grid, double deadline_ns, guint32 seed)
{
    const struct trial_point *truth = (const struct trial_point *)(void *)grid->data;
    g_autofree struct trial_point *seen = g_new(struct trial_point, grid->len);
    int index = 0;
    for (guint i = 0; i < grid->len; i++) {
        seen[i] = truth[i];
        seen[i].time_ns = seen[i].watts = seen[i].joules = NAN;
        if (truth[i].hz[0] + truth[i].hz[1] + truth[i].hz[2] >
            truth[index].hz[0] + truth[index].hz[1] + truth[index].hz[2])
            index = (int)i;
    }
    double best = INFINITY;
    for (int tried = 0; tried <= BUDGET && index >= 0; tried++) {
        seen[index] = truth[index];
        seen[index].is_spent = true;
        best = fmin(best, cost_of(&truth[index], deadline_ns));
        index = search_next(seen, grid->len, (struct search_limits){deadline_ns, NAN, NAN}, seed);
    }
    return best;
}

static void replay(const GArray *grid, double deadline_ns, struct outcome *outcome)
{
    double least = INFINITY;
    for (guint i = 0; i < grid->len; i++)
        least = fmin(least, cost_of(&g_array_index(grid, struct trial_point, i), deadline_ns));
    for (guint32 seed = 1; seed <= SEEDS; seed++) {
        double found = search(grid, deadline_ns, seed);
        outcome->trials++;
        outcome->met += isfinite(found);
        outcome->excess_sum += isfinite(found) ? found / least - 1 : 0;
    }
}

static void replay_deadlines(const char *name, const GArray *grid)
{
    g_autofree double *times_ns = g_new(double, grid->len);
    for (guint i = 0; i < grid->len; i++)
        times_ns[i] = g_array_index(grid, struct trial_point, i).time_ns;
    order_sort(times_ns, grid->len);
    struct outcome outcome = {0};
    for (int tenths = 1; tenths <= 7; tenths++)
        replay(grid, order_quantile(times_ns, grid->len, tenths / 10.0), &outcome);
    print_message("# %s, %u settings: %.1f%% over the least energy; the deadline met in %d of %d\n", name,
                  grid->len, 100 * outcome.excess_sum / outcome.met, outcome.met, outcome.trials);
    assert_true(outcome.excess_sum / outcome.met <= 0.07 && outcome.met >= 0.97 * outcome.trials);
}

static double cell(char **cells, int column)
{
    return g_ascii_strtod(cells[column], NULL);
}

TEST(it_comes_near_the_least_energy_on_a_tx2)
{
    static const char *const networks[] = {"inceptionv3_200x200", "inceptionv3_600x600", "xception_400x400",
                                           "xception_800x800"};
    for (size_t n = 0; n < G_N_ELEMENTS(networks); n++) {
        char name[64];
        g_snprintf(name, sizeof name, "tx2-grid/%s.csv", networks[n]);
        g_auto(GStrv) lines = lines_of(name);
        if (!lines)
            skip();
        g_autoptr(GArray) grid = g_array_new(FALSE, FALSE, sizeof(struct trial_point));
        for (char **line = lines; line && *++line;) {
            g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
            if (cell(cells, 7) + cell(cells, 8) + cell(cells, 9) == 3)
                add_point(grid, cell(cells, 12), cell(cells, 14), 1e3 * cell(cells, 10),
                          1e9 * cell(cells, 15), cell(cells, 16));
        }
        replay_deadlines(networks[n], grid);
    }
}

TEST(a_top_memory_clock_that_is_slower_does_not_mislead_it)
{
    g_auto(GStrv) lines = lines_of("orin-nano-grid.csv");
    if (!lines)
        skip();
    g_autoptr(GArray) grid = g_array_new(FALSE, FALSE, sizeof(struct trial_point));
    for (char **line = lines; line && *++line;) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        /* The file has no watts, and the search for the fastest needs none. */
        if (g_str_equal(cells[0], "cproxyv2"))
            add_point(grid, 1e6 * cell(cells, 2), 1e6 * cell(cells, 1), 0, 1e3 * cell(cells, 5),
                      cell(cells, 5));
    }
    struct outcome outcome = {0};
    replay(grid, NAN, &outcome);
    print_message("# Orin Nano, %u settings: %.1f%% over the least time\n", grid->len,
                  100 * outcome.excess_sum / SEEDS);
    assert_near(outcome.excess_sum, 0, 1e-9);
}

/* With a memory clock that is slower at its top, and 1% of noise. */
TEST(it_comes_near_the_least_energy_on_a_made_up_board)
{
    if (g_getenv("EMULATED"))
        skip();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) grid = g_array_new(FALSE, FALSE, sizeof(struct trial_point));
    for (int i = 0; i < 8 * 4 * 8; i++) {
        double gpu = (3 + i % 8) / 10.0;
        double emc = (int)(1 + i / 8 % 4) / 4.0;
        double cpu = (int)(3 + i / 32) / 10.0;
        double time_s = (2 + 10 / gpu + 3 / emc + 4 / cpu + 3 * (emc == 1)) *
                        g_rand_double_range(random, 0.99, 1.01) / 1e3;
        add_point(grid, 1e9 * gpu, 3e9 * emc, 2e9 * cpu, 1e9 * time_s,
                  time_s * (3 + 9 * pow(gpu, 3) + 2 * emc + 4 * pow(cpu, 3)));
    }
    replay_deadlines("a made-up board", grid);
}

TEST(it_keeps_away_from_clocks_at_which_the_program_fails)
{
    enum {
        STEPS = 8
    };
    int failures = 0;
    for (guint32 seed = 1; seed <= SEEDS; seed++) {
        struct trial_point points[STEPS * STEPS];
        for (int i = 0; i < STEPS * STEPS; i++)
            points[i] = (struct trial_point){
                0, {1e8 * (3 + i % STEPS), 0, 2e8 * (int)(3 + i / STEPS)}, false, NAN, NAN, NAN};
        for (int tried = 0, index = STEPS * STEPS - 1; tried <= BUDGET && index >= 0; tried++) {
            struct trial_point *point = &points[index];
            point->is_spent = true;
            failures += point->hz[0] < 6e8;
            if (point->hz[0] >= 6e8)
                *point = (struct trial_point){0,
                                              {point->hz[0], 0, point->hz[2]},
                                              true,
                                              1e16 / point->hz[0],
                                              point->hz[0] * point->hz[0] / 1e17,
                                              point->hz[0] / 1e10};
            index = search_next(points, STEPS * STEPS, (struct search_limits){3e7, NAN, NAN}, seed);
        }
    }
    /* The least energy lies at the edge of the failures, so some are the price of finding it. */
    assert_in_range(failures, 0, SEEDS * BUDGET / 2);
}

RUN_TESTS(CASE(it_keeps_away_from_clocks_at_which_the_program_fails),
          CASE(it_comes_near_the_least_energy_on_a_tx2),
          CASE(a_top_memory_clock_that_is_slower_does_not_mislead_it),
          CASE(it_comes_near_the_least_energy_on_a_made_up_board))
