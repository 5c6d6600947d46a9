#include "benchmarks/conv/cudnn.h"

#include "benchmarks/conv/engines.h"
#include "gpu/compat.h"
#include "gpu/gpu.h"
#include "gpu/support.h"
#include "measure/gpu_clock.h"
#include "measure/symbols.h"
#include "stats/order.h"
#include "util/units.h"

#include <glib.h>
#include <math.h>

/* Statuses. */
enum {
    NO_MEMORY_BEFORE_9 = 2,
    NO_HOST_MEMORY = 4003,
    NO_DEVICE_MEMORY = 4004
};
enum {
    INPUT,
    OUTPUT,
    FILTERS,
    CONVOLUTION
};

/* Version 8 loads all its kernels at the first use, and took 1.2 GB of a Xavier NX (NVIDIA/TensorRT issue
 * 1558). 9 loads those that it needs. */
#define LIBRARY_BYTES_BEFORE_9 (1280 * MIB)
#define LIBRARY_BYTES_SINCE_9 (512 * MIB)

/* A way must gain this much on those before it, so that noise seldom chooses. */
#define CLEAR_GAIN 0.99
/* Long enough for the host to queue a call behind it. */
#define HEAD_START_NS (500 * NS_PER_US)
enum {
    TRIES = 11,
    TRIES_OF_HOPELESS = 3
};

static const struct {
    int number;
    const char *name;
} ALGORITHMS[] = {
    {1, "implicit GEMM with a table"}, {0, "implicit GEMM"}, {6, "Winograd"}, {7, "Winograd in stages"}};

static struct {
    void *library;
    void *handle;
    cudaEvent_t events[2];
    char version[32];
    int (*create[4])(void **descriptor);
    int (*destroy[4])(void *descriptor);
    int (*set_tensor)(void *tensor, int channels_last, int type, int images, int channels, int height,
                      int width);
    int (*set_filters)(void *filters, int type, int channels_last, int outputs, int inputs, int height,
                       int width);
    int (*set_convolution)(void *convolution, int pad_y, int pad_x, int stride_y, int stride_x,
                           int dilation_y, int dilation_x, int mode, int sum_type);
    int (*set_groups)(void *convolution, int groups);
    int (*set_math)(void *convolution, int math);
    int (*forward)(void *handle, const void *alpha, void *input_form, const void *input, void *filters_form,
                   const void *filters, void *convolution, int algorithm, void *workspace,
                   size_t workspace_bytes, const void *beta, void *output_form, void *output);
    const char *(*explain)(int status);
} dnn;

static bool dnn_ok(struct trial *trial, int status)
{
    return status == 0 || trial_fail(trial, "cuDNN answered %s; check that it is the one from this JetPack",
                                     dnn.explain(status));
}

static bool load(struct trial *trial)
{
    static const char *const sonames[] = {COMPAT_CUDNN_SONAMES};
    int (*create)(void **handle);
    int (*set_stream)(void *handle, cudaStream_t stream);
    size_t (*get_version)(void);
    if (!dnn.library)
        gpu_make_room();
    for (size_t i = 0; !dnn.library && i < G_N_ELEMENTS(sonames); i++)
        dnn.library = dlopen(sonames[i], RTLD_NOW);
    const struct symbol symbols[] = {{"cudnnCreate", &create},
                                     {"cudnnSetStream", &set_stream},
                                     {"cudnnGetVersion", &get_version},
                                     {"cudnnGetErrorString", &dnn.explain},
                                     {"cudnnCreateTensorDescriptor", &dnn.create[INPUT]},
                                     {"cudnnCreateTensorDescriptor", &dnn.create[OUTPUT]},
                                     {"cudnnCreateFilterDescriptor", &dnn.create[FILTERS]},
                                     {"cudnnCreateConvolutionDescriptor", &dnn.create[CONVOLUTION]},
                                     {"cudnnDestroyTensorDescriptor", &dnn.destroy[INPUT]},
                                     {"cudnnDestroyTensorDescriptor", &dnn.destroy[OUTPUT]},
                                     {"cudnnDestroyFilterDescriptor", &dnn.destroy[FILTERS]},
                                     {"cudnnDestroyConvolutionDescriptor", &dnn.destroy[CONVOLUTION]},
                                     {"cudnnSetTensor4dDescriptor", &dnn.set_tensor},
                                     {"cudnnSetFilter4dDescriptor", &dnn.set_filters},
                                     {"cudnnSetConvolution2dDescriptor", &dnn.set_convolution},
                                     {"cudnnSetConvolutionGroupCount", &dnn.set_groups},
                                     {"cudnnSetConvolutionMathType", &dnn.set_math},
                                     {"cudnnConvolutionForward", &dnn.forward},
                                     {0}};
    if (!symbols_find(dnn.library, symbols))
        return trial_skip(trial, "there is no cuDNN 7, 8 or 9; install nvidia-cudnn, which up to JetPack 5 "
                                 "is called nvidia-cudnn8 or libcudnn8");
    /* From version 9 on, the minor number has two digits. */
    size_t version = get_version();
    size_t major = version >= 90000 ? 10000 : 1000;
    g_snprintf(dnn.version, sizeof dnn.version, "%zu.%zu.%zu", version / major, version % major / 100,
               version % 100);
    uint64_t library_bytes = version >= 90000 ? LIBRARY_BYTES_SINCE_9 : LIBRARY_BYTES_BEFORE_9;
    if (gpu_attribute(cudaDevAttrIntegrated) && !buffer_room_for_library(trial, "cuDNN", library_bytes))
        return false;
    void *handle = NULL;
    if (CUDA_OK(trial, cudaEventCreateWithFlags(&dnn.events[0], cudaEventDefault)) &&
        CUDA_OK(trial, cudaEventCreateWithFlags(&dnn.events[1], cudaEventDefault)) &&
        dnn_ok(trial, create(&handle)) && dnn_ok(trial, set_stream(handle, gpu.stream)))
        dnn.handle = handle;
    return trial_ok(trial);
}

