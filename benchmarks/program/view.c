/* The user's own program, which jetmark measures itself. */
#include "analysis/goal.h"
#include "benchmarks/program/view_judging.h"
#include "benchmarks/program/view_models.h"
#include "program/program_facts.h"
#include "report/charts.h"
#include "report/section.h"
#include "store/lookup.h"
#include "util/clock.h"
#include "util/shell.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>
#include <string.h>

static const struct axis_value LABELS[] = {{"program:end_to_end_p50", "median from end to end"},
                                           {"program:end_to_end_p99", "p99 from end to end"},
                                           {"program:p50", "median frame"},
                                           {"program:p99", "p99 frame"},
                                           {"program:p999", "p99.9 frame"},
                                           {"program:max", "longest frame"},
                                           {"program:first_frame", "first frame"},
                                           {"program:rate", "frame rate"},
                                           {"program:missed", "missed"},
                                           {"program:wall", "wall time"},
                                           {"program:energy_per_frame", "energy per frame"},
                                           {"program:gpu_busy", "GPU busy when traced"},
                                           {"program:peak_memory:proc", "peak memory"},
                                           {"program:cpu:proc", "CPU"},
                                           {0}};

/* The rows of one name among ranges of several, such as rate.cam0. */
#define ROWS_OF_A_RANGE "program:p50.*, program:p99.*, program:rate.*"

static const struct series *range_figure(const struct series *rate, const char *metric)
{
    g_autofree char *name = g_strconcat(metric, strchr(rate->key.metric, '.'), NULL);
    return series_beside(rate, name);
}

static void add_ranges(struct document *document, const struct result *result)
{
    g_autoptr(GPtrArray) rates = result_select(result, "program:rate.*");
    bool are_periods = text_equal(facts_get(result->run->facts, FACT_FRAME_TIMES), "periods");
    if (rates->len)
        document_text(document, "The %s have %u names, and each figure above is that of the worst.",
                      are_periods ? "frames" : "ranges", rates->len);
    struct table *table =
        document_table(document, are_periods ? "name,>median period,>p99 period,>frame rate"
                                             : "range,>median frame,>p99 frame,>frame rate");
    for (guint i = 0; i < rates->len; i++) {
        const struct series *rate = rates->pdata[i];
        table_text(table, strchr(rate->key.metric, '.') + 1);
        table_series(table, range_figure(rate, "p50"));
        table_series(table, range_figure(rate, "p99"));
        table_series(table, rate);
    }
}

static void say_periods(struct document *document, const struct series *median)
{
    const struct run *run = median->result->run;
    double deadline_ns = facts_number(run->facts, FACT_FRAME_DEADLINE_NS);
    if (series_beside(median, "end_to_end_p99"))
        return;
    if (isnan(deadline_ns)) {
        document_text(
            document,
            "A period is the time from one frame's end to the next, and not how long a frame takes.");
        return;
    }
    g_autoptr(GString) command = g_string_new("jetmark advise");
    shell_append(command, run->path);
    document_text(document,
                  "There is a deadline, but " PERIOD_IS_NO_LATENCY ". Go by the rate: %s --min-rate %s",
                  command->str, digits_text(NS_PER_S / deadline_ns).text);
}

