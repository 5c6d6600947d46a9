/* Keeps the latest calls and the GPU's work one by one, so that jetmark can take a frame apart. */
#pragma once

#include "protocol/cuda_calls.h"
#include "protocol/frame_file.h"
#include "protocol/trace_events.h"

#include <stdbool.h>

/* Nothing is kept until this has been called, nor after the window's end. */
void event_log_start(struct trace_events *events, const struct frame_header *frames);

struct api_call {
    const char *name;
    uint32_t function; /* below TRACE_FUNCTIONS */
    enum cuda_call kind;
    uint32_t correlation_id;
    bool is_of_runtime;
};

/* In the thread that calls CUDA. */
void event_log_enter(struct api_call call);
void event_log_return(struct api_call call);

void event_log_add(struct trace_event event);
