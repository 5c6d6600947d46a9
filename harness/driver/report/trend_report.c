#include "report/trend_report.h"

#include "files/date.h"
#include "report/overview.h"
#include "store/board_name.h"
#include "util/text.h"
#include "util/units.h"
#include "view/view.h"

#include <math.h>

enum {
    MOST_SHOWN_SHIFTS = 100,
    MOST_INVALID_RUNS = 12,
    MOST_ENDS = 40,
    /* A shorter history shows only large changes. */
    FEWEST_SENSITIVE_RUNS = 8,
    MOST_PLOTS = 40,
    FEWEST_PLOTS = 4,
    PLOTS_BEFORE_FINDINGS = 2,
    MOST_TICKS = 5,
    TICK_LETTERS = 12,
    /* Of findings nearer than one part in this many of the axis, only one has room for a label. */
    MARK_ROOM = 30,
    /* On the whole page, which a phone must still be able to show. */
    MOST_POINTS = 12000
};

static const char *run_name(const struct history *history, guint run)
{
    return ((const struct run *)history->runs->pdata[run])->name;
}

static bool has_default_setting(const struct trend *trend)
{
    return text_equal(trend->key.setting, "default");
}

static char *name_of(const struct trend *trend)
{
    GString *name = g_string_new(NULL);
    if (!has_default_setting(trend))
        g_string_append_printf(name, "%s ", trend->key.setting);
    g_string_append_printf(name, "%s %s (%s)", trend->case_name, trend->key.metric, trend->key.timer);
    return g_string_free(name, FALSE);
}

static const char *kind_of(const struct shift *shift)
{
    static const char *const words[] = {
        [SHIFT_STEP] = "step", [SHIFT_DRIFT] = "drift", [SHIFT_SPIKE] = "spike"};
    return words[shift->kind];
}

static bool is_for_the_worse(const struct shift *shift)
{
    return shift->log_slowdown > 0;
}

/* "20.0% worse" */
static char *size_of(const struct shift *shift)
{
    return g_strdup_printf("%.1f%% %s", fabs(expm1(shift->log_slowdown)) * 100,
                           is_for_the_worse(shift) ? "worse" : "better");
}

static void add_shift(struct table *table, const struct history *history, const struct trend *trend,
                      const struct shift *shift, bool for_programs)
{
    g_autofree char *name = name_of(trend);
    g_autofree char *changed = history_what_changed(history, trend, shift);
    g_autofree char *size = size_of(shift);
    table_text(table, name);
    table_text(table, kind_of(shift));
    if (for_programs)
        table_number(table, expm1(shift->log_slowdown));
    else
        table_text(table, size);
    const char *first_run = history_run_at(history, trend, shift->first)->name;
    if (shift->kind == SHIFT_DRIFT)
        table_printf(table, "%s to %s", first_run, history_run_at(history, trend, shift->last)->name);
    else
        table_printf(table, "%s", first_run);
    bool is_newest = shift->kind == SHIFT_STEP && shift->first + 1 == trend->points->len;
    table_printf(table, "%s%s", is_newest ? "the newest run, so it may be a spike; " : "",
                 *changed ? changed : "nothing that was recorded");
}

/* A row that ends, because it fails or its setting or timer changed, can hide any change after that. */
static void say_ends(struct document *document, const struct history *history)
{
    /* For each run, how many trends end with it, and one of them. */
    g_autofree guint *counts = g_new0(guint, history->runs->len);
    g_autofree const struct trend **examples = g_new0(const struct trend *, history->runs->len);
    for (guint t = 0; t < history->trends->len; t++) {
        const struct trend *trend = history->trends->pdata[t];
        guint last = g_array_index(trend->points, struct trend_point, trend->points->len - 1).run;
        counts[last]++;
        examples[last] = trend;
    }
    guint said = 0;
    for (guint i = 0; i + 1 < history->runs->len && said < MOST_ENDS; i++) {
        if (!counts[i])
            continue;
        g_autofree char *name = name_of(examples[i]);
        g_autofree char *others =
            counts[i] > 1 ? g_strdup_printf(" and %u more", counts[i] - 1) : g_strdup("");
        document_text(document,
                      "From %s on there is no figure for %s%s: they failed or were left out, or the setting, "
                      "the timer or the source of frames changed. No change across that point can be seen.",
                      run_name(history, i + 1), name, others);
        said++;
    }
}

