#include "run/task.h"

#include "files/csv.h"
#include "util/clock.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>

static void task_free(gpointer data)
{
    struct task *task = data;
    g_array_unref(task->rows);
    g_ptr_array_unref(task->samples);
    g_free(task);
}

struct task *task_new(const struct planned_case *planned, enum phase phase)
{
    struct task *task = g_new(struct task, 1);
    *task = (struct task){.planned = *planned,
                          .phase = phase,
                          .rows = g_array_new(FALSE, FALSE, sizeof(struct row)),
                          .samples = g_ptr_array_new_with_free_func(g_free)};
    return task;
}

GPtrArray *tasks_new(void)
{
    return g_ptr_array_new_with_free_func(task_free);
}

struct row *task_add_row(struct task *task, struct row_key key, const char *unit, int repeat)
{
    struct row row = row_make(key, unit, repeat);
    g_array_append_val(task->rows, row);
    g_ptr_array_add(task->samples, NULL);
    return &g_array_index(task->rows, struct row, task->rows->len - 1);
}

void task_set_load_time(struct task *task, int64_t load_ns)
{
    /* A sensor's average takes up to a second to follow the load. */
    task->planned.warmup_ns = MAX(load_ns / 3, load_ns >= 2 * NS_PER_S ? NS_PER_S : 0);
    task->planned.sample_ns = load_ns - task->planned.warmup_ns;
}

/* In the order in which they are measured. */
enum clock_need {
    NEEDS_CLOCK_AT_REST,
    NEEDS_CLOCK_AT_TOP,
    NEEDS_NO_GPU
};

static enum clock_need clock_need_of(const struct task *task)
{
    const struct known_variant *variant = task->planned.variant;
    if (!variant->needs_gpu)
        return NEEDS_NO_GPU;
    return variant->sparse ? NEEDS_CLOCK_AT_REST : NEEDS_CLOCK_AT_TOP;
}

static int by_phase_and_clock(gconstpointer a, gconstpointer b)
{
    const struct task *x = *(const struct task *const *)a;
    const struct task *y = *(const struct task *const *)b;
    if (x->phase != y->phase)
        return (int)x->phase - (int)y->phase;
    return (int)clock_need_of(x) - (int)clock_need_of(y);
}

void tasks_group_by_clock(GPtrArray *tasks)
{
    g_ptr_array_sort(tasks, by_phase_and_clock);
}

char *task_argument(const struct task *task)
{
    const struct planned_case *planned = &task->planned;
    return g_strdup_printf("%d,%s,%s,%" G_GUINT64_FORMAT ",%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT ",%d",
                           (int)task->phase, planned->variant->benchmark->name, planned->variant->name,
                           planned->bytes, planned->warmup_ns, planned->sample_ns, task->shares_with != NULL);
}

int64_t task_planned_ns(const struct task *task)
{
    return task->planned.warmup_ns + task->planned.sample_ns;
}

double task_estimate_ns(const struct task *task)
{
    return (double)task_planned_ns(task) + task->planned.overhead_ns;
}

static int row_index(const struct task *task, const char *metric)
{
    for (guint i = 0; i < task->rows->len; i++)
        if (text_equal(g_array_index(task->rows, struct row, i).key.metric, metric))
            return (int)i;
    return -1;
}

struct row *task_row(const struct task *task, const char *metric)
{
    int index = row_index(task, metric);
    return index < 0 ? NULL : &g_array_index(task->rows, struct row, index);
}

double task_number(const char *text)
{
    return *text ? g_ascii_strtod(text, NULL) : NAN;
}

void task_take_figure(struct task *task, char **fields)
{
    struct row *row = task_row(task, fields[0]);
    if (!row)
        return;
    row->samples = task_number(fields[1]);
    row->median = task_number(fields[2]);
    row->min = task_number(fields[3]);
    row->p99 = task_number(fields[4]);
    row->max = task_number(fields[5]);
    row->step = task_number(fields[6]);
    if (*fields[7]) {
        row->status = STATUS_SKIPPED;
        row->note = g_intern_string(fields[7]);
    }
}

void task_take_samples(struct task *task, const char *metric, const char *values)
{
    int index = row_index(task, metric);
    if (index >= 0)
        text_assign((char **)&task->samples->pdata[index], values);
}

void task_take_window(struct task *task, const char *window)
{
    char *rest;
    task->start_ns = g_ascii_strtoll(window, &rest, 10);
    task->end_ns = g_ascii_strtoll(rest, &rest, 10);
    task->operation_count = g_ascii_strtoull(rest, NULL, 10);
}

void task_take_clocks(struct task *task, double gpu_hz, double emc_hz)
{
    for (guint i = 0; i < task->rows->len; i++) {
        struct row *row = &g_array_index(task->rows, struct row, i);
        row->gpu_hz = isnan(row->gpu_hz) ? round(gpu_hz) : row->gpu_hz;
        row->emc_hz = isnan(row->emc_hz) ? round(emc_hz) : row->emc_hz;
    }
}

void task_take_flags(struct task *task, struct flags flags)
{
    for (guint i = 0; i < task->rows->len; i++)
        flags_merge(&g_array_index(task->rows, struct row, i).flags, flags);
}

void task_flag(struct task *task, enum flag flag)
{
    task_take_flags(task, (struct flags){FLAG_BIT(flag)});
}

void task_finish(struct task *task, enum status status, const char *note)
{
    task->finished = true;
    for (guint i = 0; i < task->rows->len; i++) {
        struct row *row = &g_array_index(task->rows, struct row, i);
        if (status != STATUS_OK || row->status == STATUS_OK) {
            row->status = status;
            row->note = g_intern_string(note);
        }
        if (row->status == STATUS_OK && task->phase != PHASE_LOAD && !isfinite(row->median)) {
            row->status = STATUS_FAILED;
            row->note = "the timer gave no usable figure; run it again";
        }
    }
}

static void put_samples(GString *out, const struct row *row, const char *text)
{
    g_auto(GStrv) values = text_split(text, " ");
    for (int index = 0; values[index]; index++) {
        row_put_key(out, &row->key, row->unit);
        csv_put_number(out, row->repeat);
        csv_put_number(out, index);
        csv_put_number(out, task_number(values[index]));
        csv_end_row(out);
    }
}

void task_deliver(const struct task *task, GArray *rows, GString *samples)
{
    for (guint i = 0; i < task->rows->len; i++) {
        struct row row = g_array_index(task->rows, struct row, i);
        g_array_append_val(rows, row);
        if (row.status == STATUS_OK)
            put_samples(samples, &row, task->samples->pdata[i]);
    }
}
