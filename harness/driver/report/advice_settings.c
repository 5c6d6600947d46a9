/* Which mode and clocks to choose: for each kind of work apart, since no one score would be true. */
#include "analysis/holm.h"
#include "analysis/ranking.h"
#include "report/advice.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>

static const char *setting_of(const struct series *series)
{
    return series->key.setting;
}

/* What a row of joules is for one of. */
static const char *operation_of(const struct series *energy)
{
    if (text_equal(energy->key.metric, "energy_per_frame"))
        return "frame";
    const char *operation = view_of(energy->key.benchmark)->operation;
    return operation ? operation : "operation";
}

/* The best of the settings' speeds, or of the metric beside them; it is added to `chosen`. */
static bool name_best(struct advice *advice, const GPtrArray *speeds, const char *title, const char *metric,
                      GPtrArray *chosen)
{
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    for (guint i = 0; i < speeds->len; i++) {
        const struct series *figure = metric ? series_beside(speeds->pdata[i], metric) : speeds->pdata[i];
        if (figure)
            g_ptr_array_add(figures, (gpointer)figure);
    }
    if (!figures->len)
        return false;
    /* A workload may have several figures, and its settings come in the order of the one ranking by them all.
     */
    bool is_in_order = !metric && workload_is_timed(figures->pdata[0]);
    g_autofree char *others =
        is_in_order ? advice_against_first(figures, setting_of) : advice_rank(figures, setting_of);
    const struct series *best = figures->pdata[0];
    const struct series *speed = result_counterpart(best->result, speeds->pdata[0]);
    const struct series *power = series_beside(best, "power");
    g_autoptr(GString) text = g_string_new(series_text(speed).text);
    const struct series *beside = workload_shown_beside(speed);
    if (beside)
        g_string_append_printf(text, " in %s (%s %s)", view_metric_label(speed), view_metric_label(beside),
                               series_text(beside).text);
    if (power)
        g_string_append_printf(text, " at %s", series_text(power).text);
    if (metric)
        g_string_append_printf(text, ", %s per %s", series_text(best).text, operation_of(best));
    if (flags_has(speed->flags, FLAG_THROTTLED))
        g_string_append(text, ", while throttling");
    advice_say(advice, best->key.setting, best, "%s: %s, %s.%s", title, best->key.setting, text->str, others);
    if (!g_ptr_array_find(chosen, best->result, NULL))
        g_ptr_array_add(chosen, (gpointer)best->result);
    return true;
}

static void say_locking_gain(struct advice *advice, const struct series *unlocked,
                             const struct series *locked)
{
    const struct series *unlocked_watts = series_beside(unlocked, "power");
    const struct series *locked_watts = series_beside(locked, "power");
    g_autoptr(GString) cost = g_string_new(NULL);
    if (unlocked_watts && locked_watts)
        g_string_printf(cost, ", and from %s to %s", series_text(unlocked_watts).text,
                        series_text(locked_watts).text);
    advice_say(advice, NULL, locked, "Locking the clocks in %s goes from %s to %s (%s)%s.",
               locked->result->mode, series_text(unlocked).text, series_text(locked).text,
               verdict_word(verdict_of(unlocked, locked)), cost->str);
}

/* For each mode that was measured both ways. */
static void locking_gain(struct advice *advice, const GPtrArray *speeds)
{
    for (guint i = 0; i < speeds->len; i++) {
        const struct series *locked = speeds->pdata[i];
        for (guint j = 0; locked->result->clocking == CLOCKS_MAX && j < speeds->len; j++) {
            const struct series *other = speeds->pdata[j];
            if (other->result->clocking == CLOCKS_DYNAMIC && other->result->mode == locked->result->mode)
                say_locking_gain(advice, other, locked);
        }
    }
}

static void advise_work(struct advice *advice, const GPtrArray *results, const struct figure *figure,
                        GPtrArray *chosen)
{
    g_autoptr(GPtrArray) speeds = g_ptr_array_new();
    const struct series *power = NULL;
    advice->topic = figure->headline->work;
    document_heading(advice->document, 3, "%s, by %s", advice->topic, figure->series->case_name);
    for (guint i = 0; i < results->len; i++)
        power = power ? power : series_beside(result_counterpart(results->pdata[i], figure->series), "power");
    if (power)
        document_text(advice->document, "Watts are the mean of %s under that load.",
                      *power->note ? power->note : "an unnamed rail");
    for (guint i = 0; i < results->len; i++) {
        const struct result *result = results->pdata[i];
        const struct series *speed = result_counterpart(result, figure->series);
        if (speed)
            g_ptr_array_add(speeds, (gpointer)speed);
        if (!speed || (power && !series_beside(speed, "power")))
            document_text(
                advice->document,
                speed
                    ? "%s has no watts, and is ranked by speed alone."
                    : "%s is not ranked: it has no figure for this, so the case failed or was skipped there.",
                result->setting);
    }
    name_best(advice, speeds, speeds->len > 1 ? "Fastest" : "The only one with a figure", NULL, chosen);
    if (speeds->len > 1)
        name_best(advice, speeds, "Most frugal",
                  series_beside(power, "energy_per_frame") ? "energy_per_frame" : "energy", chosen);
    locking_gain(advice, speeds);
}

static void name_restrictions(struct advice *advice, const struct run *run, const GPtrArray *chosen)
{
    double most_cores = 0;
    for (guint i = 0; i < run->results->len; i++)
        most_cores = fmax(most_cores, ((struct result *)run->results->pdata[i])->conditions.cpu_cores);
    for (guint i = 0; i < chosen->len; i++) {
        const struct result *result = chosen->pdata[i];
        g_autoptr(GString) text = g_string_new(NULL);
        if (result->conditions.cpu_cores < most_cores)
            text_append_item(text, "; ", "it leaves %.0f of %.0f CPU cores online",
                             result->conditions.cpu_cores, most_cores);
        if (result->clocking >= CLOCKS_MAX)
            text_append_item(text, "; ", "its clocks must be locked again after each boot");
        if (text->len && !isnan(result->conditions.idle_w))
            text_append_item(text, "; ", "it idles at %s on %s",
                             figure_text(result->conditions.idle_w, "W").text,
                             facts_get(run->facts, FACT_POWER_TOTAL));
        if (text->len)
            document_text(advice->document, "If you choose %s: %s.", result->setting, text->str);
    }
}

void advice_settings(struct advice *advice, const struct run *run)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    g_autoptr(Ranking) ranking = ranking_of(run->results);
    for (guint i = 0; i < ranking->ranks->len; i++) {
        const struct result *result = ranking_at(ranking, i)->result;
        if (!flags_any(assess_setting(result, FOR_RANKING).faults))
            g_ptr_array_add(results, (gpointer)result);
    }
    g_autoptr(GArray) figures = headlines_of(results);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autoptr(GHashTable) works = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; results->len > 1 && i < figures->len; i++) {
        const struct figure *figure = &g_array_index(figures, struct figure, i);
        bool is_no_speed = flags_weigh(figure->series->flags, FOR_RANKING, WEIGHT_TOO_LOW) ||
                           flags_has(figure->series->flags, FLAG_START_UP);
        if (figure->headline->work && !is_no_speed &&
            g_hash_table_add(works, (gpointer)figure->headline->work))
            advise_work(advice, results, figure, chosen);
    }
    name_restrictions(advice, run, chosen);
}