static void say_frames(struct document *document, const struct series *median)
{
    const struct series *missed = series_beside(median, "missed");
    const struct series *energy = series_beside(median, "energy_per_frame");
    double deadline_ns = facts_number(median->result->run->facts, FACT_FRAME_DEADLINE_NS);
    g_autoptr(GString) line = g_string_new(NULL);
    bool is_period = flags_has(median->flags, FLAG_PERIOD);
    if (facts_has(median->result->run->facts, FACT_FRAME_ORIGIN))
        document_text(document, "A frame is %s.", facts_get(median->result->run->facts, FACT_FRAME_ORIGIN));
    if (is_period)
        say_periods(document, median);
    g_string_printf(
        line, "The 99.9th percentile is %s, the longest %s %s, and the first, which is left out, %s.",
        series_text(series_beside(median, "p999")).text, is_period ? "period" : "frame",
        figure_text(median->peak, "ns").text, series_text(series_beside(median, "first_frame")).text);
    if (missed)
        g_string_append_printf(line, " In its worst repeat %.0f frame%s took over %s%s.",
                               series_highest(missed), text_plural(series_highest(missed)),
                               figure_text(deadline_ns, "ns").text,
                               series_beside(median, "end_to_end_p99") ? " from end to end" : "");
    if (energy)
        g_string_append_printf(line, " A frame costs %s.", series_text(energy).text);
    document_text(document, "%s", line->str);
    if (series_beside(median, "p99") && flags_has(series_beside(median, "p99")->flags, FLAG_FEW_FRAMES))
        document_text(document,
                      "A repeat had under 100 frames, so p99 says little more than the longest does.");
    if (flags_has(median->flags, FLAG_STALLED))
        document_text(document,
                      "The frames stopped coming. The rate allows for that, and the percentiles cannot.");
    if (!is_period && program_waits_are_unchecked(median->result->run))
        document_text(
            document,
            "No trace showed the range's launches, so it was not checked that it waits for the GPU.");
    add_ranges(document, median->result);
}

static void say_usage(struct document *document, const struct result *result)
{
    g_autoptr(GPtrArray) figures = result_select(result, "program:*:proc");
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GString) notes = g_string_new(NULL);
    for (guint i = 0; i < figures->len; i++) {
        const struct series *series = figures->pdata[i];
        const char *words = text_equal(series->unit, "bytes") ? "of memory at its peak" : "on average";
        text_append_item(line, " and ", "%s %s", series_text(series).text, words);
        if (*series->note)
            g_string_append_printf(notes, "; %s", series->note);
    }
    if (line->len)
        document_text(document, "It used %s%s.", line->str, notes->str);
}

static void summarise(struct document *document, const struct result *result)
{
    g_autoptr(GPtrArray) figures = result_select(result, "program:*:host");
    const struct series *first = figures->len ? figures->pdata[0] : result_find(result, "program");
    if (!first)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < figures->len; i++) {
        const struct series *series = figures->pdata[i];
        bool is_in_the_table = series_beside(first, "first_frame") && view_picks(ROWS_OF_A_RANGE, series);
        if (!flags_has(series->flags, FLAG_DETAIL) && !is_in_the_table)
            text_append_item(line, ", ", "%s %s", view_metric_label(series), series_text(series).text);
    }
    /* A program that is only run for a --duration has no speed. */
    const struct series *power = line->len ? NULL : series_beside(first, "power");
    if (power)
        g_string_printf(line, "power %s; for its speed, give --find-frames, --frame or --metric",
                        series_text(power).text);
    bool is_start_up = flags_has(first->flags, FLAG_START_UP);
    if (is_start_up)
        g_string_append_printf(line, ", of which about %s%% is start-up, before its loop of frames begins",
                               facts_get(result->run->facts, FACT_START_UP_PERCENT));
    const char *script = facts_get(result->run->facts, FACT_PROGRAM_SCRIPT);
    g_autofree char *answer =
        g_strconcat(first->case_name, *script ? " " : "", script, line->len ? ": " : "", line->str, NULL);
    /* A page has its verdict at the top. */
    if (document->format == FORMAT_HTML)
        document_text(document, "%s.", answer);
    else
        document_verdict(document, TONE_PLAIN, "%s", answer);
    if (is_start_up) {
        g_autofree char *command = PROGRAM_JUDGING.command_instead(first);
        document_text(document, "To measure the frames: %s", command);
    }
    if (figures->len && *first->note)
        document_text(document, "Note: %s.", first->note);
    if (series_beside(first, "first_frame") && series_beside(first, "p50"))
        say_frames(document, series_beside(first, "p50"));
    models_summarise(document, result);
    say_usage(document, result);
    const struct series *busy = series_beside(first, "gpu_busy");
    const struct series *overhead = series_beside(first, "tracing_overhead");
    if (busy && overhead)
        document_text(document, "Traced, it took %.0f%% %s, and the GPU was busy for %s of that time.",
                      fabs(overhead->median), overhead->median < 0 ? "less" : "longer",
                      series_text(busy).text);
    else if (busy)
        document_text(document, "Traced, it kept the GPU busy for %s of the time.", series_text(busy).text);
}

