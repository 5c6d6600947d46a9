#include "analysis/capped_test.h"

#include "analysis/drift_allowance.h"
#include "stats/student.h"
#include "stats/trimmed.h"

#include <math.h>

/* With 4 pairs, all must be beyond the margin; with 10, 8; with 30, 20. */
#define SIGN_TEST_LEVEL 0.07

#define CAP_SEARCH_ROUNDS 30
#define CAP_TOLERANCE 1e-7

/* How far the new side has moved in the direction that is tested. */
struct movement {
    double mean;
    double error;
};

/* What the cap is chosen to maximise: a function of the movement and of one fixed number. */
struct evidence {
    double (*of)(struct movement movement, double parameter);
    double parameter;
};

static double t_beyond_margin(struct movement movement, double margin)
{
    return (movement.mean - margin) / movement.error;
}

static double lower_confidence_bound(struct movement movement, double critical_t)
{
    return movement.mean - critical_t * movement.error;
}

static struct movement uncapped_movement(const struct difference *difference, enum direction direction)
{
    return (struct movement){direction * difference->centre, difference->error};
}

struct cap_search {
    const struct difference *difference;
    const double *excesses;
    struct evidence evidence;
    enum widening widening;
};

static double evidence_at_cap(const struct cap_search *search, double cap)
{
    const struct difference *difference = search->difference;
    guint count = difference->after->values->len;
    struct trimmed capped = trimmed_mean(search->excesses, count, difference->trim, cap);
    double variance = difference->other_variance + fmax(capped.variance, difference->least_variance);
    double error = sqrt(drift_widened_variance(difference, variance, search->widening));
    error = fmax(error, difference->least_error);
    return search->evidence.of((struct movement){capped.mean, error}, search->evidence.parameter);
}

/* Bisection on the slope, which works because under one widening the evidence has a single peak. */
static double evidence_at_best_cap(const struct cap_search *search)
{
    guint count = search->difference->after->values->len;
    guint trim = search->difference->trim;
    double low = search->excesses[trim];
    double high = search->excesses[count - 1 - trim];
    for (int round = 0; round < CAP_SEARCH_ROUNDS && high - low > CAP_TOLERANCE; round++) {
        double middle = (low + high) / 2;
        double nudge = (high - low) / 100;
        bool is_rising = evidence_at_cap(search, middle - nudge) < evidence_at_cap(search, middle + nudge);
        if (is_rising)
            low = middle - nudge;
        else
            high = middle + nudge;
    }
    return evidence_at_cap(search, high);
}

static double strongest_evidence(const struct difference *difference, enum direction direction,
                                 struct evidence evidence)
{
    if (!difference->after)
        return evidence.of(uncapped_movement(difference, direction), evidence.parameter);
    g_autofree double *excesses = difference_excesses(difference, direction);
    struct cap_search search = {difference, excesses, evidence, WIDEN_BY_FACTOR};
    double strongest = evidence_at_best_cap(&search);
    if (difference->drift_factor > 1) {
        search.widening = WIDEN_TO_FLOOR;
        strongest = fmax(strongest, evidence_at_best_cap(&search));
    }
    return strongest;
}

/* The least that it has moved in that direction, at the confidence that the critical t stands for. */
static double least_movement(const struct difference *difference, enum direction direction, double critical_t)
{
    /* For pairs, capping is for the verdict alone; their interval is that of the ratios as they are. */
    if (difference->is_paired)
        return lower_confidence_bound(uncapped_movement(difference, direction), critical_t);
    return strongest_evidence(difference, direction, (struct evidence){lower_confidence_bound, critical_t});
}

/* The chance of no more than so many heads in so many tosses of a fair coin. */
static double binomial_at_most(guint heads, guint tosses)
{
    double chance = 0;
    for (guint k = 0; k <= heads; k++) {
        double log_ways = lgamma(tosses + 1) - lgamma(k + 1) - lgamma(tosses - k + 1);
        chance += exp(log_ways - tosses * G_LN2);
    }
    return chance;
}

/* The sign test, which needs no spread: an old side with no noise leaves capped pairs with none. */
static bool most_pairs_are_beyond_margin(const struct difference *difference, enum direction direction)
{
    guint count = difference->after->values->len;
    g_autofree double *excesses = difference_excesses(difference, direction);
    guint within_count = 0;
    while (within_count < count && excesses[within_count] <= difference->margin)
        within_count++;
    return within_count == 0 || binomial_at_most(within_count, count) <= SIGN_TEST_LEVEL;
}

double difference_p(const struct difference *difference, enum direction direction)
{
    if (!(difference->freedom > 0))
        return 1;
    if (difference->is_paired && !most_pairs_are_beyond_margin(difference, direction))
        return 1;
    double t =
        strongest_evidence(difference, direction, (struct evidence){t_beyond_margin, difference->margin});
    return student_tail(t, difference->freedom);
}

bool difference_is_within_margin(const struct difference *difference, double significance)
{
    if (!(difference->freedom > 0) || fabs(difference->log_slowdown) >= difference->margin)
        return false;
    double critical_t = student_critical_rounded(significance, difference->freedom);
    /* Most rows pass as they are, which spares the search for a cap. */
    if (fabs(difference->centre) + critical_t * difference->error < difference->margin)
        return true;
    double lower_bound = least_movement(difference, TOWARD_WORSE, critical_t);
    double upper_bound = -least_movement(difference, TOWARD_BETTER, critical_t);
    return lower_bound > -difference->margin && upper_bound < difference->margin;
}

/* The interval is of means and the figure shown is of medians, so each end is stretched to take that in. */
double difference_lower_bound(const struct difference *difference)
{
    if (!(difference->freedom > 0))
        return NAN;
    double critical_t = student_critical_rounded(SIGNIFICANCE / 2, difference->freedom);
    return fmin(least_movement(difference, TOWARD_WORSE, critical_t), difference->log_slowdown);
}

double difference_upper_bound(const struct difference *difference)
{
    if (!(difference->freedom > 0))
        return NAN;
    double critical_t = student_critical_rounded(SIGNIFICANCE / 2, difference->freedom);
    return fmax(-least_movement(difference, TOWARD_BETTER, critical_t), difference->log_slowdown);
}
