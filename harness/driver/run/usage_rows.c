#include "run/usage_rows.h"

#include "protocol/names.h"
#include "run/program_rows.h"
#include "util/text.h"

/* A run that an earlier release began goes on without them, so that all of its rows have every repeat. */
static bool run_does_without(const struct run *run, const struct task *task)
{
    bool has_rows = false;
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        if (!program_rows_own_series(series, task))
            continue;
        if (text_equal(series->key.timer, TIMER_PROC))
            return false;
        has_rows = true;
    }
    return has_rows;
}

static void add_row(const struct program_job *job, const char *metric, const char *unit, double value,
                    const char *note)
{
    struct task *task = job->own;
    /* A --metric of that name takes its place. */
    if (task_row(task, metric))
        return;
    const struct row first = g_array_index(task->rows, struct row, 0);
    struct row_key key =
        row_key_make(first.key.setting, PROGRAM_BENCHMARK, first.key.variant, 0, metric, TIMER_PROC);
    struct row *row = task_add_row(task, key, unit, first.repeat);
    row->flags = job->flags;
    flags_add(&row->flags, FLAG_DETAIL);
    if (job->failure) {
        program_rows_fail(row, job->failure);
        return;
    }
    row->samples = (double)task->operation_count;
    row->median = value;
    row->note = g_intern_string(note);
}

static char *note_on_memory(struct memory_figure memory)
{
    GString *note = g_string_new(NULL);
    if (memory.lacks_gpu)
        text_append_item(note, "; ",
                         "the GPU's memory could not be read and may be missing, since that takes root and "
                         "debugfs, or on Thor NVML");
    if (memory.may_count_twice)
        text_append_item(note, "; ",
                         "shared pages may count twice, since only root can read another user's process");
    return g_string_free(note, FALSE);
}

void usage_rows_add(const struct program_job *job)
{
    if (run_does_without(job->subject->record->run, job->own))
        return;
    const struct usage *usage = &job->usage;
    g_autofree char *memory_note = note_on_memory(usage->memory);
    add_row(job, "peak_memory", "bytes", (double)usage->memory.bytes, memory_note);
    const char *cores_note =
        "the cores are those of the whole execution, since the time measured is too short";
    add_row(job, "cpu", "cores", usage->cores, usage->cores_lack_window ? cores_note : "");
}
