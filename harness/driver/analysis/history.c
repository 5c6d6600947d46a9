#include "analysis/history.h"

#include "analysis/assessment.h"
#include "analysis/causes.h"
#include "program/llm_names.h"
#include "store/same_board.h"
#include "util/error.h"
#include "util/text.h"

#include <math.h>

static void trend_free(gpointer data)
{
    struct trend *trend = data;
    g_array_unref(trend->points);
    g_array_unref(trend->levels);
    g_clear_pointer(&trend->shifts, g_array_unref);
    g_free(trend);
}

static struct trend *trend_new(struct row_key key, const struct series *series)
{
    struct trend *trend = g_new(struct trend, 1);
    *trend = (struct trend){key,
                            series->case_name,
                            series->unit,
                            flags_has(series->flags, FLAG_PERIOD),
                            series_direction(series),
                            g_array_new(FALSE, FALSE, sizeof(struct trend_point)),
                            g_array_new(FALSE, FALSE, sizeof(struct level))};
    return trend;
}

/* What is needed only while the runs are read. */
struct builder {
    struct history *history;
    const struct gate *gate;
    GHashTable *trends_by_key;
    /* The newest run whose program had no fault, which later ones are held against. It keeps its series. */
    struct run *last_sound_run;
    GArray *llm_rows;      /* struct llm_row: each test and setup so far, under the name of its trend */
    GHashTable *llm_names; /* from the metrics of the run in hand to those names */
};

/* A trend follows one language model in one setup, wherever each run lists it. */
static struct row_key trend_key(const struct builder *builder, const struct series *series)
{
    struct row_key key = series->key;
    const char *name = g_hash_table_lookup(builder->llm_names, key.metric);
    if (name)
        key.metric = name;
    return key;
}

/* Otherwise a change of model would pass without a word. */
static void name_llm_trends(struct builder *builder, const struct run *run)
{
    guint known_count = builder->llm_rows->len;
    g_clear_pointer(&builder->llm_names, g_hash_table_unref);
    builder->llm_names = llm_names_by_setup(builder->llm_rows, run->facts);
    for (guint i = known_count; known_count && i < builder->llm_rows->len; i++) {
        const struct llm_row *row = llm_row_at(builder->llm_rows, i);
        g_autofree char *setup = llm_setup_text(&row->setup);
        notice("%s is the first run with %s, which is followed apart as %s", run->name, setup, row->metric);
    }
}

/* A run is noted once, with its gravest fault. */
static void note_invalid_run(struct history *history, const struct series *series, enum flag fault)
{
    struct invalid_run invalid = {history->runs->len, series->case_name, fault};
    GArray *noted = history->invalid_runs;
    struct invalid_run *last = noted->len ? &g_array_index(noted, struct invalid_run, noted->len - 1) : NULL;
    if (!last || last->run != invalid.run)
        g_array_append_val(noted, invalid);
    else if (fault < last->fault)
        *last = invalid;
}

static void add_point(struct builder *builder, struct trend *trend, const struct series *series)
{
    if (!trend) {
        trend = trend_new(trend_key(builder, series), series);
        g_ptr_array_add(builder->history->trends, trend);
        g_hash_table_add(builder->trends_by_key, trend);
    }
    struct trend_point point = {builder->history->runs->len, series->median, series->ci_low, series->ci_high};
    struct level level = level_of(series);
    g_array_append_val(trend->points, point);
    g_array_append_val(trend->levels, level);
}

static void add_series(struct builder *builder, const struct series *series, struct flags program_faults)
{
    struct row_key key = trend_key(builder, series);
    struct trend *trend = g_hash_table_lookup(builder->trends_by_key, &key);
    bool is_followed = trend ? series->unit == trend->unit : gate_selects(builder->gate, series);
    if (!is_followed || series->status == STATUS_SKIPPED)
        return;

    struct assessment assessment = {0};
    assess_row(&assessment, series, FOR_GATE);
    bool shares_program_faults = workload_faults_reach(series);
    if (shares_program_faults)
        flags_merge(&assessment.faults, program_faults);

    struct flags disqualifying = flags_weighing(assessment.faults, FOR_GATE, WEIGHT_DISQUALIFIES);
    /* A built-in case that has never had a figure has lost nothing. */
    bool had_something_to_lose = trend || shares_program_faults;
    if (flags_any(disqualifying) && had_something_to_lose)
        note_invalid_run(builder->history, series, flags_first(disqualifying));
    bool is_alike = !trend || trend->is_period == flags_has(series->flags, FLAG_PERIOD);
    if (!flags_any(assessment.faults) && level_exists(series) && is_alike)
        add_point(builder, trend, series);
}

/* Returns what went wrong with the program in that setting. */
static struct flags add_result(struct builder *builder, const struct result *result)
{
    const struct result *before =
        builder->last_sound_run ? run_result(builder->last_sound_run, result->setting) : NULL;
    struct flags program_faults = workload_faults(result, before);
    for (guint i = 0; i < result->series->len; i++)
        add_series(builder, result->series->pdata[i], program_faults);
    return program_faults;
}

