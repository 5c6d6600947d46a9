/* The stages, the latency from end to end and the share dropped, of the buffers that were followed. */
#pragma once

#include "program/frames.h"
#include "program/gst_flow.h"

/* `span_ns` is the time that the frames' rate is of. What cannot be known is left out. */
struct pipeline gst_pipeline_of(const struct gst_flow *flow, int64_t span_ns);
