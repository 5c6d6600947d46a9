/* A layer, and the buffers and descriptors that cuDNN computes it with. */
#pragma once

#include "gpu/memory.h"

/* cuDNN's constants, which are part of its ABI. */
enum {
    CUDNN_FP32 = 0,
    CUDNN_FP16 = 2,
    CUDNN_CROSS_CORRELATION = 1,
    CUDNN_WITH_TENSOR_CORES = 1
};

#define CUDNN_WORKSPACE_BYTES (64 * MIB)

/* Square, of one image, and padded to keep its size but for the stride. */
struct layer {
    int size;
    int inputs;
    int outputs;
    int filter_size;
    int stride;
    int groups;
};

struct convolution {
    struct layer layer;
    bool channels_last; /* as tensor cores want them */
    struct buffer *input;
    void *filters; /* on the device */
    struct buffer *output;
    struct buffer *workspace;
    void *descriptors[4]; /* of the input, the output, the filters and the convolution */
    struct engines *engines;
    size_t way; /* to compute it: one of the older interface's algorithms, or an engine */
};
