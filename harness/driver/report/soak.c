#include "report/soak.h"

#include "analysis/lasting.h"
#include "stats/order.h"
#include "util/text.h"

#include <math.h>

#define SOAK_DROP 0.03
#define FIRST_STRETCH_S 60.0

enum {
    FEWEST_END_REPEATS = 3
};

/* NaN if the run does not say. */
static double repeat_s(const struct series *series)
{
    const struct run *run = series->result->run;
    return facts_number(run->facts, FACT_DURATION_S) / run->results->len / series->values->len;
}

/* The median of the first minute's repeats, or of the first three if the times are unknown. */
static double first_figure(const struct series *series)
{
    double count = repeat_s(series) > 0 ? round(FIRST_STRETCH_S / repeat_s(series)) : FEWEST_END_REPEATS;
    return order_median(&g_array_index(series->values, double, 0),
                        (size_t)CLAMP(count, 1, series->values->len / 3.0));
}

/* NULL if no sensor showed one. */
static const char *limit_of(const struct series *series)
{
    bool is_hot = flags_has(series->result->conditions.flags, FLAG_HOT);
    if (flags_has(series->result->conditions.flags, FLAG_UNDER_VOLTAGE))
        return is_hot ? "heat and a weak supply" : "a weak supply";
    if (flags_has(series->result->conditions.flags, FLAG_OVER_CURRENT))
        return is_hot ? "heat and over-current events" : "over-current events";
    if (is_hot || flags_has(series->flags, FLAG_BUSY))
        return is_hot ? "heat" : "other programs";
    return flags_has(series->flags, FLAG_THROTTLED) ? "throttling, for heat or power" : NULL;
}

static void advise(struct advice *advice, const struct series *series)
{
    guint count = series->values->len;
    guint end_count = MAX(count / 5, FEWEST_END_REPEATS);
    double first = first_figure(series);
    double last = order_median(&g_array_index(series->values, double, count - end_count), end_count);
    guint from = count;
    while (from && series_value(series, from - 1) < first * (1 - SOAK_DROP))
        from--;
    g_autoptr(GString) text = g_string_new(NULL);
    if (count - from >= FEWEST_END_REPEATS)
        g_string_printf(text, " It sags from repeat %d", series_repeat(series, from));
    if (text->len && repeat_s(series) > 0)
        g_string_append_printf(text, ", about %s in",
                               time_left_text((int64_t)(from * repeat_s(series) * 1e9)).text);
    if (!text->len && last < first * (1 - SOAK_DROP))
        g_string_append(text, " It sags now and then");
    const char *limit = limit_of(series);
    if (text->len)
        g_string_append_printf(text, ", limited by %s.", limit ? limit : "something that no sensor showed");
    else if (limit)
        g_string_append_printf(text, " It held that speed, but was limited by %s.", limit);
    else
        g_string_append(text, " Nothing limited it.");
    advice_say(advice, NULL, series, "%s sustains %.0f%% of its first minute's speed: %s after %s.%s",
               series->case_name, 100 * last / first, figure_text(last, series->unit).text,
               figure_text(first, series->unit).text, text->str);
}

void soak_advise(struct advice *advice, const struct result *result)
{
    g_autoptr(GPtrArray) figures = lasting_cases(result);
    advice->topic = "lasting load";
    for (guint i = 0; i < figures->len; i++)
        advise(advice, figures->pdata[i]);
}

void soak_draw(struct gallery *gallery, const struct result *result)
{
    g_autoptr(GPtrArray) figures = lasting_cases(result);
    g_autoptr(Plot) plot =
        plot_new("curves", "soak", "Under a lasting load", "Repeat", "Share of the first minute (%)");
    for (guint i = 0; i < MIN(figures->len, PLOT_MOST_SERIES); i++) {
        const struct series *series = figures->pdata[i];
        double first = first_figure(series);
        plot_series(plot, series->case_name);
        for (guint r = 0; r < series->values->len; r++)
            plot_point(plot, series_repeat(series, r), 100 * series_value(series, r) / first, NAN, NAN);
    }
    gallery_add(gallery, plot);
}
