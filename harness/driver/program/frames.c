#include "program/frames.h"

#include "program/frame_names.h"
#include "util/bounds.h"
#include "util/clock.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>

/* More late frames than a deadline allows, with room for a slip of the clocks. */
#define MOST_OUTLASTED_SHARE 0.02

enum {
    FEWEST_FRAMES = 3
};

static bool has_figures(const struct frame_kind *kind)
{
    return kind->times.count >= FEWEST_FRAMES - 1 && kind->last_end_ns > kind->first_end_ns;
}

static const struct frame_kind *kind_at(const struct frame_tally *tally, guint index)
{
    return tally->kinds->pdata[index];
}

/* Like cameras. A glob of wildcards alone takes in ranges of any sort, so then only numbers may differ. */
static bool are_siblings(const struct frame_tally *tally, const struct frame_kind *a,
                         const struct frame_kind *b)
{
    return a->family == b->family || !tally->takes_any_range;
}

/* A camera that has stopped while its siblings go on. Any other rare range is start-up or the like. */
static bool has_died(const struct frame_tally *tally, const struct frame_kind *kind)
{
    if (has_figures(kind) || kind->early_count + kind->cadence.count < FEWEST_FRAMES)
        return false;
    for (guint i = 0; i < tally->kinds->len; i++) {
        const struct frame_kind *sibling = kind_at(tally, i);
        if (sibling->family == kind->family && has_figures(sibling) && sibling->early_count)
            return true;
    }
    return false;
}

/* Names that follow one another, as "epoch 1" and "epoch 2" do, are each due only for their own turn. */
static struct due_time due_time_of(const struct frame_tally *tally, const struct frame_kind *kind,
                                   struct due_time due)
{
    struct due_time turn = due;
    for (guint i = 0; i < tally->kinds->len; i++) {
        const struct frame_kind *other = kind_at(tally, i);
        if (other == kind || !has_figures(other))
            continue;
        if (other->cadence.last_ns <= kind->cadence.first_ns)
            turn.from_ns = MAX(turn.from_ns, other->cadence.last_ns);
        else if (other->cadence.first_ns >= kind->cadence.last_ns)
            turn.until_ns = 0;
        else
            return due;
    }
    return turn;
}

/* Where the program may stop when it likes, one name must still go on for as long as its siblings do. */
static int64_t family_end_ns(const struct frame_tally *tally, const struct frame_kind *kind)
{
    int64_t end_ns = 0;
    for (guint i = 0; i < tally->kinds->len; i++) {
        const struct frame_kind *sibling = kind_at(tally, i);
        bool runs_beside = sibling->cadence.first_ns < kind->cadence.last_ns;
        if (are_siblings(tally, sibling, kind) && runs_beside)
            end_ns = MAX(end_ns, sibling->cadence.last_ns);
    }
    return end_ns;
}

/* When the first of the siblings that run beside it began. */
static int64_t family_start_ns(const struct frame_tally *tally, const struct frame_kind *kind)
{
    int64_t start_ns = kind->cadence.first_ns;
    for (guint i = 0; i < tally->kinds->len; i++) {
        const struct frame_kind *sibling = kind_at(tally, i);
        if (are_siblings(tally, sibling, kind) && sibling->cadence.last_ns > kind->cadence.first_ns)
            start_ns = MIN(start_ns, sibling->cadence.first_ns);
    }
    return start_ns;
}

struct frame_figures frame_figures_of_times(const struct histogram *times)
{
    guint sample_count = (guint)MIN(times->count, LIMIT_KEPT_SAMPLES);
    GArray *sample_ns = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(double)), sample_count);
    histogram_sample(times, &g_array_index(sample_ns, double, 0), sample_count);
    return (struct frame_figures){.count = times->count,
                                  .min_ns = (double)times->min_ns,
                                  .p50_ns = histogram_quantile_ns(times, 0.5),
                                  .p99_ns = histogram_quantile_ns(times, 0.99),
                                  .p999_ns = histogram_quantile_ns(times, 0.999),
                                  .max_ns = (double)times->max_ns,
                                  .sample_ns = sample_ns};
}

