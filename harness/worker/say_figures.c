#include "worker/say_figures.h"

#include "measure/figure.h"
#include "util/bounds.h"
#include "util/text.h"
#include "worker/say.h"

#include <math.h>

static void say_samples(const struct metric *metric, const struct trial *trial, const struct samples *samples)
{
    g_autoptr(GString) values = g_string_new(NULL);
    size_t kept = MIN(samples->count, LIMIT_KEPT_SAMPLES);
    for (size_t i = 0; i < kept; i++)
        text_append_item(values, " ", "%s",
                         number_text(figure_sample(metric, trial, samples, i * samples->count / kept)).text);
    say(SAY_SAMPLES, metric->name, values->str, NULL);
}

static void say_figure(const struct metric *metric, const struct trial *trial, const struct samples *samples,
                       double step_ns)
{
    struct figure figure = figure_reduce(metric, trial, samples, step_ns);
    g_autofree char *note =
        isnan(figure.value)
            ? g_strdup_printf("a tail that needs %zu samples; lengthen sample_time", figure.samples_needed)
            : g_strdup("");
    say(SAY_FIGURE, metric->name, number_text((double)samples->count).text, number_text(figure.value).text,
        number_text(figure.min).text, number_text(figure.p99).text, number_text(figure.max).text,
        number_text(figure.step).text, note, NULL);
    if (metric->statistic == STAT_FOUND)
        say(SAY_ROW_FLAGS, metric->name, flags_text(trial->found[metric->found_index].flags), NULL);
    if (metric->keep_samples)
        say_samples(metric, trial, samples);
}

void say_host_figures(const struct trial *trial, const struct samples *samples)
{
    /* Finding it takes a while, and it does not change. */
    static double step_ns;
    if (step_ns == 0)
        step_ns = (double)clock_step_ns();
    for (const struct metric *metric = trial->variant->metrics; metric->name; metric++)
        if (metric->span == SPAN_HOST)
            say_figure(metric, trial, samples, step_ns);
}

void say_device_figures(const struct trial *trial, const struct samples *samples,
                        const struct device_timer *timer)
{
    for (const struct metric *metric = trial->variant->metrics; metric->name; metric++)
        if (metric->span != SPAN_HOST)
            say_figure(metric, trial, samples, timer->step_ns);
}

/* CUPTI now and then holds up one call for long, which a median ignores and a tail does not. */
static bool has_only_medians(const struct variant *variant)
{
    for (const struct metric *metric = variant->metrics; metric->name; metric++)
        if (metric->statistic != STAT_MEDIAN)
            return false;
    return true;
}

/* Of any host metric in any sample; infinite if there is no such metric. */
static double shortest_host_span_ns(const struct variant *variant, const struct samples *samples)
{
    double shortest_ns = INFINITY;
    for (const struct metric *metric = variant->metrics; metric->name; metric++) {
        if (metric->span != SPAN_HOST)
            continue;
        for (size_t i = 0; i < samples->count; i++) {
            const int64_t *mark_ns = samples->mark_ns[i];
            shortest_ns = fmin(shortest_ns, (double)(mark_ns[metric->to_mark] - mark_ns[metric->from_mark]));
        }
    }
    return shortest_ns;
}

void say_host_side(const struct trial *trial, const struct samples *samples, const struct device_timer *timer)
{
    const struct variant *variant = trial->variant;
    bool was_cut_short = samples->count == DEVICE_SAMPLE_LIMIT;
    if (!timer->traced_events || trial->is_abridged || was_cut_short)
        return;
    if (variant->once || variant->sparse || !has_only_medians(variant))
        return;
    double shortest_ns = shortest_host_span_ns(variant, samples);
    if (isinf(shortest_ns))
        return;
    say(SAY_HOST_SIDE, number_text(timer->traced_events(trial)).text, number_text(shortest_ns).text, NULL);
    say_host_figures(trial, samples);
}
