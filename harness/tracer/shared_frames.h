#pragma once

#include "protocol/frame_file.h"

/* The file that this variable names, mapped; NULL if there is none. */
struct frame_file *shared_frames_map(const char *variable);
