#include "program/activity.h"

struct activity *activity_new(void)
{
    struct activity *activity = g_new0(struct activity, 1);
    activity->operations = g_array_new(FALSE, FALSE, sizeof(struct operation));
    activity->names = g_string_chunk_new(4096);
    return activity;
}

void activity_free(struct activity *activity)
{
    g_array_unref(activity->operations);
    g_string_chunk_free(activity->names);
    g_free(activity);
}

void activity_add(struct activity *activity, struct operation operation)
{
    operation.name = g_string_chunk_insert_const(activity->names, operation.name);
    if (operation.kind == EVENT_CALL)
        operation.call = cuda_call_of(operation.name);
    g_array_append_val(activity->operations, operation);
}

static bool is_sound(const struct trace_event *event)
{
    if (event->kind == EVENT_UNWRITTEN || event->kind >= EVENT_KIND_COUNT)
        return false;
    if (event->start_ns <= 0 || event->end_ns < event->start_ns)
        return false;
    return event->name < (event->kind == EVENT_CALL ? TRACE_FUNCTIONS : TRACE_NAME_BYTES);
}

void activity_take_file(struct activity *activity, const struct trace_file *file, struct trace_events *events)
{
    for (int i = 0; i < TRACE_FUNCTIONS; i++)
        events->functions[i][TRACE_FUNCTION_NAME_BYTES - 1] = '\0';
    uint32_t process = activity->process_count++;
    int64_t first_return_ns = INT64_MAX;
    for (uint64_t i = 0; i < MIN(events->count, TRACE_RING_EVENTS); i++) {
        const struct trace_event *event = &events->ring[i];
        if (!is_sound(event))
            continue;
        struct operation operation = {event->kind, event->start_ns,       event->end_ns,
                                      process,     event->correlation_id, event->lane};
        if (event->kind == EVENT_CALL) {
            operation.name = events->functions[event->name];
            operation.asleep_ns = event->asleep_ns;
            first_return_ns = MIN(first_return_ns, event->end_ns);
        } else {
            operation.name = file->names + event->name;
            operation.size = event->bytes;
        }
        activity_add(activity, operation);
    }
    /* Calls are written as they return and the GPU's work later, so all after the oldest call is still there.
     */
    if (events->count > TRACE_RING_EVENTS)
        activity->whole_from_ns = MAX(activity->whole_from_ns, first_return_ns);
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    int64_t x = ((const struct operation *)a)->start_ns;
    int64_t y = ((const struct operation *)b)->start_ns;
    return (x > y) - (x < y);
}

static guint hash_by_id(gconstpointer key)
{
    return ((const struct operation *)key)->correlation_id;
}

static gboolean have_one_id(gconstpointer a, gconstpointer b)
{
    const struct operation *x = a;
    const struct operation *y = b;
    return x->correlation_id == y->correlation_id && x->process == y->process;
}

static uint64_t signature_of(const struct operation *work)
{
    const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
    return g_str_hash(work->name) * golden_ratio + work->size;
}

void activity_settle(struct activity *activity)
{
    g_array_sort(activity->operations, earliest_first);
    g_autoptr(GHashTable) calls = g_hash_table_new(hash_by_id, have_one_id);
    g_autoptr(GHashTable) last_of_thread = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < activity->operations->len; i++) {
        struct operation *call = &g_array_index(activity->operations, struct operation, i);
        if (call->kind != EVENT_CALL)
            continue;
        const struct operation *previous = g_hash_table_lookup(last_of_thread, GUINT_TO_POINTER(call->lane));
        call->previous_end_ns = previous ? MIN(previous->end_ns, call->start_ns) : call->start_ns;
        g_hash_table_insert(last_of_thread, GUINT_TO_POINTER(call->lane), call);
        g_hash_table_add(calls, call);
    }
    for (guint i = 0; i < activity->operations->len; i++) {
        const struct operation *work = activity_at(activity, i);
        struct operation *call = work->kind == EVENT_CALL ? NULL : g_hash_table_lookup(calls, work);
        if (!call)
            continue;
        call->work_kind = work->kind;
        call->work_signature += signature_of(work);
    }
}

bool operation_waits(const struct operation *call)
{
    /* A copy to pageable memory is done before its call returns, whatever the call's name says. */
    if (call->work_kind == EVENT_PAGEABLE_DOWNLOAD)
        return call->call != CUDA_CALL_LAUNCH_GRAPH;
    if (call->call == CUDA_CALL_POLL)
        return call->end_ns > call->start_ns;
    /* One within the device never holds it. */
    if (call->call == CUDA_CALL_BLOCKING_COPY)
        return call->work_kind != EVENT_DEVICE_COPY;
    return call->call == CUDA_CALL_WAIT;
}

bool operation_launches(const struct operation *call)
{
    return call->call == CUDA_CALL_LAUNCH || call->call == CUDA_CALL_LAUNCH_GRAPH;
}
