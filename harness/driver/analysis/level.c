#include "analysis/level.h"

#include "stats/moments.h"
#include "stats/order.h"
#include "stats/trimmed.h"

#include <math.h>

/* An outlier is both this many deviations and this far from the median. Runs are fewer than repeats, so their
 * deviation is less sure. */
#define REPEAT_DEVIATIONS 3
#define REPEAT_DISTANCE 0.05
#define RUN_DEVIATIONS 5
#define RUN_DISTANCE 0.1

bool level_exists(const struct series *series)
{
    bool positive = series_has_figure(series);
    for (guint i = 0; positive && i < series->values->len; i++)
        positive = series_value(series, i) > 0;
    return positive;
}

double level_from_figure(const struct series *series, double figure)
{
    return series_direction(series) > 0 ? -log(figure) : log(figure);
}

double level_to_figure(const struct series *series, double level)
{
    return exp(series_direction(series) > 0 ? -level : level);
}

double level_least_variance(const struct series *series)
{
    return pow(fmax(series->step / series->median, LEAST_RELATIVE_STEP), 2) / 12 / series->values->len;
}

struct level level_of(const struct series *series)
{
    guint count = series->values->len;
    double median = level_from_figure(series, series->median);
    g_autofree double *levels = g_new(double, count);
    for (guint i = 0; i < count; i++)
        levels[i] = level_from_figure(series, series_value(series, i));
    /* Three repeats are too few to tell which is the outlier. */
    double reach =
        count > 3 ? fmax(REPEAT_DEVIATIONS * order_deviation(levels, count), REPEAT_DISTANCE) : INFINITY;
    for (guint i = 0; i < count; i++)
        levels[i] = CLAMP(levels[i], median - reach, median + reach);
    order_sort(levels, count);
    struct trimmed trimmed = trimmed_mean(levels, count, LEVEL_TRIM(count), INFINITY);
    return (struct level){.median = median,
                          .mean = trimmed.mean,
                          .variance = fmax(trimmed.variance, level_least_variance(series)),
                          .freedom = trimmed.freedom,
                          .repeats = count,
                          .run_count = 1};
}

struct level level_of_runs(const struct level *runs, guint count)
{
    g_autofree double *medians = g_new(double, count);
    for (guint i = 0; i < count; i++)
        medians[i] = runs[i].median;
    struct level level = {.median = order_median(medians, count)};
    double reach = fmax(RUN_DEVIATIONS * order_deviation(medians, count), RUN_DISTANCE);
    struct moments means = {0};
    double within = 0;
    for (guint i = 0; i < count; i++) {
        if (fabs(runs[i].median - level.median) > reach)
            continue;
        moments_add(&means, runs[i].mean);
        within += runs[i].variance;
        level.freedom += runs[i].freedom;
        level.repeats += runs[i].repeats;
    }
    level.run_count = means.count;
    level.repeats /= means.count;
    level.mean = means.mean;
    level.variance = within / means.count / means.count;
    level.run_variance = fmax(moments_variance(&means) - within / means.count, 0);
    return level;
}
