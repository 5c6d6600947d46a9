/*
 * What libjetmark-trace.so leaves behind: one file for each process that started CUDA, in the folder that
 * TRACE_FOLDER_VARIABLE names. The file is mapped and updated in place, so it is of one size and outlives a
 * crash.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define TRACE_LIBRARY "libjetmark-trace.so"
#define TRACE_LIBRARY_VARIABLE "CUDA_INJECTION64_PATH"
#define TRACE_FOLDER_VARIABLE "JETMARK_TRACE_FOLDER"
/* Copies are named this, followed by their direction; no kernel's name can start so. */
#define TRACE_COPY_PREFIX "memcpy "
#define TRACE_FILL TRACE_COPY_PREFIX "memset"

enum {
    TRACE_MOST_ENTRIES = 4096,
    TRACE_NAME_BYTES = 2 << 20
};

enum trace_state {
    TRACE_STARTING, /* it stays so if the tracer crashed as it started */
    TRACE_REFUSED,
    TRACE_NEEDS_ROOT,
    TRACE_RUNNING,
    TRACE_FINISHED
};

struct trace_sums {
    uint64_t calls;
    uint64_t total_ns;
    uint64_t min_ns;
    uint64_t max_ns;
};

struct trace_entry {
    uint64_t name_at;
    struct trace_sums sums;
    struct trace_sums pending; /* after the last frame so far; they count once a later frame has ended */
};

static inline void trace_sums_add(struct trace_sums *sums, const struct trace_sums *more)
{
    if (more->calls && (!sums->calls || more->min_ns < sums->min_ns))
        sums->min_ns = more->min_ns;
    sums->max_ns = more->max_ns > sums->max_ns ? more->max_ns : sums->max_ns;
    sums->calls += more->calls;
    sums->total_ns += more->total_ns;
}

struct trace_file {
    uint64_t state;
    uint64_t dropped;                /* by CUPTI, for want of times, or for want of room here */
    _Atomic uint32_t last_launch_id; /* above the next if a launch never showed up as a record */
    uint32_t last_record_id;
    int64_t pending_after_ns;
    uint64_t busy_ns; /* with overlaps counted once */
    uint64_t entry_count;
    char refusal[400];
    struct trace_entry entries[TRACE_MOST_ENTRIES];
    char names[TRACE_NAME_BYTES];
};