bool cudnn_open(struct trial *trial)
{
    if (!dnn.handle && !load(trial))
        return false;
    g_strlcpy(trial->library[0], "cudnn", sizeof trial->library[0]);
    g_strlcpy(trial->library[1], dnn.version, sizeof trial->library[1]);
    return true;
}

static int forward(const struct convolution *convolution, size_t way)
{
    void *const *forms = convolution->descriptors;
    if (way >= G_N_ELEMENTS(ALGORITHMS))
        return engines_launch(convolution->engines, (int)(way - G_N_ELEMENTS(ALGORITHMS)));
    return dnn.forward(dnn.handle, &(float){1}, forms[INPUT], convolution->input->device, forms[FILTERS],
                       convolution->filters, forms[CONVOLUTION], ALGORITHMS[way].number,
                       convolution->workspace->device, CUDNN_WORKSPACE_BYTES, &(float){0}, forms[OUTPUT],
                       convolution->output->device);
}

/* Running out of memory must not pass for a way that cannot do the layer, or a slower one would win. */
static bool can_do(struct trial *trial, const struct convolution *convolution, size_t way)
{
    int status = forward(convolution, way);
    if (status == NO_MEMORY_BEFORE_9 || status == NO_HOST_MEMORY || status == NO_DEVICE_MEMORY)
        return trial_fail(trial, "cuDNN ran out of memory; close other programs");
    return status == 0;
}

/* One call at a time, as it is measured, and by the GPU's clock, since a call can take the host longer than a
 * layer takes the GPU. Infinite for a way that cannot do this layer. */
static double time_ms(struct trial *trial, const struct convolution *convolution, size_t way,
                      double hopeless_ms)
{
    struct timing_args wait = {gpu.mailbox_on_device->reading, HEAD_START_NS};
    double times_ms[TRIES];
    size_t count = 0;
    /* Planning a way can leave the GPU idle for long, and on a rising clock the last way would win. */
    if (!can_do(trial, convolution, way) || !gpu_sync(trial))
        return INFINITY;
    gpu_clock_prepare(trial);
    while (count < TRIES && can_do(trial, convolution, way) &&
           LAUNCH(trial, count_cycles, ONE_THREAD, wait)) {
        float took_ms = INFINITY;
        CUDA_OK(trial, cudaEventRecord(dnn.events[0], gpu.stream));
        if (can_do(trial, convolution, way) && CUDA_OK(trial, cudaEventRecord(dnn.events[1], gpu.stream)) &&
            gpu_sync(trial))
            CUDA_OK(trial, cudaEventElapsedTime(&took_ms, dnn.events[0], dnn.events[1]));
        times_ms[count++] = took_ms;
        if (count == TRIES_OF_HOPELESS && order_median(times_ms, count) > hopeless_ms)
            break;
    }
    return count ? order_median(times_ms, count) : INFINITY;
}

