/* How the tracer learns from the frames' library which frame a thread is in. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Marks are reused in turn, so whoever keeps one keeps its serial too. */
struct frame_mark {
    _Atomic uint64_t serial;
    int64_t start_ns;
    _Atomic int64_t end_ns; /* 0 while the frame is open */
    /* The tracer's */
    atomic_bool has_work;
    atomic_bool owes_a_wait;
    atomic_bool is_outlasted;
};

/* The calling thread's open frame, or NULL. The tracer looks this up by name. */
#define OPEN_FRAME_SYMBOL "jetmark_open_frame"
__attribute__((visibility("default"))) struct frame_mark *jetmark_open_frame(void);
