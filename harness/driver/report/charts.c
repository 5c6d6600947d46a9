/* Bars, curves and distributions of any series. */
#include "report/charts.h"

#include "analysis/causes.h"
#include "stats/order.h"
#include "store/board_name.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

enum {
    MOST_BARS = 80,
    SIZE_AXIS_LETTERS = 62,
    DISTRIBUTION_POINTS = 100
};

/* The axis of a plot's figures. */
struct axis {
    const struct series *best;
    const struct series *worst;
    struct scale scale;
    const char *timer;      /* NULL if they have several */
    const char *other_unit; /* that some have in place of the scale's, as TOPS beside TFLOP/s; or NULL */
};

static struct axis axis_for(const GPtrArray *figures, bool logarithmic)
{
    struct axis axis = {.scale = {"", 1}};
    for (guint i = 0; i < figures->len; i++) {
        const struct series *series = figures->pdata[i];
        if (!series)
            continue;
        axis.timer = !axis.best || axis.timer == series->key.timer ? series->key.timer : NULL;
        axis.best = !axis.best || series_best_first(&series, &axis.best) < 0 ? series : axis.best;
        axis.worst = !axis.worst || series_best_first(&series, &axis.worst) > 0 ? series : axis.worst;
    }
    if (axis.best)
        axis.scale =
            unit_for_reading(axis.best->unit, logarithmic ? sqrt(fabs(axis.best->median * axis.worst->median))
                                                          : fmax(axis.best->median, axis.worst->median));
    for (guint i = 0; i < figures->len; i++) {
        const struct series *series = figures->pdata[i];
        if (series && series->unit != axis.best->unit)
            axis.other_unit = unit_for_reading(series->unit, axis.scale.factor).unit;
    }
    return axis;
}

static char *axis_label(const struct axis *axis, const char *quantity)
{
    int direction = axis->best ? series_direction(axis->best) : 0;
    return g_strdup_printf("%s (%s%s%s)%s", quantity, axis->scale.unit, axis->other_unit ? " or " : "",
                           axis->other_unit ? axis->other_unit : "",
                           direction > 0   ? ", higher is better"
                           : direction < 0 ? ", lower is better"
                                           : "");
}

static void add_summary(struct plot *plot, double x, const struct series *series, const struct axis *axis)
{
    double factor = axis->scale.factor;
    plot_point(plot, x, series->median / factor, series->ci_low / factor, series->ci_high / factor);
}

static struct plot *bars_new(const char *name, const char *title, const char *quantity,
                             const struct axis *axis)
{
    g_autofree char *x_label = axis_label(axis, quantity);
    struct plot *plot = plot_new("bars", name, title, x_label, "");
    plot->timer = axis->timer;
    return plot;
}

static void add_bar(struct plot *plot, guint row, const char *label, const struct series *series,
                    const struct axis *axis)
{
    plot_tick(plot, row, label);
    if (series)
        add_summary(plot, row, series, axis);
    plot_mark(plot, row, series ? series->median / axis->scale.factor : 0,
              series ? series_text(series).text : "no figure");
}

struct plot *chart_bars(const char *name, const char *title, const char *quantity, const GPtrArray *figures,
                        const GPtrArray *labels)
{
    struct axis axis = axis_for(figures, false);
    struct plot *plot = bars_new(name, title, quantity, &axis);
    plot_series(plot, "");
    for (guint i = 0; i < MIN(figures->len, MOST_BARS); i++)
        add_bar(plot, i + 1, labels->pdata[i], figures->pdata[i], &axis);
    return plot;
}

int chart_colour(const GPtrArray *results, const struct result *result)
{
    int colour = 0;
    int runs = 0;
    for (guint i = 0; i < results->len; i++) {
        const struct run *run = ((struct result *)results->pdata[i])->run;
        runs += !i || run != ((struct result *)results->pdata[i - 1])->run;
        colour = run == result->run ? (runs - 1) % PLOT_MOST_SERIES + 1 : colour;
    }
    return runs > 1 ? colour : 0;
}

