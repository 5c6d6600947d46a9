#include "analysis/shifts.h"

#include "analysis/segmentation.h"
#include "stats/order.h"
#include "stats/student.h"

#include <math.h>

/* The chance of any false finding in a whole history, over all its rows. */
#define FALSE_ALARM 0.02
/* The median of |a - b| for two standard normal values. */
#define MEDIAN_GAP 0.9539

enum {
    FEWEST_RUNS = 3,
    SPIKE_NEIGHBOURS = 3
};

/* From the gaps between neighbours, which neither a few steps nor a slow drift disturb. */
static double run_to_run_variance(const struct level *levels, guint count)
{
    g_autofree double *gaps = g_new(double, count);
    for (guint i = 1; i < count; i++)
        gaps[i - 1] = fabs(levels[i].mean - levels[i - 1].mean);
    double deviation = order_median(gaps, count - 1) / MEDIAN_GAP;

    /* Runs cannot be steadier than their own repeats allow. */
    double variance_from_repeats = 0;
    for (guint i = 0; i < count; i++)
        variance_from_repeats += levels[i].variance / count;
    return fmax(deviation * deviation, variance_from_repeats);
}

/* The squared error that chance could remove, with Bonferroni's correction for every run of every row. */
static double penalty_of(const struct level *levels, guint count, guint row_count)
{
    /* A median of gaps is worth about a third of its runs; the repeats add a little. */
    double freedom = count / 3.0 + 5;
    double t = student_critical(FALSE_ALARM / 2 / count / row_count, freedom);
    return t * t * run_to_run_variance(levels, count);
}

static double median_between(const double *means, guint start, guint end)
{
    double copy[SPIKE_NEIGHBOURS];
    for (guint i = start; i < end; i++)
        copy[i - start] = means[i];
    return order_median(copy, end - start);
}

/* The nearest value to the run's own that lies between the level before it and the level after it. */
static double usual_at(const double *means, guint count, guint run)
{
    double after = median_between(means, run + 1, MIN(run + 1 + SPIKE_NEIGHBOURS, count));
    double before = run > 0 ? median_between(means, run - MIN(run, SPIKE_NEIGHBOURS), run) : after;
    return CLAMP(means[run], fmin(before, after), fmax(before, after));
}

/* Whether a run next to it is more than halfway as far out, which makes it a level that lasted two runs. */
static bool neighbour_follows(const double *means, guint run, double usual)
{
    double height = means[run] - usual;
    bool next_follows = (means[run + 1] - usual) / height > 0.5;
    bool last_follows = run > 0 && (means[run - 1] - usual) / height > 0.5;
    return next_follows || last_follows;
}

/*
 * Returns the spikes, and flattens them in `means`, since least squares would make two steps of each. The
 * newest run has only one side, so it cannot be told from a step.
 */
static GArray *take_out_spikes(double *means, guint count, double penalty)
{
    /* A spike is measured from its neighbours on one side, whose noise adds to its own. */
    double least_height = sqrt(penalty * (1 + 1.0 / SPIKE_NEIGHBOURS));
    GArray *spikes = g_array_new(FALSE, FALSE, sizeof(struct shift));
    for (guint run = 0; run + 1 < count; run++) {
        double usual = usual_at(means, count, run);
        struct shift spike = {SHIFT_SPIKE, run, run, means[run] - usual};
        if (fabs(spike.log_slowdown) <= least_height || neighbour_follows(means, run, usual))
            continue;
        means[run] = usual;
        g_array_append_val(spikes, spike);
    }
    return spikes;
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    return (int)((const struct shift *)a)->first - (int)((const struct shift *)b)->first;
}

GArray *shifts_find(const struct level *levels, guint count, guint row_count, double least_size)
{
    GArray *shifts = g_array_new(FALSE, FALSE, sizeof(struct shift));
    if (count < FEWEST_RUNS)
        return shifts;
    g_autofree double *means = g_new(double, count);
    for (guint i = 0; i < count; i++)
        means[i] = levels[i].mean;
    double penalty = penalty_of(levels, count, row_count);

    g_autoptr(GArray) spikes = take_out_spikes(means, count, penalty);
    segmentation_find(means, count, penalty, shifts);
    g_array_append_vals(shifts, spikes->data, spikes->len);

    for (guint i = shifts->len; i > 0; i--)
        if (fabs(g_array_index(shifts, struct shift, i - 1).log_slowdown) < least_size)
            g_array_remove_index(shifts, i - 1);
    g_array_sort(shifts, earliest_first);
    return shifts;
}