static const struct invalid_run *invalid_run_at(const struct history *history, guint index)
{
    return &g_array_index(history->invalid_runs, struct invalid_run, index);
}

/* How many runs in a row are invalid, counting back from the newest. */
static guint count_newest_invalid_runs(const struct history *history)
{
    guint count = 0;
    while (count < history->invalid_runs->len) {
        const struct invalid_run *invalid_run =
            invalid_run_at(history, history->invalid_runs->len - 1 - count);
        if (invalid_run->run != history->runs->len - 1 - count)
            break;
        count++;
    }
    return count;
}

/* If the newest run went wrong, no change among the good ones matters as much. */
static void say_newest_invalid_run(struct document *document, const struct history *history)
{
    guint streak = count_newest_invalid_runs(history);
    if (!streak)
        return;
    const struct invalid_run *newest = invalid_run_at(history, history->invalid_runs->len - 1);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "In the newest run, %s, %s %s", run_name(history, newest->run), newest->case_name,
                    flag_meaning(newest->fault)->finding);
    if (streak > 1)
        g_string_append_printf(line, ", and no run has been valid since %s",
                               run_name(history, history->runs->len - streak));
    document_verdict(document, TONE_BAD, "%s.", line->str);
}

static void list_invalid_runs(struct document *document, const struct history *history)
{
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
    for (guint i = history->invalid_runs->len; i > 0; i--) {
        const struct invalid_run *invalid_run = invalid_run_at(history, i - 1);
        g_ptr_array_add(phrases, g_strdup_printf("%s in %s (%s)", invalid_run->case_name,
                                                 run_name(history, invalid_run->run),
                                                 flag_meaning(invalid_run->fault)->brief));
    }
    g_autofree char *list = text_join(phrases, ", ", MOST_INVALID_RUNS);
    if (phrases->len)
        document_text(document, "Left out, the newest first: %s.", list);
}

static void say_no_change(struct document *document, const struct history *history, double least_change)
{
    bool has_invalid_runs = history->invalid_runs->len > 0;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "No step or drift of %g%% or more stands out from the noise", least_change * 100);
    if (has_invalid_runs)
        g_string_append(line, " in the valid runs");
    if (history->runs->len < FEWEST_SENSITIVE_RUNS)
        g_string_append(line, ", but so few runs can show only a large one");
    document_verdict(document, has_invalid_runs ? TONE_DOUBT : TONE_GOOD, "%s.", line->str);
}

/* Any change for the worse matters more than any for the better. */
static bool matters_more(const struct shift *shift, const struct shift *other)
{
    if (is_for_the_worse(shift) != is_for_the_worse(other))
        return is_for_the_worse(shift);
    return fabs(shift->log_slowdown) > fabs(other->log_slowdown);
}

static void say_lasting_changes(struct document *document, const struct history *history, guint count,
                                const struct trend *trend, const struct shift *chief)
{
    const char *lead_in = is_for_the_worse(chief) ? "s. The worst:" : "s. The largest:";
    g_autofree char *size = size_of(chief);
    document_verdict(document, is_for_the_worse(chief) ? TONE_BAD : TONE_GOOD,
                     "%u lasting change%s %s %s got %s %s %s.", count, count == 1 ? ":" : lead_in,
                     trend->case_name, trend->key.metric, size, chief->kind == SHIFT_DRIFT ? "from" : "at",
                     history_run_at(history, trend, chief->first)->name);
}

