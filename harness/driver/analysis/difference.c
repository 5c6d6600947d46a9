#include "analysis/difference.h"

#include "stats/order.h"
#include "stats/trimmed.h"

#include <math.h>

/* With the one degree of freedom that two runs really give, even a threefold slowdown would pass. */
#define FEWEST_RUN_FREEDOM 4

const char *verdict_word(enum verdict verdict)
{
    static const char *const words[] = {"failed", "worse", "unclear", "better", "same"};
    return words[verdict];
}

double *difference_excesses(const struct difference *difference, enum direction direction)
{
    const struct series *after = difference->after;
    double *excesses = g_new(double, after->values->len);
    for (guint i = 0; i < after->values->len; i++) {
        double level = level_from_figure(after, series_value(after, i));
        excesses[i] = direction * (level - difference->before_mean);
    }
    order_sort(excesses, after->values->len);
    return excesses;
}

static struct trimmed trimmed_excess(const struct difference *difference)
{
    g_autofree double *excesses = difference_excesses(difference, TOWARD_WORSE);
    return trimmed_mean(excesses, difference->after->values->len, difference->trim, INFINITY);
}

/*
 * Satterthwaite's degrees of freedom for the sum of three variances. The new side is taken to spread as its
 * baseline does, so that a slow repeat cannot lower them.
 */
static double combined_freedom(struct level before, guint after_count, double after_freedom,
                               double between_runs_variance)
{
    if (!(before.freedom > 0 && after_freedom > 0))
        return 0;
    double repeat_variance = before.variance * before.run_count * before.repeats;
    double after_variance = repeat_variance / after_count;
    double run_freedom = MAX(before.run_count - 1, FEWEST_RUN_FREEDOM);

    double total_variance = before.variance + after_variance + between_runs_variance;
    double uncertainty = pow(before.variance, 2) / before.freedom + pow(after_variance, 2) / after_freedom +
                         pow(between_runs_variance, 2) / run_freedom;
    return pow(total_variance, 2) / uncertainty;
}

struct difference difference_between(struct level before, const struct series *after, double threshold)
{
    guint count = after->values->len;
    /* Run-to-run variance is in the new run once, and in the mean of k baseline runs 1/k times. */
    double between_runs_variance = before.run_variance * (1 + 1.0 / before.run_count);
    struct difference difference = {
        .log_slowdown = level_from_figure(after, after->median) - before.median,
        .margin = log1p(threshold),
        .verdict = VERDICT_UNCLEAR,
        .repeats = fmin(before.repeats, count),
        .lasting_variance = between_runs_variance,
        .after = after,
        .trim = LEVEL_TRIM(count),
        .before_mean = before.mean,
        .least_variance = level_least_variance(after),
        .other_variance = before.variance + between_runs_variance,
    };
    struct trimmed excess = trimmed_excess(&difference);
    difference.centre = excess.mean;
    difference.error = sqrt(difference.other_variance + fmax(excess.variance, difference.least_variance));
    difference.freedom = combined_freedom(before, count, excess.freedom, between_runs_variance);
    return difference;
}

struct difference difference_of_pairs(const struct series *ratios, double old_deviation, double threshold)
{
    guint count = ratios->values->len;
    double margin = log1p(threshold);
    /*
     * Ratios that are capped lose their spread, and any few above the margin would then prove a slowdown. So
     * their deviation is taken to be at least the old side's, which a slower new side cannot change.
     */
    double rounding_deviation = fmax(ratios->step, LEAST_RELATIVE_STEP) / sqrt(12);
    double least_deviation = fmax(fmin(old_deviation, margin), rounding_deviation);
    struct difference difference = {
        .margin = margin,
        .verdict = VERDICT_UNCLEAR,
        .repeats = count,
        .after = ratios,
        .is_paired = true,
        /* Either side's outliers land in the ratios, so twice as many are left out. */
        .trim = count / 5,
        .least_variance = least_deviation * least_deviation / count,
    };
    struct trimmed excess = trimmed_excess(&difference);
    difference.log_slowdown = excess.mean;
    difference.centre = excess.mean;
    difference.error = sqrt(fmax(excess.variance, difference.least_variance));
    difference.freedom = excess.freedom;
    return difference;
}

void difference_raise_error(struct difference *difference, double least_error)
{
    difference->least_error = least_error;
    if (difference->error >= least_error)
        return;
    difference->error = least_error;
    difference->lasting_variance = least_error * least_error;
}
