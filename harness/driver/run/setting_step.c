#include "run/setting_step.h"

#include "board/board.h"
#include "monitor/load.h"
#include "run/service_hint.h"
#include "run/setting_readings.h"
#include "run/setting_watch.h"
#include "store/finished.h"
#include "util/error.h"
#include "util/interrupt.h"

enum {
    MOST_SUSPENDED_TRIES = 3
};

static void skip_loads(struct measurer *measurer, GPtrArray *tasks)
{
    for (guint i = 0; i < tasks->len; i++) {
        struct task *task = tasks->pdata[i];
        if (task->phase == PHASE_LOAD)
            measurer_finish_task(
                measurer, task, STATUS_SKIPPED,
                "no total power: this machine's rails are missing, unreadable or of an unknown layout");
    }
}

/* Measures the tasks once, and then checks that the setting still holds. */
static bool run_tasks(struct setting_run *run, const struct step *step, GPtrArray *tasks, GError **error)
{
    if (!setting_run_has_watts(run))
        skip_loads(&run->sweep->measurer, tasks);
    /* To the built-in cases, a program's service is other load. */
    const struct program *program = step->subject->program;
    struct service *service = program ? program->service : NULL;
    bool gpu_was_busy = load_gpu_busy(GPU_LOAD_LAG_NS, service);
    g_autoptr(Census) census = program ? census_take() : NULL;
    struct cpu_mark mark = load_cpu_mark(service);
    g_autoptr(Monitor) monitor = setting_watch_step(run, step, tasks, error);
    if (!monitor)
        return false;
    bool cpu_was_busy = load_cpu_busy_since(mark);
    if (cpu_was_busy && program)
        service_hint_give(step->subject, census);
    bool was_busy = gpu_was_busy || cpu_was_busy;
    setting_readings_of_step(run, tasks, monitor_stop(monitor), was_busy);
    control_check(run->sweep->request->control, &run->setting, &run->refusal);
    return true;
}

/* Returns the tasks of the try that counts, or NULL if the run cannot go on. */
static GPtrArray *measure_unsuspended(struct setting_run *run, const struct step *step, GError **error)
{
    const struct subject *subject = step->subject;
    for (int try_count = 1;; try_count++) {
        g_autoptr(GPtrArray) tasks = subject->tasks(subject, run->setting.name, step->repeat, step->cases);
        int resumptions_before = interrupt_resumptions();
        if (!run->refusal && !run_tasks(run, step, tasks, error))
            return NULL;
        /* While jetmark is suspended no sensor is read, and a program that prints must wait for it. */
        bool was_suspended = interrupt_resumptions() != resumptions_before;
        if (!was_suspended)
            return g_steal_pointer(&tasks);
        if (try_count == MOST_SUSPENDED_TRIES) {
            error_set(error, EXIT_INCOMPLETE,
                      "stopped: jetmark keeps being suspended, which spoils what it measures");
            return NULL;
        }
        notice("jetmark was suspended, so repeat %d is measured again.", step->repeat);
    }
}

static const struct row *first_row_of(const GPtrArray *tasks, enum phase phase)
{
    const struct task *task = tasks->pdata[phase];
    return &g_array_index(task->rows, struct row, 0);
}

static struct flags faults_of(const GPtrArray *tasks)
{
    return flags_weighing(first_row_of(tasks, PHASE_HOST)->flags, FOR_GOAL, WEIGHT_DISQUALIFIES);
}

static bool has_lost_its_watts(const GPtrArray *tasks)
{
    return first_row_of(tasks, PHASE_LOAD)->status == STATUS_FAILED;
}

static bool needs_watts_again(const struct setting_run *run, const struct step *step, const GPtrArray *tasks)
{
    if (!step->subject->retries_for_watts || run->keeps_losing_watts || run->refusal)
        return false;
    bool is_sound = first_row_of(tasks, PHASE_HOST)->status != STATUS_FAILED && !flags_any(faults_of(tasks));
    return is_sound && has_lost_its_watts(tasks);
}

/* Only the watts are replaced, so that the second try can add a fault and never hide one. */
static bool measure_watts_again(struct setting_run *run, const struct step *step, GPtrArray *tasks,
                                GError **error)
{
    notice("the watts of %s were not read in full, so repeat %d runs again for them.", run->setting.name,
           step->repeat);
    struct step untraced = *step;
    untraced.untraced = true;
    g_autoptr(GPtrArray) again = measure_unsuspended(run, &untraced, error);
    if (!again)
        return false;
    run->keeps_losing_watts = has_lost_its_watts(again);
    task_take_flags(tasks->pdata[PHASE_HOST], faults_of(again));
    struct task *first_load = tasks->pdata[PHASE_LOAD];
    tasks->pdata[PHASE_LOAD] = again->pdata[PHASE_LOAD];
    again->pdata[PHASE_LOAD] = first_load;
    return true;
}

/* Whatever was measured in a setting that does not hold is void, and its rows say why. */
static void fail_with_setting(struct setting_run *run, GPtrArray *tasks)
{
    g_autofree char *note = g_strconcat(SETTING_FAILED_NOTE, run->refusal->message, NULL);
    for (guint i = 0; i < tasks->len; i++)
        measurer_finish_task(&run->sweep->measurer, tasks->pdata[i], STATUS_FAILED, note);
    run->conditions.note = g_intern_string(run->refusal->message);
}

static bool store_tasks(struct record *record, const GPtrArray *tasks, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    g_autoptr(GString) samples = g_string_new(NULL);
    for (guint i = 0; i < tasks->len; i++)
        task_deliver(tasks->pdata[i], rows, samples);
    return record_store_rows(record, rows, samples, error);
}

/* finished.csv is written last, so that a step which is cut short is measured again on resuming. */
static bool store_step(struct setting_run *run, const struct step *step, const GPtrArray *tasks,
                       GError **error)
{
    struct record *record = run->record;
    bool setting_held = !run->refusal;
    run->conditions.failed = !setting_held;
    run->conditions.peak_gb_per_s = board_peak_gb_per_s(record->run->facts, run->conditions.hz[DOMAIN_EMC]);
    telemetry_note_time(&record->telemetry, record->run->facts);
    if (!record_store_facts(record, error) || !store_tasks(record, tasks, error))
        return false;
    if (!record_store_conditions(record, &run->setting, &run->conditions, error))
        return false;
    return finished_add(record->finished, record->folder, run->setting.name, step->subject->name,
                        step->repeat, setting_held, error);
}

bool setting_step(struct setting_run *run, const struct step *step, GError **error)
{
    struct measurer *measurer = &run->sweep->measurer;
    run->record = step->subject->record;
    measurer->facts = run->record->run->facts;
    g_autoptr(GPtrArray) tasks = measure_unsuspended(run, step, error);
    if (!tasks)
        return false;
    if (needs_watts_again(run, step, tasks) && !measure_watts_again(run, step, tasks, error))
        return false;
    measurer_name_timer(measurer, tasks);
    if (run->refusal)
        fail_with_setting(run, tasks);
    return store_step(run, step, tasks, error);
}
