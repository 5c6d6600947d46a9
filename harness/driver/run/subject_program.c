/* The user's program: warm-up, timed and traced executions. */
#include "program/printed.h"
#include "program/profile.h"
#include "program/program_facts.h"
#include "run/program_rows.h"
#include "run/subject.h"
#include "store/finished.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/text.h"

#include <math.h>

enum {
    MOST_EXECUTIONS = 100000,
    MOST_BLIND_TRACES = 3
};

/* A rail's average, and NVML's, show what went before for about this long. */
#define SENSOR_LAG_NS (1200 * NS_PER_MS)

struct job {
    struct subject *subject;
    struct measurer *measurer;
    struct task **tasks; /* by phase */
    GPtrArray *printed;
    struct execution last;
    struct flags flags; /* of any timed execution */
    char *stall;
    bool has_checked_waits;
    char *heading;
    char *failure;
};

static struct execution_spec spec_for(struct job *job, const char *what)
{
    g_free(job->heading);
    job->heading = g_strdup_printf("%s  %s, %s", job->measurer->title, job->subject->program->name, what);
    progress_show(&job->measurer->progress, job->heading);
    return (struct execution_spec){job->subject->program, job->subject->record->folder, job->heading};
}

static void execute(struct job *job, const struct execution_spec *spec)
{
    execution_clear(&job->last);
    job->last = execution_run(spec);
    if (!job->last.failure)
        return;
    job->failure = g_strdup_printf("the program %s; see program.log", job->last.failure);
    flags_merge(&job->flags, job->last.flags);
}

static bool goes_on(const struct job *job)
{
    return !job->failure && !interrupt_signal();
}

/* Sensors are slow, so a short program is run back to back for as long as any steady load. */
static void time_executions(struct job *job)
{
    struct task *own = job->tasks[PHASE_HOST];
    struct task *load = job->tasks[PHASE_LOAD];
    g_autoptr(GArray) walls = g_array_new(FALSE, FALSE, sizeof(double));
    own->start_ns = load->start_ns = clock_now_ns();
    int64_t end_ns = own->start_ns + (load->finished ? own->planned.sample_ns : task_planned_ns(load));
    struct execution_spec spec = spec_for(job, "timed");
    spec.printed = job->printed;
    double total_ns = 0;
    do {
        execute(job, &spec);
        spec.heading = NULL;
        flags_merge(&job->flags, job->last.flags);
        if (job->last.stall)
            text_assign(&job->stall, job->last.stall);
        double wall_ns = (double)(job->last.end_ns - job->last.start_ns);
        g_array_append_val(walls, wall_ns);
        total_ns += wall_ns;
        if (load->start_ns == own->start_ns && job->last.start_ns - own->start_ns > load->planned.warmup_ns)
            load->start_ns = job->last.start_ns;
    } while (goes_on(job) && clock_now_ns() < end_ns && walls->len < MOST_EXECUTIONS);
    own->end_ns = load->end_ns = job->last.until_ns;
    own->operation_count = load->operation_count = walls->len;
    load->operation_ns =
        job->last.frames.kinds ? NS_PER_S / job->last.frames.worst.per_s : total_ns / walls->len;
    if (program_leaves_out_startup(job->subject->program)) {
        own->start_ns = job->last.from_ns;
        load->start_ns = own->start_ns + MIN(SENSOR_LAG_NS, (own->end_ns - own->start_ns) / 3);
    }
    program_rows_take_walls(own, walls);
}

/* What went wrong, and what to do; "" if nothing did. */
static char *remark_on(const struct job *job)
{
    enum flag fault = flags_first(flags_weighing(job->flags, FOR_GATE, WEIGHT_DISQUALIFIES));
    if (fault == FLAG_COUNT)
        return g_strdup("");
    const struct flag_meaning *meaning = flag_meaning(fault);
    if (fault == FLAG_STALLED)
        return g_strdup_printf("it %s: %s; %s", meaning->finding, job->stall, meaning->remedy);
    return g_strdup_printf("it %s; %s", meaning->finding, meaning->remedy);
}