void chart_name_rails(struct plot *plot, const GPtrArray *results)
{
    g_autoptr(GPtrArray) rails = g_ptr_array_new();
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < results->len; i++) {
        const struct result *result = results->pdata[i];
        const char *rail = causes_rail(result);
        if (!*rail || g_ptr_array_find(rails, rail, NULL))
            continue;
        g_ptr_array_add(rails, (gpointer)rail);
        text_append_item(list, "; ", "%s on %s", rail, board_name(result->run->facts));
    }
    if (rails->len)
        plot->remark = rails->len > 1 ? "power is measured on different rails" : rails->pdata[0];
    if (rails->len > 1)
        text_append_item(plot->caption, " ", "The rails differ: %s.", list->str);
}

struct plot *chart_across(const char *name, const char *title, const GPtrArray *results,
                          const struct series *model)
{
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();
    for (guint i = 0; i < results->len; i++) {
        const struct series *series = result_counterpart(results->pdata[i], model);
        g_ptr_array_add(series ? figures : lacking, series ? (gpointer)series : results->pdata[i]);
    }
    if (chart_colour(results, results->pdata[0]))
        g_ptr_array_sort(figures, series_best_first);
    struct axis axis = axis_for(figures, false);
    struct plot *plot = bars_new(name, title, view_quantity(model), &axis);
    for (guint i = 0; i < MIN(results->len, MOST_BARS); i++) {
        const struct series *series = i < figures->len ? figures->pdata[i] : NULL;
        const struct result *result = series ? series->result : lacking->pdata[i - figures->len];
        plot_use_colour(plot, MAX(1, chart_colour(results, result)));
        add_bar(plot, i + 1, result->label, series, &axis);
    }
    if (text_equal(model->key.timer, "sensor"))
        chart_name_rails(plot, results);
    return plot;
}

/* At sizes that were measured, and as many of them as have room for their labels. */
static void add_size_ticks(struct plot *plot, const GPtrArray *by_size)
{
    double first = log2((double)((const struct series *)by_size->pdata[0])->key.bytes);
    double last = log2((double)((const struct series *)by_size->pdata[by_size->len - 1])->key.bytes);
    /* The axis goes on for half a doubling at either end. */
    double doublings_a_letter = (last - first + 1) / SIZE_AXIS_LETTERS;
    double free_from = -INFINITY;
    for (guint i = 0; i < by_size->len; i++) {
        uint64_t bytes = ((const struct series *)by_size->pdata[i])->key.bytes;
        struct short_text label = size_text(bytes);
        double half_width = (double)(strlen(label.text) + 1) * doublings_a_letter / 2;
        double at = log2((double)bytes);
        if (at - half_width < free_from)
            continue;
        plot_tick(plot, (double)bytes, label.text);
        free_from = at + half_width;
    }
}

struct plot *chart_curves(const struct chart *chart, const GPtrArray *curves, const GPtrArray *labels,
                          const GPtrArray *results)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint c = 0; c < curves->len; c++)
        for (guint i = 0; i < ((GPtrArray *)curves->pdata[c])->len; i++)
            g_ptr_array_add(all, ((GPtrArray *)curves->pdata[c])->pdata[i]);
    g_ptr_array_sort(all, series_smallest_first);
    struct axis axis = axis_for(all, chart->log_y);
    g_autofree char *y_label = g_strdup_printf("%s (%s)", chart->quantity, axis.scale.unit);
    struct plot *plot = plot_new("curves", chart->name, chart->title, "Size", y_label);
    /* One size makes no curve. */
    if (!all->len || !series_smallest_first(&all->pdata[0], &all->pdata[all->len - 1]))
        return plot;
    plot->timer = axis.timer;
    plot_option(plot, "log_x", "");
    if (chart->log_y)
        plot_option(plot, "log_y", "");
    add_size_ticks(plot, all);
    for (guint c = 0; c < MIN(curves->len, PLOT_MOST_SERIES); c++) {
        const GPtrArray *curve = curves->pdata[c];
        plot_series_in(plot, labels->pdata[c], results ? chart_colour(results, results->pdata[c]) : 0);
        for (guint i = 0; i < curve->len; i++) {
            const struct series *series = curve->pdata[i];
            if (series->median > 0 || !chart->log_y)
                add_summary(plot, (double)series->key.bytes, series, &axis);
            if (series == axis.best && series_direction(series) > 0)
                g_string_printf(plot->caption, "The highest figure is %s: %s, at %s%s.",
                                series_text(series).text, (char *)labels->pdata[c],
                                size_text(series->key.bytes).text,
                                flags_has(series->flags, FLAG_FITS_L2) ? ", which fits in the L2 cache" : "");
        }
    }
    return plot;
}

