/* The frames of this process that have begun and not ended. A name is NULL for a range that is no frame. */
#pragma once

#include "protocol/frame_file.h"

enum {
    MOST_DOMAINS = 128
};

/* Call it once, before the rest. */
void open_frames_init(struct frame_file *file);

/* NVTX's push and pop, which nest in each thread and domain. Each returns the range's depth. */
int open_frames_push(int domain, const char *name);
int open_frames_pop(int domain);

/* NVTX's start and end, which any thread may call with the id. */
uint64_t open_frames_start(const char *name);
void open_frames_end(uint64_t id);
