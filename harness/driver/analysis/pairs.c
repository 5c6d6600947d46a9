#include "analysis/pairs.h"

#include "analysis/holm.h"
#include "stats/order.h"

#include <math.h>

/* The median of |b - (a + c) / 2| for three standard normal values. */
#define MEDIAN_MISS 0.826

enum {
    /* Fewer give the test almost no degrees of freedom. */
    FEWEST_PAIRS = 4
};

/*
 * Of 30 rounds, the looks are at 5, 10, 15, 22 and 30, and the early ones take only a clear case. The levels
 * sum to a little over SIGNIFICANCE; since the looks share their data, the risk of a false alarm stays under
 * it.
 */
static const struct {
    double share_of_rounds;
    double significance;
} LOOKS[] = {{1 / 6.0, 0.001}, {1 / 3.0, 0.003}, {0.5, 0.005}, {0.73, 0.008}, {1, 0.034}};

static int round_of(size_t look, int rounds)
{
    return CLAMP((int)lround(LOOKS[look].share_of_rounds * rounds), MIN(FEWEST_PAIRS, rounds), rounds);
}

bool pairs_is_look(int done, int rounds)
{
    bool is_look = false;
    for (size_t look = 0; look < G_N_ELEMENTS(LOOKS); look++)
        is_look |= round_of(look, rounds) == done;
    return is_look;
}

/*
 * The noise of a side from round to round, as a share: from how far each figure lies off the line between its
 * neighbours, which a drift leaves alone. 0 if there are too few.
 */
static double round_deviation(const struct series *side, int last_round)
{
    g_autofree double *misses = g_new(double, side->values->len);
    size_t count = 0;
    for (guint i = 1; i + 1 < side->values->len && series_repeat(side, i + 1) <= last_round; i++) {
        double line = (series_value(side, i - 1) + series_value(side, i + 1)) / 2;
        misses[count++] = fabs(series_value(side, i) / line - 1);
    }
    return count ? order_median(misses, count) / MEDIAN_MISS : 0;
}

/* The new side over the old, in each round up to that one which both have. */
static struct series *ratios_until(const struct pair_row *row, int last_round)
{
    const struct series *before = row->before;
    const struct series *after = row->after;
    /* A scratch row: the loop gives it each round's number, and that round's ratio as its median. */
    struct row ratio = row_make(after->key, after->unit, 0);
    struct series *ratios = series_new(&ratio);
    /* The timer's resolution as a share, times √2 because both sides are rounded. It is the old side's, so
     * that a slower new side changes nothing but the ratios. */
    ratio.step = G_SQRT2 * before->step / before->median;
    guint new_index = 0;
    for (guint old_index = 0; old_index < before->values->len; old_index++) {
        int round = series_repeat(before, old_index);
        if (round > last_round)
            break;
        while (new_index < after->values->len && series_repeat(after, new_index) < round)
            new_index++;
        bool new_side_has_round = new_index < after->values->len && series_repeat(after, new_index) == round;
        if (!new_side_has_round)
            continue;
        ratio.repeat = round;
        ratio.median = series_value(after, new_index) / series_value(before, old_index);
        series_add(ratios, &ratio);
    }
    series_summarise(ratios);
    return ratios;
}

/* The difference points to its series of ratios, which `made` takes over. */
static struct difference difference_until(const struct pair_row *row, int last_round, GPtrArray *made)
{
    struct series *ratios = ratios_until(row, last_round);
    g_ptr_array_add(made, ratios);
    if (!ratios->values->len)
        return (struct difference){
            .log_slowdown = NAN, .margin = log1p(row->threshold), .verdict = VERDICT_UNCLEAR};
    double least_deviation = round_deviation(row->before, last_round);
    return difference_of_pairs(ratios, least_deviation, row->threshold);
}

void pairs_judge(const struct pair_row *rows, guint count, int rounds)
{
    g_autofree struct difference *at_look = g_new(struct difference, count);
    g_autofree struct difference **pointers = g_new(struct difference *, count);
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func(series_free);
    int done = 0;
    for (guint i = 0; i < count; i++) {
        /* All rounds give the interval. Its verdict starts as unclear, and only the looks change that. */
        *rows[i].difference = difference_until(&rows[i], G_MAXINT, made);
        /* The ratios are freed on return, so nothing may look for pairs again. An interval needs none. */
        rows[i].difference->after = NULL;
        rows[i].difference->is_paired = false;
        pointers[i] = &at_look[i];
        done = MAX(done, series_repeat(rows[i].after, rows[i].after->values->len - 1));
    }
    for (size_t look = 0; look < G_N_ELEMENTS(LOOKS) && round_of(look, rounds) <= done; look++) {
        for (guint i = 0; i < count; i++)
            at_look[i] = difference_until(&rows[i], round_of(look, rounds), made);
        differences_judge(pointers, count, LOOKS[look].significance);
        /* A verdict stands, except that a row found the same or better can still turn out worse. */
        for (guint i = 0; i < count; i++)
            if (rows[i].difference->verdict == VERDICT_UNCLEAR || at_look[i].verdict == VERDICT_WORSE)
                rows[i].difference->verdict = at_look[i].verdict;
    }
}
