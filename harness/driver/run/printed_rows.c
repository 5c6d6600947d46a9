#include "run/printed_rows.h"

#include "program/llm_names.h"
#include "program/printed.h"
#include "program/program_facts.h"
#include "run/program_rows.h"
#include "util/text.h"

#include <math.h>

/* A figure that is printed less often than this is taken for an average, unless the frame rate is known. */
#define LEAST_FRAME_LINES_PER_S 4.0

/* Frames that a rate loses for a part of the time show in its mean, and not in its median. */
#define MOST_SAG 0.1

enum {
    FEWEST_RATES_FOR_A_MEAN = 4
};

static void fill_from_printed(struct task *task, struct row *row, const struct printed_figure *figure,
                              bool has_window)
{
    if (figure && figure->refusal) {
        g_autofree char *note = g_strdup_printf("%s %s", row->key.metric, figure->refusal);
        program_rows_fail(row, note);
        return;
    }
    if (!figure || !figure->values->len) {
        g_autofree char *note = g_strdup_printf("no line gave %s%s; program.log has what the program printed",
                                                row->key.metric, has_window ? " in the time measured" : "");
        program_rows_fail(row, note);
        return;
    }
    program_rows_take_values(row, figure->values);
    row->samples = (double)figure->count;
    if (figure->aggregate == AGGREGATE_MAX)
        row->median = row->max;
    const struct moments *rates = &figure->inner_rates;
    if (figure->aggregate == AGGREGATE_MEDIAN && rates->count >= FEWEST_RATES_FOR_A_MEAN &&
        rates->mean < (1 - MOST_SAG) * row->median)
        row->median = rates->mean;
    bool is_plain_time = figure->aggregate == AGGREGATE_MEDIAN && text_equal(row->unit, "ns") &&
                         !flags_has(figure->flags, FLAG_TAIL);
    if (is_plain_time && figure->values->len >= FEWEST_TIMES_FOR_A_TAIL)
        program_rows_take_tail(task, row, figure->values);
}

/* The lowest that the program has; NaN if it has none. */
static double frames_per_s(const struct task *task)
{
    double per_s = NAN;
    for (guint i = 0; i < task->rows->len; i++) {
        const struct row *row = &g_array_index(task->rows, struct row, i);
        if (row->status == STATUS_OK && unit_counts_frames(row->unit))
            per_s = fmin(per_s, row->median);
    }
    return per_s;
}

static bool is_printed_for_each_frame(const struct printed_figure *figure, const struct task *task)
{
    const struct row *row = task_row(task, figure->name);
    if (!row || isnan(row->p99) || figure->is_called_average ||
        figure->count < FEWEST_TIMES_FOR_A_TAIL * figure->execution_count)
        return false;
    double lines_per_s = (double)figure->count / figure->printing_s;
    double rate = frames_per_s(task);
    return lines_per_s >= (isnan(rate) ? LEAST_FRAME_LINES_PER_S : rate / 2);
}

static bool has_rule(const struct program *program, const char *metric)
{
    for (guint i = 0; i < program->metrics->len; i++)
        if (((const struct metric_rule *)program->metrics->pdata[i])->name == metric)
            return true;
    return false;
}

/*
 * A name keeps its model through the whole run. Otherwise, where one model fails to load in a repeat or in a
 * setting, the next one's speed would be stored as its own.
 */
static void name_by_models(const GPtrArray *printed, struct facts *facts)
{
    g_autoptr(GArray) rows = llm_rows_of(facts);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < printed->len; i++) {
        struct printed_figure *figure = printed->pdata[i];
        if (!figure->llm)
            continue;
        figure->llm->cuda_failed = printed_says_cuda_failed(printed);
        guint known_count = rows->len;
        figure->name = llm_name_of_setup(rows, &(struct llm_row){figure->name, *figure->llm}, taken);
        if (rows->len > known_count)
            llm_facts_add(facts, llm_row_at(rows, known_count));
    }
}

static void add_printed_rows(struct task *task, const GPtrArray *printed, const struct run *run)
{
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *figure = printed->pdata[i];
        if (figure->values->len || figure->refusal)
            program_rows_add_unforeseen(task, figure->name, figure->unit,
                                        FLAG_BIT(FLAG_PRINTED) | figure->flags.bits);
    }
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        if (program_rows_own_series(series, task) && flags_has(series->flags, FLAG_PRINTED))
            program_rows_add_unforeseen(task, series->key.metric, series->unit, FLAG_BIT(FLAG_PRINTED));
    }
}

void printed_rows_fill(struct task *task, const struct program *program, const GPtrArray *printed,
                       struct run *run)
{
    name_by_models(printed, run->facts);
    add_printed_rows(task, printed, run);
    for (guint i = 0; i < task->rows->len; i++) {
        struct row *row = &g_array_index(task->rows, struct row, i);
        if (flags_has(row->flags, FLAG_PRINTED) || has_rule(program, row->key.metric))
            fill_from_printed(task, row, printed_find(printed, row->key.metric), program_has_window(program));
    }
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *figure = printed->pdata[i];
        if (is_printed_for_each_frame(figure, task))
            program_note_per_frame(run, figure->name);
    }
}