static void finish_untraced(struct job *job)
{
    struct subject *subject = job->subject;
    struct task *own = job->tasks[PHASE_HOST];
    struct task *load = job->tasks[PHASE_LOAD];
    if (subject->program->frame)
        program_rows_take_frames(own, &job->last.frames, subject->record->run);
    program_rows_take_printed(own, subject->program, job->printed, subject->record->run);
    task_take_flags(own, job->flags);
    g_autofree char *remark = remark_on(job);
    if (*remark && !job->failure && !subject->has_remarked)
        notice("%s: %s.", subject->program->name, remark);
    subject->has_remarked |= *remark != '\0';
    measurer_finish_task(job->measurer, own, job->failure ? STATUS_FAILED : STATUS_OK,
                         job->failure ? job->failure : remark);
    /* Without its frames, the watts would be those of start-up. */
    if (!job->failure)
        job->failure = g_strdup(job->last.frames.failure);
    if (!load->finished)
        measurer_finish_task(job->measurer, load, job->failure ? STATUS_FAILED : STATUS_OK,
                             job->failure ? job->failure : "");
}

static void say_once(const char *reason)
{
    static const char *said;
    if (said != reason)
        notice("there will be no table of kernels: %s", reason);
    said = reason;
}

/* Returns whether the trace's rows are to be stored. Skipped ones would spoil those of earlier repeats. */
static bool do_without_trace(struct job *job, const char *reason)
{
    struct facts *facts = job->measurer->facts;
    if (facts_is_yes(facts, FACT_PROGRAM_TRACED)) {
        if (!job->subject->has_missed_a_trace)
            notice("this repeat adds nothing to the table of kernels: %s", reason);
        job->subject->has_missed_a_trace = true;
        return false;
    }
    say_once(g_intern_string(reason));
    facts_set(facts, FACT_PROGRAM_TRACED, "no");
    measurer_finish_task(job->measurer, job->tasks[PHASE_DEVICE], STATUS_SKIPPED, reason);
    return true;
}

/* A program that has used the GPU before may do so again, and one that could not be watched may be seen next.
 */
static bool is_worth_tracing_again(struct subject *subject, const struct profile *profile)
{
    if (profile->gpu_use == GPU_USE_UNKNOWN)
        return ++subject->blind_traces < MOST_BLIND_TRACES;
    return gpu_use_fell_back(gpu_use_of(subject->record->run), profile->gpu_use);
}

static void take_gpu_use(struct job *job, const struct profile *profile)
{
    struct run *run = job->subject->record->run;
    if (gpu_use_fell_back(gpu_use_of(run), profile->gpu_use))
        task_flag(job->tasks[PHASE_HOST], FLAG_CPU_FALLBACK);
    gpu_use_note(run, profile->gpu_use);
}

static void check_waits(struct job *job, const struct frames *traced)
{
    if (!traced->kinds || !job->last.frames.kinds || !traced->waits.work_ns)
        return;
    job->has_checked_waits = true;
    program_note_waits_checked(job->subject->record->run);
    if (frames_leave_work_pending(traced, &job->last.frames))
        program_rows_flag_frame_times(job->tasks[PHASE_HOST], FLAG_WORK_PENDING);
}

/* A repeat with no trace of its own goes by the run's other repeats. */
static void inherit_work_pending(struct job *job)
{
    const struct run *run = job->subject->record->run;
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        if (text_equal(series->key.benchmark, PROGRAM_BENCHMARK) &&
            flags_has(series->flags, FLAG_WORK_PENDING))
            program_rows_flag_frame_times(job->tasks[PHASE_HOST], FLAG_WORK_PENDING);
    }
}

