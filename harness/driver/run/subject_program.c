/* The user's program as a subject. A repeat is its warm-up, its timed executions, and then one that is
 * traced. */
#include "program/launch.h"
#include "program/pooled.h"
#include "program/printed.h"
#include "program/program_facts.h"
#include "run/frame_rows.h"
#include "run/pipeline_rows.h"
#include "run/printed_rows.h"
#include "run/program_rows.h"
#include "run/program_soak.h"
#include "run/program_tasks.h"
#include "run/program_trace.h"
#include "run/usage_rows.h"
#include "store/finished.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/text.h"

enum {
    MOST_EXECUTIONS = 100000
};

/* A rail's average, and NVML's, show what went before for about this long. */
#define SENSOR_LAG_NS (1200 * NS_PER_MS)

static void execute(struct program_job *job, const struct execution_spec *spec)
{
    execution_clear(&job->last);
    job->last = execution_run(spec);
    if (!job->last.failure)
        return;
    job->failure = g_strdup_printf("the program %s; see program.log", job->last.failure);
    flags_merge(&job->flags, job->last.flags);
}

static bool goes_on(const struct program_job *job)
{
    return !job->failure && !interrupt_signal();
}

static void warm_up(struct program_job *job, const struct setting *setting)
{
    struct subject *subject = job->subject;
    /* One that has a window warms up before it. */
    bool is_warm = subject->warm_setting == setting->name || program_has_window(subject->program);
    subject->warm_setting = setting->name;
    if (is_warm)
        return;
    for (int i = 0; i < subject->config->program_warmups && goes_on(job); i++) {
        struct execution_spec spec = program_job_spec(job, "warm-up");
        execute(job, &spec);
    }
}

/*
 * Sensors are slow, so a short program is run back to back for as long as any steady load. Returns the wall
 * times, as an array of double.
 */
static GArray *run_back_to_back(struct program_job *job, struct usage_watch *usage, struct program_soak *soak)
{
    int64_t start_ns = clock_now_ns();
    bool reads_watts = !job->load->finished;
    int64_t end_ns = start_ns + (reads_watts ? task_planned_ns(job->load) : job->own->planned.sample_ns);
    job->own->start_ns = start_ns;
    job->load->start_ns = start_ns;

    struct execution_spec spec = program_job_spec(job, "timed");
    spec.printed = job->printed;
    spec.on_tick = soak ? program_soak_tick : NULL;
    spec.tick_context = soak;
    GArray *walls_ns = g_array_new(FALSE, FALSE, sizeof(double));
    bool sensors_have_settled = false;
    do {
        execute(job, &spec);
        spec.heading = NULL;
        usage_watch_add(usage, &job->last);
        job->saw_memory_death |= job->last.memory_death == MEMORY_DEATH_SEEN;
        flags_merge(&job->flags, job->last.flags);
        if (job->last.stall)
            text_assign(&job->stall, job->last.stall);
        double wall_ns = (double)(job->last.end_ns - job->last.start_ns);
        g_array_append_val(walls_ns, wall_ns);
        if (!sensors_have_settled && job->last.start_ns - start_ns > job->load->planned.warmup_ns) {
            sensors_have_settled = true;
            job->load->start_ns = job->last.start_ns;
        }
    } while (goes_on(job) && clock_now_ns() < end_ns && walls_ns->len < MOST_EXECUTIONS);
    return walls_ns;
}

/* The time that joules are given for: a frame's period, or else a mean execution. */
static double operation_ns(const struct program_job *job, const GArray *walls_ns)
{
    if (job->last.frames.kinds)
        return NS_PER_S / job->last.frames.worst.per_s;
    double total_ns = 0;
    for (guint i = 0; i < walls_ns->len; i++)
        total_ns += g_array_index(walls_ns, double, i);
    return total_ns / walls_ns->len;
}

/* The part of a window whose watts still show the start-up. It may be all of it. */
static int64_t settling_ns(const struct program_job *job, int64_t window_ns)
{
    int64_t known_lag_ns = sensors_total_lag_ns(job->measurer->sensors);
    return CLAMP(known_lag_ns, MIN(SENSOR_LAG_NS, window_ns / 3), window_ns);
}

static void time_executions(struct program_job *job, const struct step *step)
{
    struct task *own = job->own;
    struct task *load = job->load;
    const struct program *program = job->subject->program;
    struct usage_watch *usage = usage_watch_begin(program->service, job->measurer->gpu_shares_ram);
    struct program_soak *soak = program->is_soaked ? program_soak_begin(job, step, usage) : NULL;
    g_autoptr(GArray) walls_ns = run_back_to_back(job, usage, soak);
    if (soak)
        program_soak_end(soak);
    job->usage = usage_watch_end(usage, program_leaves_out_startup(program) ? &job->last : NULL);
    own->end_ns = load->end_ns = job->last.until_ns;
    own->operation_count = load->operation_count = walls_ns->len;
    load->operation_ns = operation_ns(job, walls_ns);
    if (program_leaves_out_startup(job->subject->program)) {
        own->start_ns = job->last.from_ns;
        load->start_ns = own->start_ns + settling_ns(job, own->end_ns - own->start_ns);
    }
    struct row *wall = task_row(own, "wall");
    if (wall)
        program_rows_take_values(wall, walls_ns);
    if (wall && walls_ns->len >= FEWEST_TIMES_FOR_A_TAIL)
        program_rows_take_tail(own, wall, walls_ns);
}

