/* What a traced program's threads and the GPU did, one thing after another, for as far back as is known. */
#pragma once

#include "protocol/cuda_calls.h"
#include "protocol/trace_events.h"
#include "protocol/trace_file.h"

#include <glib.h>

/* A call, a kernel or a copy. */
struct operation {
    enum trace_event_kind kind;
    int64_t start_ns;
    int64_t end_ns;
    uint32_t process; /* a number that tells the program's processes apart */
    uint32_t correlation_id;
    uint32_t lane;    /* a call's thread, or else the stream */
    const char *name; /* the activity owns it */
    uint64_t size;    /* a copy's bytes, or a kernel's grid */

    /* Of a call. */
    enum cuda_call call;
    int64_t asleep_ns;
    int64_t previous_end_ns;         /* of its thread's call before; its own start if there is none */
    enum trace_event_kind work_kind; /* of what it gave the GPU; EVENT_UNWRITTEN if nothing */
    uint64_t work_signature;         /* the same for the same kernels and copies, of the same sizes */
};

typedef struct activity {
    GArray *operations; /* struct operation */
    GStringChunk *names;
    int64_t whole_from_ns; /* before this, some operations are missing */
    uint32_t process_count;
} Activity;

struct activity *activity_new(void);
void activity_free(struct activity *activity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Activity, activity_free)

/* Copies the name, and fills in a call's kind. */
void activity_add(struct activity *activity, struct operation operation);
/* Adds one process's file, in which nothing is trusted. The names of `file` must end in a NUL. */
void activity_take_file(struct activity *activity, const struct trace_file *file,
                        struct trace_events *events);

/* After the last operation: orders them by their starts, and tells each call what came of it. */
void activity_settle(struct activity *activity);

static inline const struct operation *activity_at(const struct activity *activity, guint index)
{
    return &g_array_index(activity->operations, struct operation, index);
}

/* Whether a call holds its thread until the GPU has done the work before it. */
bool operation_waits(const struct operation *call);
bool operation_launches(const struct operation *call);
