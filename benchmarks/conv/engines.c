#include "benchmarks/conv/engines.h"

#include "measure/symbols.h"

#include <glib.h>

/* cuDNN's constants, which are part of its ABI: kinds of descriptor, types of attribute, and attributes. */
// clang-format off
enum { CONVOLUTION = 1, ENGINE_CONFIG = 3, HEURISTICS = 4, PLAN = 5, FORWARD = 10, GRAPH = 15, BUFFERS = 16, TENSOR = 17 };
enum { HANDLE = 0, DATA_TYPE = 1, INT64 = 3, FLOAT = 4, POINTER = 6, MODE = 7, HEURISTIC_MODE = 8, DESCRIPTOR = 15 };
enum {
    SUM_TYPE = 100, CONVOLUTION_MODE, DILATIONS, FILTER_STRIDES, PADDING_AFTER, PADDING_BEFORE, AXIS_COUNT,
    HEURISTICS_MODE = 200, HEURISTICS_GRAPH, HEURISTICS_RESULTS,
    PLAN_HANDLE = 400, PLAN_CONFIG, PLAN_WORKSPACE_BYTES,
    FORWARD_ALPHA = 700, FORWARD_BETA, FORWARD_CONVOLUTION, FORWARD_FILTERS, FORWARD_INPUT, FORWARD_OUTPUT,
    GRAPH_HANDLE = 800, GRAPH_OPERATIONS,
    TENSOR_ALIGNMENT = 900, TENSOR_TYPE, TENSOR_SIZES, TENSOR_STRIDES, TENSOR_ID = 906,
    BUFFER_IDS = 1000, BUFFER_ADDRESSES, BUFFER_WORKSPACE = 1003
};
// clang-format on

struct attribute {
    int name;
    int type;
    int64_t count;
    const void *values;
};

static struct {
    int (*create)(int kind, void **descriptor);
    int (*set)(void *descriptor, int name, int type, int64_t count, const void *values);
    int (*get)(void *descriptor, int name, int type, int64_t most, int64_t *count, void *values);
    int (*finish)(void *descriptor);
    int (*execute)(void *handle, void *plan, void *buffers);
} backend;

struct engines {
    void *handle;
    void *buffers;
    void *configs[MOST_ENGINES];
    int64_t config_count;
    void *plans[MOST_ENGINES];
};

static void *create(int kind)
{
    void *descriptor = NULL;
    return backend.create(kind, &descriptor) == 0 ? descriptor : NULL;
}

/* NULL if cuDNN refuses it, or a descriptor that it is made from is NULL. */
static void *describe(int kind, const struct attribute *attributes)
{
    void *descriptor = create(kind);
    for (; descriptor && attributes->name; attributes++)
        if ((attributes->type == DESCRIPTOR && !*(void *const *)attributes->values) ||
            backend.set(descriptor, attributes->name, attributes->type, attributes->count,
                        attributes->values) != 0)
            return NULL;
    return descriptor && backend.finish(descriptor) == 0 ? descriptor : NULL;
}

#define DESCRIBE(kind, ...) describe(kind, (const struct attribute[]){__VA_ARGS__, {0}})

static void *tensor(int64_t id, bool channels_last, int64_t count, int64_t channels, int64_t size)
{
    const int64_t sizes[] = {count, channels, size, size};
    const int64_t strides[2][4] = {{channels * size * size, size * size, size, 1},
                                   {channels * size * size, 1, channels * size, channels}};
    return DESCRIBE(TENSOR, {TENSOR_TYPE, DATA_TYPE, 1, &(int){CUDNN_FP16}}, {TENSOR_SIZES, INT64, 4, sizes},
                    {TENSOR_STRIDES, INT64, 4, strides[channels_last]}, {TENSOR_ID, INT64, 1, &id},
                    {TENSOR_ALIGNMENT, INT64, 1, &(int64_t){32}});
}

