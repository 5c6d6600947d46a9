/* The kernels that the harness itself needs. */
#pragma once

#include "gpu/kernel.h"
#include "measure/numbers.h"

struct store_args {
    volatile word64 *target;
    word64 value;
};

struct pattern_args {
    word64 *words;
    word64 count;
    word64 seed;
    word64 *matches;   /* for the counting kernels to add to */
    word64 tail_bytes; /* after the last whole word; each counts as one match */
};

struct gate_args {
    const volatile word64 *key;
    word64 value;
    volatile word64 *gave_up;
};

struct timing_args {
    volatile word64 *reading;
    word64 duration_ns;
};

struct numbers_args {
    void *target;
    word64 count;
    struct numbers numbers;
};

DECLARE_BARE_KERNEL(do_nothing);
DECLARE_KERNEL(store_value, struct store_args);
DECLARE_KERNEL(fill_pattern, struct pattern_args);
DECLARE_KERNEL(fill_numbers, struct numbers_args);
/* Counts matches, not mismatches, so that a kernel that never ran cannot pass for a clean result. */
DECLARE_KERNEL(count_matches, struct pattern_args);
/* Adds up the pattern as 32-bit words, without reading memory. */
DECLARE_KERNEL(sum_pattern, struct pattern_args);
/* Holds a stream until the host writes the value to the key. */
DECLARE_KERNEL(wait_at_gate, struct gate_args);

/* Stores the GPU's timer. */
DECLARE_KERNEL(read_timer, struct timing_args);
/* Stores how many of the timer's nanoseconds and how many cycles pass in about the duration. */
DECLARE_KERNEL(count_cycles, struct timing_args);
