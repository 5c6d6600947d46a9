#include "analysis/rate_floor.h"

#include "util/clock.h"

/* Settings whose speeds are this far apart would not share a rate unless the input set it. */
#define CLEARLY_DIFFERENT 1.15

#define NO_WATT_LIMIT NAN

static bool has_valid_rate(const struct standing *standing)
{
    return !flags_any(standing->assessment.faults) && standing->rate > 0;
}

/* NaN if no setting has one. Unknown watts are within any limit. */
static double best_rate(const GArray *standings, double max_watts)
{
    double best = NAN;
    for (guint i = 0; i < standings->len; i++) {
        const struct standing *standing = &g_array_index(standings, struct standing, i);
        if (has_valid_rate(standing) && !(standing->watts > max_watts))
            best = fmax(best, standing->rate);
    }
    return best;
}

/* A frame's time; or for a program that gives only its rate, a cycle of the GPU's clock. Only ratios count.
 */
static double slowness(const struct standing *standing)
{
    bool lower_is_better = series_direction(standing->figure) < 0;
    return lower_is_better ? standing->usual_ns : 1 / standing->result->conditions.hz[DOMAIN_GPU];
}

/* The best rate, if settings of clearly different speed share it; else NaN. */
static double own_pace(const GArray *standings)
{
    double top = best_rate(standings, NO_WATT_LIMIT);
    double least = NAN;
    double most = NAN;
    double sum = 0;
    int count = 0;
    for (guint i = 0; i < standings->len; i++) {
        const struct standing *standing = &g_array_index(standings, struct standing, i);
        if (!has_valid_rate(standing) || standing->rate < (1 - RATE_SLACK) * top)
            continue;
        least = fmin(least, slowness(standing));
        most = fmax(most, slowness(standing));
        sum += standing->rate;
        count++;
    }
    return most > CLEARLY_DIFFERENT * least ? sum / count : NAN;
}

struct rate_floor rate_floor_of(const struct goal *goal, const GArray *standings)
{
    if (!isnan(goal->min_rate))
        return (struct rate_floor){FLOOR_GIVEN, goal->min_rate};
    if (isnan(goal->deadline_ns) || isnan(best_rate(standings, NO_WATT_LIMIT)))
        return (struct rate_floor){FLOOR_NONE, NAN};
    double pace = own_pace(standings);
    if (!isnan(pace))
        return (struct rate_floor){FLOOR_OWN_PACE, pace};
    double one_a_deadline = NS_PER_S / goal->deadline_ns;
    double best = best_rate(standings, goal->max_watts);
    if (best < one_a_deadline)
        return (struct rate_floor){FLOOR_BEST_RATE, best};
    return (struct rate_floor){FLOOR_DEADLINE, one_a_deadline};
}
