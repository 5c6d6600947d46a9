#include "program/traced_frame.h"

bool operation_reaches_into(const struct operation *operation, struct frame_span span)
{
    return operation->end_ns > span.start_ns && operation->start_ns < span.end_ns;
}

/* The thread that began the frame, if it launches any of the work; or else the one that launches the most. */
static uint32_t thread_of(const GPtrArray *calls, struct frame_span span)
{
    g_autoptr(GHashTable) launch_counts = g_hash_table_new(NULL, NULL);
    uint32_t busiest = span.thread_id;
    guint most_launches = 0;
    for (guint i = 0; i < calls->len; i++) {
        const struct operation *call = calls->pdata[i];
        if (!call->work_kind)
            continue;
        if (call->lane == span.thread_id)
            return call->lane;
        gpointer thread = GUINT_TO_POINTER(call->lane);
        guint launches = GPOINTER_TO_UINT(g_hash_table_lookup(launch_counts, thread)) + 1;
        g_hash_table_insert(launch_counts, thread, GUINT_TO_POINTER(launches));
        if (launches > most_launches) {
            most_launches = launches;
            busiest = call->lane;
        }
    }
    return busiest;
}

static const struct operation *first_call_after(const struct activity *activity, uint32_t thread,
                                                int64_t time_ns)
{
    for (guint i = 0; i < activity->operations->len; i++) {
        const struct operation *operation = activity_at(activity, i);
        if (operation->start_ns >= time_ns && operation->kind == EVENT_CALL && operation->lane == thread)
            return operation;
    }
    return NULL;
}

struct traced_frame *traced_frame_new(const struct activity *activity, struct frame_span span)
{
    struct traced_frame *frame = g_new(struct traced_frame, 1);
    *frame = (struct traced_frame){span, g_ptr_array_new(), g_ptr_array_new()};
    g_autoptr(GPtrArray) all_calls = g_ptr_array_new();
    for (guint i = 0; i < activity->operations->len; i++) {
        const struct operation *operation = activity_at(activity, i);
        if (operation_reaches_into(operation, span))
            g_ptr_array_add(operation->kind == EVENT_CALL ? all_calls : frame->work, (gpointer)operation);
    }
    uint32_t thread = thread_of(all_calls, span);
    for (guint i = 0; i < all_calls->len; i++) {
        const struct operation *call = all_calls->pdata[i];
        if (call->lane == thread)
            g_ptr_array_add(frame->calls, (gpointer)call);
        else if (call->work_kind)
            frame->launches_of_others++;
    }
    frame->next_call = first_call_after(activity, thread, span.end_ns);
    return frame;
}

void traced_frame_free(struct traced_frame *frame)
{
    g_ptr_array_unref(frame->work);
    g_ptr_array_unref(frame->calls);
    g_free(frame);
}

int64_t traced_frame_busy_ns(const struct traced_frame *frame, int64_t from_ns, int64_t until_ns)
{
    int64_t reached_ns = MAX(from_ns, frame->span.start_ns);
    int64_t busy_ns = 0;
    for (guint i = 0; i < frame->work->len; i++) {
        const struct operation *work = frame->work->pdata[i];
        if (work->start_ns >= until_ns)
            break;
        int64_t end_ns = MIN(work->end_ns, MIN(until_ns, frame->span.end_ns));
        busy_ns += MAX(end_ns - MAX(work->start_ns, reached_ns), 0);
        reached_ns = MAX(reached_ns, end_ns);
    }
    return busy_ns;
}

enum account_entry operation_part(const struct operation *operation)
{
    if (operation->kind != EVENT_CALL)
        return operation->kind == EVENT_KERNEL ? PART_KERNELS : PART_COPIES;
    if (operation->call == CUDA_CALL_TRACER)
        return PART_CPU;
    if (operation_launches(operation))
        return PART_LAUNCHING;
    /* Such a call does the copying itself, through a buffer of the driver's. */
    if (operation->work_kind == EVENT_PAGEABLE_UPLOAD)
        return PART_COPIES;
    if (operation->call == CUDA_CALL_ALLOCATE)
        return PART_ALLOCATING;
    return operation_waits(operation) ? PART_WAITING : PART_LAUNCHING;
}