/* The fastest, since the one that a release would choose by itself changes from release to release. Returns
 * whether any of these ways can do the layer. */
static bool choose_among(struct trial *trial, struct convolution *convolution, size_t first_way, size_t count)
{
    double least_ms = INFINITY;
    for (size_t way = first_way; way < first_way + count && trial_ok(trial); way++) {
        double took_ms = time_ms(trial, convolution, way, 1.2 * least_ms);
        if (took_ms < CLEAR_GAIN * least_ms) {
            least_ms = took_ms;
            convolution->way = way;
        }
    }
    return isfinite(least_ms);
}

/* The two interfaces never compete: a call of the older one can take the host ten times as long, so a close
 * choice between them would make the host's figure leap. */
static bool choose_way(struct trial *trial, struct convolution *convolution)
{
    if (!choose_among(trial, convolution, G_N_ELEMENTS(ALGORITHMS), MOST_ENGINES) &&
        !choose_among(trial, convolution, 0, G_N_ELEMENTS(ALGORITHMS)))
        trial_stop(trial, OUTCOME_SKIPPED, "cuDNN %s cannot do this layer on this GPU", dnn.version);
    return trial_ok(trial);
}

static bool open_ways(struct trial *trial, struct convolution *convolution)
{
    /* By variant, so that the host's and the device's figures are of the same kernels. */
    static GHashTable *chosen;
    if (!chosen)
        chosen = g_hash_table_new(NULL, NULL);
    const struct convolution *earlier = g_hash_table_lookup(chosen, trial->variant);
    if (!(convolution->workspace = buffer_take(trial, &MEMORY_DEVICE, CUDNN_WORKSPACE_BYTES)))
        return false;
    convolution->engines = earlier ? earlier->engines : engines_open(dnn.library, dnn.handle, convolution);
    engines_use_buffers(convolution->engines, convolution);
    if (earlier) {
        convolution->way = earlier->way;
    } else if (choose_way(trial, convolution)) {
        struct convolution *kept = g_new(struct convolution, 1);
        *kept = *convolution;
        g_hash_table_insert(chosen, (gpointer)trial->variant, kept);
    } else {
        return false;
    }
    if (convolution->way < G_N_ELEMENTS(ALGORITHMS))
        trial_note(trial, "cuDNN %s, %s", dnn.version, ALGORITHMS[convolution->way].name);
    else
        trial_note(trial, "cuDNN %s, the engine that it ranks %zu", dnn.version,
                   convolution->way - G_N_ELEMENTS(ALGORITHMS) + 1);
    return true;
}

bool cudnn_set_up(struct trial *trial, struct convolution *convolution)
{
    const struct layer *layer = &convolution->layer;
    void **forms = convolution->descriptors;
    int last = convolution->channels_last;
    int pad = layer->filter_size / 2;
    for (int i = INPUT; i <= CONVOLUTION && trial_ok(trial); i++)
        dnn_ok(trial, dnn.create[i](&forms[i]));
    return trial_ok(trial) &&
           dnn_ok(trial, dnn.set_tensor(forms[INPUT], last, CUDNN_FP16, 1, layer->inputs, layer->size,
                                        layer->size)) &&
           dnn_ok(trial, dnn.set_tensor(forms[OUTPUT], last, CUDNN_FP16, 1, layer->outputs,
                                        layer->size / layer->stride, layer->size / layer->stride)) &&
           dnn_ok(trial,
                  dnn.set_filters(forms[FILTERS], CUDNN_FP16, last, layer->outputs,
                                  layer->inputs / layer->groups, layer->filter_size, layer->filter_size)) &&
           dnn_ok(trial, dnn.set_convolution(forms[CONVOLUTION], pad, pad, layer->stride, layer->stride, 1, 1,
                                             CUDNN_CROSS_CORRELATION, CUDNN_FP32)) &&
           dnn_ok(trial, dnn.set_groups(forms[CONVOLUTION], layer->groups)) &&
           dnn_ok(trial, dnn.set_math(forms[CONVOLUTION], CUDNN_WITH_TENSOR_CORES)) &&
           open_ways(trial, convolution);
}

void cudnn_launch(struct trial *trial, const struct convolution *convolution)
{
    dnn_ok(trial, forward(convolution, convolution->way));
}

void cudnn_tear_down(struct convolution *convolution)
{
    for (int i = INPUT; i <= CONVOLUTION; i++)
        if (convolution->descriptors[i])
            dnn.destroy[i](convolution->descriptors[i]);
}
