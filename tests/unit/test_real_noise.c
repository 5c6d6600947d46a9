/*
 * check, ab and --precision replayed on real repeats, or on those of the file that REPEATS_FILE names.
 * docs/statistics.md quotes what this prints.
 */
#include "support.h"

#include "analysis/drift_allowance.h"
#include "analysis/holm.h"
#include "analysis/pairs.h"
#include "store/row_reader.h"
#include "store/run.h"

enum {
    SIDE = 10,
    ROUNDS = 30,
    MOST_ROWS = 64
};

static struct run *real;
static GPtrArray *made;

static bool take(const struct row *row, const char *path, unsigned line, void *run, GError **error)
{
    (void)path, (void)line;
    return run_add_row(run, row, error) != NULL;
}

static guint load(void)
{
    if (g_getenv("EMULATED"))
        skip();
    if (!real) {
        made = g_ptr_array_new_with_free_func(series_free);
        real = run_new(".", facts_new());
        g_autofree char *own = g_build_filename(g_getenv("ROOT") ? g_getenv("ROOT") : ".",
                                                "tests/fixtures/h100-60-repeats.csv", NULL);
        assert_true(rows_read(g_getenv("REPEATS_FILE") ? g_getenv("REPEATS_FILE") : own, take, real, NULL));
    }
    assert_true(real->series->len <= MOST_ROWS);
    return ((struct series *)real->series->pdata[0])->values->len;
}

static const struct series *side_of(guint index, const guint *picks, int count, double slower)
{
    const struct series *whole = real->series->pdata[index];
    struct row row = row_make(whole->key, whole->unit, 0);
    struct series *series = series_new(&row);
    for (row.step = whole->step; row.repeat++ < count;) {
        row.median = series_value(whole, picks[row.repeat - 1]) * pow(slower, -series_direction(whole));
        series_add(series, &row);
    }
    series_summarise(series);
    g_ptr_array_add(made, series);
    return series;
}

/* Whether the slowed row is named; with none slowed, whether any is. */
static bool fails(const guint *old, const guint *new, bool paired, guint slowed, double slower)
{
    guint count = real->series->len;
    struct difference differences[MOST_ROWS];
    struct difference *pointers[MOST_ROWS] = {0};
    struct pair_row pairs[MOST_ROWS] = {0};
    for (guint i = 0; i < count; i++) {
        pairs[i] = (struct pair_row){side_of(i, old, paired ? ROUNDS : SIDE, 1),
                                     side_of(i, new, paired ? ROUNDS : SIDE, i == slowed ? slower : 1), 0.05,
                                     pointers[i] = &differences[i]};
        differences[i] = difference_between(level_of(pairs[i].before), pairs[i].after, 0.05);
    }
    if (paired) {
        pairs_judge(pairs, count, ROUNDS);
    } else {
        differences_allow_for_drift(pointers, count);
        differences_judge(pointers, count, SIGNIFICANCE);
    }
    bool named = false;
    for (guint i = 0; i < count; i++)
        named |= differences[i].verdict == VERDICT_WORSE && (slower == 1 || i == slowed);
    g_ptr_array_set_size(made, 0);
    return named;
}

/* Every two stretches of ten repeats, either way round. */
static double check_share(double slower)
{
    guint stretches = load() / SIDE;
    guint failures = 0;
    guint trials = 0;
    for (guint pair = 0; pair < stretches * stretches; pair++) {
        guint picks[2][SIDE];
        for (guint i = 0; i < SIDE; i++) {
            picks[0][i] = pair / stretches * SIDE + i;
            picks[1][i] = pair % stretches * SIDE + i;
        }
        for (guint row = 0; picks[0][0] != picks[1][0] && row < (slower == 1 ? 1 : real->series->len);
             row++, trials++)
            failures += fails(picks[0], picks[1], false, row, slower);
    }
    print_message("# check, %.0f%% slower: %.1f%% of %u fail\n", 100 * (slower - 1),
                  100.0 * failures / trials, trials);
    return (double)failures / trials;
}

/* Ten repeats in a row from every start, against ten from every other start, either way round. */
TEST(check_between_any_two_windows)
{
    guint starts = load() - SIDE + 1;
    /* Windows that share repeats are more alike than two runs, and so are counted apart. */
    guint failures[2] = {0};
    guint trials[2] = {0};
    guint caught[2] = {0};
    for (guint pair = 0; pair < starts * starts; pair++) {
        guint picks[2][SIDE];
        for (guint i = 0; i < SIDE; i++) {
            picks[0][i] = pair / starts + i;
            picks[1][i] = pair % starts + i;
        }
        int gap = ABS((int)picks[0][0] - (int)picks[1][0]);
        trials[gap < SIDE] += gap > 0;
        failures[gap < SIDE] += gap > 0 && fails(picks[0], picks[1], false, 0, 1);
        for (int size = 0; gap >= SIDE && size < 2; size++)
            caught[size] += fails(picks[0], picks[1], false, trials[0] % real->series->len, size ? 1.2 : 1.1);
    }
    print_message("# check, any two windows: %u of %u fail that share no repeat, and %u of %u that overlap\n",
                  failures[0], trials[0], failures[1], trials[1]);
    print_message("# check, windows that share no repeat: 10%% slower is caught in %.1f%%, 20%% in %.1f%%\n",
                  100.0 * caught[0] / trials[0], 100.0 * caught[1] / trials[0]);
    assert_true(failures[0] <= trials[0] * 0.01 && failures[1] <= trials[1] * 0.01);
    assert_true(caught[0] >= trials[0] * 0.5 && caught[1] >= trials[0] * 0.85);
}

