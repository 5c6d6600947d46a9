#include "program/gst_flow.h"

#include "program/frame_names.h"
#include "util/text.h"

enum {
    MOST_ELEMENTS = 1024
};

static void end_free(gpointer data)
{
    struct gst_end *end = data;
    histogram_clear(&end->latencies);
    g_free(end);
}

struct gst_flow *gst_flow_new(int64_t deadline_ns)
{
    struct gst_flow *flow = g_new(struct gst_flow, 1);
    *flow = (struct gst_flow){.graph = gst_graph_new(),
                              .tally = frame_tally_new(NULL, 0),
                              .deadline_ns = deadline_ns,
                              .elements = g_ptr_array_new(),
                              .ends = g_ptr_array_new_with_free_func(end_free)};
    return flow;
}

void gst_flow_free(struct gst_flow *flow)
{
    g_ptr_array_unref(flow->ends);
    g_ptr_array_unref(flow->elements);
    frame_tally_free(flow->tally);
    gst_graph_free(flow->graph);
    g_free(flow);
}

static bool is_in_window(const struct gst_flow *flow, int64_t at_ns)
{
    return at_ns >= flow->tally->window_start_ns && at_ns <= flow->tally->window_end_ns;
}

static bool ends_frames(const struct gst_hop *hop)
{
    /* An RTSP source has sinks inside it, for its reports and to open a way through firewalls. */
    bool is_to_network = g_str_has_suffix(hop->to->type, "UDPSink");
    bool is_report = text_equal(hop->from->type, "GstRtpSession") ||
                     (is_to_network && text_equal(hop->from->type, "GstFakeSrc"));
    if (hop->to->takes_packets || is_report)
        return false;
    return hop->to->role == GST_ROLE_SINK || hop->to->role == GST_ROLE_PACKS;
}

static bool has_end_called(const struct gst_flow *flow, const char *name)
{
    for (guint i = 0; i < flow->ends->len; i++)
        if (text_equal(((const struct gst_end *)flow->ends->pdata[i])->name, name))
            return true;
    return false;
}

static struct gst_end *add_end(struct gst_flow *flow, const struct gst_hop *hop)
{
    struct gst_end *end = g_new(struct gst_end, 1);
    *end = (struct gst_end){.element = hop->to, .upstream = hop->from};
    g_strlcpy(end->name, hop->to->name, sizeof end->name);
    for (unsigned number = 2; has_end_called(flow, end->name); number++)
        g_snprintf(end->name, sizeof end->name, "%s.%u", hop->to->name, number);
    g_ptr_array_add(flow->ends, end);
    return end;
}

/* For the first buffer at an input. */
static void connect_input(struct gst_flow *flow, const struct gst_hop *hop)
{
    struct gst_element *element = hop->to;
    hop->input->has_had_buffer = true;
    hop->input->last_stamp_ns = GST_NO_TIME;
    bool passes_packets_on = hop->from->takes_packets && hop->from->role != GST_ROLE_UNPACKS;
    element->takes_packets |= passes_packets_on || hop->from->role == GST_ROLE_PACKS;
    element->input_count++;
    if (element->input_count == 1) {
        element->upstream = hop->from;
        g_ptr_array_add(flow->elements, element);
    }
    if (ends_frames(hop))
        hop->input->end = add_end(flow, hop);
    if (element->input_count == 1)
        element->end = hop->input->end;
    flow->is_too_large = flow->elements->len > MOST_ELEMENTS || flow->ends->len > MOST_FRAME_KINDS;
}

/* Whether the buffer was there already when the thread went into a sink, and so waited for it to return. */
static bool waited_for_a_sink(const struct gst_thread *thread, const struct gst_arrival *arrival)
{
    return thread->inside && thread->inside->role == GST_ROLE_SINK &&
           arrival->entered_ns < thread->entered_ns;
}

