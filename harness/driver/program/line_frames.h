/* Frames from --frame-line: each printed line that matches is the end of one. Their times are periods. */
#pragma once

#include "program/frame_source.h"

struct frame_source *line_frames_open(const struct program *program);
