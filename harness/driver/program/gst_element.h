/* One element of a GStreamer pipeline: what it is for, which buffers it holds, and what it has done. */
#pragma once

#include "program/gst_line.h"
#include "stats/histogram.h"

#include <glib.h>

enum gst_role {
    GST_ROLE_WORKS,
    GST_ROLE_QUEUE,   /* passes buffers on unchanged and in order, or leaks them */
    GST_ROLE_WAITS,   /* holds buffers for the clock or for other streams */
    GST_ROLE_PACKS,   /* a muxer or a payloader, whose buffers are no longer frames */
    GST_ROLE_UNPACKS, /* a demuxer or a depayloader, whose buffers are frames again */
    GST_ROLE_SINK,
    GST_ROLE_BIN
};

struct gst_arrival {
    uint64_t number; /* from 1 */
    uint64_t stamp_ns;
    int64_t entered_ns;
    int64_t born_ns;    /* when it left its source; 0 if it could not be followed from there */
    const void *thread; /* that brought it */
};

struct gst_element {
    char name[GST_NAME_BYTES];
    char type[GST_NAME_BYTES];
    enum gst_role role;
    bool takes_packets;           /* it lies behind an element that packs */
    unsigned input_count;         /* of the pads at which buffers have come */
    struct gst_element *upstream; /* of the first of those */
    struct gst_end *end;          /* likewise; NULL unless frames end there */
    struct gst_arrival *arrivals; /* a ring of the latest; NULL before the first */
    uint64_t arrival_count;
    bool has_stuck_stamps;
    uint64_t last_left_number;
    int64_t last_input_ns;
    int64_t last_output_ns;

    /* Within the window. */
    uint64_t in_count;
    int64_t first_counted_ns; /* of those */
    int64_t last_counted_ns;
    uint64_t out_count;
    uint64_t leaked_count;
    bool hides_drops;
    struct histogram times;
    int64_t first_timed_ns;
    int64_t last_timed_ns;
    int64_t busy_ns;
    int64_t busy_or_paced_ns; /* work, unless a sink spent it waiting for the clock */
};

struct gst_element *gst_element_new(const char *name, const char *type, bool is_bin);
void gst_element_free(struct gst_element *element);

/* Notes a buffer that has come. The arrival's number is given here. */
void gst_element_hold(struct gst_element *element, struct gst_arrival arrival);
/* The latest buffer that came with that stamp; NULL if it cannot be told. */
const struct gst_arrival *gst_element_find(const struct gst_element *element, uint64_t stamp_ns);

/* Adds the time that a buffer took. False for the first, which is left out as it may hold start-up. */
bool gst_element_add_time(struct gst_element *element, int64_t time_ns, int64_t end_ns);
