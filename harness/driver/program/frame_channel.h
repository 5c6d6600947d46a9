/*
 * Frames from NVTX ranges.  Without --frame it gives none, and only tells the tracer the window.
 */
#pragma once

#include "program/frame_source.h"

struct frame_source *frame_channel_open(const struct program *program, GError **error);