static struct frame_figures figures_of(const struct frame_kind *kind, int64_t idle_ns)
{
    struct frame_figures figures = frame_figures_of_times(&kind->times);
    figures.name = g_strdup(kind->name);
    figures.course = speed_course_ref(kind->course);
    figures.first_frame_ns = (double)kind->first_frame_ns;
    figures.missed = (double)kind->missed;
    /* Counting from end to end is exact at any pace, but would overlook a silence at either end. */
    double span_ns = (double)(kind->last_end_ns - kind->first_end_ns + idle_ns);
    figures.per_s = (double)(kind->times.count - 1) * NS_PER_S / span_ns;
    return figures;
}

static void figures_clear(gpointer data)
{
    struct frame_figures *figures = data;
    g_free(figures->name);
    g_clear_pointer(&figures->sample_ns, g_array_unref);
    g_clear_pointer(&figures->course, speed_course_unref);
}

/* It borrows the sample of the name with the longest tail. */
static struct frame_figures worst_of(const GArray *kinds)
{
    struct frame_figures worst = {NULL, 0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NULL};
    for (guint i = 0; i < kinds->len; i++) {
        const struct frame_figures *kind = &g_array_index(kinds, struct frame_figures, i);
        if (kind->count && !(kind->p99_ns <= worst.p99_ns)) {
            worst.count = kind->count;
            worst.p99_ns = kind->p99_ns;
            worst.sample_ns = kind->sample_ns;
        }
        worst.min_ns = fmax(worst.min_ns, kind->min_ns);
        worst.p50_ns = fmax(worst.p50_ns, kind->p50_ns);
        worst.p999_ns = fmax(worst.p999_ns, kind->p999_ns);
        worst.max_ns = fmax(worst.max_ns, kind->max_ns);
        worst.first_frame_ns = fmax(worst.first_frame_ns, kind->first_frame_ns);
        worst.missed = fmax(worst.missed, kind->missed);
        worst.per_s = fmin(worst.per_s, kind->per_s);
    }
    return worst;
}

static double longest_median_ns(const GArray *kinds)
{
    return fmax(worst_of(kinds).p50_ns, 0);
}

static void add_living(struct frames *frames, const struct frame_tally *tally, const struct frame_kind *kind,
                       struct due_time due)
{
    struct due_time own = due_time_of(tally, kind, due);
    if (!due.until_ns)
        own.until_ns = family_end_ns(tally, kind);
    if (!own.from_ns && cadence_starts_late(&kind->cadence, family_start_ns(tally, kind)))
        own.from_ns = family_start_ns(tally, kind);
    int64_t stall_ns = MAX(cadence_stall_ns(&kind->cadence, own), cadence_freeze_ns(&kind->times, own));
    if (stall_ns && !frames->stall)
        frames->stall = g_strdup_printf("no frame '%s' ended for %s", kind->name,
                                        figure_text((double)stall_ns, "ns").text);
    int64_t idle_ns = cadence_idle_ends_ns(&kind->cadence, own);
    struct frame_figures figures = figures_of(kind, idle_ns);
    if (figures.p50_ns > longest_median_ns(frames->kinds)) {
        g_clear_pointer(&frames->latest, g_array_unref);
        frames->latest = g_array_ref(kind->latest);
    }
    g_array_append_val(frames->kinds, figures);
    int64_t from_ns = idle_ns && own.from_ns ? own.from_ns : kind->cadence.first_ns;
    int64_t until_ns = idle_ns && own.until_ns ? own.until_ns : kind->last_end_ns;
    frames->from_ns = frames->from_ns ? MIN(frames->from_ns, from_ns) : from_ns;
    frames->until_ns = MAX(frames->until_ns, until_ns);
    frames->last_end_ns = MAX(frames->last_end_ns, kind->last_end_ns);
}