/* What went wrong, and what to do; "" if nothing did. */
static char *remark_on(const struct program_job *job)
{
    enum flag fault = flags_first(flags_weighing(job->flags, FOR_GATE, WEIGHT_DISQUALIFIES));
    if (fault == FLAG_COUNT)
        return g_strdup("");
    const struct flag_meaning *meaning = flag_meaning(fault);
    if (job->saw_memory_death) {
        g_autofree char *remedy = memory_death_remedy();
        return g_strdup_printf("it %s, and the kernel killed a process for lack of memory; %s",
                               meaning->finding, remedy);
    }
    if (fault == FLAG_STALLED)
        return g_strdup_printf("it %s: %s; %s", meaning->finding, job->stall, meaning->remedy);
    return g_strdup_printf("it %s; %s", meaning->finding, meaning->remedy);
}

static void finish_task(struct program_job *job, struct task *task, const char *remark)
{
    if (job->failure)
        measurer_finish_task(job->measurer, task, STATUS_FAILED, job->failure);
    else
        measurer_finish_task(job->measurer, task, STATUS_OK, remark);
}

static void finish_untraced(struct program_job *job)
{
    struct subject *subject = job->subject;
    struct task *own = job->own;
    if (program_has_frames(subject->program)) {
        frame_rows_fill(own, &job->last.frames, subject->record->run);
        pipeline_rows_fill(own, subject->program, &job->last.frames.pipeline, subject->record->run);
        program_note_frames(subject->record->run, &job->last.frames);
    }
    printed_rows_fill(own, subject->program, job->printed, subject->record->run);
    pipeline_rows_add_stages(own, &job->last.frames.pipeline);
    task_take_flags(own, job->flags);
    g_autofree char *remark = remark_on(job);
    if (*remark && !job->failure && !subject->has_remarked)
        notice("%s: %s.", subject->program->name, remark);
    if (*remark)
        subject->has_remarked = true;
    finish_task(job, own, remark);
    usage_rows_add(job);
    /* Without its frames, the watts would be those of start-up. */
    if (!job->failure)
        job->failure = g_strdup(job->last.frames.failure);
    if (!job->load->finished)
        finish_task(job, job->load, "");
}

/* A row whose repeats mean different things would give wrong verdicts. */
static bool require_same_meaning(const struct program_job *job, GError **error)
{
    struct record *record = job->subject->record;
    const char *stored = pooled_otherwise(record->run, &job->last.frames, job->printed);
    if (!stored)
        return true;
    record->cannot_be_resumed = true;
    return fail(error, EXIT_BAD_INPUT,
                "%s was begun by jetmark %s, which stored %s; its repeats stay as they are, and none can be "
                "added, so start a new run",
                record->path, facts_get(record->run->facts, FACT_VERSION), stored);
}

static bool measure_program(struct subject *subject, struct measurer *measurer, GPtrArray *tasks,
                            const struct step *step, GError **error)
{
    struct program_job job = {.subject = subject,
                              .measurer = measurer,
                              .own = tasks->pdata[PHASE_HOST],
                              .load = tasks->pdata[PHASE_LOAD],
                              .trace = tasks->pdata[PHASE_DEVICE],
                              .printed = printed_new()};
    /* Its rows have failed already, and each further try would take the whole time-out. */
    if (subject->timed_out_setting == step->setting->name)
        job.failure =
            g_strdup("the program was not run again, since it met its --timeout in an earlier repeat");
    warm_up(&job, step->setting);
    if (goes_on(&job))
        time_executions(&job, step);
    if (job.last.was_stopped)
        subject->timed_out_setting = step->setting->name;
    if (!require_same_meaning(&job, error)) {
        program_job_clear(&job);
        return false;
    }
    finish_untraced(&job);
    bool has_trace_rows = !step->untraced && !subject->program->is_soaked && program_trace(&job, step);
    if (!has_trace_rows)
        g_ptr_array_remove_index(tasks, PHASE_DEVICE);
    if (subject->program->frame && !job.has_checked_waits)
        program_trace_inherit_work_pending(&job);
    program_trace_flag_start_up(&job);
    program_job_clear(&job);
    return interrupt_check(error);
}

static GPtrArray *tasks_of_program(const struct subject *subject, const char *setting, int repeat,
                                   GHashTable *cases)
{
    (void)cases;
    return program_tasks(subject->program, subject->config, setting, repeat);
}

struct subject *subject_of_program(const struct program *program, const struct plan *plan,
                                   const struct config *config, struct record *record)
{
    struct subject *subject = g_new(struct subject, 1);
    *subject = (struct subject){.name = SUBJECT_PROGRAM,
                                .title = "",
                                .record = record,
                                .config = config,
                                .tasks = tasks_of_program,
                                .measure = measure_program,
                                .retries_for_watts = !program->is_soaked,
                                .plan = plan,
                                .program = program};
    return subject;
}
