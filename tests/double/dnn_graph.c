/*
 * The double as cuDNN's graph interface, which offers nothing before version 8. Of its three engines the
 * first cannot be planned, and with slow=engine the second is slow. With many-engines there are ten, each
 * with 10% more work than the one before.
 */
#include "tests/double/dnn.h"

#include <glib.h>
#include <string.h>

// clang-format off
enum { PLAN = 5 };
enum {
    STRIDES = 103, PADDING = 105, HEURISTICS_GRAPH = 201, HEURISTICS_RESULTS, PLAN_CONFIG = 401, PLAN_WORKSPACE_BYTES,
    CONVOLUTION = 702, FILTERS, INPUT, OUTPUT, OPERATIONS = 801, SIZES = 902, STEPS, ID = 906, BUFFER_IDS = 1000,
    BUFFER_ADDRESSES, ATTRIBUTE_COUNT = 1004
};
// clang-format on
enum {
    REFUSING_RANK,
    SLOW_RANK,
    FEW_ENGINES = 3,
    MANY_ENGINES = 10
};

union value {
    int64_t number;
    void *address;
};

struct descriptor {
    int kind;
    bool is_final;
    union value values[ATTRIBUTE_COUNT][4];
    /* Of an engine. */
    int rank;
    const struct descriptor *operation;
};

static const struct descriptor *part(const struct descriptor *descriptor, int name)
{
    return descriptor->values[name][0].address;
}

static struct form form_of(const struct descriptor *tensor)
{
    const union value *sizes = tensor->values[SIZES];
    return (struct form){tensor->values[STEPS][1].number == 1, (int)sizes[0].number, (int)sizes[1].number,
                         (int)sizes[2].number};
}

static struct job job_of(const struct descriptor *engine)
{
    const struct descriptor *convolution = part(engine->operation, CONVOLUTION);
    struct job job = {.input = form_of(part(engine->operation, INPUT)),
                      .filters = form_of(part(engine->operation, FILTERS)),
                      .output = form_of(part(engine->operation, OUTPUT)),
                      .is_slow = engine->rank == SLOW_RANK && script_says("slow", "engine"),
                      .extra_work = script_value("many-engines") ? 0.1 * engine->rank : 0};
    job.convolution = (struct form){.pad = (int)convolution->values[PADDING][0].number,
                                    .stride = (int)convolution->values[STRIDES][0].number,
                                    .groups = job.input.channels / job.filters.channels};
    return job;
}

EXPORT(int, cudnnBackendCreateDescriptor, (int kind, struct descriptor **descriptor))
{
    /* jetmark keeps them until it ends, so a leak checker must be able to reach them. */
    static GSList *all;
    if (dnn_version() < 8000)
        return NOT_SUPPORTED;
    *descriptor = g_new0(struct descriptor, 1);
    (*descriptor)->kind = kind;
    all = g_slist_prepend(all, *descriptor);
    return 0;
}

EXPORT(int, cudnnBackendSetAttribute,
       (struct descriptor * descriptor, int name, int type, int64_t count, const void *values))
{
    enum {
        HANDLE = 0,
        INT64 = 3,
        POINTER = 6,
        DESCRIPTOR = 15
    };
    bool is_wide = type == HANDLE || type == INT64 || type == POINTER || type == DESCRIPTOR;
    if (descriptor->is_final || name >= ATTRIBUTE_COUNT || count > 4 ||
        (type == DESCRIPTOR && !(*(const struct descriptor *const *)values)->is_final))
        return BAD_PARAMETER;
    memcpy(descriptor->values[name], values, (size_t)count * (is_wide ? sizeof(int64_t) : sizeof(int)));
    return 0;
}

EXPORT(int, cudnnBackendFinalize, (struct descriptor * descriptor))
{
    if (descriptor->kind == PLAN) {
        struct job job = job_of(part(descriptor, PLAN_CONFIG));
        if (part(descriptor, PLAN_CONFIG)->rank == REFUSING_RANK || !dnn_can_do(&job))
            return NOT_SUPPORTED;
    }
    descriptor->is_final = true;
    return 0;
}

EXPORT(int, cudnnBackendGetAttribute,
       (struct descriptor * descriptor, int name, int type, int64_t most, int64_t *count, void *values))
{
    if (!descriptor->is_final || (name != HEURISTICS_RESULTS && name != PLAN_WORKSPACE_BYTES))
        return BAD_PARAMETER;
    int engine_count = script_value("many-engines") ? MANY_ENGINES : FEW_ENGINES;
    *count = MIN(most, name == HEURISTICS_RESULTS ? engine_count : 1);
    if (name == PLAN_WORKSPACE_BYTES)
        *(int64_t *)values = 0;
    for (int rank = 0; name == HEURISTICS_RESULTS && rank < *count; rank++) {
        struct descriptor *engine = ((struct descriptor **)values)[rank];
        engine->is_final = true;
        engine->rank = rank;
        engine->operation = part(part(descriptor, HEURISTICS_GRAPH), OPERATIONS);
    }
    return 0;
}

static void *address_of(const struct descriptor *buffers, const struct descriptor *tensor)
{
    for (int i = 0; i < 3; i++)
        if (buffers->values[BUFFER_IDS][i].number == tensor->values[ID][0].number)
            return buffers->values[BUFFER_ADDRESSES][i].address;
    return NULL;
}

EXPORT(int, cudnnBackendExecute, (void *handle, struct descriptor *plan, struct descriptor *buffers))
{
    if (!plan->is_final || !buffers->is_final)
        return BAD_PARAMETER;
    const struct descriptor *engine = part(plan, PLAN_CONFIG);
    struct job job = job_of(engine);
    job.from = address_of(buffers, part(engine->operation, INPUT));
    job.weights = address_of(buffers, part(engine->operation, FILTERS));
    job.to = address_of(buffers, part(engine->operation, OUTPUT));
    dnn_queue(&job);
    return 0;
}
