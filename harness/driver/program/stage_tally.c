#include "program/stage_tally.h"

#include "program/busy_time.h"
#include "util/clock.h"

#include <math.h>

/* A later stage that did this many times what a stage gave it was not just working off a queue. */
#define MORE_THAN_A_QUEUE 1.25

void stage_tally_init(struct stage_tally *stage)
{
    *stage = (struct stage_tally){.own_work = busy_time_new(), .all_work = busy_time_new()};
}

void stage_tally_clear(struct stage_tally *stage)
{
    cadence_clear(&stage->cadence);
    histogram_clear(&stage->times);
    busy_time_free(stage->own_work);
    busy_time_free(stage->all_work);
}

static void add_work(const struct stage_tally *stage, struct busy_time *work, const struct frame_event *event)
{
    int64_t start_ns = MAX(event->start_ns, stage->cadence.first_ns);
    if (event->end_ns >= start_ns)
        busy_time_add(work, event->thread_id, start_ns, event->end_ns);
}

void stage_tally_add(struct stage_tally *stage, const struct frame_event *event)
{
    cadence_add(&stage->cadence, event->end_ns);
    add_work(stage, stage->own_work, event);
    add_work(stage, stage->all_work, event);
    if (stage->cadence.count > 1 && !event->is_first)
        histogram_add(&stage->times, MAX(event->end_ns - event->start_ns, 1));
}

void stage_tally_note_other(struct stage_tally *stage, const struct frame_event *event)
{
    if (busy_time_has_thread(stage->own_work, event->thread_id))
        add_work(stage, stage->all_work, event);
}

bool stage_tally_has_figures(const struct stage_tally *stage)
{
    return stage->times.count >= 2 && stage->cadence.last_ns > stage->cadence.first_ns;
}

static double percent_of(const struct busy_time *work, double span_ns)
{
    return fmin(100 * busy_time_mean_ns(work) / span_ns, 100);
}

struct stage_figures stage_tally_figures(const struct stage_tally *stages, guint count, guint place,
                                         struct due_time due)
{
    const struct stage_tally *stage = &stages[place];
    /* A stage that is done early, as a reader of files may be, is idle for as long as the others go on. */
    for (guint i = 0; i < count; i++)
        due.until_ns = MAX(due.until_ns, stages[i].cadence.last_ns);
    int64_t idle_ns = cadence_idle_ends_ns(&stage->cadence, due);
    double span_ns = (double)(stage->cadence.last_ns - stage->cadence.first_ns + idle_ns);
    return (struct stage_figures){.count = stage->times.count,
                                  .p50_ns = histogram_quantile_ns(&stage->times, 0.5),
                                  .p99_ns = histogram_quantile_ns(&stage->times, 0.99),
                                  .per_s = (double)(stage->cadence.count - 1) * NS_PER_S / span_ns,
                                  .busy_percent = percent_of(stage->own_work, span_ns),
                                  .thread_busy_percent = percent_of(stage->all_work, span_ns)};
}

static double mean_gap_ns(const struct cadence *cadence)
{
    return (double)(cadence->last_ns - cadence->first_ns) / (double)(cadence->count - 1);
}

/* A later stage that runs faster does so several times for each frame. */
static bool went_on_without(const struct cadence *later, const struct cadence *earlier)
{
    double ranges_per_frame = fmax(mean_gap_ns(earlier) / mean_gap_ns(later), 1);
    return (double)later->count > MORE_THAN_A_QUEUE * ranges_per_frame * (double)earlier->count;
}

int64_t stage_tally_stall_ns(const struct stage_tally *stages, guint count, guint place, struct due_time due)
{
    const struct stage_tally *stage = &stages[place];
    /* Even where the program may stop when it likes, a stage is due for as long as those before it go on. */
    for (guint i = 0; i < count; i++)
        if (i < place || went_on_without(&stages[i].cadence, &stage->cadence))
            due.until_ns = MAX(due.until_ns, stages[i].cadence.last_ns);
    return MAX(cadence_stall_ns(&stage->cadence, due), cadence_freeze_ns(&stage->times, due));
}
