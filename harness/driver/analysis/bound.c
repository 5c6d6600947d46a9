/*
 * Locally weighted regression on the formula of clock_formula.h. A program waits for the slower of memory and
 * arithmetic, so its time has knees, and only the nearest settings say what it follows in this one.
 */
#include "analysis/bound.h"

#include "analysis/assessment.h"
#include "analysis/clock_formula.h"
#include "stats/student.h"

#include <math.h>

/* The share of the time that must follow a clock for the program to be called bound by it. */
#define LEAST_BOUND_SHARE 0.15
/* In the logarithms of clocks. A setting this far away counts half, and one that is further by the square. */
#define NEIGHBOURHOOD 0.15
/* Likewise. A clock that moves less has not been varied. */
#define LEAST_LOG_RANGE 0.1
/* Likewise. A neighbour that is nearer in a clock says too little beside the noise, and within the second it
 * is level. */
#define LEAST_LOG_STEP 0.14
#define SAME_LOG_STEP 0.03
/* A difference in time counts if noise would give it this rarely. The named setting is often the luckiest. */
#define NOISE_TAIL 0.0005
/* Taken where no setting has repeats to show it. */
#define USUAL_NOISE 0.03

/* The settings that can be held against one another. */
struct neighbours {
    GArray *observations; /* struct clock_observation */
    double (*hz)[DOMAIN_COUNT];
    /* Of the repeats, as shares of their medians, pooled over the settings. */
    double squared_deviations;
    double freedom;
};

static bool are_equal_or_unknown(double a, double b)
{
    return isnan(a) || isnan(b) || a == b;
}

/* Under a governor the program ran at other clocks than were observed, and with fewer cores it is another
 * program. */
static bool differs_in_clocks_alone(const struct result *other, const struct result *named)
{
    if (result_is_unlocked(other) || flags_any(assess_setting(other, FOR_RANKING).faults))
        return false;
    return are_equal_or_unknown(other->conditions.cpu_cores, named->conditions.cpu_cores) &&
           are_equal_or_unknown(other->conditions.gpu_multiprocessors, named->conditions.gpu_multiprocessors);
}

/* The clocks that were asked for, which a setting holds to; else as observed; else 0. */
static void clocks_of(const struct result *result, double hz[DOMAIN_COUNT])
{
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        double requested_hz = result->conditions.requested_hz[domain];
        hz[domain] = requested_hz > 0 ? requested_hz : fmax(result->conditions.hz[domain], 0);
    }
}

static double weight_at(const double hz[DOMAIN_COUNT], const double named_hz[DOMAIN_COUNT])
{
    double distance_squared = 0;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (hz[domain] > 0 && named_hz[domain] > 0)
            distance_squared += pow(log(hz[domain] / named_hz[domain]), 2);
    return 1 / (1 + distance_squared / (NEIGHBOURHOOD * NEIGHBOURHOOD));
}

static bool knows_the_same_clocks(const double hz[DOMAIN_COUNT], const double named_hz[DOMAIN_COUNT])
{
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (named_hz[domain] > 0 && hz[domain] == 0)
            return false;
    return true;
}

static double time_of(const struct series *speed)
{
    return series_direction(speed) > 0 ? 1 / speed->median : speed->median;
}

static void pool_noise(struct neighbours *neighbours, const struct series *series)
{
    for (guint i = 0; i < series->values->len; i++)
        neighbours->squared_deviations += pow(series_value(series, i) / series->median - 1, 2);
    neighbours->freedom += series->values->len - 1;
}

/* The least share by which the times of two settings must differ. */
static double least_difference(const struct neighbours *neighbours)
{
    double repeats = 1 + neighbours->freedom / neighbours->observations->len;
    double noise =
        neighbours->freedom > 0 ? sqrt(neighbours->squared_deviations / neighbours->freedom) : USUAL_NOISE;
    double freedom = neighbours->freedom > 0 ? neighbours->freedom : INFINITY;
    return student_critical_rounded(NOISE_TAIL, freedom) * noise * sqrt(2 / repeats);
}

