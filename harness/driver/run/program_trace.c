#include "run/program_trace.h"

#include "program/profile.h"
#include "program/program_facts.h"
#include "protocol/names.h"
#include "run/frame_rows.h"
#include "run/program_account.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/text.h"

#include <math.h>

enum {
    MOST_BLIND_TRACES = 3
};

static void say_once(const char *reason)
{
    static const char *said;
    if (said != reason)
        notice("there will be no table of kernels: %s", reason);
    said = reason;
}

/* Returns whether the trace's rows are to be stored. Skipped ones would spoil those of earlier repeats. */
static bool do_without_trace(struct program_job *job, const char *reason)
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
    measurer_finish_task(job->measurer, job->trace, STATUS_SKIPPED, reason);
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

static void take_gpu_use(struct program_job *job, const struct profile *profile)
{
    struct run *run = job->subject->record->run;
    if (gpu_use_fell_back(gpu_use_of(run), profile->gpu_use))
        task_flag(job->own, FLAG_CPU_FALLBACK);
    gpu_use_note(run, profile->gpu_use);
}

static void check_waits(struct program_job *job, const struct frames *traced)
{
    if (!traced->kinds || !job->last.frames.kinds || !traced->waits.work_ns)
        return;
    job->has_checked_waits = true;
    program_note_waits_checked(job->subject->record->run);
    if (frames_leave_work_pending(traced, &job->last.frames))
        frame_rows_flag_times(job->own, FLAG_WORK_PENDING);
}

void program_trace_inherit_work_pending(struct program_job *job)
{
    const struct run *run = job->subject->record->run;
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        if (text_equal(series->key.benchmark, PROGRAM_BENCHMARK) &&
            flags_has(series->flags, FLAG_WORK_PENDING))
            frame_rows_flag_times(job->own, FLAG_WORK_PENDING);
    }
}

/* How many times as long it took when traced; NaN if there is no time to go by. */
static double tracing_slowdown(const struct program_job *job, const struct execution *traced)
{
    if (traced->frames.kinds)
        return traced->frames.worst.p50_ns / job->last.frames.worst.p50_ns;
    const struct row *wall = task_row(job->own, "wall");
    return wall ? (double)(traced->end_ns - traced->start_ns) / wall->median : NAN;
}

static void set_figure(struct task *task, const char *metric, double value)
{
    struct row *row = task_row(task, metric);
    if (row) {
        row->samples = 1;
        row->median = value;
    }
}

/* NULL if neither the timed executions nor the traced one failed. */
static char *failure_of(const struct program_job *job, const struct execution *traced)
{
    if (job->failure)
        return g_strdup(job->failure);
    if (traced->failure)
        return g_strdup_printf("only when traced, the program %s; if it uses CUPTI itself, switch that off",
                               traced->failure);
    if (traced->frames.failure)
        return g_strconcat("only when traced, ", traced->frames.failure, NULL);
    return NULL;
}

static void take_profile(struct program_job *job, const struct profile *profile, struct usage usage,
                         const struct step *step)
{
    struct task *task = job->trace;
    const struct execution *traced = &profile->execution;
    double window_ns = (double)(traced->until_ns - traced->from_ns);
    set_figure(task, "gpu_time", profile->total_ns);
    set_figure(task, "gpu_busy", fmin(100 * profile->busy_ns / window_ns, 100));
    set_figure(task, "tracing_overhead", 100 * (tracing_slowdown(job, traced) - 1));
    task->start_ns = traced->from_ns;
    task->end_ns = traced->until_ns;
    task->operation_count = 1;
    facts_set(job->measurer->facts, FACT_PROGRAM_TRACED, "yes");
    check_waits(job, &traced->frames);

    g_autofree char *failure = failure_of(job, traced);
    if (failure)
        measurer_finish_task(job->measurer, task, STATUS_FAILED, failure);
    else if (profile->incomplete)
        measurer_finish_task(job->measurer, task, STATUS_SKIPPED, profile->incomplete);
    else
        measurer_finish_task(job->measurer, task, STATUS_OK, "");

    /* The account and the kernels come last, so that they keep their figures however the task ended. */
    if (!failure && !profile->incomplete)
        program_account(job, step, profile, usage);
    profile_rows(profile, job->subject->program, step->setting->name, step->repeat, task->rows);
    g_ptr_array_set_size(task->samples, (gint)task->rows->len);
}

static bool is_judged_by_wall_time(const struct program_job *job)
{
    const struct row *wall = task_row(job->own, "wall");
    return wall && !flags_has(wall->flags, FLAG_DETAIL);
}

static void note_start_up(struct program_job *job, const struct execution *traced)
{
    if (!traced->frames.loop_began_ns || traced->failure)
        return;
    double start_up_ns = (double)(traced->frames.loop_began_ns - traced->start_ns);
    double share = start_up_ns / (double)(traced->end_ns - traced->start_ns);
    if (share > 0.5)
        facts_set_number(job->measurer->facts, FACT_START_UP_PERCENT, round(100 * share));
}

void program_trace_flag_start_up(struct program_job *job)
{
    if (is_judged_by_wall_time(job) && facts_has(job->measurer->facts, FACT_START_UP_PERCENT))
        flags_add(&task_row(job->own, "wall")->flags, FLAG_START_UP);
}

static void fail_trace(struct program_job *job)
{
    measurer_finish_task(job->measurer, job->trace, STATUS_FAILED, job->failure ? job->failure : "");
}

bool program_trace(struct program_job *job, const struct step *step)
{
    struct subject *subject = job->subject;
    const char *obstacle = job->measurer->no_gpu ? job->measurer->no_gpu : subject->untraceable;
    if (obstacle)
        return do_without_trace(job, obstacle);

    /* What a program did before it crashed is worth seeing, but one that hung would only hang again. */
    if (interrupt_signal() || job->last.was_stopped || job->last.frames.failure) {
        fail_trace(job);
        return true;
    }
    struct execution_spec spec = program_job_spec(job, "traced");
    spec.looks_for_a_loop = is_judged_by_wall_time(job);
    struct usage_watch *usage_watch =
        program_has_frames(subject->program) ? usage_watch_begin(subject->program->service, false) : NULL;
    g_autoptr(Profile) profile = profile_take(spec);
    struct usage usage = usage_watch ? usage_watch_end(usage_watch, &profile->execution) : (struct usage){0};
    if (spec.looks_for_a_loop)
        note_start_up(job, &profile->execution);
    if (!job->failure) {
        if (profile->unavailable && !is_worth_tracing_again(subject, profile))
            subject->untraceable = g_intern_string(profile->unavailable);
        take_gpu_use(job, profile);
    }
    if (profile->unavailable && !job->failure)
        return do_without_trace(job, profile->unavailable);
    if (profile->unavailable)
        fail_trace(job);
    else
        take_profile(job, profile, usage, step);
    return true;
}
