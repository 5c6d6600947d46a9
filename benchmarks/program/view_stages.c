/* The stages of a program's pipeline, and which of them limits it. */
#include "benchmarks/program/view_judging.h"
#include "report/charts.h"
#include "report/section.h"
#include "store/lookup.h"

/* A stage that is busy for less of the time is waiting for its input, and limits nothing yet. */
#define SATURATED_PERCENT 85

static const struct series *busiest_of(const GPtrArray *shares)
{
    const struct series *busiest = NULL;
    for (guint i = 0; i < shares->len; i++) {
        const struct series *share = shares->pdata[i];
        if (!busiest || share->median > busiest->median)
            busiest = share;
    }
    return busiest;
}

static void say_limit(struct document *document, const struct series *busiest)
{
    struct short_text time = series_text(series_beside(busiest, "p50"));
    if (busiest->median >= SATURATED_PERCENT)
        document_text(document,
                      "The stage %s limits the pipeline: it takes %s, and is busy for %s of the time.",
                      busiest->key.variant, time.text, series_text(busiest).text);
    else
        document_text(document,
                      "The slowest stage is %s, which takes %s. It is busy for %s of the time, so the input "
                      "sets the pace.",
                      busiest->key.variant, time.text, series_text(busiest).text);
}

static void summarise(struct document *document, const struct result *result)
{
    g_autoptr(GPtrArray) shares = result_select(result, "stage:busy");
    if (!shares->len)
        return;
    say_limit(document, busiest_of(shares));
    struct table *table = document_table(document, "stage,>median,>p99,>rate,>busy");
    for (guint i = 0; i < shares->len; i++) {
        const struct series *share = shares->pdata[i];
        table_text(table, share->key.variant);
        table_series(table, series_beside(share, "p50"));
        table_series(table, series_beside(share, "p99"));
        table_series(table, series_beside(share, "rate"));
        table_series(table, share);
    }
}

static void draw_bars(struct gallery *gallery, const struct result *result, const char *rows,
                      const char *name, const char *title, const char *quantity)
{
    g_autoptr(GPtrArray) figures = result_select(result, rows);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < figures->len; i++)
        g_ptr_array_add(labels, (gpointer)((const struct series *)figures->pdata[i])->key.variant);
    g_autoptr(Plot) plot = chart_bars(name, title, quantity, figures, labels);
    gallery_add(gallery, plot);
}

static void draw(struct gallery *gallery, const struct result *result)
{
    draw_bars(gallery, result, "stage:p50", "stages", "The time of each stage", "Median");
    draw_bars(gallery, result, "stage:busy", "stages-busy", "How busy each stage is", "Share of the time");
}

const struct view stage_view = {
    .question = "Which stage limits your program?",
    .subject = "Stage",
    .lead = "stage:p50",
    /* A stage's time includes its waits for others, so the program's own rows are what gates. */
    .ungated = "stage",
    .depends =
        (const struct dependence[]){
            {"stage", MEMORY_CLOCK | GPU_CLOCK | CPU_CLOCK | MULTIPROCESSORS | CPU_CORES | DLA_CLOCK}, {0}},
    .headlines = (const struct headline[]){{0}},
    .comes_first = true,
    .cases_are_named_by_user = true,
    .cases_vary = true,
    .judging = &STAGE_JUDGING,
    .summarise = summarise,
    .draw = draw,
};
