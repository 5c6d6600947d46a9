/*
 * Frames from NVTX ranges. This is jetmark's side of the frame file: it sets the window, and reads the frames
 * on a thread of its own. Without --frame it gives none, and only tells the tracer the window.
 */
#pragma once

#include "program/frame_source.h"

struct frame_source *frame_channel_open(const struct program *program, GError **error);
