/* What must hold of every verdict, over seeded runs. */
#include "generated_run.h"
#include "support.h"

#include "analysis/check.h"
#include "analysis/ranking.h"
#include "analysis/standings.h"
#include "stats/order.h"

enum {
    TRIALS = 400,
    BOARD_MISHAP_COUNT = 4
};

enum harm {
    HARM_WORSE,
    HARM_ONE_REPEAT_WORSE,
    HARM_ONE_REPEAT_ZERO,
    HARM_LOST,
    HARM_FLAGGED,
    HARM_COUNT
};

/* What a measurement can add to a row, as against the flags that say what kind of row it is. Those of the
 * board come first. */
static const enum flag MISHAPS[] = {FLAG_BUSY,    FLAG_HOT,          FLAG_OVER_CURRENT, FLAG_THROTTLED,
                                    FLAG_CRASHED, FLAG_SHORT,        FLAG_BACKGROUND,   FLAG_STALLED,
                                    FLAG_PARTIAL, FLAG_CPU_FALLBACK, FLAG_FEW_FRAMES,   FLAG_WORK_PENDING};

static int pick(GRand *random, int count)
{
    return g_rand_int_range(random, 0, count);
}

static void do_harm(GRand *random, struct generated_row *row, enum metric metric, enum harm harm)
{
    double factor = exp(fabs(normal(random)) * (pick(random, 2) ? 0.1 : 2));
    factor = metric == RATE ? 1 / factor : factor;
    double *one = &row->values[pick(random, REPEAT_COUNT)];
    for (int repeat = 0; harm == HARM_WORSE && repeat < REPEAT_COUNT; repeat++)
        row->values[repeat] *= factor;
    if (harm == HARM_ONE_REPEAT_WORSE || harm == HARM_ONE_REPEAT_ZERO)
        *one *= harm == HARM_ONE_REPEAT_ZERO && metric == RATE ? 0 : factor;
    enum flag mishap = MISHAPS[pick(random, metric == POWER ? BOARD_MISHAP_COUNT : G_N_ELEMENTS(MISHAPS))];
    if (harm == HARM_FLAGGED)
        flags_add(&row->flags, mishap);
    row->is_lost |= harm == HARM_LOST;
}

/* The first setting is spared: a figure that every setting has lost is left out of the ranking for all. */
static struct generated_run troubled_run(GRand *random)
{
    struct generated_run run = generate_run(random, 2 + pick(random, MOST_SETTINGS - 1), 1.5);
    for (int count = pick(random, 3); count > 0; count--) {
        enum metric metric = pick(random, CALL);
        do_harm(random, &run.rows[1 + pick(random, run.setting_count - 1)][metric], metric,
                pick(random, HARM_COUNT));
    }
    return run;
}

static struct goal any_goal(GRand *random)
{
    struct goal goal = GOAL_NONE;
    while (!goal_is_given(&goal)) {
        goal.deadline_ns = pick(random, 2) ? g_rand_double_range(random, 15e6, 40e6) : NAN;
        goal.max_watts = pick(random, 2) ? g_rand_double_range(random, 8, 18) : NAN;
        goal.min_rate = pick(random, 2) ? g_rand_double_range(random, 18, 35) : NAN;
    }
    return goal;
}

/* In the order of enum check_outcome, so that more is better. */
static int gate_outcome(const struct generated_run *before, const struct generated_run *after,
                        GRand *shuffler)
{
    g_autoptr(Run) baseline = generated_load(before, shuffler);
    g_autoptr(Run) run = generated_load(after, shuffler);
    g_autoptr(GPtrArray) baselines = g_ptr_array_new();
    g_ptr_array_add(baselines, baseline);
    g_autoptr(Gate) gate = gate_of_config(NULL);
    g_autoptr(Check) check = check_make(baselines, run, gate, NULL);
    assert_non_null(check);
    return check_outcome(check, false);
}

/* The same again, in which one row is harmed time after time. The others stay as they were, and decide
 * nothing. */
static void harm_a_gated_row(GRand *random, bool is_pair, int *failure_count)
{
    struct generated_run before = generate_run(random, 1, 1);
    before.is_side = is_pair;
    struct generated_run after = before;
    enum metric metric = (enum metric[]){P50, RATE, CALL}[pick(random, 3)];
    struct generated_row *row = &after.rows[0][metric];
    generate_row(random, row, row->values[0] * g_rand_double_range(random, 0.8, 1.25), 0.02);
    int outcome = gate_outcome(&before, &after, NULL);
    *failure_count += outcome == CHECK_FAILS;
    for (int step = 0; step < 4; step++) {
        enum harm harm = pick(random, HARM_COUNT);
        do_harm(random, row, metric, harm);
        int later = gate_outcome(&before, &after, NULL);
        if (outcome == CHECK_FAILS || harm == HARM_LOST || (metric == RATE && harm == HARM_ONE_REPEAT_ZERO))
            assert_int_equal(later, CHECK_FAILS);
        /* A repeat that was fast and moves to the others narrows the interval, and so may settle a row. */
        if (harm == HARM_WORSE)
            assert_true(later <= outcome);
        outcome = later;
    }
}

TEST(harm_to_a_row_never_helps_it_through_check_or_ab)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int failure_count = 0;
    for (int trial = 0; trial < 2 * TRIALS; trial++)
        harm_a_gated_row(random, trial % 2, &failure_count);
    assert_in_range(failure_count, TRIALS / 4, TRIALS);
}

