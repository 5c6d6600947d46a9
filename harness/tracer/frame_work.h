/*
 * Whether frames wait for the GPU work that they launch: the tracer's part. Work is a frame's if the thread
 * that began the frame launched it while the frame was open.
 */
#pragma once

#include "protocol/cuda_calls.h"
#include "protocol/frame_file.h"

#include <stdbool.h>

/* Takes NULL for an execution with no frames. */
void frame_work_init(struct frame_header *header);

/* In the thread that calls CUDA, on the way in and on the way out. */
void frame_work_note_call(enum cuda_call call, uint32_t correlation_id, bool is_return);

/* A kernel or a copy that has run, by the host's clock. */
void frame_work_note_record(uint32_t correlation_id, int64_t start_ns, int64_t end_ns);
