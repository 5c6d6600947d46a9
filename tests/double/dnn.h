/* What the double's two interfaces to cuDNN share. */
#pragma once

#include "double.h"

enum {
    BAD_PARAMETER = 3,
    NOT_SUPPORTED = 9
};

/* Of a tensor, of filters, or of a convolution. */
struct form {
    int channels_last, count, channels, size;
    int pad, stride, groups;
};

struct job {
    struct form input, filters, convolution, output;
    const void *from;
    const void *weights;
    void *to;
    bool is_slow;      /* it takes three times as long */
    double extra_work; /* as a share, where a governor is played */
};

#define EXPORT(type, name, parameters) \
    type name parameters;              \
    type name parameters

size_t dnn_version(void);
bool dnn_can_do(const struct job *job);
void dnn_queue(const struct job *job);
