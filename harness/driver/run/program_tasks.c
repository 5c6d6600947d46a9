#include "run/program_tasks.h"

#include "program/printed.h"
#include "protocol/names.h"
#include "run/energy.h"
#include "run/frame_rows.h"
#include "run/program_rows.h"

static void add_own_rows(struct task *task, const struct program *program, struct row template_row)
{
    if (program_has_frames(program))
        frame_rows_add(task, program, template_row);
    for (guint i = 0; i < program->metrics->len; i++) {
        const struct metric_rule *rule = program->metrics->pdata[i];
        program_rows_add(task, template_row, rule->name, rule->stored.unit, 0);
    }
    /*
     * The wall time leads if it is alone, and is a detail beside other figures. With a duration it says
     * nothing of speed, so then it is a detail, and kept only if no other row can tell how the program ended.
     */
    bool has_other_rows = task->rows->len > 0;
    if (program->duration_ns && has_other_rows)
        return;
    bool is_detail = has_other_rows || program->duration_ns;
    program_rows_add(task, template_row, "wall", "ns", is_detail ? FLAG_BIT(FLAG_DETAIL) : 0);
}

/* Their names, separated by blanks. */
static const char *energy_metrics(const struct program *program)
{
    if (program_has_frames(program))
        return ENERGY_WATTS " energy_per_frame";
    /* A window holds no whole executions to share its joules among. */
    return program_has_window(program) ? ENERGY_WATTS : ENERGY_WATTS_AND_JOULES;
}

static void add_trace_rows(struct task *task, const struct program *program, struct row template_row)
{
    template_row.key.timer = g_intern_static_string("cupti");
    bool is_whole_execution = !program_leaves_out_startup(program);
    program_rows_add(task, template_row, "gpu_time", "ns", is_whole_execution ? 0 : FLAG_BIT(FLAG_DETAIL));
    /* Only ranges and a given start tell the tracer when start-up is over, and frames are not to be judged by
     * that. */
    bool would_count_startup =
        program_has_frames(program) && !program->frame && !program_start_is_given(program);
    if (!would_count_startup)
        program_rows_add(task, template_row, "gpu_busy", "%", 0);
    /* The overhead is traced against untraced time, and a duration makes two wall times equal. */
    bool has_time_to_compare = program_has_frames(program) || !program->duration_ns;
    if (has_time_to_compare)
        program_rows_add(task, template_row, "tracing_overhead", "%", 0);
}

GPtrArray *program_tasks(const struct program *program, const struct config *config, const char *setting,
                         int repeat)
{
    /* A program with neither frames nor a window is run back to back: for sample_time, or with watts for
     * load_time. */
    bool runs_once = program_leaves_out_startup(program);
    GPtrArray *tasks = tasks_new();
    for (enum phase phase = PHASE_HOST; phase <= PHASE_DEVICE; phase++) {
        struct planned_case planned = {.sample_ns = runs_once ? 0 : config->sample_ns};
        /* This is for the estimate of the time left. The watts are read during the timed executions, and add
         * none. */
        if (phase == PHASE_HOST || (phase == PHASE_DEVICE && !program->is_soaked))
            planned.overhead_ns = (double)(program->skip_ns + program->duration_ns);
        struct task *task = task_new(&planned, phase);
        task->has_no_worker = true;
        g_ptr_array_add(tasks, task);
    }
    if (!runs_once)
        task_set_load_time(tasks->pdata[PHASE_LOAD], config->load_ns);

    struct row_key key = row_key_make(setting, PROGRAM_BENCHMARK, program->name, 0, "", TIMER_HOST);
    struct row template_row = row_make(key, "", repeat);
    add_own_rows(tasks->pdata[PHASE_HOST], program, template_row);
    energy_add_rows(tasks->pdata[PHASE_LOAD], key, repeat, energy_metrics(program));
    add_trace_rows(tasks->pdata[PHASE_DEVICE], program, template_row);
    return tasks;
}
