#include "run/program_account.h"

#include "program/timeline.h"
#include "program/traced_account.h"
#include "run/prices.h"
#include "util/clock.h"
#include "util/error.h"

#include <math.h>

/* How much more CPU time a frame took when traced; NaN if either figure holds start-up. */
static double extra_cpu_ns(const struct program_job *job, const struct frames *traced,
                           struct usage traced_usage)
{
    if (job->usage.cores_lack_window || traced_usage.cores_lack_window)
        return NAN;
    double untraced_s = job->usage.cores / job->last.frames.worst.per_s;
    double traced_s = traced_usage.cores / traced->worst.per_s;
    return (traced_s - untraced_s) * NS_PER_S;
}

/* Of a setting's repeats, the one with the slowest frame is kept. */
static void store_timeline(struct subject *subject, const char *setting, const struct activity *activity,
                           const GArray *spans)
{
    g_autoptr(GArray) by_length = frames_by_length(spans);
    struct frame_span slowest = g_array_index(by_length, struct frame_span, by_length->len - 1);
    int64_t slowest_ns = slowest.end_ns - slowest.start_ns;
    if (subject->timeline_setting == setting && slowest_ns <= subject->timeline_slowest_ns)
        return;
    subject->timeline_setting = setting;
    subject->timeline_slowest_ns = slowest_ns;
    g_autoptr(GError) error = NULL;
    if (!timeline_store(subject->record->folder, setting, activity, by_length, &error))
        notice("%s (going on without a timeline)", error->message);
}

static void note_no_account(const struct program_job *job, const char *reason)
{
    task_row(job->trace, "gpu_time")->note = g_intern_static_string(reason);
}

void program_account(struct program_job *job, const struct step *step, const struct profile *profile,
                     struct usage traced_usage)
{
    const struct frames *traced = &profile->execution.frames;
    const struct frames *untraced = &job->last.frames;
    if (!traced->latest || !untraced->latest)
        return;
    g_autoptr(GArray) spans = frames_covered(traced->latest, profile->activity);
    if (spans->len < FEWEST_ACCOUNTED_FRAMES) {
        note_no_account(
            job, "the trace keeps the last 131,072 calls, kernels and copies, and they hold fewer than three "
                 "frames; mark a shorter frame, or end the time measured among the frames with --duration");
        return;
    }
    struct account account = traced_account(profile->activity, spans, traced->are_periods);
    if (account_gpu_ns(&account) == 0) {
        note_no_account(job, "the GPU does nothing in a typical frame");
        return;
    }
    account_remove_tracing(&account, untraced->worst.p50_ns, extra_cpu_ns(job, traced, traced_usage));
    prices_measure(&account, job->measurer, step);
    account_rows(&account, step->setting->name, step->repeat, job->trace->rows);
    store_timeline(job->subject, step->setting->name, profile->activity, spans);
}