static void add_dead(struct frames *frames, const struct frame_kind *kind)
{
    struct frame_figures figures = {g_strdup(kind->name), 0, NAN, NAN, NAN, NAN, NAN, NAN, 0, NAN, NULL};
    g_array_append_val(frames->kinds, figures);
    if (!frames->stall)
        frames->stall = g_strdup_printf("the frames '%s' had stopped before the time measured", kind->name);
}

/* Ranges that are started and ended by id do not nest for NVTX, but they show it by how they lie. */
static bool is_nested(const struct frame_kind *kind)
{
    return kind->enclosing_count >= FEWEST_FRAMES && !kind->overlapping_count;
}

/* NULL if there can be figures. */
static char *why_no_figures(const struct frame_tally *tally, const char *pattern)
{
    if (tally->has_too_many_kinds)
        return g_strdup_printf("'%s' matches ranges of more than %d names; give --frame a narrower glob",
                               pattern, MOST_FRAME_KINDS);
    bool has_any = false;
    for (guint i = 0; i < tally->kinds->len; i++) {
        const struct frame_kind *kind = kind_at(tally, i);
        if (is_nested(kind))
            return g_strdup_printf("ranges '%s' are nested in one another; give the inner one another name",
                                   kind->name);
        has_any |= has_figures(kind);
    }
    if (has_any)
        return NULL;
    return g_strdup_printf(
        "fewer than three frames '%s' ended in the time measured; let the program run for longer", pattern);
}

struct frames frames_of_tally(const struct frame_tally *tally, const char *pattern, struct due_time due)
{
    struct frames frames = {.failure = why_no_figures(tally, pattern),
                            .latest_end_ns = tally->latest_end_ns,
                            .are_periods = tally->has_periods};
    if (frames.failure)
        return frames;
    frames.kinds = g_array_new(FALSE, FALSE, sizeof(struct frame_figures));
    g_array_set_clear_func(frames.kinds, figures_clear);
    for (guint i = 0; i < tally->kinds->len; i++) {
        const struct frame_kind *kind = kind_at(tally, i);
        if (has_figures(kind))
            add_living(&frames, tally, kind, due);
        else if (has_died(tally, kind))
            add_dead(&frames, kind);
    }
    frames.worst = worst_of(frames.kinds);
    return frames;
}

static void stage_clear(gpointer data)
{
    g_free(((struct stage_figures *)data)->name);
}

GArray *stages_new(void)
{
    GArray *stages = g_array_new(FALSE, FALSE, sizeof(struct stage_figures));
    g_array_set_clear_func(stages, stage_clear);
    return stages;
}

void frames_clear(struct frames *frames)
{
    g_free(frames->origin);
    g_clear_pointer(&frames->pipeline.stages, g_array_unref);
    figures_clear(&frames->pipeline.end_to_end);
    g_free(frames->failure);
    g_free(frames->stall);
    g_clear_pointer(&frames->kinds, g_array_unref);
    g_clear_pointer(&frames->latest, g_array_unref);
    *frames = (struct frames){0};
}

void frames_take_over(struct frames *frames, struct frames own)
{
    own.pipeline = frames->pipeline;
    frames->pipeline = (struct pipeline){0};
    frames_clear(frames);
    *frames = own;
}

bool frames_leave_work_pending(const struct frames *traced, const struct frames *untraced)
{
    const struct wait_counts *waits = &traced->waits;
    double count = (double)waits->with_work;
    if (waits->outlasted >= 2 && (double)waits->outlasted > MOST_OUTLASTED_SHARE * count)
        return true;
    /*
     * Tracing slows the launches and not the GPU, so work that outlasts an untraced frame may fit in a traced
     * one. That shows as frames that never wait, and whose work is as long as the untraced frame.
     */
    bool never_waits = (double)waits->unwaited > count / 2;
    bool was_stretched = traced->worst.p50_ns > 1.1 * untraced->worst.p50_ns;
    return never_waits && was_stretched && waits->work_ns / count > 0.9 * untraced->worst.p50_ns;
}
