/* One figure across several settings or runs. */
#include "protocol/names.h"
#include "report/charts.h"
#include "report/ranking_report.h"
#include "util/error.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>

enum {
    MOST_UNASKED_PLOTS = 24,
    MOST_ASKED_PLOTS = 200,
    MOST_OVERLAYS_PER_BENCHMARK = 6,
    MOST_OVERLAYS = 60,
    MOST_RANKED = 12
};

static GPtrArray *labels_of(const GPtrArray *results)
{
    GPtrArray *labels = g_ptr_array_new();
    for (guint i = 0; i < results->len; i++)
        g_ptr_array_add(labels, (gpointer)((struct result *)results->pdata[i])->label);
    return labels;
}

static GPtrArray *counterparts(const GPtrArray *results, const struct series *model)
{
    GPtrArray *figures = g_ptr_array_new();
    for (guint i = 0; i < results->len; i++)
        g_ptr_array_add(figures, (gpointer)result_counterpart(results->pdata[i], model));
    return figures;
}

static struct plot *bars_across(const GPtrArray *results, const struct series *model)
{
    g_autofree char *name =
        g_strdup_printf("across-%s-%s-%s", model->case_name, model->key.metric, model->key.timer);
    g_autofree char *title = view_title(model, true);
    return chart_across(name, title, results, model);
}

static void add_across(struct gallery *gallery, const GPtrArray *results, const struct series *model)
{
    g_autoptr(Plot) plot = bars_across(results, model);
    gallery_add(gallery, plot);
    struct row_key key = model->key;
    key.timer = g_intern_static_string(TIMER_HOST);
    const struct series *on_host = key.timer == model->key.timer ? NULL : run_series(model->result->run, key);
    g_autoptr(Plot) twin = on_host ? bars_across(results, on_host) : NULL;
    if (twin)
        gallery_keep(gallery, twin);
}

void charts_across(struct gallery *gallery, const GPtrArray *results)
{
    char *const *asked = gallery->options.asked;
    g_autoptr(GHashTable) drawn = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint most = asked ? MOST_ASKED_PLOTS : MOST_UNASKED_PLOTS;
    for (guint r = 0; r < results->len; r++) {
        const struct result *result = results->pdata[r];
        g_autoptr(GPtrArray) chosen = asked ? g_ptr_array_new() : leads_largest(result);
        for (guint i = 0; i < result->series->len; i++) {
            struct series *series = result->series->pdata[i];
            if (series->status == STATUS_OK &&
                (asked ? series_matches_any(series, asked) : text_equal(series->key.metric, "energy")))
                g_ptr_array_add(chosen, series);
        }
        for (guint i = 0; i < chosen->len && g_hash_table_size(drawn) < most; i++) {
            const struct series *series = chosen->pdata[i];
            if (g_hash_table_add(
                    drawn, g_strjoin(" ", series->case_name, series->key.metric, series->key.timer, NULL)))
                add_across(gallery, results, series);
        }
    }
    if (asked && !g_hash_table_size(drawn))
        error_set(&gallery->error, EXIT_BAD_INPUT,
                  "--plot: no figure matches; summary.csv has the cases and metrics");
}

void charts_ranking(struct gallery *gallery, const struct ranking *ranking)
{
    if (ranking->ranked_count < 2)
        return;
    const struct rank *fastest = ranking_at(ranking, 0);
    g_autofree char *x_label =
        g_strdup_printf("Speed relative to %s, higher is better", fastest->result->label);
    g_autoptr(Plot) plot = plot_new("bars", "settings", "The speed of each setting", x_label, "");
    plot_series(plot, "");
    for (guint i = 0; i < MIN(ranking->ranked_count, MOST_RANKED); i++) {
        const struct rank *rank = ranking_at(ranking, i);
        double speed = fastest->slowness / rank->slowness;
        g_autofree char *text = g_strconcat(digits_text(speed).text, "×", NULL);
        plot_tick(plot, i + 1, rank->result->label);
        plot_point(plot, i + 1, speed, NAN, NAN);
        plot_mark(plot, i + 1, speed, text);
    }
    g_autofree char *basis = ranking_report_basis(ranking, false);
    g_string_assign(plot->caption, basis);
    if (ranking->ranked_count > MOST_RANKED)
        g_string_append_printf(plot->caption, " These are the fastest %d of %u.", MOST_RANKED,
                               ranking->ranked_count);
    gallery_add(gallery, plot);
}

static void overlay_sizes(struct gallery *gallery, const GPtrArray *results, const struct series *lead)
{
    g_autofree char *rows = g_strdup_printf("%s/%s/*:%s:%s", lead->key.benchmark, lead->key.variant,
                                            lead->key.metric, lead->key.timer);
    g_autofree char *name = g_strdup_printf("overlay-%s/%s", lead->key.benchmark, lead->key.variant);
    g_autofree char *title = view_title(lead, false);
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) labels = labels_of(results);
    for (guint i = 0; i < MIN(results->len, PLOT_MOST_SERIES); i++) {
        GPtrArray *curve = result_select(results->pdata[i], rows);
        for (guint s = curve->len; s-- > 0;)
            if (!((struct series *)curve->pdata[s])->key.bytes ||
                ((struct series *)curve->pdata[s])->unit != lead->unit)
                g_ptr_array_remove_index(curve, s);
        g_ptr_array_sort(curve, series_smallest_first);
        g_ptr_array_add(curves, curve);
    }
    const struct chart chart = {
        CHART_CURVES, name, title, rows, view_quantity(lead), series_direction(lead) < 0};
    g_autoptr(Plot) plot = chart_curves(&chart, curves, labels, results);
    gallery_add(gallery, plot);
}

static void overlay_distribution(struct gallery *gallery, const GPtrArray *results, const struct chart *chart)
{
    const struct series *model = result_find(results->pdata[0], chart->rows);
    g_autoptr(GPtrArray) figures = counterparts(results, model);
    g_autoptr(GPtrArray) labels = labels_of(results);
    g_autofree char *title = model ? view_title(model, true) : g_strdup("");
    g_autoptr(Plot) plot = chart_distribution(
        &(struct chart){chart->kind, chart->name, title, NULL, chart->quantity}, figures, labels, results);
    gallery_add(gallery, plot);
}

void charts_overlaid(struct gallery *gallery, const GPtrArray *results)
{
    g_autoptr(GPtrArray) benchmarks = view_benchmarks(results->pdata[0]);
    g_autoptr(GPtrArray) leads = leads_largest(results->pdata[0]);
    for (guint b = 0, in_all = 0; b < benchmarks->len && in_all < MOST_OVERLAYS; b++) {
        for (const struct chart *chart = view_of(benchmarks->pdata[b])->charts; chart && chart->name; chart++)
            if (chart->kind == CHART_DISTRIBUTION)
                overlay_distribution(gallery, results, chart);
        for (guint i = 0, drawn = 0; i < leads->len && drawn < MOST_OVERLAYS_PER_BENCHMARK; i++) {
            const struct series *lead = leads->pdata[i];
            if (lead->key.benchmark != benchmarks->pdata[b] || !lead->key.bytes)
                continue;
            overlay_sizes(gallery, results, lead);
            drawn++, in_all++;
        }
    }
}
