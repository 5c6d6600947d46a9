/*
 * conv: layers of a detection network on one image of 640 by 640, in FP16 on random data. Timed: cuDNN's
 * kernels on the device, and the call and its wait on the host. A multiply-add counts as two operations.
 */
#include "benchmarks/conv/cudnn.h"
#include "gpu/gpu.h"

#include <glib.h>

enum {
    LAUNCHED = 1,
    CHECKED_ENTRIES = 32,
    FIRST_WITH_TENSOR_CORES = 70,
    NUMBERS_IN_A_PAGE = 1 << 20,
    NUMBERS_BEFORE_FILTERS = 256
};

static const struct numbers INPUT = {FORMAT_FP16, 3ULL << 50};
static const struct numbers FILTERS = {FORMAT_FP16, 4ULL << 50};

static int terms_of(const struct layer *layer)
{
    return layer->inputs / layer->groups * layer->filter_size * layer->filter_size;
}

static uint64_t output_count(const struct layer *layer)
{
    uint64_t size = (uint64_t)(layer->size / layer->stride);
    return size * size * (uint64_t)layer->outputs;
}

/* An H100 takes up to 7% longer over the stem, depending on where in a page of 2 MiB its filters lie. CUDA
 * packs small buffers as they come, so the filters get a page to themselves, and a quick place in it. */
static void *take_filters(struct trial *trial, const struct layer *layer)
{
    uint64_t count = NUMBERS_BEFORE_FILTERS + (uint64_t)terms_of(layer) * (uint64_t)layer->outputs;
    struct buffer *page = gpu_take_numbers(trial, FILTERS, MAX(count, NUMBERS_IN_A_PAGE));
    return page ? (uint16_t *)page->device + NUMBERS_BEFORE_FILTERS : NULL;
}

static bool open_layer(struct trial *trial)
{
    struct convolution *convolution = trial->state;
    const struct layer *layer = trial->variant->params;
    if (!cudnn_open(trial))
        return false;
    *convolution = (struct convolution){*layer, gpu_architecture() >= FIRST_WITH_TENSOR_CORES};
    convolution->input = gpu_take_numbers(
        trial, INPUT, (uint64_t)layer->size * (uint64_t)layer->size * (uint64_t)layer->inputs);
    convolution->filters = take_filters(trial, layer);
    convolution->output = gpu_take_result(trial, 2 * output_count(layer));
    trial->work = 2 * (double)output_count(layer) * terms_of(layer) / 1e9;
    trial->kernel_count = 0;
    /* Choosing the algorithm has left a right answer there. */
    return trial_ok(trial) && cudnn_set_up(trial, convolution) &&
           CUDA_OK(trial,
                   cudaMemsetAsync(convolution->output->device, 0, convolution->output->bytes, gpu.stream)) &&
           gpu_sync(trial);
}

/* cuDNN loads kernels as each is first tried. */
static bool setup(struct trial *trial)
{
    trial_loading(trial, true);
    bool is_open = open_layer(trial);
    trial_loading(trial, false);
    return is_open;
}

static void convolve(struct trial *trial)
{
    cudnn_launch(trial, trial->state);
    trial_mark(trial, LAUNCHED);
    gpu_sync(trial);
}

static uint64_t index_of(const struct convolution *convolution, int channels, int size, int channel, int y,
                         int x)
{
    return (uint64_t)(convolution->channels_last ? (y * size + x) * channels + channel
                                                 : (channel * size + y) * size + x);
}

static double wanted_at(const struct convolution *convolution, int output, int y, int x)
{
    const struct layer *layer = &convolution->layer;
    int depth = layer->inputs / layer->groups;
    int first_input = output / (layer->outputs / layer->groups) * depth;
    uint64_t first_filter = NUMBERS_BEFORE_FILTERS + (uint64_t)output * (uint64_t)terms_of(layer);
    double sum = 0;
    for (int term = 0; term < terms_of(layer); term++) {
        int down = term / depth / layer->filter_size;
        int across = term / depth % layer->filter_size;
        int from_y = y * layer->stride + down - layer->filter_size / 2;
        int from_x = x * layer->stride + across - layer->filter_size / 2;
        if (from_y >= 0 && from_y < layer->size && from_x >= 0 && from_x < layer->size)
            sum += numbers_value(INPUT, index_of(convolution, layer->inputs, layer->size,
                                                 first_input + term % depth, from_y, from_x)) *
                   numbers_value(FILTERS, first_filter + index_of(convolution, depth, layer->filter_size,
                                                                  term % depth, down, across));
    }
    return sum;
}

static bool verify(struct trial *trial)
{
    const struct convolution *convolution = trial->state;
    const struct layer *layer = &convolution->layer;
    int size = layer->size / layer->stride;
    for (uint64_t i = 0; i < CHECKED_ENTRIES && trial_ok(trial); i++) {
        int at = (int)(i ? pattern_word(i, 0) % output_count(layer) : output_count(layer) - 1);
        int output = at / size / size;
        gpu_check_sum(trial, convolution->output, INPUT.format,
                      index_of(convolution, layer->outputs, size, output, at / size % size, at % size),
                      wanted_at(convolution, output, at / size % size, at % size), terms_of(layer), false);
    }
    return trial_ok(trial);
}

static void teardown(struct trial *trial)
{
    cudnn_tear_down(trial->state);
}

static const struct metric METRICS[] = {
    {"throughput", "GFLOP/s", SPAN_HOST, MARK_START, MARK_END},
    {"throughput", "GFLOP/s", SPAN_KERNELS, MARK_START, LAUNCHED},
    {"device", "ns", SPAN_KERNELS, MARK_START, LAUNCHED},
    {0},
};

static const struct variant VARIANTS[] = {
    {"stem", "3 to 32 channels of 640 by 640, filters of 3 by 3, stride 2", convolve, METRICS,
     &(const struct layer){640, 3, 32, 3, 2, 1}},
    {"3x3-64", "64 to 64 channels of 160 by 160, filters of 3 by 3", convolve, METRICS,
     &(const struct layer){160, 64, 64, 3, 1, 1}},
    {"3x3-256", "256 to 256 channels of 40 by 40, filters of 3 by 3", convolve, METRICS,
     &(const struct layer){40, 256, 256, 3, 1, 1}},
    {"1x1-512", "512 to 256 channels of 40 by 40, filters of 1 by 1", convolve, METRICS,
     &(const struct layer){40, 512, 256, 1, 1, 1}},
    {"depthwise-256", "256 channels of 40 by 40, each with its own filter of 3 by 3", convolve, METRICS,
     &(const struct layer){40, 256, 256, 3, 1, 256}},
    {0},
};

const struct benchmark conv_benchmark = {
    .variants = VARIANTS,
    .state_bytes = sizeof(struct convolution),
    .setup = setup,
    .verify = verify,
    .teardown = teardown,
    .goes_last = true,
};
