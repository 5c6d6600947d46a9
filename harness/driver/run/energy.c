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

void energy_fill(struct task *task, const struct window *observed, double idle_w, const char *rail)
{
    double operation_ns = task->operation_ns > 0
                              ? task->operation_ns
                              : (double)(task->end_ns - task->start_ns) / (double)task->operation_count;
    g_autofree char *note = g_strdup_printf(RAIL_NOTE "%s", rail);
    for (guint i = 0; i < task->rows->len; i++) {
        struct row *row = &g_array_index(task->rows, struct row, i);
        if (row->status != STATUS_OK)
            continue;
        bool above_idle = g_str_has_suffix(row->key.metric, "_above_idle");
        double watts = observed->mean_w - (above_idle ? idle_w : 0);
        row->samples = observed->power_readings;
        row->median = text_equal(row->unit, "J") ? watts * operation_ns / NS_PER_S : watts;
        row->max = text_equal(row->key.metric, "power") ? observed->peak_w : NAN;
        row->note = g_intern_string(note);
        if (above_idle && isnan(idle_w) && isfinite(observed->mean_w)) {
            row->status = STATUS_SKIPPED;
            row->note = "the idle watts could not be read, or never stopped falling";
        } else if (observed->power_readings < FEWEST_READINGS && !task->planned.sample_ns) {
            row->status = STATUS_SKIPPED;
            row->note =
                "the frames were over too soon for the power sensor; let the program run for some seconds";
        } else if (observed->power_readings < FEWEST_READINGS || !isfinite(row->median)) {
            row->status = STATUS_FAILED;
            row->note = "too few power readings; lengthen load_time, and see 'jetmark doctor' for the rails";
        } else if (observed->power_has_gaps) {
            row->status = STATUS_FAILED;
            row->note = "the rails did not answer for part of the load; 'jetmark doctor' checks them";
        } else if (above_idle && watts < 0) {
            row->status = STATUS_SKIPPED;
            row->median = NAN;
            row->note = "this drew no more than the idle board, as far as the sensor can tell";
        }
    }
}