/* No record says when a sink returns. But a queue that has a buffer waiting sends it on at that moment. */
static void time_sink(const struct gst_hop *hop)
{
    struct gst_element *sink = hop->thread->inside;
    int64_t time_ns = hop->at_ns - hop->thread->entered_ns;
    if (gst_element_add_time(sink, time_ns, hop->at_ns))
        sink->busy_or_paced_ns += time_ns;
}

/* For an element that sends from a thread of its own. It may hold many buffers, and be held up itself. */
static void time_across_threads(const struct gst_hop *hop, const struct gst_arrival *arrival)
{
    struct gst_element *element = hop->from;
    const struct gst_thread *thread = hop->thread;
    if (element->role == GST_ROLE_QUEUE && waited_for_a_sink(thread, arrival))
        time_sink(hop);
    if (!gst_element_add_time(element, hop->at_ns - arrival->entered_ns, hop->at_ns))
        return;
    int64_t free_ns = thread->entered_ns;
    /* A full queue keeps the thread until a buffer leaves it. */
    if (thread->inside)
        free_ns = MAX(free_ns, thread->inside->last_output_ns);
    /* Muxers and decoders keep a buffer until the next has come, and that wait is no work either. */
    int64_t began_ns = MAX(free_ns, element->last_input_ns);
    int64_t work_ns = MAX(hop->at_ns - began_ns, 0);
    if (arrival->entered_ns < thread->entered_ns)
        element->busy_or_paced_ns += work_ns;
    else
        element->busy_ns += work_ns;
}

static void count_output(const struct gst_hop *hop, const struct gst_arrival *arrival)
{
    struct gst_element *element = hop->from;
    element->out_count++;
    if (element->role == GST_ROLE_QUEUE) {
        if (arrival && arrival->number > element->last_left_number)
            element->leaked_count += arrival->number - element->last_left_number - 1;
        else
            element->hides_drops = true;
    }
    bool is_across_threads = arrival && arrival->thread != hop->thread;
    if (hop->thread->inside == element) {
        int64_t time_ns = hop->at_ns - hop->thread->entered_ns;
        if (gst_element_add_time(element, time_ns, hop->at_ns))
            element->busy_ns += time_ns;
    } else if (is_across_threads) {
        time_across_threads(hop, arrival);
    }
}

/* Returns when the buffer left its source; 0 if that cannot be told. */
static int64_t leave(const struct gst_flow *flow, const struct gst_hop *hop)
{
    struct gst_element *element = hop->from;
    const struct gst_arrival *arrival = gst_element_find(element, hop->stamp_ns);
    if (is_in_window(flow, hop->at_ns))
        count_output(hop, arrival);
    element->last_output_ns = hop->at_ns;
    if (arrival)
        element->last_left_number = arrival->number;
    if (!element->input_count)
        return hop->at_ns;
    return arrival ? arrival->born_ns : 0;
}

static double played_ns_of(const struct gst_hop *hop)
{
    if (hop->duration_ns != GST_NO_TIME)
        return (double)hop->duration_ns;
    if (hop->stamp_ns == GST_NO_TIME || hop->input->last_stamp_ns == GST_NO_TIME)
        return 0;
    return (double)hop->stamp_ns - (double)hop->input->last_stamp_ns;
}

static void end_frame(const struct gst_flow *flow, struct gst_end *end, struct gst_delivery frame)
{
    frame_tally_add_end(flow->tally, end->name, &end->previous_end_ns, frame.at_ns);
    if (!is_in_window(flow, frame.at_ns))
        return;
    if (!end->has_opened) {
        end->has_opened = true;
        return;
    }
    if (end->count)
        end->played_ns += frame.played_ns;
    else
        end->first_ns = frame.at_ns;
    end->last_ns = frame.at_ns;
    end->count++;
    if (!frame.born_ns)
        return;
    int64_t latency_ns = MAX(frame.at_ns - frame.born_ns, 1);
    histogram_add(&end->latencies, latency_ns);
    if (flow->deadline_ns && latency_ns > flow->deadline_ns)
        end->missed++;
}

