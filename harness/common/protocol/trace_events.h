/*
 * A process's latest calls to CUDA and the GPU's work for them. If TRACE_EVENTS_VARIABLE is set, this follows
 * the struct trace_file in the process's file.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define TRACE_EVENTS_VARIABLE "JETMARK_TRACE_EVENTS"

enum {
    TRACE_RING_EVENTS = 1 << 17,
    /* CUPTI numbers the functions of the driver and those of the runtime apart, each to under a thousand. */
    TRACE_FUNCTIONS_IN_A_DOMAIN = 2048,
    TRACE_FUNCTIONS = 2 * TRACE_FUNCTIONS_IN_A_DOMAIN,
    TRACE_FUNCTION_NAME_BYTES = 48
};

enum trace_event_kind {
    EVENT_UNWRITTEN,
    EVENT_CALL,
    EVENT_KERNEL,
    EVENT_COPY, /* or a fill */
    EVENT_DEVICE_COPY,
    EVENT_PAGEABLE_UPLOAD,
    EVENT_PAGEABLE_DOWNLOAD,
    EVENT_KIND_COUNT
};

/* Times are those of CLOCK_MONOTONIC. */
struct trace_event {
    int64_t start_ns;
    int64_t end_ns;
    union {
        int64_t asleep_ns; /* of a call: how long its thread was off the CPU since its call before */
        uint64_t bytes;    /* of a copy */
        uint64_t grid;     /* of a kernel: its three dimensions in one number */
    };
    uint32_t correlation_id;
    uint32_t lane; /* a call's thread, or else the stream */
    uint32_t name; /* a call's index in `functions`, or else a place in the trace_file's names */
    uint32_t kind;
};

struct trace_events {
    _Atomic uint64_t count; /* of all so far; beyond the ring's size, the oldest are overwritten */
    char functions[TRACE_FUNCTIONS][TRACE_FUNCTION_NAME_BYTES];
    struct trace_event ring[TRACE_RING_EVENTS];
};
