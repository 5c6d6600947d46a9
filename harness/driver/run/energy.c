#include "run/energy.h"

#include "util/clock.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_READINGS = 3
};

void energy_add_rows(struct task *task, struct row_key key, int repeat, const char *metrics)
{
    g_auto(GStrv) each = text_split(metrics, " ");
    key.timer = g_intern_static_string("sensor");
    for (char **metric = each; *metric; metric++) {
        key.metric = g_intern_string(*metric);
        task_add_row(task, key, g_str_has_prefix(*metric, "energy") ? "J" : "W", repeat);
    }
}

static double time_per_operation_ns(const struct task *task)
{
    if (task->operation_ns > 0)
        return task->operation_ns;
    return (double)(task->end_ns - task->start_ns) / (double)task->operation_count;
}

static bool is_above_idle(const struct row *row)
{
    return g_str_has_suffix(row->key.metric, "_above_idle");
}

static void withhold(struct row *row, enum status status, const char *reason)
{
    row->status = status;
    row->note = reason;
}

/* Skips or fails a filled row whose figure cannot be trusted, for the first reason that applies. */
static void check_row(struct row *row, const struct task *task, const struct window *observed, double idle_w)
{
    bool has_few_readings = observed->power_readings < FEWEST_READINGS;
    bool program_sets_length = !task->planned.sample_ns;
    if (is_above_idle(row) && isnan(idle_w) && isfinite(observed->mean_w)) {
        withhold(row, STATUS_SKIPPED, "the idle watts could not be read, or never stopped falling");
    } else if (has_few_readings && program_sets_length) {
        withhold(row, STATUS_SKIPPED,
                 "the frames were over too soon for the power sensor; let the program run for some seconds");
    } else if (has_few_readings || !isfinite(row->median)) {
        withhold(row, STATUS_FAILED,
                 "too few power readings; lengthen load_time, and see 'jetmark doctor' for the rails");
    } else if (observed->power_has_gaps) {
        withhold(
            row, STATUS_FAILED,
            "the power readings miss part of the load; if that recurs, 'jetmark doctor' checks the rails");
    } else if (is_above_idle(row) && observed->mean_w < idle_w) {
        withhold(row, STATUS_SKIPPED, "this drew no more than the idle board, as far as the sensor can tell");
        row->median = NAN;
    }
}

void energy_fill(struct task *task, const struct window *observed, double idle_w, const char *rail)
{
    double operation_ns = time_per_operation_ns(task);
    g_autofree char *note = g_strdup_printf(RAIL_NOTE "%s", rail);
    for (guint i = 0; i < task->rows->len; i++) {
        struct row *row = &g_array_index(task->rows, struct row, i);
        if (row->status != STATUS_OK)
            continue;
        double watts = is_above_idle(row) ? observed->mean_w - idle_w : observed->mean_w;
        double joules = watts * operation_ns / NS_PER_S;
        row->samples = observed->power_readings;
        row->median = text_equal(row->unit, "J") ? joules : watts;
        row->max = text_equal(row->key.metric, "power") ? observed->peak_w : NAN;
        row->note = g_intern_string(note);
        check_row(row, task, observed, idle_w);
    }
}