static bool meets(const struct generated_run *generated, const struct goal *goal, int setting)
{
    g_autoptr(Run) run = generated_load(generated, NULL);
    g_autoptr(Standings) standings = standings_of(run, goal, NULL);
    for (guint place = 0; standings && place < standings->all->len; place++)
        if (standings_at(standings, place)->result->setting == setting_name(setting))
            return standings_at(standings, place)->outcome == GOAL_MEETS;
    return false;
}

static bool is_fastest(const struct generated_run *generated, int setting)
{
    g_autoptr(Run) run = generated_load(generated, NULL);
    g_autoptr(Ranking) ranking = ranking_of(run->results);
    return ranking->ranked_count && ranking_at(ranking, 0)->result->setting == setting_name(setting);
}

TEST(harm_to_a_setting_never_makes_it_meet_a_goal_or_the_fastest)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int met_count = 0;
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        struct generated_run run = troubled_run(random);
        struct goal goal = any_goal(random);
        int setting = 1 + pick(random, run.setting_count - 1);
        bool met = meets(&run, &goal, setting);
        bool was_fastest = is_fastest(&run, setting);
        enum metric metric = pick(random, CALL);
        enum harm harm = (enum harm[]){HARM_WORSE, HARM_LOST, HARM_FLAGGED}[pick(random, 3)];
        do_harm(random, &run.rows[setting][metric], metric, harm);
        assert_true(met || !meets(&run, &goal, setting));
        assert_true(was_fastest || !is_fastest(&run, setting));
        met_count += met;
    }
    assert_in_range(met_count, TRIALS / 4, 2 * TRIALS - TRIALS / 4);
}

static char *verdicts_text(const struct generated_run *generated, const struct goal *goal, GRand *shuffler)
{
    g_autoptr(Run) run = generated_load(generated, shuffler);
    g_autoptr(Ranking) ranking = ranking_of(run->results);
    g_autoptr(Standings) standings = standings_of(run, goal, NULL);
    GString *text = g_string_new(NULL);
    for (guint place = 0; place < ranking->ranks->len; place++)
        g_string_append_printf(text, "%s ", ranking_at(ranking, place)->result->setting);
    for (guint place = 0; standings && place < standings->all->len; place++)
        g_string_append_printf(text, "%s:%d ", standings_at(standings, place)->result->setting,
                               standings_at(standings, place)->outcome);
    return g_string_free(text, FALSE);
}

TEST(the_order_of_rows_and_settings_changes_nothing)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < TRIALS; trial++) {
        struct generated_run run = troubled_run(random);
        /* Twins leave only the tie to break. */
        if (trial % 4 == 0)
            memcpy(run.rows[1], run.rows[0], sizeof run.rows[0]);
        struct goal goal = any_goal(random);
        g_autofree char *in_order = verdicts_text(&run, &goal, NULL);
        g_autofree char *shuffled = verdicts_text(&run, &goal, random);
        assert_string_equal(in_order, shuffled);

        struct generated_run later = run;
        enum metric metric = pick(random, METRIC_COUNT);
        do_harm(random, &later.rows[pick(random, run.setting_count)][metric], metric,
                pick(random, HARM_COUNT));
        run.is_side = later.is_side = trial % 2;
        assert_int_equal(gate_outcome(&run, &later, NULL), gate_outcome(&run, &later, random));
    }
}

static void assert_rows_meet(const struct generated_row *rows, const struct goal *goal)
{
    for (int metric = 0; metric < CALL; metric++)
        for (size_t i = 0; metric != POWER && i < G_N_ELEMENTS(MISHAPS); i++)
            if (flag_meaning(MISHAPS[i])->weights[FOR_GOAL] == WEIGHT_DISQUALIFIES)
                assert_false(flags_has(rows[metric].flags, MISHAPS[i]));
    double mean_rate = 0;
    struct generated_row watts = rows[POWER];
    order_sort(watts.values, REPEAT_COUNT);
    for (int repeat = 0; repeat < REPEAT_COUNT; repeat++) {
        assert_false(rows[P99].values[repeat] > goal->deadline_ns);
        assert_true(rows[RATE].is_lost || rows[RATE].values[repeat] > 0);
        mean_rate += rows[RATE].values[repeat] / REPEAT_COUNT;
    }
    assert_false(order_quantile(watts.values, REPEAT_COUNT, 0.5) > goal->max_watts);
    assert_false(mean_rate < 0.98 * goal->min_rate);
    assert_true(isnan(goal->deadline_ns) || !rows[P99].is_lost);
    assert_true(isnan(goal->deadline_ns) || !flags_has(rows[P99].flags, FLAG_WORK_PENDING));
    assert_true(isnan(goal->max_watts) || !rows[POWER].is_lost);
    assert_true(isnan(goal->min_rate) || !rows[RATE].is_lost);
}

TEST(what_is_recommended_meets_the_goal_by_its_own_rows)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    int recommended_count = 0;
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        struct generated_run generated = troubled_run(random);
        struct goal goal = any_goal(random);
        g_autoptr(Run) run = generated_load(&generated, NULL);
        g_autoptr(Standings) standings = standings_of(run, &goal, NULL);
        const struct standing *best = standings ? standings_recommended(standings) : NULL;
        if (best)
            assert_rows_meet(generated.rows[best->result->setting[0] - 'A'], &goal);
        recommended_count += best != NULL;
    }
    assert_in_range(recommended_count, TRIALS / 2, 2 * TRIALS - 20);
}

RUN_TESTS(CASE(harm_to_a_row_never_helps_it_through_check_or_ab),
          CASE(harm_to_a_setting_never_makes_it_meet_a_goal_or_the_fastest),
          CASE(the_order_of_rows_and_settings_changes_nothing),
          CASE(what_is_recommended_meets_the_goal_by_its_own_rows))
