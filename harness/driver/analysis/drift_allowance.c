#include "analysis/drift_allowance.h"

#include "stats/order.h"

#include <math.h>

#define FEWEST_ROWS 10
/* Without drift, a quarter of the rows have a t above this, and so it is also the median of |t|. */
#define UPPER_QUARTILE_OF_T 0.69
#define NORMAL_95 1.645
/* A real change that stays within the threshold looks like drift, and must not blind the gate. */
#define LARGEST_FACTOR 4
/* An error of this share of the margin already has room for any drift that stays within the threshold. */
#define FLOOR_SHARE_OF_MARGIN 0.5

double drift_widened_variance(const struct difference *difference, double variance, enum widening widening)
{
    if (widening == WIDEN_BY_FACTOR)
        return fmax(difference->drift_factor, 1) * variance;
    double floor_error = FLOOR_SHARE_OF_MARGIN * difference->margin;
    return fmax(variance, floor_error * floor_error);
}

/* The lower 95% bound of the median of their sizes, by the sign test. It overwrites the values. */
static double least_median_size(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i]);
    order_sort(values, count);
    return order_quantile(values, count, 0.5 - NORMAL_95 / 2 / sqrt((double)count));
}

/* How many times their own variance the rows have moved by, at the least. */
static double drift_factor(struct difference *const *differences, guint count, enum direction direction)
{
    /* Rows beyond their thresholds are left out, so that a regression cannot raise its own allowance. */
    g_autofree double *t_values = g_new(double, count);
    size_t used = 0;
    for (guint i = 0; i < count; i++) {
        const struct difference *difference = differences[i];
        if (difference->freedom > 0 && fabs(difference->log_slowdown) <= difference->margin)
            t_values[used++] = direction * difference->centre / difference->error;
    }
    if (used < FEWEST_ROWS)
        return 1;

    /* A machine that only got faster fakes no slowdown, so some rows must have moved in this direction. */
    order_sort(t_values, used);
    if (order_quantile(t_values, used, 0.75) < UPPER_QUARTILE_OF_T)
        return 1;

    double factor = pow(least_median_size(t_values, used) / UPPER_QUARTILE_OF_T, 2);
    return CLAMP(factor, 1, LARGEST_FACTOR);
}

bool differences_allow_for_drift(struct difference *const *differences, guint count)
{
    double better_factor = drift_factor(differences, count, TOWARD_BETTER);
    double worse_factor = drift_factor(differences, count, TOWARD_WORSE);
    for (guint i = 0; i < count; i++) {
        struct difference *difference = differences[i];
        difference->drift_factor = difference->log_slowdown > 0 ? worse_factor : better_factor;
        double variance = difference->error * difference->error;
        double widened = fmin(drift_widened_variance(difference, variance, WIDEN_BY_FACTOR),
                              drift_widened_variance(difference, variance, WIDEN_TO_FLOOR));
        difference->lasting_variance += widened - variance;
        difference->error = sqrt(widened);
    }
    return better_factor > 1 || worse_factor > 1;
}
