#include "measure/figure.h"

#include "stats/order.h"

#include <glib.h>
#include <math.h>

static bool is_rate(const struct metric *metric)
{
    return g_str_has_suffix(metric->unit, "/s");
}

double figure_sample(const struct metric *metric, const struct trial *trial, const struct samples *samples,
                     size_t index)
{
    const int64_t *mark_ns = samples->mark_ns[index];
    double elapsed_ns = metric->span == SPAN_HOST
                            ? (double)(mark_ns[metric->to_mark] - mark_ns[metric->from_mark])
                            : samples->device_ns[index];
    if (is_rate(metric))
        return trial->work * NS_PER_S / elapsed_ns;
    return metric->per_item ? elapsed_ns / trial->items : elapsed_ns;
}

static double count_misses(const double *values, size_t count, double deadline_ns, bool longest_run)
{
    size_t misses = 0;
    size_t run = 0;
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        run = values[i] > deadline_ns ? run + 1 : 0;
        misses += run > 0;
        longest = MAX(longest, run);
    }
    return (double)(longest_run ? longest : misses);
}

static void pick_statistic(struct figure *figure, const struct metric *metric, const double *sorted,
                           size_t count)
{
    static const struct {
        double quantile;
        size_t samples_needed;
    } rules[] = {[STAT_MEDIAN] = {0.5, 1},
                 [STAT_P99] = {0.99, SAMPLES_FOR_P99},
                 [STAT_P999] = {0.999, SAMPLES_FOR_P999},
                 [STAT_MAX] = {1, 1}};
    figure->samples_needed = rules[metric->statistic].samples_needed;
    if (count >= figure->samples_needed)
        figure->value = order_quantile(sorted, count, rules[metric->statistic].quantile);
    if (metric->statistic != STAT_MEDIAN || count < 2)
        return;
    figure->min = sorted[0];
    figure->max = sorted[count - 1];
    if (count >= SAMPLES_FOR_P99)
        figure->p99 = order_quantile(sorted, count, 0.99);
}

struct figure figure_reduce(const struct metric *metric, const struct trial *trial,
                            const struct samples *samples, double timer_step_ns)
{
    struct figure figure = {.value = NAN, .min = NAN, .p99 = NAN, .max = NAN, .step = NAN};
    if (metric->statistic == STAT_GIVEN) {
        figure.value = trial->given;
        return figure;
    }
    if (metric->statistic == STAT_FOUND) {
        figure.value = trial->found[metric->found_index].value;
        return figure;
    }
    g_autofree double *values = g_new(double, samples->count);
    for (size_t i = 0; i < samples->count; i++)
        values[i] = figure_sample(metric, trial, samples, i);
    if (metric->statistic == STAT_MISSES || metric->statistic == STAT_MISS_RUN) {
        figure.value = count_misses(values, samples->count, (double)trial->deadline_ns,
                                    metric->statistic == STAT_MISS_RUN);
        return figure;
    }
    order_sort(values, samples->count);
    pick_statistic(&figure, metric, values, samples->count);
    if (is_rate(metric))
        figure.step = figure.value * timer_step_ns / (trial->work * NS_PER_S / figure.value);
    else
        figure.step = metric->per_item ? timer_step_ns / trial->items : timer_step_ns;
    return figure;
}
