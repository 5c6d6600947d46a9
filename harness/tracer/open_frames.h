/* The frames and stages of this process that have begun and not ended. */
#pragma once

#include "protocol/frame_file.h"

enum {
    MOST_DOMAINS = 128
};

/* What a range is to jetmark: a set of these, and of a bit for each stage. */
#define ROLE_FRAME (1U << FRAME_MOST_STAGES)
#define ROLES_OF_STAGES (ROLE_FRAME - 1)

/* The functions below take NULL for a range that has no role. */
struct range {
    const char *name;
    uint32_t roles;
    uint64_t frame_number; /* or FRAME_NO_NUMBER */
};

/* Call it once, before the rest. The file of stages is NULL if there are none. */
void open_frames_init(struct frame_file *file_of_frames, struct frame_file *file_of_stages);

/* NVTX's push and pop, which nest in each thread and domain. Each returns the range's depth. */
int open_frames_push(int domain, const struct range *range);
int open_frames_pop(int domain);

/* NVTX's start and end, which any thread may call with the id. */
uint64_t open_frames_start(const struct range *range);
void open_frames_end(uint64_t id);