/* Neighbouring repeats are a round, and which of the two is the new side is drawn as ab draws it. */
static double ab_share(double slower)
{
    enum {
        TRIALS = 600
    };
    guint spare = load() - 2 * ROUNDS;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint failures = 0;
    for (guint trial = 0; trial < TRIALS; trial++) {
        guint picks[2][ROUNDS];
        guint start = (guint)g_rand_int_range(random, 0, (gint32)spare + 1);
        for (guint round = 0, first = 0; round < ROUNDS; round++) {
            first = round % 2 ? !first : (guint)g_rand_boolean(random);
            picks[first][round] = start + 2 * round;
            picks[!first][round] = start + 2 * round + 1;
        }
        failures += fails(picks[0], picks[1], true, trial % real->series->len, slower);
    }
    print_message("# ab, %.0f%% slower: %.1f%% of %d fail\n", 100 * (slower - 1), 100.0 * failures / TRIALS,
                  TRIALS);
    return (double)failures / TRIALS;
}

TEST(check_on_real_repeats)
{
    assert_true(check_share(1) <= 0.01);
    assert_true(check_share(1.1) >= 0.5);
    assert_true(check_share(1.2) >= 0.9);
}

TEST(ab_on_real_repeats)
{
    assert_true(ab_share(1) <= 0.01);
    assert_true(ab_share(1.1) >= 0.8);
    assert_true(ab_share(1.2) >= 0.97);
}

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static void add_noisy(struct series *series, GRand *random, double level, double noise)
{
    struct row row = row_make(series->key, "ns", (int)series->values->len + 1);
    row.median = level * exp(noise * normal(random));
    series_add(series, &row);
    series_summarise(series);
}

static struct series *empty_series(void)
{
    struct row row = row_make(row_key_make("s", "b", "v", 0, "m", "host"), "ns", 0);
    g_ptr_array_add(made, series_new(&row));
    return made->pdata[made->len - 1];
}

/* The worst case for a false alarm is a slowdown of exactly the threshold. */
TEST(looking_again_and_again_keeps_the_level)
{
    enum {
        TRIALS = 4000
    };
    load();
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int failures = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct series *sides[] = {empty_series(), empty_series()};
        for (int i = 0; i < 2 * ROUNDS; i++)
            add_noisy(sides[i % 2], random, i % 2 ? 1050 : 1000, 0.03);
        struct difference difference;
        pairs_judge(&(struct pair_row){sides[0], sides[1], 0.05, &difference}, 1, ROUNDS);
        failures += difference.verdict == VERDICT_WORSE;
        g_ptr_array_set_size(made, 0);
    }
    print_message("# ab, one row exactly at the threshold: %.1f%% fail\n", 100.0 * failures / TRIALS);
    assert_true(failures <= TRIALS * SIGNIFICANCE * 1.1);
}

TEST(intervals_that_stop_when_narrow_still_cover)
{
    enum {
        TRIALS = 2000,
        MOST_REPEATS = 60
    };
    static const double noises[] = {0.005, 0.01, 0.015, 0.02, 0.03, 0.05, 0.1};
    load();
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (guint first = 3; first <= 5; first += 2) {
        int fewest = TRIALS;
        for (size_t n = 0; n < G_N_ELEMENTS(noises); n++) {
            int covered = 0;
            for (int trial = 0; trial < TRIALS; trial++) {
                struct series *series = empty_series();
                series->stopped_by_data = true;
                while (series->values->len < first ||
                       (series_imprecision(series) > 0.02 && series->values->len < MOST_REPEATS))
                    add_noisy(series, random, 1000, noises[n]);
                covered += series->ci_low <= 1000 && 1000 <= series->ci_high;
                g_ptr_array_set_size(made, 0);
            }
            fewest = MIN(fewest, covered);
        }
        print_message("# --precision 2%% from %u repeats: at the worst noise, %.1f%% cover\n", first,
                      100.0 * fewest / TRIALS);
        assert_true(fewest >= TRIALS * 93 / 100);
    }
}

RUN_TESTS(CASE(check_on_real_repeats), CASE(check_between_any_two_windows), CASE(ab_on_real_repeats),
          CASE(looking_again_and_again_keeps_the_level), CASE(intervals_that_stop_when_narrow_still_cover))