static void add_verdict(struct document *document, const struct history *history, double least_change)
{
    say_newest_invalid_run(document, history);
    guint lasting_count = 0;
    const struct trend *chief_trend = NULL;
    const struct shift *chief = NULL;
    for (guint t = 0; t < history->trends->len; t++) {
        const struct trend *trend = history->trends->pdata[t];
        for (guint i = 0; i < trend->shifts->len; i++) {
            const struct shift *shift = &g_array_index(trend->shifts, struct shift, i);
            if (shift->kind == SHIFT_SPIKE)
                continue;
            lasting_count++;
            if (!chief || matters_more(shift, chief)) {
                chief = shift;
                chief_trend = trend;
            }
        }
    }
    if (chief)
        say_lasting_changes(document, history, lasting_count, chief_trend, chief);
    else
        say_no_change(document, history, least_change);
}

static void add_findings(struct document *document, const struct history *history)
{
    bool for_programs = document_is_for_programs(document);
    const struct run *first = history->runs->pdata[0];
    const struct run *last = history->runs->pdata[history->runs->len - 1];
    document_text(document, "%u runs of %s, from %s to %s; %u row%s. %s", history->runs->len,
                  board_name(first->facts), first->name, last->name, history->trends->len,
                  text_plural(history->trends->len), history->order);
    struct table *table = document_table(document, for_programs ? "row,kind,slowdown,run,what changed"
                                                                : "row,kind,>size,run,what changed");
    guint count = 0;
    for (guint t = 0; t < history->trends->len; t++) {
        const struct trend *trend = history->trends->pdata[t];
        for (guint i = 0; i < trend->shifts->len; i++) {
            if (count < MOST_SHOWN_SHIFTS || for_programs)
                add_shift(table, history, trend, &g_array_index(trend->shifts, struct shift, i),
                          for_programs);
            count++;
        }
    }
    if (count > table_row_count(table))
        document_text(document, "These are the largest; --format csv has all %u.", count);
    list_invalid_runs(document, history);
    say_ends(document, history);
}

void trend_report(struct document *document, const struct history *history, double least_change)
{
    add_verdict(document, history, least_change);
    add_findings(document, history);
}

static char *day_of(const struct run *run)
{
    int64_t started_s;
    g_autoptr(GDateTime) date = NULL;
    if (date_parse(facts_get(run->facts, FACT_STARTED), &started_s, NULL))
        date = g_date_time_new_from_unix_utc(started_s);
    return date ? g_date_time_format(date, "%Y-%m-%d") : g_strdup("no date");
}

/* The start of its label, or else of its folder's name. */
static char *short_name_of(const struct run *run)
{
    const char *name = facts_has(run->facts, FACT_LABEL) ? facts_get(run->facts, FACT_LABEL) : run->name;
    g_autofree char *shown = text_for_display(name);
    glong letters = g_utf8_strlen(shown, -1);
    return g_utf8_substring(shown, 0, MIN(letters, TICK_LETTERS));
}

/* Evenly spaced from the first run to the last. Each has the run's date, and its name under that. */
static void add_ticks(struct plot *plot, const struct history *history)
{
    guint last_run = history->runs->len - 1;
    guint tick_count = MIN(history->runs->len, MOST_TICKS);
    guint gap_count = MAX(tick_count - 1, 1);
    for (guint i = 0; i < tick_count; i++) {
        guint index = i * last_run / gap_count;
        const struct run *run = history->runs->pdata[index];
        g_autofree char *day = day_of(run);
        g_autofree char *name = short_name_of(run);
        plot_tick(plot, index + 1, day);
        plot_note(plot, index + 1, name);
    }
}

