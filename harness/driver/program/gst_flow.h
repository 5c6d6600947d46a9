/* Follows each buffer through a GStreamer pipeline by its stamp, and adds up what lies in the window. */
#pragma once

#include "program/frame_tally.h"
#include "program/gst_graph.h"

/* A buffer that has reached an end. It counts as a frame once the sink has had its chance to discard it. */
struct gst_delivery {
    int64_t at_ns;   /* 0 if there is none */
    int64_t born_ns; /* 0 if it could not be followed from its source */
    double played_ns;
    bool is_discarded;
};

/* A place where frames end: the input of a sink, or of an element that packs them. */
struct gst_end {
    char name[FRAME_NAME_BYTES];
    struct gst_element *element;
    struct gst_element *upstream;
    struct gst_delivery latest;
    int64_t previous_end_ns;
    bool has_opened; /* by the first frame in the window, which may hold start-up */
    /* Of the others in the window. */
    int64_t first_ns;
    int64_t last_ns;
    uint64_t count;
    double played_ns;           /* how much of the stream lies between the first and the last */
    struct histogram latencies; /* of those that were followed from their source */
    uint64_t missed;
    uint64_t discarded_count;
};

struct gst_flow {
    struct gst_graph *graph;
    struct frame_tally *tally; /* it has the window */
    int64_t deadline_ns;
    GPtrArray *elements; /* struct gst_element, in the order in which buffers first reached them */
    GPtrArray *ends;     /* struct gst_end */
    bool has_buffers;
    bool is_too_large;
};

struct gst_flow *gst_flow_new(int64_t deadline_ns);
void gst_flow_free(struct gst_flow *flow);

/* Takes any line of a log whose times count from `start_ns`. */
void gst_flow_take(struct gst_flow *flow, unsigned log_number, int64_t start_ns, const struct gst_line *line);
/* After the last line: completes the ends and the tally. */
void gst_flow_settle(struct gst_flow *flow);
