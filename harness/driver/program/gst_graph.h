/* The elements, pads and threads of a program's processes, as the stats tracer's records tell of them. */
#pragma once

#include "program/gst_element.h"

struct gst_pad {
    bool is_input;
    /* Of an input. */
    bool has_had_buffer;
    bool stamps_move; /* some sources give every buffer the same stamp */
    uint64_t last_stamp_ns;
    struct gst_end *end; /* NULL unless frames end here */
};

/* A thread carries a buffer from element to element, until one keeps it. */
struct gst_thread {
    struct gst_element *inside; /* what it last handed a buffer to; NULL if nothing */
    int64_t entered_ns;
    struct gst_element *behind_bin; /* the sender of a buffer that is crossing the edge of a bin */
};

/* A buffer goes from one element to the next. Neither is a bin. */
struct gst_hop {
    struct gst_element *from;
    struct gst_element *to;
    struct gst_pad *input;
    struct gst_thread *thread;
    int64_t at_ns;
    uint64_t stamp_ns;
    uint64_t duration_ns;
};

struct gst_graph *gst_graph_new(void);
void gst_graph_free(struct gst_graph *graph);

/* Takes any line of that log. True if it tells of a hop, which is then filled in but for its time. */
bool gst_graph_take(struct gst_graph *graph, unsigned log_number, const struct gst_line *line,
                    struct gst_hop *hop);

/* The element that a line of that log is about; NULL if it is not known. */
struct gst_element *gst_graph_element(struct gst_graph *graph, unsigned log_number,
                                      const struct gst_line *line);

/* The thread that wrote a line of that log; NULL if it has carried no buffer. */
struct gst_thread *gst_graph_thread(struct gst_graph *graph, unsigned log_number,
                                    const struct gst_line *line);

/* Whether the program made more than is kept, so that hops may have been missed. */
bool gst_graph_is_full(const struct gst_graph *graph);
