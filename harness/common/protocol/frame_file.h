/*
 * What jetmark and all processes of one execution share, in the file that FRAME_FILE_VARIABLE names: when to
 * measure, and a ring of the frames that jetmark has yet to read. It is of one size however long the program
 * runs.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define FRAME_LIBRARY "libjetmark-frames.so"
#define FRAME_LIBRARY_VARIABLE "NVTX_INJECTION64_PATH"
#define FRAME_FILE_VARIABLE "JETMARK_FRAME_FILE"
/* A second file of the same form. Its ring has the ranges that are stages. */
#define STAGE_FILE_VARIABLE "JETMARK_STAGE_FILE"
#define FRAME_NEVER INT64_MAX
/* The payload of a stage's range that carries no frame's number. */
#define FRAME_NO_NUMBER UINT64_MAX

enum {
    FRAME_PATTERN_BYTES = 256,
    FRAME_NAME_BYTES = 96,
    FRAME_SEEN_NAMES = 64,
    FRAME_MOST_STAGES = 16,
    FRAME_RING_EVENTS = 16384
};

/* A frame that has ended. */
struct frame_event {
    _Atomic uint64_t number; /* from 1; written last, so the rest is whole once this is right */
    int64_t start_ns;
    int64_t end_ns;
    uint64_t payload; /* what this is depends on the source */
    uint32_t process_id;
    union {
        uint32_t launch_count; /* of a wait: how many kernels and graphs its process has launched so far */
        uint32_t stage_set;    /* of a stage's range: a bit for each glob that it matches */
    };
    uint32_t thread_id;          /* that began it */
    uint32_t is_first;           /* of its process, and so may hold start-up */
    char name[FRAME_NAME_BYTES]; /* of a longer one, the end */
};

/* Whether frames wait for the GPU work that they launch. The tracer counts this, within the window. */
struct frame_waits {
    _Atomic uint64_t with_work; /* frames that launched any */
    _Atomic uint64_t unwaited;  /* of those, the ones with no wait after their last launch */
    _Atomic uint64_t outlasted; /* and the ones whose work ended after they did */
    _Atomic uint64_t work_ns;   /* all that they launched */
};

/* Times are those of CLOCK_MONOTONIC. */
struct frame_header {
    /* jetmark's */
    _Atomic int64_t window_start_ns;
    _Atomic int64_t window_end_ns;
    _Atomic uint64_t events_read;
    char pattern[FRAME_PATTERN_BYTES]; /* "" if no range is a frame */
    /* The program's */
    _Atomic uint64_t events_begun; /* places in the ring that were taken */
    _Atomic uint64_t overflowed;   /* not 0 if a frame found no room */
    _Atomic int64_t opened_ns;     /* the end of the first frame in the window, which only opens the count */
    _Atomic int64_t last_end_ns;   /* of the frames that count */
    _Atomic uint64_t matched;      /* not 0 once a frame has begun; of stages, the set that have */
    struct frame_waits waits;
    struct {
        _Atomic uint32_t hash;
        char name[60];
    } seen[FRAME_SEEN_NAMES]; /* the ranges before the first frame, or before every stage has begun */
    /* jetmark's, in the file of stages. Those that are left over are "". */
    char stage_patterns[FRAME_MOST_STAGES][FRAME_PATTERN_BYTES];
};

struct frame_file {
    struct frame_header header;
    struct frame_event ring[FRAME_RING_EVENTS];
};
