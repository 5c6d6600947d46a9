/* The table of a program's kernels and copies. */
#include "benchmarks/program/view_judging.h"
#include "program/kernel_name.h"
#include "report/charts.h"
#include "report/section.h"
#include "util/text.h"

#include <string.h>

enum {
    MOST_SCREEN_ROWS = 15,
    MOST_BARS = 12
};

static int longest_first(gconstpointer a, gconstpointer b)
{
    return series_best_first(b, a);
}

static GPtrArray *totals_of(const struct result *result)
{
    GPtrArray *totals = result_select(result, "kernel:total");
    g_ptr_array_sort(totals, longest_first);
    return totals;
}

static GPtrArray *full_names_of(const GPtrArray *totals)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < totals->len; i++) {
        const struct series *total = totals->pdata[i];
        g_ptr_array_add(names, (gpointer)(*total->note ? total->note : total->key.variant));
    }
    return names;
}

static void add_table(struct document *document, const GPtrArray *totals, guint count, const GPtrArray *names)
{
    static const char *const metrics[][6] = {{"share", "total", "calls", "mean", "min", "max"},
                                             {"share", "per_frame", "calls_per_frame", "mean", "min", "max"}};
    bool by_frame = count && series_beside(totals->pdata[0], "per_frame");
    struct table *table =
        document_table(document, by_frame ? ">share,>a frame,>calls a frame,>mean,>min,>max,kernel or copy"
                                          : ">share,>total,>calls,>mean,>min,>max,kernel or copy");
    for (guint i = 0; i < count; i++) {
        for (size_t m = 0; m < G_N_ELEMENTS(*metrics); m++)
            table_series(table, series_beside(totals->pdata[i], metrics[by_frame][m]));
        table_text(table, names->pdata[i]);
    }
}

static void summarise(struct document *document, const struct result *result)
{
    g_autoptr(GPtrArray) totals = totals_of(result);
    g_autoptr(GPtrArray) names = full_names_of(totals);
    g_autoptr(GPtrArray) labels = kernel_name_labels(names);
    add_table(document, totals, MIN(totals->len, MOST_SCREEN_ROWS), labels);
    if (totals->len > MOST_SCREEN_ROWS)
        document_text(document, "There are %u more, which the report lists.", totals->len - MOST_SCREEN_ROWS);
    if (totals->len && flags_has(((struct series *)totals->pdata[0])->flags, FLAG_PARTIAL))
        document_text(document,
                      "The trace is incomplete, so these counts and totals are too low and gate nothing.");
    document_fold(document, "Every kernel, by its full name");
    add_table(document, totals, totals->len, names);
    document_unfold(document);
}

static void draw(struct gallery *gallery, const struct result *result)
{
    g_autoptr(GPtrArray) totals = totals_of(result);
    g_autoptr(GPtrArray) names = full_names_of(totals);
    g_autoptr(GPtrArray) labels = kernel_name_labels(names);
    g_ptr_array_set_size(totals, (gint)MIN(totals->len, MOST_BARS));
    bool by_frame = totals->len && series_beside(totals->pdata[0], "per_frame");
    for (guint i = 0; by_frame && i < totals->len; i++)
        totals->pdata[i] = (gpointer)series_beside(totals->pdata[i], "per_frame");
    g_autoptr(Plot) plot = chart_bars("kernels", "Where the GPU's time goes",
                                      by_frame ? "In each frame" : "All calls", totals, labels);
    gallery_add(gallery, plot);
}

/* The case's name leaves out a template's arguments, which may be all that tells two kernels apart. */
static char *template_name(const struct series *series)
{
    const struct series *total = series_beside(series, "total");
    if (!total || !strchr(total->note, '<'))
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (gpointer)total->note);
    g_autoptr(GPtrArray) labels = kernel_name_labels(names);
    return g_strdup(labels->pdata[0]);
}

const struct view kernel_view = {
    .question = "Where does the GPU's time go?",
    .subject = "Kernel",
    .lead = "kernel:per_frame, kernel:total",
    .depends = (const struct dependence[]){{"kernel", MEMORY_CLOCK | GPU_CLOCK | MULTIPROCESSORS}, {0}},
    .headlines = (const struct headline[]){{0}},
    .comes_first = true,
    .cases_are_named_by_user = true,
    /* Libraries rename their kernels from one release to the next. */
    .cases_vary = true,
    .judging = &KERNEL_JUDGING,
    .remark = template_name,
    .summarise = summarise,
    .draw = draw,
};
