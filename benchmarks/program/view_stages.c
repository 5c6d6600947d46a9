/* The stages of a program's pipeline, and which of them limits it. */
#include "benchmarks/program/view_judging.h"
#include "program/program_facts.h"
#include "report/advice.h"
#include "report/charts.h"
#include "report/section.h"
#include "store/lookup.h"

#include <math.h>

/* A stage that is busy for less of the time is waiting for its input, and limits nothing yet. */
#define SATURATED_PERCENT 90
/* Stages that take turns in one thread show about the same share for that thread. */
#define SAME_THREAD_POINTS 3
#define SAME_RATE_SHARE 0.05

/* How busy a stage's threads are with any stage. Where that is not known, it is the stage's own share. */
static const struct series *thread_share(const struct series *share)
{
    const struct series *of_threads = series_beside(share, "thread_busy");
    return of_threads ? of_threads : share;
}

static double rate_of(const struct series *share)
{
    const struct series *rate = series_beside(share, "rate");
    return rate ? rate->median : NAN;
}

/* Behind a queue that drops frames, a stage is as saturated as the one before it, and it is the slower that
 * limits. */
static bool limits_more(const struct series *share, const struct series *other)
{
    bool both_are_saturated = share->median >= SATURATED_PERCENT && other->median >= SATURATED_PERCENT;
    if (both_are_saturated && fabs(rate_of(share) / rate_of(other) - 1) > SAME_RATE_SHARE)
        return rate_of(share) < rate_of(other);
    return share->median > other->median;
}

/* The stage that takes most of the busiest threads' time. */
static const struct series *busiest_of(const GPtrArray *shares)
{
    double top_percent = 0;
    for (guint i = 0; i < shares->len; i++)
        top_percent = MAX(top_percent, thread_share(shares->pdata[i])->median);
    double least_percent = 0;
    if (top_percent >= SATURATED_PERCENT)
        least_percent = fmin(top_percent - SAME_THREAD_POINTS, SATURATED_PERCENT);
    const struct series *busiest = NULL;
    for (guint i = 0; i < shares->len; i++) {
        const struct series *share = shares->pdata[i];
        if (thread_share(share)->median < least_percent)
            continue;
        if (!busiest || limits_more(share, busiest))
            busiest = share;
    }
    return busiest;
}

static char *limit_text(const struct series *busiest)
{
    const char *name = busiest->key.variant;
    struct short_text time = series_text(series_beside(busiest, "p50"));
    struct short_text share = series_text(busiest);
    if (flags_has(busiest->flags, FLAG_STALLED))
        return g_strdup("The pipeline stalled, so these shares do not show which stage limits it.");
    if (busiest->median >= SATURATED_PERCENT)
        return g_strdup_printf(
            "The stage %s limits the pipeline: it takes %s, and is busy for %s of the time.", name, time.text,
            share.text);
    if (thread_share(busiest)->median >= SATURATED_PERCENT)
        return g_strdup_printf(
            "The stage %s limits the pipeline most: it takes %s, which is %s of the time. It "
            "takes turns with other stages, and together they keep its thread busy for %s.",
            name, time.text, share.text, series_text(thread_share(busiest)).text);
    return g_strdup_printf(
        "The slowest stage is %s, which takes %s. It is busy for only %s of the time, so the pace "
        "is set by the input, by waits between the stages or by work outside them.",
        name, time.text, share.text);
}

/* NULL where there is nothing to explain. */
static const char *why_not_followed(enum numbering numbering)
{
    static const char *const reasons[NUMBERING_COUNT] = {
        [NUMBERING_ABSENT] = "the first or the last stage carries no number. Give their ranges the frame's "
                             "number as their NVTX payload",
        [NUMBERING_REPEATED] = "a number came twice in the first or the last stage. Give each frame a number "
                               "of its own, also across cameras",
        [NUMBERING_UNMATCHED] = "frames left the last stage without a number that the first had seen. Pass "
                                "each frame's number along with it",
        [NUMBERING_OUT_OF_ORDER] =
            "the numbers do not pass through the stages in the order given. Give --stage "
            "in the pipeline's order, and pass each frame's number along with it",
        [NUMBERING_TOO_FEW] = "too few frames entered after start-up and left in the time measured. Let the "
                              "program run for longer"};
    return reasons[numbering];
}