static void take_profile(struct job *job, const struct profile *profile, const struct step *step)
{
    struct task *task = job->tasks[PHASE_DEVICE];
    const struct execution *traced = &profile->execution;
    const struct row *wall = task_row(job->tasks[PHASE_HOST], "wall");
    double slowdown = traced->frames.kinds ? traced->frames.worst.p50_ns / job->last.frames.worst.p50_ns
                      : wall               ? (double)(traced->end_ns - traced->start_ns) / wall->median
                                           : NAN;
    const double figures[] = {
        profile->total_ns, fmin(100 * profile->busy_ns / (double)(traced->until_ns - traced->from_ns), 100),
        100 * (slowdown - 1)};
    for (guint i = 0; i < MIN(task->rows->len, G_N_ELEMENTS(figures)); i++) {
        g_array_index(task->rows, struct row, i).samples = 1;
        g_array_index(task->rows, struct row, i).median = figures[i];
    }
    task->start_ns = traced->from_ns;
    task->end_ns = traced->until_ns;
    task->operation_count = 1;
    facts_set(job->measurer->facts, FACT_PROGRAM_TRACED, "yes");
    check_waits(job, &traced->frames);
    g_autofree char *failure =
        job->failure ? g_strdup(job->failure)
        : traced->failure
            ? g_strdup_printf("only when traced, the program %s; if it uses CUPTI itself, switch that off",
                              traced->failure)
        : traced->frames.failure ? g_strconcat("only when traced, ", traced->frames.failure, NULL)
                                 : NULL;
    measurer_finish_task(job->measurer, task,
                         failure               ? STATUS_FAILED
                         : profile->incomplete ? STATUS_SKIPPED
                                               : STATUS_OK,
                         failure               ? failure
                         : profile->incomplete ? profile->incomplete
                                               : "");
    profile_rows(profile, job->subject->program, step->setting->name, step->repeat, task->rows);
    g_ptr_array_set_size(task->samples, (gint)task->rows->len);
}

/*
 * Also after a failure, since what a program did before it crashed is worth seeing; but not after a hang.
 * Returns whether the trace's rows are to be stored.
 */
static bool trace(struct job *job, const struct step *step)
{
    struct subject *subject = job->subject;
    const char *obstacle = job->measurer->no_gpu ? job->measurer->no_gpu : subject->untraceable;
    if (obstacle)
        return do_without_trace(job, obstacle);
    bool is_worthwhile = !interrupt_signal() && !job->last.was_stopped && !job->last.frames.failure;
    g_autoptr(Profile) profile = is_worthwhile ? profile_take(spec_for(job, "traced")) : NULL;
    if (profile && profile->unavailable && !job->failure && !is_worth_tracing_again(subject, profile))
        subject->untraceable = g_intern_string(profile->unavailable);
    if (profile && !job->failure)
        take_gpu_use(job, profile);
    if (profile && !profile->unavailable)
        take_profile(job, profile, step);
    else if (profile && !job->failure)
        return do_without_trace(job, profile->unavailable);
    else
        measurer_finish_task(job->measurer, job->tasks[PHASE_DEVICE], STATUS_FAILED,
                             job->failure ? job->failure : "");
    return true;
}

static bool measure_program(struct subject *subject, struct measurer *measurer, GPtrArray *tasks,
                            const struct step *step, GError **error)
{
    g_autoptr(GPtrArray) printed = printed_new();
    struct job job = {subject, measurer, (struct task **)tasks->pdata, printed};
    /* One that has a window warms up before it. */
    bool is_cold = subject->warm_setting != step->setting->name && !program_has_window(subject->program);
    subject->warm_setting = step->setting->name;
    for (int i = 0; is_cold && i < subject->config->program_warmups && goes_on(&job); i++) {
        struct execution_spec spec = spec_for(&job, "warm-up");
        execute(&job, &spec);
    }
    if (goes_on(&job))
        time_executions(&job);
    finish_untraced(&job);
    if (step->untraced || !trace(&job, step))
        g_ptr_array_remove_index(tasks, PHASE_DEVICE);
    if (subject->program->frame && !job.has_checked_waits)
        inherit_work_pending(&job);
    execution_clear(&job.last);
    g_free(job.stall);
    g_free(job.heading);
    g_free(job.failure);
    return interrupt_check(error);
}

static GPtrArray *tasks_of_program(const struct subject *subject, const char *setting, int repeat,
                                   GHashTable *cases)
{
    (void)cases;
    return program_rows_tasks(subject->program, subject->config, setting, repeat);
}

struct subject *subject_of_program(const struct program *program, const struct config *config,
                                   struct record *record)
{
    struct subject *subject = g_new(struct subject, 1);
    *subject = (struct subject){SUBJECT_PROGRAM,   "", record, config, tasks_of_program, measure_program,
                                .program = program};
    return subject;
}
