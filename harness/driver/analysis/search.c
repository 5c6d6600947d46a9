#include "analysis/search.h"

#include "analysis/surrogate.h"

#include <math.h>

enum {
    /* With fewer measured points than this there is nothing to fit, and the search spreads out instead. */
    FEWEST_POINTS_TO_FIT = 4,
    SPREADING_DRAWS = 8
};

static bool seeks_energy(struct search_limits limits)
{
    return !isnan(limits.deadline_ns) || !isnan(limits.min_rate);
}

/* A limit that is not given is NaN, and so is never missed. */
static bool meets_limits(const struct trial_point *point, struct search_limits limits)
{
    double rate = point->watts / point->joules;
    bool misses =
        point->time_ns > limits.deadline_ns || point->watts > limits.max_watts || rate < limits.min_rate;
    return !misses && !point->is_disqualified;
}

/* The least joules, or the least time, of the points that meet the limits; infinite if none does. */
static double best_so_far(const struct trial_point *points, guint count, struct search_limits limits)
{
    double best = INFINITY;
    for (guint i = 0; i < count; i++)
        if (meets_limits(&points[i], limits))
            best = fmin(best, seeks_energy(limits) ? points[i].joules : points[i].time_ns);
    return best;
}

static double normal_below(double z)
{
    return erfc(-z / G_SQRT2) / 2;
}

static double normal_density(double z)
{
    return exp(-z * z / 2) / sqrt(2 * G_PI);
}

/* By how many deviations a point is expected to stay within each limit; NaN for one that is not given. */
struct headroom {
    double time;
    double watts;
    double rate;
};

static struct headroom headroom_of(struct prediction prediction, struct search_limits limits)
{
    double log_longest_period = -log(limits.min_rate);
    return (struct headroom){
        .time = (log(limits.deadline_ns) - prediction.log_of[QUANTITY_TIME]) / prediction.deviation,
        .watts = (log(limits.max_watts) - prediction.log_of[QUANTITY_WATTS]) / prediction.deviation,
        .rate = (log_longest_period - prediction.log_of[QUANTITY_PERIOD]) / prediction.deviation,
    };
}

static double chance_within(double headroom)
{
    return isnan(headroom) ? 1 : normal_below(headroom);
}

/* In the logarithm of what is sought. */
static double expected_improvement(struct prediction prediction, struct search_limits limits, double best)
{
    double log_joules = prediction.log_of[QUANTITY_PERIOD] + prediction.log_of[QUANTITY_WATTS];
    double log_sought = seeks_energy(limits) ? log_joules : prediction.log_of[QUANTITY_TIME];
    double z = (log(best) - log_sought) / prediction.deviation;
    return prediction.deviation * (z * normal_below(z) + normal_density(z));
}

/* The acquisition function: the expected improvement times the chance of meeting the limits. */
static double acquisition(struct prediction prediction, struct search_limits limits, double best)
{
    struct headroom headroom = headroom_of(prediction, limits);
    /* While nothing meets the limits, the nearest point is worth most, however slim its chance. */
    if (isinf(best))
        return fmin(fmin(headroom.time, headroom.watts), headroom.rate);
    double chance =
        chance_within(headroom.time) * chance_within(headroom.watts) * chance_within(headroom.rate);
    return chance * expected_improvement(prediction, limits, best);
}

static double squared_distance_to_nearest(const struct surrogate *surrogate, const GPtrArray *others,
                                          const struct trial_point *point)
{
    double nearest = INFINITY;
    for (guint i = 0; i < others->len; i++)
        nearest = fmin(nearest, surrogate_distance_squared(surrogate, point, others->pdata[i]));
    return nearest;
}

static bool failed_at_fixed_clocks(const struct trial_point *point)
{
    bool has_fixed_clock = false;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        has_fixed_clock |= point->hz[domain] > 0;
    return point->is_spent && has_fixed_clock && !(point->time_ns > 0);
}

/*
 * The points that may be chosen. One at which the program gave no figure teaches the surrogate nothing, which
 * would be drawn there again, so points that lie nearer to a failure than to any success are left out.
 */
static GPtrArray *candidates_of(const struct surrogate *surrogate, const struct trial_point *points,
                                guint count)
{
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        if (failed_at_fixed_clocks(&points[i]))
            g_ptr_array_add(failures, (gpointer)&points[i]);

    GPtrArray *candidates = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        if (points[i].is_spent)
            continue;
        double to_failure = squared_distance_to_nearest(surrogate, failures, &points[i]);
        double to_success = squared_distance_to_nearest(surrogate, surrogate->measured, &points[i]);
        if (to_success <= to_failure)
            g_ptr_array_add(candidates, (gpointer)&points[i]);
    }
    return candidates;
}

/* Of a few candidates drawn at random, the one that lies furthest from what was measured. */
static const struct trial_point *furthest_of_draws(const struct surrogate *surrogate,
                                                   const GPtrArray *candidates, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed_array((const guint32[]){seed, candidates->len}, 2);
    const struct trial_point *chosen = NULL;
    double furthest = 0;
    for (int draw = 0; draw < SPREADING_DRAWS; draw++) {
        const struct trial_point *point =
            candidates->pdata[g_rand_int_range(random, 0, (gint32)candidates->len)];
        double distance = squared_distance_to_nearest(surrogate, surrogate->measured, point);
        if (!chosen || distance > furthest) {
            chosen = point;
            furthest = distance;
        }
    }
    return chosen;
}

static const struct trial_point *most_worth_measuring(const struct surrogate *surrogate,
                                                      const GPtrArray *candidates,
                                                      struct search_limits limits, double best)
{
    const struct trial_point *chosen = NULL;
    double most_worth = 0;
    for (guint i = 0; i < candidates->len; i++) {
        const struct trial_point *point = candidates->pdata[i];
        double worth = acquisition(surrogate_predict(surrogate, point), limits, best);
        if (!chosen || worth > most_worth) {
            chosen = point;
            most_worth = worth;
        }
    }
    return chosen;
}

int search_next(const struct trial_point *points, guint count, struct search_limits limits, guint32 seed)
{
    g_autoptr(Surrogate) surrogate = surrogate_fit(points, count);
    g_autoptr(GPtrArray) candidates = candidates_of(surrogate, points, count);
    if (!candidates->len)
        return -1;
    const struct trial_point *chosen;
    if (surrogate->measured->len < FEWEST_POINTS_TO_FIT)
        chosen = furthest_of_draws(surrogate, candidates, seed);
    else
        chosen = most_worth_measuring(surrogate, candidates, limits, best_so_far(points, count, limits));
    return (int)(chosen - points);
}
