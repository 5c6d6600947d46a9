/* Speed against watts. */
#include "analysis/comparison.h"
#include "analysis/holm.h"
#include "report/charts.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>

enum {
    MOST_NAMED_SETTINGS = 12
};

struct spot {
    const struct series *speed;
    const struct series *power;
    bool beaten;
};

static int by_watts(gconstpointer a, gconstpointer b)
{
    return series_best_first(&((const struct spot *)a)->power, &((const struct spot *)b)->power);
}

struct judge {
    const GPtrArray *comparisons;
    double threshold;
};

/* The table's own verdict if it has that pair, in either order. */
static enum verdict verdict_between(const struct judge *judge, const struct series *before,
                                    const struct series *after)
{
    for (guint i = 0; judge->comparisons && i < judge->comparisons->len; i++) {
        GHashTable *by_before = ((struct comparison *)judge->comparisons->pdata[i])->by_before;
        const struct change *change = g_hash_table_lookup(by_before, before);
        if (change && change->after == after && change->judged)
            return change->difference.verdict;
        change = g_hash_table_lookup(by_before, after);
        enum verdict verdict =
            change && change->after == before && change->judged ? change->difference.verdict : VERDICT_FAILED;
        if (verdict != VERDICT_FAILED)
            return verdict == VERDICT_WORSE    ? VERDICT_BETTER
                   : verdict == VERDICT_BETTER ? VERDICT_WORSE
                                               : verdict;
    }
    if (!level_exists(before) || !level_exists(after))
        return VERDICT_UNCLEAR;
    struct difference difference = difference_between(level_of(before), after, judge->threshold);
    differences_judge((struct difference *[]){&difference}, 1, SIGNIFICANCE);
    return difference.verdict;
}

/* Better in one respect, and in the other better, the same or no worse. */
static bool beats(const struct judge *judge, const struct spot *winner, const struct spot *loser)
{
    enum verdict speed = verdict_between(judge, loser->speed, winner->speed);
    enum verdict power = verdict_between(judge, loser->power, winner->power);
    return (speed == VERDICT_BETTER &&
            (power == VERDICT_SAME || series_best_first(&winner->power, &loser->power) <= 0)) ||
           (power == VERDICT_BETTER &&
            (speed == VERDICT_SAME || series_best_first(&winner->speed, &loser->speed) <= 0));
}

static GArray *spots_of(const struct judge *judge, const GPtrArray *results, const struct series *model)
{
    GArray *spots = g_array_new(FALSE, FALSE, sizeof(struct spot));
    for (guint i = 0; i < results->len; i++) {
        struct spot spot = {result_counterpart(results->pdata[i], model)};
        spot.power = series_beside(spot.speed, "power");
        bool is_valid = !flags_any(assess_setting(results->pdata[i], FOR_RANKING).faults);
        if (is_valid && spot.power && spot.speed->median > 0)
            g_array_append_val(spots, spot);
    }
    g_array_sort(spots, by_watts);
    for (guint i = 0; i < spots->len; i++) {
        struct spot *spot = &g_array_index(spots, struct spot, i);
        for (guint j = 0; j < spots->len && !spot->beaten; j++)
            spot->beaten = beats(judge, &g_array_index(spots, struct spot, j), spot);
    }
    return spots;
}

static void add_spot(struct plot *plot, const struct spot *spot, struct scale scale)
{
    plot_point(plot, spot->power->median, spot->speed->median / scale.factor, NAN, NAN);
}

/* Each has a line in the key, or of many only those on the front. */
static void add_settings(struct plot *plot, const GArray *spots, guint on_front, struct scale scale,
                         const GPtrArray *results)
{
    const struct spot *all = (const struct spot *)(void *)spots->data;
    g_autofree bool *named = g_new0(bool, spots->len);
    for (guint i = 0; i < spots->len; i++) {
        named[i] = spots->len <= MOST_NAMED_SETTINGS || (!all[i].beaten && on_front <= MOST_NAMED_SETTINGS);
        if (!named[i])
            continue;
        plot_series_in(plot, all[i].speed->result->label, chart_colour(results, all[i].speed->result));
        add_spot(plot, &all[i], scale);
    }
    for (guint i = 0, others = 0; i < spots->len; i++) {
        if (!named[i] && !others++)
            plot_series_in(plot, "other settings", PLOT_GREY);
        if (!named[i])
            add_spot(plot, &all[i], scale);
    }
}

static struct plot *chart_pareto(const struct judge *judge, const GPtrArray *results,
                                 const struct series *model)
{
    g_autoptr(GArray) spots = spots_of(judge, results, model);
    struct scale scale = unit_for_reading(model->unit, model->median);
    g_autofree char *name = g_strconcat("pareto-", model->case_name, NULL);
    g_autofree char *subject = view_title(model, true);
    g_autofree char *title = g_strconcat(subject, ", against power", NULL);
    g_autofree char *y_label = g_strdup_printf("%s (%s)", view_quantity(model), scale.unit);
    g_autofree char *x_label = g_strdup_printf("Power under this load (W). Best is at the %s left",
                                               series_direction(model) > 0 ? "top" : "bottom");
    struct plot *plot = plot_new("pareto", name, title, x_label, y_label);
    plot->timer = model->key.timer;
    g_autoptr(GPtrArray) beaten = g_ptr_array_new();
    plot_series(plot, "not beaten");
    for (guint i = 0; spots->len > 1 && i < spots->len; i++) {
        const struct spot *spot = &g_array_index(spots, struct spot, i);
        if (spot->beaten)
            g_ptr_array_add(beaten, (gpointer)spot->speed->result->label);
        else
            add_spot(plot, spot, scale);
    }
    g_autofree char *list = text_join(beaten, ", ", 6);
    if (*list)
        g_string_printf(plot->caption,
                        "Beaten by another that is faster at no more power, or as fast at less: %s.", list);
    chart_name_rails(plot, results);
    if (spots->len > 1)
        add_settings(plot, spots, spots->len - beaten->len, scale, results);
    return plot;
}

void charts_pareto(struct gallery *gallery, const GPtrArray *results, const GPtrArray *comparisons,
                   double threshold)
{
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    for (guint r = 0; r < results->len; r++) {
        g_autoptr(GPtrArray) leads = leads_among(((struct result *)results->pdata[r])->series);
        for (guint i = 0; i < leads->len; i++) {
            const struct series *lead = leads->pdata[i];
            if (!series_beside(lead, "power") || !g_hash_table_add(drawn, (gpointer)lead->case_name))
                continue;
            g_autoptr(Plot) plot = chart_pareto(&(struct judge){comparisons, threshold}, results, lead);
            gallery_add(gallery, plot);
        }
    }
}
