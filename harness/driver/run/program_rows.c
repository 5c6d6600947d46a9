#include "run/program_rows.h"

#include "stats/order.h"
#include "util/bounds.h"
#include "util/text.h"

void program_rows_add(struct task *task, struct row template_row, const char *metric, const char *unit,
                      uint64_t flag_bits)
{
    template_row.key.metric = g_intern_string(metric);
    task_add_row(task, template_row.key, unit, template_row.repeat)->flags.bits = flag_bits;
}

struct row *program_rows_add_unforeseen(struct task *task, const char *metric, const char *unit,
                                        uint64_t flag_bits)
{
    if (task_row(task, metric))
        return task_row(task, metric);
    program_rows_add(task, g_array_index(task->rows, struct row, 0), metric, unit, flag_bits);
    /* The wall time was the last row, so the new one now lies just after it. */
    struct row *wall = task_row(task, "wall");
    if (wall) {
        struct row *added = wall + 1;
        struct row demoted = *wall;
        flags_add(&demoted.flags, FLAG_DETAIL);
        *wall = *added;
        *added = demoted;
    }
    return task_row(task, metric);
}

void program_rows_fail(struct row *row, const char *note)
{
    row->status = STATUS_FAILED;
    row->note = g_intern_string(note);
}

void program_rows_keep_samples(struct task *task, const char *metric, const double *values, guint count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        text_append_item(text, " ", "%s", number_text(values[i]).text);
    task_take_samples(task, metric, text->str);
}

bool program_rows_own_series(const struct series *series, const struct task *task)
{
    const struct row_key *own = &g_array_index(task->rows, struct row, 0).key;
    return series->key.benchmark == own->benchmark && series->key.variant == own->variant;
}

void program_rows_take_values(struct row *row, GArray *values)
{
    double *sorted = &g_array_index(values, double, 0);
    order_sort(sorted, values->len);
    row->samples = values->len;
    row->median = order_quantile(sorted, values->len, 0.5);
    row->min = sorted[0];
    row->max = sorted[values->len - 1];
}

void program_rows_take_tail(struct task *task, struct row *row, const GArray *sorted_ns)
{
    const double *sorted = &g_array_index(sorted_ns, double, 0);
    row->p99 = order_quantile(sorted, sorted_ns->len, 0.99);
    guint count = MIN(sorted_ns->len, LIMIT_KEPT_SAMPLES);
    g_autofree double *sample = g_new(double, count);
    for (guint i = 0; i < count; i++)
        sample[i] = sorted[(size_t)((i + 0.5) * sorted_ns->len / count)];
    program_rows_keep_samples(task, row->key.metric, sample, count);
}
