/* A kernel that streams through buffers, for the benchmarks that need one. Bytes read and written both count.
 */
#pragma once

#include "benchmarks/bandwidth/stream_kernels.h"
#include "gpu/gpu.h"
#include "gpu/memory.h"

enum stream_operation {
    STREAM_READ,
    STREAM_WRITE,
    STREAM_COPY,
    STREAM_TRIAD
};

/* The mark at which the kernel has been launched. */
enum {
    STREAM_LAUNCHED = 1
};

struct stream {
    enum stream_operation operation;
    struct buffer *target;
    struct buffer *first;
    struct stream_args args;
    const void *kernel;
    struct shape shape;
    unsigned passes;
    bool is_cached; /* it runs in the L2 */
};

/* `bytes` is the size of each buffer. Sets the trial's work. */
bool stream_set_up(struct trial *trial, struct stream *stream, enum stream_operation operation,
                   const struct memory_kind *kind, uint64_t bytes);
/* Has a copy that is set up prefetch its source, unless it runs in the L2 and so has nothing to fetch. */
bool stream_prefetch(struct trial *trial, struct stream *stream);
/* An operation, for a trial whose state begins with a struct stream, and its metrics. */
void stream_once(struct trial *trial);
extern const struct metric STREAM_METRICS[];
bool stream_verify(struct trial *trial, struct stream *stream);