static GArray *samples_of(const struct side_file *file, const struct series *series)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint row = 0; file && row < file->csv->row_count; row++)
        if (text_equal(side_file_text(file, row, "metric"), series->key.metric) &&
            text_equal(side_file_text(file, row, "variant"), series->key.variant) &&
            text_equal(side_file_text(file, row, "setting"), series->key.setting) &&
            side_file_number(file, row, "value") > 0)
            g_array_append_vals(values, &(double){side_file_number(file, row, "value")}, 1);
    return values;
}

struct plot *chart_distribution(const struct chart *chart, const GPtrArray *figures, const GPtrArray *labels,
                                const GPtrArray *results)
{
    struct axis axis = axis_for(figures, true);
    g_autofree char *x_label = g_strdup_printf("%s (%s)", chart->quantity, axis.scale.unit);
    struct plot *plot =
        plot_new("distribution", chart->name, chart->title, x_label, "Samples within that time (%)");
    plot->timer = axis.timer;
    g_autoptr(SideFile) file = NULL;
    const struct run *loaded = NULL;
    for (guint f = 0; f < MIN(figures->len, PLOT_MOST_SERIES); f++) {
        const struct series *series = figures->pdata[f];
        if (series && series->result->run != loaded) {
            side_file_free(file);
            file = side_file_load((loaded = series->result->run)->path, "samples.csv",
                                  (const char *[]){"setting", "variant", "metric", "value", NULL},
                                  (const char *[]){"value", NULL});
        }
        g_autoptr(GArray) values = samples_of(series ? file : NULL, series);
        double *sorted = (double *)(void *)values->data;
        order_sort(sorted, values->len);
        plot_series_in(plot, labels->pdata[f], results ? chart_colour(results, results->pdata[f]) : 0);
        for (int i = 0; values->len && i <= DISTRIBUTION_POINTS; i++)
            plot_point(plot,
                       order_quantile(sorted, values->len, (double)i / DISTRIBUTION_POINTS) /
                           axis.scale.factor,
                       100.0 * i / DISTRIBUTION_POINTS, NAN, NAN);
    }
    return plot;
}

/* Leaves in `labels` one for each curve. */
static GPtrArray *curves_by_variant(const GPtrArray *figures, GPtrArray *labels)
{
    GPtrArray *curves = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    g_ptr_array_set_size(labels, 0);
    for (guint i = 0; i < figures->len; i++) {
        struct series *series = figures->pdata[i];
        guint at = variants->len;
        if (!series->key.bytes)
            continue;
        if (!g_ptr_array_find(variants, series->key.variant, &at)) {
            g_ptr_array_add(variants, (gpointer)series->key.variant);
            g_ptr_array_add(labels, (gpointer)view_label(series));
            g_ptr_array_add(curves, g_ptr_array_new());
        }
        g_ptr_array_add(curves->pdata[at], series);
    }
    for (guint i = 0; i < curves->len; i++)
        g_ptr_array_sort(curves->pdata[i], series_smallest_first);
    return curves;
}

void chart_draw(struct gallery *gallery, const struct result *result, const struct chart *chart)
{
    g_autoptr(GPtrArray) figures = result_select(result, chart->rows);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < figures->len; i++)
        g_ptr_array_add(labels, (gpointer)view_label(figures->pdata[i]));
    g_autoptr(GPtrArray) curves = chart->kind == CHART_CURVES ? curves_by_variant(figures, labels) : NULL;
    if (chart->kind == CHART_BARS && figures->len < 2)
        return;
    g_autoptr(Plot) plot = curves ? chart_curves(chart, curves, labels, NULL)
                           : chart->kind == CHART_BARS
                               ? chart_bars(chart->name, chart->title, chart->quantity, figures, labels)
                               : chart_distribution(chart, figures, labels, NULL);
    gallery_add(gallery, plot);
}
