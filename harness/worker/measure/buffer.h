/*
 * Buffers for a case. They are counted against the memory budget and given back when the case ends. Pinning
 * 256 MiB takes longer than timing it, so given-back buffers are kept for later cases while the budget
 * allows.
 */
#pragma once

#include "measure/bench.h"

/* From this size on, starting a thread on every core pays for mapping or checking a buffer. */
#define LARGE_BUFFER_BYTES (16 * MIB)
/* Far beyond any Jetson's caches, so that it does not matter who last wrote a line. */
#define BEYOND_CACHES_BYTES (64 * MIB)

struct buffer {
    const struct memory_kind *kind;
    uint64_t bytes;
    uint64_t allocated_bytes; /* more than that if it is the start of a buffer for a larger size */
    void *host;               /* NULL if the CPU cannot reach it */
    void *device;             /* NULL if kernels cannot reach it */
    /* The pattern it holds, or 0. Whoever writes anything else into it clears this. */
    uint64_t pattern_seed;
    bool map_at_once; /* its pages are wanted now, and what they cost is not being measured */
};

struct memory_kind {
    const char *name;
    /* Fills in the pointers, or skips or fails the trial. */
    bool (*allocate)(struct trial *trial, struct buffer *buffer);
    void (*release)(struct buffer *buffer);
    bool never_kept;
    bool is_pinned;       /* so it is slow to get, and one buffer serves several sizes */
    uint64_t limit_bytes; /* for all buffers of this kind together; 0 leaves it to the budget */
};

extern const struct memory_kind MEMORY_PAGEABLE;

void buffer_set_budget(uint64_t budget_bytes);

/* A buffer of unspecified content, or NULL with the trial skipped or failed. */
struct buffer *buffer_take(struct trial *trial, const struct memory_kind *kind, uint64_t bytes);
/* The same, but with pattern_seed still saying what an earlier case left in it. */
struct buffer *buffer_take_as_left(struct trial *trial, const struct memory_kind *kind, uint64_t bytes);

/* For a case that allocates by itself: frees what would sway it, and skips the trial if the bytes do not fit.
 */
bool buffer_make_room(struct trial *trial, const struct memory_kind *kind, uint64_t bytes);

/* For a library's kernels, where they lie in the board's memory. Skips the trial if they would not fit. */
bool buffer_room_for_library(struct trial *trial, const char *name, uint64_t bytes);

void buffer_give_back_all(void);
/* Frees the buffers that no case holds. */
void buffer_free_kept(void);

/* Writes a pattern that no buffer has held before, through the host pointer. */
void buffer_fill(struct buffer *buffer);
/* Checks every byte against a pattern, through the host pointer; fails the trial on a mismatch. */
bool buffer_check(struct trial *trial, struct buffer *buffer, uint64_t pattern_seed);
uint64_t buffer_fresh_seed(void);
