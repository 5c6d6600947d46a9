/*
 * The chip, its heat sink and its enclosure each warm with a time constant. One or two are fitted, and the
 * end counts as known if every curve that fits about as well ends near it: a profile-likelihood interval.
 */
#include "analysis/warming.h"

#include "stats/order.h"

#include <math.h>

enum {
    FEWEST_READINGS = 20,
    MOST_BINS = 100,
    TWO_TERM_UNKNOWNS = 5
};

/* Before this, a chip's own quick rise looks just like the whole board's. */
#define SHORTEST_LOAD_S 140.0
/* The chip's step at the start is left out. */
#define SKIPPED_SHARE 0.1
#define LONGEST_SKIP_S 20.0
#define SHORTEST_TIME_CONSTANT_SHARE (1 / 40.0)
#define LONGEST_TIME_CONSTANT_S 7200.0
#define SEALED_BOX_TIME_CONSTANT_S 6000.0
#define QUICK_TERMS_SHARE 0.05
/* What has not settled after this long follows the room. */
#define LONGEST_WARMING_S (4 * LONGEST_TIME_CONSTANT_S)
/* A curve has bent once it has run for so many of its time constants, or has only this far left to go. */
#define BENT_TIME_CONSTANTS 2.25
#define LITTLE_LEFT_C 1.0

/* Each is a difference of squared errors, in variances of the noise. */
#define SECOND_TERM_EVIDENCE 9.0
#define PLAUSIBLE_EXCESS 6.0
#define SLOWER_TERM_SUSPICION 2.0

/* Below this, what is left is the sensor's steps and no noise. */
#define LEAST_NOISE_C 0.03
#define MOST_CORRELATION 0.9
#define MOST_MISFIT_C 1.0

/* A room's draughts move a board by some tenths, so a curve that has gone flat is taken as it stands. */
#define SHORTEST_FLAT_LOAD_S 230.0
#define MOST_FLAT_RISE_C 0.5
#define MOST_FLAT_SLOPE_C_PER_S (0.125 / 60)

/* The means of equal shares of the points. */
static GArray *binned(const GArray *points)
{
    guint bin_count = MIN(points->len, MOST_BINS);
    GArray *bins = g_array_new(FALSE, FALSE, sizeof(struct track_point));
    for (guint bin = 0; bin < bin_count; bin++) {
        guint first = bin * points->len / bin_count;
        guint end = (bin + 1) * points->len / bin_count;
        struct track_point mean = {0};
        for (guint i = first; i < end; i++) {
            mean.time_s += g_array_index(points, struct track_point, i).time_s / (end - first);
            mean.value += g_array_index(points, struct track_point, i).value / (end - first);
        }
        g_array_append_val(bins, mean);
    }
    return bins;
}

static double residual_c(const struct decay *curve, double curve_from_s, const GArray *points, guint index)
{
    struct track_point point = g_array_index(points, struct track_point, index);
    return point.value - decay_value(curve, point.time_s - curve_from_s);
}

/* Raised for the correlation between neighbours, which makes the bins count as fewer. */
static double noise_variance(const struct decay *curve, const GArray *bins)
{
    double from_s = g_array_index(bins, struct track_point, 0).time_s;
    double products = 0;
    for (guint i = 1; i < bins->len; i++)
        products += residual_c(curve, from_s, bins, i) * residual_c(curve, from_s, bins, i - 1);
    double correlation = fmin(fmax(products / curve->squared_error, 0), MOST_CORRELATION);
    double variance =
        fmax(curve->squared_error / (bins->len - TWO_TERM_UNKNOWNS), LEAST_NOISE_C * LEAST_NOISE_C);
    return variance * (1 + correlation) / (1 - correlation);
}

/* How far a curve's end can move while it fits about as well as the best; NaN if it does not even so. */
static double end_leeway_c(const struct decay *curve, const struct decay *best, double variance)
{
    double spare_error = best->squared_error + PLAUSIBLE_EXCESS * variance - curve->squared_error;
    return spare_error >= 0 ? sqrt(spare_error * curve->end_variance) : NAN;
}

