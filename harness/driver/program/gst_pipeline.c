#include "program/gst_pipeline.h"

#include "util/bounds.h"
#include "util/clock.h"
#include "util/text.h"

#include <math.h>

/* The buffers that are lost track of are the slowest, so with more of them the tail would be too short. */
#define LEAST_SHARE_FOLLOWED 0.99
#define MOST_SLIP_OF_THE_CLOCK 0.05

enum {
    /* What an element may hold as the window opens or shuts. */
    MOST_IN_FLIGHT = 4,
    FEWEST_FRAMES = 2
};

static const struct gst_end *end_at(const struct gst_flow *flow, guint index)
{
    return flow->ends->pdata[index];
}

/* Of the end with the longest tail. Its count is 0 unless the frames of every end were followed. */
static struct frame_figures end_to_end_of(const struct gst_flow *flow)
{
    const struct gst_end *worst = NULL;
    uint64_t missed = 0;
    for (guint i = 0; i < flow->ends->len; i++) {
        const struct gst_end *end = end_at(flow, i);
        if (end->count < FEWEST_FRAMES)
            continue;
        if ((double)end->latencies.count < LEAST_SHARE_FOLLOWED * (double)end->count)
            return (struct frame_figures){0};
        missed = MAX(missed, end->missed + end->discarded_count);
        double tail_ns = histogram_quantile_ns(&end->latencies, 0.99);
        if (!worst || tail_ns > histogram_quantile_ns(&worst->latencies, 0.99))
            worst = end;
    }
    if (!worst)
        return (struct frame_figures){0};
    struct frame_figures figures = frame_figures_of_times(&worst->latencies);
    figures.missed = (double)missed;
    return figures;
}

/* NaN if it cannot be known. Only a queue's losses are sure to be drops, and not the element's purpose. */
static double share_passed_by(const struct gst_element *element)
{
    if (element->hides_drops || element->input_count > 1 || !element->out_count)
        return NAN;
    if (element->role == GST_ROLE_QUEUE)
        return (double)element->out_count / (double)(element->out_count + element->leaked_count);
    bool is_source = !element->input_count;
    bool keeps_count = fabs((double)element->in_count - (double)element->out_count) <= MOST_IN_FLIGHT;
    return is_source || keeps_count ? 1 : NAN;
}

static double share_dropped_before(const struct gst_flow *flow, const struct gst_end *end)
{
    double share_passed = (double)end->count / (double)(end->count + end->discarded_count);
    const struct gst_element *element = end->upstream;
    /* The count ends the walk where a pipeline feeds back into itself. */
    for (guint count = 0; element && count <= flow->elements->len; count++) {
        share_passed *= share_passed_by(element);
        element = element->upstream;
    }
    /* An appsink may be set to drop what the program does not fetch in time, and leaves no record of it. */
    bool may_be_all_unseen = share_passed == 1 && text_equal(end->element->type, "GstAppSink");
    bool hides_drops = end->element->hides_drops && !end->discarded_count;
    if (element || hides_drops || may_be_all_unseen)
        return NAN;
    return 1 - share_passed;
}

/* Of the end that loses most; NaN unless it is known for every end. */
static double share_dropped_of(const struct gst_flow *flow)
{
    double worst = NAN;
    for (guint i = 0; i < flow->ends->len; i++) {
        if (end_at(flow, i)->count < FEWEST_FRAMES)
            continue;
        double share = share_dropped_before(flow, end_at(flow, i));
        if (isnan(share))
            return NAN;
        worst = fmax(worst, share);
    }
    return worst;
}

/* Whether every frame comes at the stream's own pace. What holds buffers up is then the clock. */
static bool keeps_time(const struct gst_flow *flow)
{
    for (guint i = 0; i < flow->elements->len; i++)
        if (((const struct gst_element *)flow->elements->pdata[i])->leaked_count)
            return false;
    for (guint i = 0; i < flow->ends->len; i++) {
        const struct gst_end *end = end_at(flow, i);
        double span_ns = (double)(end->last_ns - end->first_ns);
        if (end->count >= FEWEST_FRAMES && fabs(end->played_ns - span_ns) > MOST_SLIP_OF_THE_CLOCK * span_ns)
            return false;
    }
    return true;
}

static bool is_a_stage(const struct gst_element *element, bool is_paced)
{
    if (element->times.count < FEWEST_FRAMES)
        return false;
    /* A sink is timed only while buffers wait for it, and a few such times are not its usual ones. */
    if (element->role == GST_ROLE_SINK)
        return !is_paced && element->times.count > element->in_count / 2;
    return true;
}

static struct stage_figures stage_of(const struct gst_element *element, int64_t span_ns, bool is_paced)
{
    double whole_ns = (double)MAX(element->last_timed_ns - element->first_timed_ns, span_ns);
    int64_t busy_ns = element->busy_ns;
    if (!is_paced)
        busy_ns += element->busy_or_paced_ns;
    if (element->role == GST_ROLE_QUEUE || element->role == GST_ROLE_WAITS)
        busy_ns = 0;
    double per_s = (double)element->times.count * NS_PER_S / whole_ns;
    /* Not all of a sink's buffers are timed. */
    if (element->role == GST_ROLE_SINK) {
        int64_t inputs_ns = MAX(element->last_counted_ns - element->first_counted_ns, span_ns);
        per_s = (double)(element->in_count - 1) * NS_PER_S / (double)inputs_ns;
    }
    return (struct stage_figures){.name = g_strdup(element->name),
                                  .count = element->times.count,
                                  .p50_ns = histogram_quantile_ns(&element->times, 0.5),
                                  .p99_ns = histogram_quantile_ns(&element->times, 0.99),
                                  .per_s = per_s,
                                  .busy_percent = CLAMP(100 * (double)busy_ns / whole_ns, 0, 100)};
}

static double busy_percent_at(const GArray *stages, guint index)
{
    return g_array_index(stages, struct stage_figures, index).busy_percent;
}

static void remove_idlest(GArray *stages)
{
    guint idlest = 0;
    for (guint i = 1; i < stages->len; i++)
        if (busy_percent_at(stages, i) <= busy_percent_at(stages, idlest))
            idlest = i;
    g_array_remove_index(stages, idlest);
}

/* NULL if no element works, since a queue would then be named the slowest. */
static GArray *stages_of(const struct gst_flow *flow, int64_t span_ns)
{
    g_autoptr(GArray) stages = stages_new();
    bool is_paced = keeps_time(flow);
    bool has_work = false;
    for (guint i = 0; i < flow->elements->len; i++) {
        if (!is_a_stage(flow->elements->pdata[i], is_paced))
            continue;
        struct stage_figures stage = stage_of(flow->elements->pdata[i], span_ns, is_paced);
        has_work |= stage.busy_percent > 0;
        g_array_append_val(stages, stage);
    }
    while (stages->len > LIMIT_STAGES)
        remove_idlest(stages);
    return has_work ? g_steal_pointer(&stages) : NULL;
}

struct pipeline gst_pipeline_of(const struct gst_flow *flow, int64_t span_ns)
{
    double share_dropped = share_dropped_of(flow);
    return (struct pipeline){.stages = stages_of(flow, MAX(span_ns, 1)),
                             .end_to_end = end_to_end_of(flow),
                             .knows_drops = !isnan(share_dropped),
                             .dropped_percent = 100 * share_dropped};
}