static void settle_delivery(const struct gst_flow *flow, struct gst_end *end)
{
    struct gst_delivery delivery = end->latest;
    end->latest = (struct gst_delivery){0};
    if (!delivery.at_ns)
        return;
    if (!delivery.is_discarded)
        end_frame(flow, end, delivery);
    else if (is_in_window(flow, delivery.at_ns))
        end->discarded_count++;
}

static void note_lateness(const struct gst_flow *flow, unsigned log_number, const struct gst_line *line)
{
    const struct gst_thread *thread = gst_graph_thread(flow->graph, log_number, line);
    const struct gst_element *element = thread ? thread->inside : NULL;
    /* A lost packet costs the frame that ended at its payloader. The count ends a walk in a circle. */
    for (guint count = 0; element && !element->end && count < flow->elements->len; count++)
        element = element->upstream;
    if (element && element->end)
        element->end->latest.is_discarded = line->kind == GST_LINE_SINK_DISCARDS;
}

static void count_input(struct gst_element *element, int64_t at_ns)
{
    if (!element->in_count)
        element->first_counted_ns = at_ns;
    element->last_counted_ns = at_ns;
    element->in_count++;
}

static void enter(const struct gst_flow *flow, const struct gst_hop *hop, int64_t born_ns)
{
    struct gst_pad *input = hop->input;
    bool has_stamps = hop->stamp_ns != GST_NO_TIME && input->last_stamp_ns != GST_NO_TIME;
    bool repeats_stamp = has_stamps && hop->stamp_ns == input->last_stamp_ns;
    input->stamps_move |= has_stamps && !repeats_stamp;
    if (is_in_window(flow, hop->at_ns))
        count_input(hop->to, hop->at_ns);
    /* The slices or packets of one frame share its stamp. */
    if (repeats_stamp && input->stamps_move)
        return;
    /* A stamp that never moves tells no buffer from another. */
    if (repeats_stamp)
        hop->to->has_stuck_stamps = true;
    else if (input->stamps_move)
        hop->to->has_stuck_stamps = false;
    gst_element_hold(hop->to, (struct gst_arrival){.stamp_ns = hop->stamp_ns,
                                                   .entered_ns = hop->at_ns,
                                                   .born_ns = born_ns,
                                                   .thread = hop->thread});
    if (input->end) {
        settle_delivery(flow, input->end);
        input->end->latest = (struct gst_delivery){hop->at_ns, born_ns, played_ns_of(hop)};
    }
    input->last_stamp_ns = hop->stamp_ns;
}

void gst_flow_take(struct gst_flow *flow, unsigned log_number, int64_t start_ns, const struct gst_line *line)
{
    int64_t at_ns = start_ns + line->elapsed_ns;
    flow->has_buffers |= line->kind == GST_LINE_BUFFER;
    if (line->kind == GST_LINE_LATE && is_in_window(flow, at_ns)) {
        struct gst_element *element = gst_graph_element(flow->graph, log_number, line);
        if (element)
            element->hides_drops = true;
    }
    if (line->kind == GST_LINE_SINK_DISCARDS || line->kind == GST_LINE_SINK_RELENTS)
        note_lateness(flow, log_number, line);
    struct gst_hop hop;
    if (flow->is_too_large || !gst_graph_take(flow->graph, log_number, line, &hop))
        return;
    hop.at_ns = at_ns;
    if (!hop.input->has_had_buffer)
        connect_input(flow, &hop);
    int64_t born_ns = leave(flow, &hop);
    enter(flow, &hop, born_ns);
    hop.thread->inside = hop.to;
    hop.thread->entered_ns = at_ns;
}

void gst_flow_settle(struct gst_flow *flow)
{
    for (guint i = 0; i < flow->ends->len; i++)
        settle_delivery(flow, flow->ends->pdata[i]);
    frame_tally_settle(flow->tally);
}
