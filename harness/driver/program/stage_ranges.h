/* The NVTX ranges of --stage. Unless a source before it gives the frames, the last stage's ends are those. */
#pragma once

#include "program/frame_source.h"

struct frame_source *stage_ranges_open(const struct program *program, GError **error);