/* The furthest from the best one's end that a plausible curve ends. */
static double end_doubt_c(const GArray *decays, const struct decay *best, double variance)
{
    double doubt_c = 0;
    for (guint i = 0; i < decays->len; i++) {
        const struct decay *other = &g_array_index(decays, struct decay, i);
        doubt_c =
            fmax(doubt_c, fabs(other->end_value - best->end_value) + end_leeway_c(other, best, variance));
    }
    return doubt_c;
}

/* An enclosure that warms behind the heat sink is the costly thing to miss, so a hint of it is enough. */
static bool hints_at_a_slower_term(const GArray *pairs, const struct decay *best, double variance)
{
    for (guint i = 0; i < pairs->len; i++) {
        const struct decay *pair = &g_array_index(pairs, struct decay, i);
        bool goes_one_way = pair->amplitudes[0] * pair->amplitudes[1] > 0;
        bool ends_elsewhere = fabs(pair->end_value - best->end_value) > WARMING_WITHIN_C;
        if (goes_one_way && ends_elsewhere &&
            best->squared_error - pair->squared_error > SLOWER_TERM_SUSPICION * variance)
            return true;
    }
    return false;
}

/*
 * The hottest end of any plausible curve that has an enclosure's slow term, however little speaks for that.
 * The first bins are left out, so that one more term is enough for the chip and its heat sink together.
 */
static double hottest_end_c(const GArray *bins, double load_s)
{
    g_autoptr(GArray) later = g_array_new(FALSE, FALSE, sizeof(struct track_point));
    guint first = (guint)(QUICK_TERMS_SHARE * bins->len);
    g_array_append_vals(later, &g_array_index(bins, struct track_point, first), bins->len - first);
    g_autoptr(GArray) pairs =
        decays_beside(later, fmax(SEALED_BOX_TIME_CONSTANT_S, load_s / 2),
                      SHORTEST_TIME_CONSTANT_SHARE * load_s, load_s / BENT_TIME_CONSTANTS);
    if (!pairs->len)
        return INFINITY;
    const struct decay *best = decays_best(pairs);
    double variance = noise_variance(best, later);
    double end_c = best->end_value;
    for (guint i = 0; i < pairs->len; i++) {
        const struct decay *pair = &g_array_index(pairs, struct decay, i);
        end_c = fmax(end_c, pair->end_value + end_leeway_c(pair, best, variance));
    }
    return end_c;
}

static struct warming fitted(const GArray *bins, double load_s)
{
    double shortest_s = SHORTEST_TIME_CONSTANT_SHARE * load_s;
    double longest_s = fmax(LONGEST_TIME_CONSTANT_S, load_s);
    g_autoptr(GArray) singles = decays_through(bins, 1, shortest_s, longest_s);
    g_autoptr(GArray) pairs = decays_through(bins, 2, shortest_s, longest_s);
    if (!singles->len || !pairs->len)
        return (struct warming){WARMING_UNSURE, load_s};
    const struct decay *best_pair = decays_best(pairs);
    double variance = noise_variance(best_pair, bins);
    bool needs_two =
        decays_best(singles)->squared_error - best_pair->squared_error > SECOND_TERM_EVIDENCE * variance;
    const GArray *family = needs_two ? pairs : singles;
    const struct decay *best = decays_best(family);

    double slow_s = best->time_constants_s[0];
    double left_c = fabs(best->amplitudes[0]) * exp(-load_s / slow_s);
    if (sqrt(fmax(best->squared_error, 0) / bins->len) > MOST_MISFIT_C)
        return (struct warming){WARMING_WANDERS, load_s};
    /* A curve that is still straight says nothing of its time constant, except that it is long. */
    if (left_c > LITTLE_LEFT_C && load_s < BENT_TIME_CONSTANTS * slow_s)
        return (struct warming){WARMING_NOT_BENT, CLAMP(3 * slow_s - load_s, load_s / 3, 4 * load_s)};
    if (end_doubt_c(family, best, variance) > WARMING_WITHIN_C ||
        hints_at_a_slower_term(pairs, best, variance))
        return (struct warming){WARMING_UNSURE, load_s / 2};
    return (struct warming){WARMING_SETTLED, .curve = *best,
                            g_array_index(bins, struct track_point, 0).time_s};
}