static struct neighbours neighbours_of(const struct series *figure, const double named_hz[DOMAIN_COUNT])
{
    const GPtrArray *results = figure->result->run->results;
    struct neighbours neighbours = {g_array_new(FALSE, FALSE, sizeof(struct clock_observation)),
                                    g_malloc_n(results->len, sizeof *neighbours.hz)};
    for (guint i = 0; i < results->len; i++) {
        const struct result *other = results->pdata[i];
        const struct series *series = result_counterpart(other, figure);
        clocks_of(other, neighbours.hz[i]);
        if (!series || series->median <= 0 || !differs_in_clocks_alone(other, figure->result) ||
            !knows_the_same_clocks(neighbours.hz[i], named_hz))
            continue;
        struct clock_observation observation = {neighbours.hz[i], time_of(series),
                                                weight_at(neighbours.hz[i], named_hz)};
        g_array_append_val(neighbours.observations, observation);
        pool_noise(&neighbours, series);
    }
    return neighbours;
}

static double dot(const double *a, const double *b, guint count)
{
    double sum = 0;
    for (guint i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static double range_of(const double *values, guint count)
{
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (guint i = 0; i < count; i++) {
        lowest = fmin(lowest, values[i]);
        highest = fmax(highest, values[i]);
    }
    return highest - lowest;
}

/* The logarithm of one clock in each setting, less their mean. */
static double *centred_logs(const GArray *observations, enum domain domain)
{
    double *logs = g_new(double, observations->len);
    double mean = 0;
    for (guint i = 0; i < observations->len; i++) {
        logs[i] = log(fmax(g_array_index(observations, struct clock_observation, i).hz[domain], 1));
        mean += logs[i] / observations->len;
    }
    for (guint i = 0; i < observations->len; i++)
        logs[i] -= mean;
    return logs;
}

/* Takes out of `logs` what moves with `other`, unless that hardly moves. */
static void project_out(double *logs, const double *other, guint count)
{
    if (range_of(other, count) < LEAST_LOG_RANGE / 2)
        return;
    double slope = dot(logs, other, count) / dot(other, other, count);
    for (guint i = 0; i < count; i++)
        logs[i] -= slope * other[i];
}

/* How far a clock moved, and how far in a way that the other two do not explain (by Gram-Schmidt). */
static void ranges_of_clock(const GArray *observations, enum domain domain, double *range, double *own_range)
{
    guint count = observations->len;
    g_autofree double *logs = centred_logs(observations, domain);
    g_autofree double *second = centred_logs(observations, (domain + 1) % DOMAIN_COUNT);
    g_autofree double *third = centred_logs(observations, (domain + 2) % DOMAIN_COUNT);
    *range = range_of(logs, count);
    project_out(third, second, count);
    project_out(logs, second, count);
    project_out(logs, third, count);
    *own_range = range_of(logs, count);
}

/* The nearest setting that has this clock higher and none lower; with `direction` -1, the other way round. Or
 * NULL. */
static const struct clock_observation *next_setting(const GArray *observations,
                                                    const double named_hz[DOMAIN_COUNT], enum domain domain,
                                                    int direction)
{
    const struct clock_observation *nearest = NULL;
    for (guint i = 0; i < observations->len; i++) {
        const struct clock_observation *other = &g_array_index(observations, struct clock_observation, i);
        bool fits = direction * log(other->hz[domain] / named_hz[domain]) >= LEAST_LOG_STEP;
        for (enum domain each = 0; each < DOMAIN_COUNT; each++)
            if (named_hz[each] > 0 && direction * log(other->hz[each] / named_hz[each]) < -SAME_LOG_STEP)
                fits = false;
        if (fits && (!nearest || other->weight > nearest->weight))
            nearest = other;
    }
    return nearest;
}

/*
 * The fit rounds off a knee, such as a camera's pace. But the time follows a clock no more than the next
 * setting shows: the faster one, since that is what could be gained, or else the slower.
 */
static double most_share(const GArray *observations, const struct series *figure,
                         const double named_hz[DOMAIN_COUNT], enum domain domain)
{
    const struct clock_observation *next = next_setting(observations, named_hz, domain, 1);
    if (!next)
        next = next_setting(observations, named_hz, domain, -1);
    if (!next)
        return 1;
    return fmax((next->value / time_of(figure) - 1) / (named_hz[domain] / next->hz[domain] - 1), 0);
}

static double share_of_clocks(const struct bound *bound, enum clock_variation variation)
{
    double share = 0;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (bound->variations[domain] == variation)
            share += bound->shares[domain];
    return share;
}

static bool has_clock(const struct bound *bound, enum clock_variation variation)
{
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (bound->variations[domain] == variation)
            return true;
    return false;
}

/* `resolutions` has the least share of each clock that would stand out from the noise. */
static enum bound_finding finding_of(const struct bound *bound, const double resolutions[DOMAIN_COUNT])
{
    double largest = bound->shares[bound->domain];
    double entangled = share_of_clocks(bound, CLOCK_MOVED_WITH_OTHERS);
    double unexplained = 1 - entangled - share_of_clocks(bound, CLOCK_MOVED_APART);
    if (entangled >= fmax(largest, LEAST_BOUND_SHARE))
        return BOUND_CLOCKS_MOVED_TOGETHER;
    if (has_clock(bound, CLOCK_UNVARIED) && unexplained > largest)
        return BOUND_CLOCK_UNVARIED;
    if (largest >= LEAST_BOUND_SHARE)
        return largest >= resolutions[bound->domain] ? BOUND_BY_CLOCK : BOUND_TOO_NOISY;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (resolutions[domain] > LEAST_BOUND_SHARE)
            return BOUND_TOO_NOISY;
    return BOUND_BY_NO_CLOCK;
}

static void fit(struct bound *bound, const struct neighbours *neighbours, const double named_hz[DOMAIN_COUNT])
{
    const GArray *observations = neighbours->observations;
    struct clock_formula formula = {0};
    double resolutions[DOMAIN_COUNT] = {0};
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        double range;
        double own_range;
        ranges_of_clock(observations, domain, &range, &own_range);
        if (range < LEAST_LOG_RANGE || named_hz[domain] == 0)
            continue;
        bool moved_apart = own_range >= LEAST_LOG_RANGE;
        bound->variations[domain] = moved_apart ? CLOCK_MOVED_APART : CLOCK_MOVED_WITH_OTHERS;
        resolutions[domain] = least_difference(neighbours) / (moved_apart ? own_range : range);
        formula.top_hz[domain] = named_hz[domain];
    }
    clock_formula_fit(&formula, &g_array_index(observations, struct clock_observation, 0), observations->len);
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        double share = clock_formula_share(&formula, named_hz, domain);
        bound->shares[domain] = fmin(share, most_share(observations, bound->figure, named_hz, domain));
        if (bound->shares[domain] > bound->shares[bound->domain])
            bound->domain = domain;
    }
    bound->finding = finding_of(bound, resolutions);
}

struct bound bound_of(const struct result *result)
{
    const struct series *figure = workload_row(result);
    bool has_speed = figure && figure->status == STATUS_OK && series_direction(figure) &&
                     !flags_has(figure->flags, FLAG_START_UP);
    if (!has_speed || result->run->results->len < 2 || flags_any(assess_setting(result, FOR_RANKING).faults))
        return (struct bound){BOUND_UNASKED};
    struct bound bound = {BOUND_TOO_FEW_SETTINGS, figure};
    double named_hz[DOMAIN_COUNT];
    clocks_of(result, named_hz);
    struct neighbours neighbours = neighbours_of(figure, named_hz);
    if (neighbours.observations->len >= 2)
        fit(&bound, &neighbours, named_hz);
    g_array_unref(neighbours.observations);

    g_free(neighbours.hz);
    return bound;
}
