/*
 * The double as cuDNN. It refuses layers that would take it seconds. cudnn=VERSION sets its version, and with
 * cudnn=wrong each sum lacks a term. cudnn-load-ms=N holds up its first call.
 */
#include "tests/double/dnn.h"

#include "tests/double/arrays.h"

enum {
    MOST_TERMS = 20000000
};

static cudaStream_t its_stream;

#define DESCRIPTOR(kind)                                              \
    EXPORT(int, cudnnCreate##kind##Descriptor, (struct form * *form)) \
    {                                                                 \
        *form = g_new0(struct form, 1);                               \
        return 0;                                                     \
    }                                                                 \
    EXPORT(int, cudnnDestroy##kind##Descriptor, (struct form * form)) \
    {                                                                 \
        g_free(form);                                                 \
        return 0;                                                     \
    }

DESCRIPTOR(Tensor)
DESCRIPTOR(Filter)
DESCRIPTOR(Convolution)

EXPORT(int, cudnnCreate, (void **handle))
{
    *handle = &its_stream;
    return 0;
}

EXPORT(int, cudnnSetStream, (void *handle, cudaStream_t stream))
{
    its_stream = stream;
    return 0;
}

size_t dnn_version(void)
{
    return script_number("cudnn") ? script_number("cudnn") : 90300;
}

EXPORT(size_t, cudnnGetVersion, (void))
{
    return dnn_version();
}

EXPORT(const char *, cudnnGetErrorString, (int status))
{
    return "CUDNN_STATUS_NOT_SUPPORTED";
}

EXPORT(int, cudnnSetTensor4dDescriptor,
       (struct form * form, int last, int type, int count, int channels, int height, int width))
{
    *form = (struct form){last, count, channels, height};
    return 0;
}

EXPORT(int, cudnnSetFilter4dDescriptor,
       (struct form * form, int type, int last, int count, int channels, int height, int width))
{
    return cudnnSetTensor4dDescriptor(form, last, type, count, channels, height, width);
}

EXPORT(int, cudnnSetConvolution2dDescriptor,
       (struct form * form, int pad_y, int pad_x, int stride_y, int stride_x, int dilation_y, int dilation_x,
        int mode, int type))
{
    *form = (struct form){.pad = pad_y, .stride = stride_y, .groups = 1};
    return 0;
}

EXPORT(int, cudnnSetConvolutionGroupCount, (struct form * form, int groups))
{
    form->groups = groups;
    return 0;
}

EXPORT(int, cudnnSetConvolutionMathType, (struct form * form, int math))
{
    return 0;
}

static int count_of(const struct form *form)
{
    return form->count * form->channels * form->size * form->size;
}

static int place(const struct form *form, int which, int channel, int y, int x)
{
    int within = form->channels_last ? (y * form->size + x) * form->channels + channel
                                     : (channel * form->size + y) * form->size + x;
    return which * count_of(form) / form->count + within;
}

static double convolve(void *data)
{
    g_autofree struct job *job = data;
    const struct number_format half = FORMAT_FP16;
    gint64 start_us = g_get_monotonic_time();
    g_autofree float *input = numbers_load(job->from, half, count_of(&job->input));
    g_autofree float *weights = numbers_load(job->weights, half, count_of(&job->filters));
    int side = job->output.size;
    int reach = job->filters.size;
    int first_term = script_says("cudnn", "wrong");
    for (int at = 0; at < count_of(&job->output); at++) {
        int output = at / side / side;
        int group_start = output / (job->output.channels / job->convolution.groups) * job->filters.channels;
        float sum = 0;
        for (int term = first_term; term < job->filters.channels * reach * reach; term++) {
            int y = at / side % side * job->convolution.stride + term / reach % reach - job->convolution.pad;
            int x = at % side * job->convolution.stride + term % reach - job->convolution.pad;
            if (MIN(x, y) >= 0 && MAX(x, y) < job->input.size)
                sum += input[place(&job->input, 0, group_start + term / reach / reach, y, x)] *
                       weights[place(&job->filters, output, term / reach / reach, term / reach % reach,
                                     term % reach)];
        }
        numbers_store(job->to, half, place(&job->output, 0, output, at / side % side, at % side), sum);
    }
    if (job->is_slow)
        g_usleep(2 * (gulong)(g_get_monotonic_time() - start_us));
    return count_of(&job->output) * (1 + job->extra_work);
}

bool dnn_can_do(const struct job *job)
{
    static bool has_loaded;
    if (!has_loaded)
        g_usleep((gulong)script_number("cudnn-load-ms") * 1000);
    has_loaded = true;

    return (double)count_of(&job->output) * count_of(&job->filters) / job->filters.count <= MOST_TERMS;
}

void dnn_queue(const struct job *job)
{
    call_begin();
    struct job *queued = g_new(struct job, 1);
    *queued = *job;
    queue_add(its_stream, (struct work){convolve, queued, "convolve"});
}

EXPORT(int, cudnnConvolutionForward,
       (void *handle, const void *alpha, struct form *input, const void *from, struct form *filters,
        const void *weights, struct form *convolution, int algorithm, void *workspace, size_t workspace_bytes,
        const void *beta, struct form *output, void *to))
{
    struct job job = {*input, *filters, *convolution, *output, from, weights, to};

    /* As on a real GPU, not every algorithm can do every layer. */
    if (algorithm != 0 || !dnn_can_do(&job))
        return NOT_SUPPORTED;
    dnn_queue(&job);
    return 0;
}