static void draw(struct gallery *gallery, const struct result *result)
{
    const struct series *first = result_find(result, "program:*:host");
    g_autoptr(GPtrArray) figures = result_select(result, result_find(result, "program:first_frame")
                                                             ? "program:p50, program:p99, program:p999"
                                                             : "program:*:host");
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = figures->len; i-- > 0;) {
        const struct series *series = figures->pdata[i];
        if (series->unit != first->unit || (i && text_equal(series->key.metric, "wall")))
            g_ptr_array_remove_index(figures, i);
        else
            g_ptr_array_insert(labels, 0, (gpointer)view_metric_label(series));
    }
    g_autofree char *title = first ? view_title(first, false) : g_strdup("");
    g_autoptr(Plot) plot = chart_bars("program", title, "Median of the repeats", figures, labels);
    gallery_add(gallery, plot);
}

/* NULL if it is none of them. */
static const char *label_of(const struct axis_value *labels, const char *metric)
{
    while (labels->name && !text_equal(metric, labels->name))
        labels++;
    return labels->label;
}

/* For what LABELS cannot say: that a time is a period, and which name of frames a row is of. */
static const char *frame_label(const struct series *series)
{
    static const struct axis_value of_periods[] = {{"p50", "median period"},        {"p99", "p99 period"},
                                                   {"p999", "p99.9 period"},        {"max", "longest period"},
                                                   {"first_frame", "first period"}, {0}};
    static const struct axis_value of_ranges[] = {
        {"p50", "median frame"}, {"p99", "p99 frame"}, {"rate", "frame rate"}, {0}};
    const struct axis_value *labels = flags_has(series->flags, FLAG_PERIOD) ? of_periods : of_ranges;
    g_auto(GStrv) parts = g_strsplit(series->key.metric, ".", 2);
    const char *label = flags_has(series->flags, FLAG_PRINTED) ? NULL : label_of(labels, parts[0]);
    if (!label || !parts[1])
        return label;
    g_autofree char *named = g_strdup_printf("%s of %s", label, parts[1]);
    return g_intern_string(named);
}

/* An interpreter is known by its script. */
static char *name_of(const struct series *series)
{
    const char *script = facts_get(series->result->run->facts, FACT_PROGRAM_SCRIPT);
    return g_strjoin(" ", series->key.variant, *script ? script : NULL, NULL);
}

const struct view program_view = {
    .question = "How fast is your program?",
    .subject = "Your program",
    .metric_labels = LABELS,
    .metric_label = frame_label,
    .speeds = "program:*:host",
    .deadline = PROGRAM_TAILS,
    .costs = "program:power, program:energy_per_frame, program:gpu_busy",
    .operation = "execution",
    .energy = "energy_per_frame",
    .comes_first = true,
    .cases_are_named_by_user = true,
    .judging = &PROGRAM_JUDGING,
    .name = name_of,
    .depends =
        (const struct dependence[]){
            {"program", MEMORY_CLOCK | GPU_CLOCK | CPU_CLOCK | MULTIPROCESSORS | CPU_CORES | DLA_CLOCK}, {0}},
    .headlines =
        (const struct headline[]){{"Your program", "program:*:host", .work = "Your program", .each = true},
                                  {0}},
    .remark = models_remark,
    .advise = models_advise,
    .draw = draw,
    .summarise = summarise,
};