static bool require_same_board(const struct history *history, const struct run *run, const char *path,
                               GError **error)
{
    if (!history->runs->len)
        return true;
    const struct run *first = history->runs->pdata[0];
    g_autofree char *other_board = board_difference(first->facts, run->facts);
    if (other_board)
        return fail(error, EXIT_BAD_INPUT, "%s is from %s as %s is; name the runs of one board", path,
                    other_board, first->name);
    return true;
}

static bool add_run(struct builder *builder, const char *path, GError **error)
{
    g_autoptr(Run) run = run_load(path, error);
    if (!run || !require_same_board(builder->history, run, path, error))
        return false;
    name_llm_trends(builder, run);
    struct flags program_faults = {0};
    for (guint i = 0; i < run->results->len; i++)
        flags_merge(&program_faults, add_result(builder, run->results->pdata[i]));

    /* Series are dropped as soon as nothing needs them, so that a thousand runs take little memory. */
    if (flags_any(program_faults)) {
        run_drop_series(run);
    } else {
        if (builder->last_sound_run)
            run_drop_series(builder->last_sound_run);
        builder->last_sound_run = run;
    }
    g_ptr_array_add(builder->history->runs, g_steal_pointer(&run));
    return true;
}

static bool add_runs(struct history *history, const GPtrArray *paths, const struct gate *gate, GError **error)
{
    g_autoptr(GHashTable) trends_by_key = g_hash_table_new(row_key_hash, row_key_equal);
    g_autoptr(GArray) llm_rows = g_array_new(FALSE, FALSE, sizeof(struct llm_row));
    struct builder builder = {history, gate, trends_by_key, .llm_rows = llm_rows};
    bool ok = true;
    for (guint i = 0; ok && i < paths->len; i++)
        ok = add_run(&builder, paths->pdata[i], error);
    g_clear_pointer(&builder.llm_names, g_hash_table_unref);
    if (builder.last_sound_run)
        run_drop_series(builder.last_sound_run);
    return ok;
}

static double largest_lasting_shift(const struct trend *trend)
{
    double largest = 0;
    for (guint i = 0; i < trend->shifts->len; i++) {
        const struct shift *shift = &g_array_index(trend->shifts, struct shift, i);
        if (shift->kind != SHIFT_SPIKE)
            largest = fmax(largest, fabs(shift->log_slowdown));
    }
    return largest;
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    double x = largest_lasting_shift(*(const struct trend *const *)a);
    double y = largest_lasting_shift(*(const struct trend *const *)b);
    return (x < y) - (x > y);
}

struct history *history_make(const GPtrArray *paths, const struct gate *gate, double least_change,
                             GError **error)
{
    g_autoptr(History) history = g_new(struct history, 1);
    *history = (struct history){g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
                                g_ptr_array_new_with_free_func(trend_free),
                                g_array_new(FALSE, FALSE, sizeof(struct invalid_run))};
    if (!add_runs(history, paths, gate, error))
        return NULL;

    guint longest = 0;
    for (guint i = 0; i < history->trends->len; i++) {
        struct trend *trend = history->trends->pdata[i];
        longest = MAX(longest, trend->levels->len);
        trend->shifts = shifts_find(&g_array_index(trend->levels, struct level, 0), trend->levels->len,
                                    history->trends->len, log1p(least_change));
    }
    g_ptr_array_sort(history->trends, largest_first);

    /* One figure that a later run has lost is a history too. */
    bool has_lost_figure = longest == 1 && history->invalid_runs->len > 0;
    if (longest > 1 || has_lost_figure)
        return g_steal_pointer(&history);
    error_set(error, EXIT_BAD_INPUT, "no row is in two of these runs; name runs of one config and setting");
    return NULL;
}

void history_free(struct history *history)
{
    g_ptr_array_unref(history->runs);
    g_ptr_array_unref(history->trends);
    g_array_unref(history->invalid_runs);
    g_free(history);
}

const struct run *history_run_at(const struct history *history, const struct trend *trend, guint point)
{
    return history->runs->pdata[g_array_index(trend->points, struct trend_point, point).run];
}

/* The point that shows how things were without the shift. */
static guint point_without(const struct shift *shift)
{
    if (shift->kind == SHIFT_DRIFT)
        return shift->first;
    /* Only a spike can be the oldest run, and then the run after it is the usual one. */
    return shift->first > 0 ? shift->first - 1 : 1;
}

char *history_what_changed(const struct history *history, const struct trend *trend,
                           const struct shift *shift)
{
    const struct run *without = history_run_at(history, trend, point_without(shift));
    const struct run *with = history_run_at(history, trend, shift->last);
    g_autoptr(GPtrArray) phrases =
        causes_between(run_result(without, trend->key.setting), run_result(with, trend->key.setting));
    return text_join(phrases, "; ", G_MAXUINT);
}