static void *graph_of(struct engines *engines, const struct layer *layer, bool last)
{
    const int64_t padding[] = {layer->filter_size / 2, layer->filter_size / 2};
    const int64_t strides[] = {layer->stride, layer->stride};
    const int64_t dilations[] = {1, 1};
    void *input = tensor(1, last, 1, layer->inputs, layer->size);
    void *filters = tensor(2, last, layer->outputs, layer->inputs / layer->groups, layer->filter_size);
    void *output = tensor(3, last, 1, layer->outputs, layer->size / layer->stride);
    void *convolution = DESCRIBE(CONVOLUTION, {SUM_TYPE, DATA_TYPE, 1, &(int){CUDNN_FP32}},
                                 {CONVOLUTION_MODE, MODE, 1, &(int){CUDNN_CROSS_CORRELATION}},
                                 {AXIS_COUNT, INT64, 1, &(int64_t){2}}, {PADDING_BEFORE, INT64, 2, padding},
                                 {PADDING_AFTER, INT64, 2, padding}, {DILATIONS, INT64, 2, dilations},
                                 {FILTER_STRIDES, INT64, 2, strides});
    void *forward =
        DESCRIBE(FORWARD, {FORWARD_INPUT, DESCRIPTOR, 1, &input}, {FORWARD_FILTERS, DESCRIPTOR, 1, &filters},
                 {FORWARD_OUTPUT, DESCRIPTOR, 1, &output}, {FORWARD_CONVOLUTION, DESCRIPTOR, 1, &convolution},
                 {FORWARD_ALPHA, FLOAT, 1, &(float){1}}, {FORWARD_BETA, FLOAT, 1, &(float){0}});
    return DESCRIBE(GRAPH, {GRAPH_OPERATIONS, DESCRIPTOR, 1, &forward},
                    {GRAPH_HANDLE, HANDLE, 1, &engines->handle});
}

struct engines *engines_open(void *library, void *handle, const struct convolution *convolution)
{
    const struct symbol symbols[] = {
        {"cudnnBackendCreateDescriptor", &backend.create}, {"cudnnBackendSetAttribute", &backend.set},
        {"cudnnBackendGetAttribute", &backend.get},        {"cudnnBackendFinalize", &backend.finish},
        {"cudnnBackendExecute", &backend.execute},         {0}};
    if (!symbols_find(library, symbols))
        return NULL;
    struct engines *engines = g_new0(struct engines, 1);
    engines->handle = handle;
    void *graph = graph_of(engines, &convolution->layer, convolution->channels_last);
    void *heuristics = DESCRIBE(HEURISTICS, {HEURISTICS_GRAPH, DESCRIPTOR, 1, &graph},
                                {HEURISTICS_MODE, HEURISTIC_MODE, 1, &(int){0}});
    for (int rank = 0; rank < MOST_ENGINES; rank++)
        engines->configs[rank] = create(ENGINE_CONFIG);
    if (!heuristics || backend.get(heuristics, HEURISTICS_RESULTS, DESCRIPTOR, MOST_ENGINES,
                                   &engines->config_count, engines->configs) != 0)
        engines->config_count = 0;
    return engines;
}

void engines_use_buffers(struct engines *engines, const struct convolution *convolution)
{
    if (!engines)
        return;
    const int64_t ids[] = {1, 2, 3};
    void *addresses[] = {convolution->input->device, convolution->filters, convolution->output->device};
    engines->buffers =
        DESCRIBE(BUFFERS, {BUFFER_ADDRESSES, POINTER, 3, addresses}, {BUFFER_IDS, INT64, 3, ids},
                 {BUFFER_WORKSPACE, POINTER, 1, &convolution->workspace->device});
}

static void *plan_of(struct engines *engines, int rank)
{
    void *plan = DESCRIBE(PLAN, {PLAN_HANDLE, HANDLE, 1, &engines->handle},
                          {PLAN_CONFIG, DESCRIPTOR, 1, &engines->configs[rank]});
    int64_t count;
    int64_t workspace_bytes;
    return plan && backend.get(plan, PLAN_WORKSPACE_BYTES, INT64, 1, &count, &workspace_bytes) == 0 &&
                   workspace_bytes <= (int64_t)CUDNN_WORKSPACE_BYTES
               ? plan
               : NULL;
}

int engines_launch(struct engines *engines, int rank)
{
    if (!engines || !engines->buffers || rank >= engines->config_count)
        return -1;
    if (!engines->plans[rank])
        engines->plans[rank] = plan_of(engines, rank);
    return engines->plans[rank] ? backend.execute(engines->handle, engines->plans[rank], engines->buffers)
                                : -1;
}