/* `labelled` is an array of double: where the marks so far have a label. */
static void add_mark(struct plot *plot, const struct history *history, const struct trend *trend,
                     const struct shift *shift, GArray *labelled)
{
    /* Runs are drawn from 1. A spike is marked at its run, and anything else just before. */
    double run_at = g_array_index(trend->points, struct trend_point, shift->first).run + 1;
    double at = shift->kind == SHIFT_SPIKE ? run_at : run_at - 0.5;
    bool has_room = true;
    for (guint i = 0; i < labelled->len; i++)
        if (fabs(at - g_array_index(labelled, double, i)) < (double)history->runs->len / MARK_ROOM)
            has_room = false;
    g_autofree char *size = size_of(shift);
    g_autofree char *text = g_strdup_printf("%s, %s", kind_of(shift), size);
    /* gnuplot reads an empty cell as the text before it, so the second value hides a label. */
    plot_mark(plot, at, !has_room, text);
    if (has_room)
        g_array_append_val(labelled, at);
}

/* Steps and drifts go first, so that a spike beside one does not take the room for its label. */
static void add_marks(struct plot *plot, const struct history *history, const struct trend *trend)
{
    g_autoptr(GArray) labelled = g_array_new(FALSE, FALSE, sizeof(double));
    const struct shift *shifts = (const struct shift *)(void *)trend->shifts->data;
    for (guint i = 0; i < trend->shifts->len; i++)
        if (shifts[i].kind != SHIFT_SPIKE)
            add_mark(plot, history, trend, &shifts[i], labelled);
    for (guint i = 0; i < trend->shifts->len; i++)
        if (shifts[i].kind == SHIFT_SPIKE)
            add_mark(plot, history, trend, &shifts[i], labelled);
}

static void add_plot(struct gallery *gallery, const struct history *history, const struct trend *trend)
{
    struct scale scale =
        unit_for_reading(trend->unit, g_array_index(trend->points, struct trend_point, 0).median);
    g_autofree char *key = name_of(trend);
    g_autofree char *name = g_strconcat("trend-", key, NULL);
    g_autoptr(GString) title = g_string_new(NULL);
    g_string_printf(title, "The %s of %s over time", trend->key.metric, trend->case_name);
    if (!has_default_setting(trend))
        g_string_append_printf(title, ", in %s", trend->key.setting);
    g_autofree char *y_label = g_strdup_printf("%s (%s)", trend->key.metric, scale.unit);
    g_autoptr(Plot) plot = plot_new("trend", name, title->str, "", y_label);
    plot_series(plot, "");
    plot->timer = trend->key.timer;
    add_ticks(plot, history);
    for (guint i = 0; i < trend->points->len; i++) {
        const struct trend_point *point = &g_array_index(trend->points, struct trend_point, i);
        plot_point(plot, point->run + 1, point->median / scale.factor, point->ci_low / scale.factor,
                   point->ci_high / scale.factor);
    }
    add_marks(plot, history, trend);
    gallery_add(gallery, plot);
}

bool trend_page(const struct history *history, double least_change, const struct page_options *options,
                GError **error)
{
    g_autoptr(Gallery) gallery = gallery_new(options, error);
    if (!gallery)
        return false;
    struct document *page = gallery->page;
    const struct run *first = history->runs->pdata[0];
    gallery->subtitle = g_strdup(board_name(first->facts));
    for (guint i = 0; i < history->runs->len; i++)
        if (overview_is_not_real(history->runs->pdata[i]))
            gallery->is_not_real = true;
    document_heading(page, 1, "%s over time", board_name(first->facts));
    add_verdict(page, history, least_change);
    guint affordable_plots = MOST_POINTS / MAX(history->runs->len, 1);
    guint most_plots = CLAMP(affordable_plots, FEWEST_PLOTS, MOST_PLOTS);
    guint plot_count = MIN(history->trends->len, most_plots);
    guint early_count = MIN(plot_count, PLOTS_BEFORE_FINDINGS);
    for (guint i = 0; i < early_count; i++)
        add_plot(gallery, history, history->trends->pdata[i]);
    add_findings(page, history);
    for (guint i = early_count; i < plot_count; i++)
        add_plot(gallery, history, history->trends->pdata[i]);
    if (history->trends->len > plot_count)
        document_text(page, "All rows were searched, and the %u that moved most are drawn.", plot_count);
    return gallery_write_page(gallery, error);
}