static void say_journeys(struct document *document, const struct result *result)
{
    const char *reason = why_not_followed(program_numbering(result->run));
    bool has_latency = result_find(result, "program:end_to_end_p99") != NULL;
    if (!has_latency && reason)
        document_text(document, "The latency from end to end and the share dropped are not known: %s.",
                      reason);
    if (program_numbering(result->run) == NUMBERING_UNSOUGHT && !result_find(result, "program:dropped"))
        document_text(document,
                      "The share dropped is not known, since an element changes the number of buffers or "
                      "may drop them unseen; compare the stages' rates.");
    if (has_latency && program_stage_waits_are_unchecked(result->run))
        document_text(document,
                      "It was not checked that the stages wait for the GPU. If the last one does not, "
                      "the latency from end to end is too low.");
}

static void summarise(struct document *document, const struct result *result)
{
    g_autoptr(GPtrArray) shares = result_select(result, "stage:busy");
    if (!shares->len)
        return;
    g_autofree char *limit = limit_text(busiest_of(shares));
    document_text(document, "%s", limit);
    struct table *table = document_table(document, "stage,>median,>p99,>rate,>busy");
    for (guint i = 0; i < shares->len; i++) {
        const struct series *share = shares->pdata[i];
        table_text(table, share->key.variant);
        table_series(table, series_beside(share, "p50"));
        table_series(table, series_beside(share, "p99"));
        table_series(table, series_beside(share, "rate"));
        table_series(table, share);
    }
    say_journeys(document, result);
}

static void advise(struct advice *advice, const struct result *result)
{
    g_autoptr(GPtrArray) shares = result_select(result, "stage:busy");
    /* A page has the summary, which says the same. */
    if (!shares->len || advice->document->format == FORMAT_HTML)
        return;
    g_autofree char *limit = limit_text(busiest_of(shares));
    document_text(advice->document, "%s", limit);
}

static GPtrArray *names_of(const GPtrArray *figures)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < figures->len; i++) {
        const struct series *figure = figures->pdata[i];
        g_ptr_array_add(names, (gpointer)figure->key.variant);
    }
    return names;
}

static void draw_times(struct gallery *gallery, const struct result *result)
{
    g_autoptr(GPtrArray) times = result_select(result, "stage:p50");
    g_autoptr(GPtrArray) labels = names_of(times);
    const struct series *latency = result_find(result, "program:end_to_end_p50");
    if (latency) {
        g_ptr_array_add(times, (gpointer)latency);
        g_ptr_array_add(labels, (gpointer) "from end to end");
    }
    g_autoptr(Plot) plot = chart_bars("stages", "The time of each stage", "Median", times, labels);
    if (latency)
        g_string_assign(plot->caption,
                        "The time from end to end includes a frame's waits between the stages.");
    gallery_add(gallery, plot);
}

static void draw_shares(struct gallery *gallery, const GPtrArray *shares)
{
    g_autoptr(GPtrArray) labels = names_of(shares);
    g_autoptr(Plot) plot =
        chart_bars("stages-busy", "How busy each stage is", "Share of the time", shares, labels);
    plot_limit(plot, 100, 0);
    g_string_assign(plot->caption,
                    "A stage near 100% limits the pipeline. One with several threads has their mean.");
    gallery_add(gallery, plot);
}

static void draw(struct gallery *gallery, const struct result *result)
{
    g_autoptr(GPtrArray) shares = result_select(result, "stage:busy");
    if (!shares->len)
        return;
    draw_times(gallery, result);
    draw_shares(gallery, shares);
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
    .advise = advise,
};
