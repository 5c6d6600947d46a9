/* Reads one line of GStreamer's debug log. Versions 1.14 and 1.22 write the same records. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What a record has for a pad or an element that does not exist, and for a time that a buffer lacks. */
#define GST_NO_INDEX UINT32_MAX
#define GST_NO_TIME UINT64_MAX

enum {
    GST_NAME_BYTES = 64,
    GST_DEBUG_LEVEL = 5
};

enum gst_line_kind {
    GST_LINE_DEBUG,         /* of neither category that jetmark turns on */
    GST_LINE_PERFORMANCE,   /* of GST_PERFORMANCE, as the next two are */
    GST_LINE_SINK_DISCARDS, /* the buffer that its thread has just brought, which is too late */
    GST_LINE_SINK_RELENTS,  /* and renders it after all, as it does once a second */
    GST_LINE_ABOUT_TRACERS, /* of GST_TRACER, but no record */
    GST_LINE_STATS_BEGIN,   /* likewise, and it shows that the stats tracer is at work */
    GST_LINE_OTHER_TRACER,  /* a record, but not of the stats tracer, as all below are */
    GST_LINE_UNUSED,
    GST_LINE_ELEMENT,
    GST_LINE_NAME, /* an element's, which may have changed since it was made */
    GST_LINE_PAD,
    GST_LINE_BUFFER,
    GST_LINE_LATE /* an element has thrown away a buffer that came too late */
};

struct gst_line {
    enum gst_line_kind kind;
    int64_t elapsed_ns; /* since its process started GStreamer; 0 if the line does not say */
    uint32_t process_id;
    uint64_t thread;
    int level;
    /* Of the records that have them. */
    uint32_t element;
    uint32_t pad;
    uint32_t peer_element;
    uint32_t peer_pad;
    uint64_t stamp_ns; /* a buffer's place in its stream */
    uint64_t duration_ns;
    bool is_bin;
    bool is_input; /* of a pad */
    char name[GST_NAME_BYTES];
    char type[GST_NAME_BYTES];
};

/* Takes any text. */
struct gst_line gst_line_read(const char *text);

/* Of a number or a name such as WARNING; 0 if it is neither. */
int gst_line_level(const char *word);
