#include "program/gst_frames.h"

#include "program/gst_logs.h"
#include "program/gst_pipeline.h"
#include "program/gst_relay.h"
#include "program/gst_settings.h"
#include "util/text.h"
#include "util/user.h"

#define MOST_REPEATED_SHARE 0.02

enum {
    MOST_IN_FLIGHT = 4,
    FEWEST_RENDERED_FRAMES = 3,
    MOST_LISTED_NAMES = 4
};

struct gst_frames {
    struct frame_source source;
    struct user user;
    struct gst_settings settings;
    struct gst_logs *logs;
    struct gst_relay *relay;
    struct gst_flow *flow;
    bool has_tracer;
};

static void take_log_line(const char *text, const struct gst_log_origin *origin, void *context)
{
    struct gst_frames *gst = context;
    struct gst_line line = gst_line_read(text);
    gst->has_tracer |= line.kind == GST_LINE_STATS_BEGIN;
    if (gst_settings_ask_for(&gst->settings, &line))
        gst_relay_pass(gst->relay, origin->process_id, text);
    gst_flow_take(gst->flow, origin->number, origin->start_ns, &line);
}

static char **extend_environment(struct frame_source *source, char **environment)
{
    const struct gst_frames *gst = (const struct gst_frames *)source;
    return gst_settings_extend(&gst->settings, environment, gst_logs_folder(gst->logs));
}

static void set_window(struct frame_source *source, int64_t start_ns, int64_t end_ns)
{
    struct gst_frames *gst = (struct gst_frames *)source;
    frame_tally_set_window(gst->flow->tally, start_ns, end_ns);
}

static void catch_up(struct frame_source *source)
{
    gst_logs_read(((struct gst_frames *)source)->logs);
}

/* NULL if the records can be relied on. */
static const char *why_no_frames(const struct gst_frames *gst)
{
    if (gst_logs_loss(gst->logs))
        return gst_logs_loss(gst->logs);
    if (!gst->flow->has_buffers)
        return "the program starts GStreamer, but its stats tracer stayed silent; where the program sets "
               "GST_DEBUG or GST_TRACERS, add to what is there, as in GST_DEBUG=3,$GST_DEBUG; or give "
               "--frame-line";
    if (gst->flow->is_too_large || gst_graph_is_full(gst->flow->graph))
        return "the program made more GStreamer elements or sinks than can be followed; measure fewer "
               "pipelines at a time, or give --frame-line";
    if (!gst->flow->ends->len)
        return "GStreamer pushed buffers, but none reached a sink; see program.log, or give --frame-line";
    return NULL;
}

static bool ends_at_an_appsink(const struct gst_flow *flow)
{
    for (guint i = 0; i < flow->ends->len; i++) {
        const struct gst_end *end = flow->ends->pdata[i];
        if (end->count && text_equal(end->element->type, "GstAppSink"))
            return true;
    }
    return false;
}

/* A videorate fills in for frames that were lost before it, and the sink's rate then hides the loss. NULL if
 * none does. */
static char *why_frames_are_made_up(const struct gst_flow *flow)
{
    for (guint i = 0; i < flow->elements->len; i++) {
        const struct gst_element *element = flow->elements->pdata[i];
        double most_count =
            MOST_REPEATED_SHARE * (double)element->in_count + (double)element->in_count + MOST_IN_FLIGHT;
        if (text_equal(element->type, "GstVideoRate") && (double)element->out_count > most_count)
            return g_strdup_printf("%s made %" G_GUINT64_FORMAT " buffers of %" G_GUINT64_FORMAT
                                   " frames, so the sink's rate is not the "
                                   "pipeline's; give it drop-only=true, or leave it out while measuring",
                                   element->name, element->out_count, element->in_count);
    }
    return NULL;
}

/* A sink that renders next to nothing must not drop out, and leave the figures to the others. NULL if none
 * does. */
static char *why_a_sink_has_no_frames(const struct gst_flow *flow)
{
    for (guint i = 0; i < flow->ends->len; i++) {
        const struct gst_end *end = flow->ends->pdata[i];
        if (end->discarded_count > end->count && end->count < FEWEST_RENDERED_FRAMES)
            return g_strdup_printf(
                "nearly every buffer came too late for %s, which discarded %" G_GUINT64_FORMAT
                "; to see which stage is slow, give that sink sync=false",
                end->name, end->discarded_count);
    }
    return NULL;
}

static char *origin_of(const struct gst_flow *flow)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *remark = ends_at_an_appsink(flow) ? ", whether or not the program fetches it" : "";
    for (guint i = 0; i < flow->ends->len; i++) {
        struct gst_end *end = flow->ends->pdata[i];
        if (end->count)
            g_ptr_array_add(names, end->name);
    }
    g_autofree char *list = text_join(names, " or ", MOST_LISTED_NAMES);
    return g_strdup_printf("a GStreamer buffer that reaches %s%s", list, remark);
}

static struct frames frames_of(const struct gst_frames *gst, struct due_time due)
{
    const char *failure = why_no_frames(gst);
    if (failure)
        return (struct frames){.failure = g_strdup(failure)};
    char *made_up = why_frames_are_made_up(gst->flow);
    if (made_up)
        return (struct frames){.failure = made_up};
    gst_flow_settle(gst->flow);
    char *starved = why_a_sink_has_no_frames(gst->flow);
    if (starved)
        return (struct frames){.failure = starved};
    const struct gst_end *first_end = gst->flow->ends->pdata[0];
    struct frames frames = frames_of_tally(gst->flow->tally, first_end->name, due);
    if (frames.failure)
        return frames;
    frames.origin = origin_of(gst->flow);
    frames.may_go_unfetched = ends_at_an_appsink(gst->flow);
    frames.pipeline = gst_pipeline_of(gst->flow, frames.until_ns - frames.from_ns);
    return frames;
}

/* Libraries such as OpenCV start GStreamer whether or not they use it. Only its tracer can show which. */
static bool may_use_gstreamer(const struct gst_frames *gst)
{
    if (!gst_logs_exist(gst->logs))
        return false;
    return gst->flow->has_buffers || !gst->has_tracer || gst_logs_loss(gst->logs);
}

static void finish(struct frame_source *source, struct due_time due, struct frames *frames)
{
    struct gst_frames *gst = (struct gst_frames *)source;
    if (may_use_gstreamer(gst)) {
        frames_clear(frames);
        *frames = frames_of(gst, due);
    }
    gst_flow_free(gst->flow);
    gst_relay_free(gst->relay);
    gst_logs_free(gst->logs);
    g_free(gst);
}

struct frame_source *gst_frames_open(const struct program *program, bool as_root,
                                     struct program_output output, GError **error)
{
    struct gst_frames *gst = g_new(struct gst_frames, 1);
    *gst = (struct gst_frames){.source = {.extend_environment = extend_environment,
                                          .set_window = set_window,
                                          .catch_up = catch_up,
                                          .finish = finish},
                               .settings = gst_settings_of_user()};
    const struct user *asker = user_behind_sudo(&gst->user) ? &gst->user : NULL;
    gst->logs = gst_logs_open(as_root ? NULL : asker, take_log_line, gst, error);
    if (!gst->logs) {
        g_free(gst);
        return NULL;
    }
    gst->relay = gst_relay_new(asker, output);
    gst->flow = gst_flow_new(program->deadline_ns);
    return &gst->source;
}
