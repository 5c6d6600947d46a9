#include "report/section.h"

#include "protocol/names.h"
#include "report/charts.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>

enum {
    MOST_PLAIN_ROWS = 16
};

struct cell *table_series(struct table *table, const struct series *series)
{
    return table_figure(table, series ? series->median : NAN, series ? series->unit : "");
}

guint section_place(const struct series *series, const GPtrArray *results, guint *rivals)
{
    guint place = 1;
    *rivals = 0;
    for (guint i = 0; i < results->len; i++) {
        const struct series *theirs = result_counterpart(results->pdata[i], series);
        *rivals += theirs != NULL;
        bool is_ahead = theirs && series_best_first(&theirs, &series) < 0;
        place += is_ahead && !flags_any(assess_setting(theirs->result, FOR_RANKING).faults);
    }
    return place;
}

void table_ranked(struct table *table, const struct series *series, const GPtrArray *results)
{
    guint rivals = 0;
    bool is_valid = series && !flags_any(assess_setting(series->result, FOR_RANKING).faults);
    bool is_best =
        is_valid && series_direction(series) && section_place(series, results, &rivals) == 1 && rivals > 1;
    table_series(table, series)->tone = is_best ? TONE_GOOD : TONE_PLAIN;
}

void section_sentence(struct document *document, const struct result *result,
                      const struct axis_value *figures)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (; figures->name; figures++) {
        const struct series *series = result_find(result, figures->name);
        if (series)
            text_append_item(line, ", ", "%s %s", figures->label, series_text(series).text);
        if (series && !text_equal(series->key.timer, TIMER_HOST))
            g_string_append_printf(line, " (%s)", series->key.timer);
    }
    line->str[0] = g_ascii_toupper(line->str[0]);
    if (line->len)
        document_text(document, "%s.", line->str);
}

static const struct series *grid_figure(const struct result *result, const struct axis_value *line,
                                        const struct grid_column *column, uint64_t bytes)
{
    g_auto(GStrv) parts = g_strsplit(column->rows, "{}", -1);
    g_autofree char *rows = g_strjoinv(line->name, parts);
    return headline_pick(result, rows, bytes);
}

/* The size that all of a grid's cells are taken at; 0 if its cases have none or its lines are sizes. */
static uint64_t grid_bytes(const struct result *result, const struct grid *grid)
{
    uint64_t bytes = 0;
    for (const struct axis_value *line = grid->lines; grid->bytes && line->name; line++) {
        for (const struct grid_column *column = grid->columns; column->rows && bytes != grid->bytes;
             column++) {
            const struct series *series = grid_figure(result, line, column, grid->bytes);
            if (series && (series->key.bytes == grid->bytes || series->key.bytes > bytes))
                bytes = series->key.bytes;
        }
    }
    return bytes;
}

static void add_grid(struct document *document, const struct result *result, const struct grid *grid)
{
    uint64_t bytes = grid_bytes(result, grid);
    guint width = 0;
    while (grid->columns[width].rows)
        width++;
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    g_autofree bool *column_used = g_new0(bool, width);
    for (const struct axis_value *line = grid->lines; line->name; line++) {
        for (guint c = 0; c < width; c++) {
            const struct series *series = grid_figure(result, line, &grid->columns[c], bytes);
            g_ptr_array_add(cells, series && (!bytes || !series->key.bytes || series->key.bytes == bytes)
                                       ? (gpointer)series
                                       : NULL);
            column_used[c] |= cells->pdata[cells->len - 1] != NULL;
        }
    }
    struct table *table = document_table(document, "");
    g_autofree char *corner = g_strjoin(" ", grid->title, bytes ? size_text(bytes).text : NULL, NULL);
    table_column(table, corner, false);
    for (guint c = 0; c < width; c++)
        if (column_used[c])
            table_column(table, grid->columns[c].heading, true);
    for (guint l = 0; grid->lines[l].name; l++) {
        const struct series *const *row = (const struct series *const *)cells->pdata + (size_t)l * width;
        guint found = 0;
        for (guint c = 0; c < width; c++)
            found += row[c] != NULL;
        if (found)
            table_text(table, grid->lines[l].label ? grid->lines[l].label : grid->lines[l].name);
        for (guint c = 0; found && c < width; c++)
            if (column_used[c] && row[c] && grid->columns[c].worst)
                table_figure(table, series_highest(row[c]), row[c]->unit);
            else if (column_used[c])
                table_series(table, row[c]);
    }
}

