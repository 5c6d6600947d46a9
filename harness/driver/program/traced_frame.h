/* One frame of a traced execution, with what the GPU and the frame's own thread did in it. */
#pragma once

#include "program/account.h"
#include "program/activity.h"
#include "program/frame_span.h"

typedef struct traced_frame {
    struct frame_span span;
    /* struct operation, in order: the kernels and copies that ran in it, whoever launched them. */
    GPtrArray *work;
    GPtrArray *calls; /* struct operation, in order: those of its thread that reach into it */
    /* That thread's first call after the frame, whose gap holds the frame's end; or NULL. */
    const struct operation *next_call;
    guint launches_of_others; /* by other threads */
} TracedFrame;

/* The activity must outlast it. */
struct traced_frame *traced_frame_new(const struct activity *activity, struct frame_span span);
void traced_frame_free(struct traced_frame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TracedFrame, traced_frame_free)

static inline const struct operation *traced_frame_call(const struct traced_frame *frame, guint index)
{
    return frame->calls->pdata[index];
}

bool operation_reaches_into(const struct operation *operation, struct frame_span span);

/* For how long the GPU was at work between two times, within the frame. */
int64_t traced_frame_busy_ns(const struct traced_frame *frame, int64_t from_ns, int64_t until_ns);

/* The part of an account that an operation's time goes to. */
enum account_entry operation_part(const struct operation *operation);
