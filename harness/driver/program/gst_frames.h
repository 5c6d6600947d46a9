/* The frames of a GStreamer pipeline, from its stats tracer. It finds none where no buffer is pushed. */
#pragma once

#include "program/frame_source.h"

/* GStreamer's log is diverted, so what the user asked to see of it is handed to `output`. */
struct frame_source *gst_frames_open(const struct program *program, bool as_root,
                                     struct program_output output, GError **error);