/* A benchmark's leads, or if it has none, all of its figures. */
static GPtrArray *plain_figures(const struct result *result, const char *benchmark)
{
    GPtrArray *leads = leads_largest(result);
    for (guint i = leads->len; i-- > 0;)
        if (((struct series *)leads->pdata[i])->key.benchmark != benchmark)
            g_ptr_array_remove_index(leads, i);
    for (guint i = 0, had = leads->len; !had && i < result->series->len; i++) {
        struct series *series = result->series->pdata[i];
        if (series->key.benchmark == benchmark && series->status == STATUS_OK)
            g_ptr_array_add(leads, series);
    }
    return leads;
}

static void plain_table(struct document *document, const struct result *result, const char *benchmark)
{
    g_autoptr(GPtrArray) figures = plain_figures(result, benchmark);
    struct table *table = document_table(document, "case,metric,timer,>median");
    for (guint i = 0; i < MIN(figures->len, MOST_PLAIN_ROWS); i++) {
        const struct series *series = figures->pdata[i];
        table_text(table, series->case_name);
        table_text(table, series->key.metric);
        table_text(table, series->key.timer);
        table_series(table, series);
    }
    if (figures->len > MOST_PLAIN_ROWS)
        document_text(document, "%u more are in summary.csv.", figures->len - MOST_PLAIN_ROWS);
}

void section_tables(struct document *document, const struct result *result, const char *benchmark)
{
    const struct view *view = view_of(benchmark);
    guint before = document->blocks->len;
    if (view->summarise)
        view->summarise(document, result);
    for (const struct grid *grid = view->grids; grid && grid->title; grid++)
        add_grid(document, result, grid);
    if (!document_says_something(document, before))
        plain_table(document, result, benchmark);
}

static void plain_chart(struct gallery *gallery, const struct result *result, const char *benchmark)
{
    g_autoptr(GPtrArray) figures = plain_figures(result, benchmark);
    if (!figures->len)
        return;
    const struct series *first = figures->pdata[0];
    g_autofree char *rows = g_strjoin(":", benchmark, first->key.metric, first->key.timer, NULL);
    guint before = gallery->plot_count;
    const char *title = view_of(benchmark)->subject ? view_of(benchmark)->subject : benchmark;
    chart_draw(gallery, result, &(struct chart){CHART_CURVES, benchmark, title, rows, view_quantity(first)});
    g_autoptr(GPtrArray) bars = g_ptr_array_new();
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; gallery->plot_count == before && i < figures->len; i++) {
        struct series *series = figures->pdata[i];
        if (series->unit != first->unit || series->key.metric != first->key.metric ||
            series->key.timer != first->key.timer)
            continue;
        g_ptr_array_add(bars, series);
        g_ptr_array_add(labels, (gpointer)series->case_name);
    }
    g_autoptr(Plot) plot = chart_bars(benchmark, title, view_quantity(first), bars, labels);
    gallery_add(gallery, plot);
}

void section_charts(struct gallery *gallery, const struct result *result, const char *benchmark)
{
    const struct view *view = view_of(benchmark);
    for (const struct chart *chart = view->charts; chart && chart->name; chart++)
        chart_draw(gallery, result, chart);
    if (view->draw)
        view->draw(gallery, result);
    if (!view->charts && !view->draw)
        plain_chart(gallery, result, benchmark);
}