/* Makes it settled if the later half is flat. */
static void take_as_flat(struct warming *warming, const struct track *temperature, struct interval load)
{
    struct interval later_half = interval_part(load, 0.5, 1);
    g_autoptr(GArray) points = track_points_in(temperature, later_half);
    struct line line = line_through(points);
    double rise_c = line.slope_per_s * interval_s(later_half);
    bool is_flat = fabs(rise_c) <= MOST_FLAT_RISE_C && fabs(line.slope_per_s) <= MOST_FLAT_SLOPE_C_PER_S;
    if (interval_s(load) < SHORTEST_FLAT_LOAD_S || !is_flat)
        return;
    struct decay curve = {
        line.end_value + rise_c, {-rise_c}, {interval_s(later_half), interval_s(later_half)}};
    *warming = (struct warming){WARMING_SETTLED, .curve = curve, load.until_s};
}

double warming_ripple_c(const struct warming *warming, const struct track *peaks, struct interval load)
{
    g_autoptr(GArray) points = track_points_in(peaks, interval_part(load, 0.5, 1));
    g_autofree double *residuals_c = g_new(double, points->len);
    for (guint i = 0; i < points->len; i++)
        residuals_c[i] = residual_c(&warming->curve, warming->curve_from_s, points, i);
    order_sort(residuals_c, points->len);
    return fmax(order_quantile(residuals_c, points->len, 0.95), 0);
}

static struct warming warming_under(const struct track *temperature, struct interval load)
{
    double load_s = interval_s(load);
    struct interval judged = {load.from_s + fmin(SKIPPED_SHARE * load_s, LONGEST_SKIP_S), load.until_s};
    g_autoptr(GArray) points = track_points_in(temperature, judged);
    if (load_s < SHORTEST_LOAD_S || points->len < FEWEST_READINGS)
        return (struct warming){WARMING_TOO_SHORT, fmax(2 * SHORTEST_LOAD_S - load_s, load_s)};
    g_autoptr(GArray) bins = binned(points);
    struct warming warming = fitted(bins, load_s);
    if (warming.finding == WARMING_NOT_BENT || warming.finding == WARMING_UNSURE)
        take_as_flat(&warming, temperature, load);
    if (warming.finding != WARMING_SETTLED && load_s > LONGEST_WARMING_S)
        warming.finding = WARMING_WANDERS;
    if (warming.finding == WARMING_SETTLED)
        warming.unseen_c = fmax(hottest_end_c(bins, load_s) - warming.curve.end_value, 0);
    return warming;
}

/* A moving mean of a decay is a decay with the same end. */
static GArray *moving_means(const struct track *temperature, struct interval interval, double window_s)
{
    GArray *points = track_points_in(temperature, interval);
    for (guint i = 0; i < points->len; i++) {
        struct track_point *point = &g_array_index(points, struct track_point, i);
        point->value = track_mean(
            temperature, (struct interval){point->time_s - window_s / 2, point->time_s + window_s / 2});
    }
    return points;
}

struct warming warming_of(const struct track *temperature, struct interval load, double cycle_s)
{
    if (cycle_s == 0)
        return warming_under(temperature, load);
    struct interval inside = {load.from_s + cycle_s / 2, load.until_s - cycle_s / 2};
    g_autoptr(GArray) means = moving_means(temperature, inside, cycle_s);
    return warming_under(&(struct track){.points = means}, inside);
}

double warming_reaches_s(const struct warming *warming, double shift_c, double celsius)
{
    enum {
        STEPS_IN_A_TIME_CONSTANT = 200,
        TIME_CONSTANTS = 20
    };
    double step_s = warming->curve.time_constants_s[0] / STEPS_IN_A_TIME_CONSTANT;
    for (int step = 0; step < STEPS_IN_A_TIME_CONSTANT * TIME_CONSTANTS; step++)
        if (decay_value(&warming->curve, step * step_s) + shift_c >= celsius)
            return warming->curve_from_s + step * step_s;
    return NAN;
}
