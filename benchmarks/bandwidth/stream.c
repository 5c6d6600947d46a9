#include "benchmarks/bandwidth/stream.h"

#include "gpu/support.h"

#include <glib.h>

/* A buffer that fits the L2 is gone over until each multiprocessor has moved this much, to hide the launch.
 */
#define LEAST_BYTES_PER_SM (4 * MIB)
/* A pass over less is still one block, so a smaller buffer needs no more of them. */
#define LEAST_COUNTED_BYTES (4 * KIB)

enum {
    CACHED_BLOCK_THREADS = 256
};

static struct buffer *filled(struct trial *trial, const struct memory_kind *kind, uint64_t bytes)
{
    struct buffer *buffer = buffer_take(trial, kind, bytes);
    return buffer && gpu_fill(trial, buffer) ? buffer : NULL;
}

/* The largest block of which a multiprocessor holds two, so that one works while the other is replaced. */
static unsigned widest_block(void)
{
    int most = MIN(gpu_attribute(cudaDevAttrMaxThreadsPerBlock), gpu.threads_per_sm / 2);
    int threads = CACHED_BLOCK_THREADS;
    while (2 * threads <= most)
        threads *= 2;
    return (unsigned)threads;
}

static uint64_t divide_up(uint64_t count, uint64_t divisor)
{
    return (count + divisor - 1) / divisor;
}

static const void *kernel_for(const struct stream *stream, uint64_t bytes)
{
    /* By whether the size is ragged, whether it runs in the L2, and the operation. */
    static void (*const kernels[2][2][4])(struct stream_args) = {
        {{stream_read, stream_write, stream_copy, stream_triad},
         {cached_read, cached_write, cached_copy, cached_triad}},
        {{ragged_stream_read, ragged_stream_write, ragged_stream_copy, ragged_stream_triad},
         {ragged_cached_read, ragged_cached_write, ragged_cached_copy, ragged_cached_triad}}};
    bool is_power_of_two = (bytes & (bytes - 1)) == 0;
    bool is_ragged = !is_power_of_two || bytes < (uint64_t)CACHED_UNROLL * STREAM_VECTOR_BYTES;
    return KERNEL_ADDRESS(kernels[is_ragged][stream->is_cached][stream->operation]);
}

static void choose_launch(struct stream *stream, uint64_t bytes, uint64_t touched_bytes)
{
    uint64_t threads = bytes / STREAM_VECTOR_BYTES;
    unsigned most_block_threads = widest_block();
    stream->passes = 1;
    if (stream->is_cached) {
        threads = divide_up(threads, CACHED_UNROLL);
        most_block_threads = CACHED_BLOCK_THREADS;
        uint64_t counted_bytes = MAX(touched_bytes, LEAST_COUNTED_BYTES);
        stream->passes = (unsigned)MAX(LEAST_BYTES_PER_SM * (uint64_t)gpu.sm_count / counted_bytes, 1);
    }
    stream->kernel = kernel_for(stream, bytes);
    stream->shape.threads = (unsigned)MIN(threads, most_block_threads);
    stream->shape.blocks = (unsigned)divide_up(threads, stream->shape.threads) * stream->passes;
}

bool stream_set_up(struct trial *trial, struct stream *stream, enum stream_operation operation,
                   const struct memory_kind *kind, uint64_t bytes)
{
    if (!trial_needs_multiple(trial, STREAM_VECTOR_BYTES))
        return false;
    stream->operation = operation;
    stream->target = operation != STREAM_READ ? filled(trial, kind, bytes) : NULL;
    stream->first = operation != STREAM_WRITE ? filled(trial, kind, bytes) : NULL;
    const struct buffer *second = operation == STREAM_TRIAD ? filled(trial, kind, bytes) : NULL;
    if (!trial_ok(trial))
        return false;
    if (stream->target)
        stream->target->pattern_seed = 0;
    uint64_t touched_bytes = bytes * (operation == STREAM_TRIAD ? 3 : operation == STREAM_COPY ? 2 : 1);
    /* A second pass over host memory could come from the L2, which a program's single pass would not. */
    stream->is_cached = kind == &MEMORY_DEVICE && touched_bytes <= (uint64_t)gpu.l2_bytes;
    choose_launch(stream, bytes, touched_bytes);
    stream->args = (struct stream_args){.target = stream->target ? stream->target->device : NULL,
                                        .first = stream->first ? stream->first->device : NULL,
                                        .second = second ? second->device : NULL,
                                        .last_vector = bytes / STREAM_VECTOR_BYTES - 1,
                                        .seed = (unsigned)(buffer_fresh_seed() >> 24),
                                        .tally = gpu.counter_on_device,
                                        .blocks_per_pass = stream->shape.blocks / stream->passes};
    trial->touched_bytes = gpu_caches(kind) ? touched_bytes : 0;
    trial->work = (double)(touched_bytes * stream->passes) / 1e9;
    return true;
}

/*
 * A multiprocessor holds one block, which fetches what the block after it will load. Claiming more than half
 * of the shared memory is what keeps a second block out.
 */
bool stream_prefetch(struct trial *trial, struct stream *stream)
{
    if (stream->is_cached) {
        trial_note(trial, "the plain copy");
        return true;
    }
    word64 vectors = stream->args.last_vector + 1;
    unsigned threads = (unsigned)MIN(vectors, (word64)gpu_attribute(cudaDevAttrMaxThreadsPerBlock));
    bool two_would_fit = 2 * threads <= (unsigned)gpu.threads_per_sm;
    int shared_bytes = two_would_fit ? gpu_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / 2 + 1 : 0;
    stream->kernel = KERNEL_ADDRESS(prefetching_copy);
    stream->shape = (struct shape){(unsigned)divide_up(vectors, threads), threads, (unsigned)shared_bytes};
    stream->args.ahead_vectors = (word64)gpu.sm_count * threads;
    return shared_bytes <= gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlock) ||
           CUDA_OK(trial, cudaFuncSetAttribute(stream->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                               shared_bytes));
}

void stream_once(struct trial *trial)
{
    struct stream *stream = trial->state;
    gpu_launch(trial, stream->kernel, stream->shape, &stream->args);
    trial_mark(trial, STREAM_LAUNCHED);
    gpu_sync(trial);
}

const struct metric STREAM_METRICS[] = {
    {"bandwidth", "GB/s", SPAN_HOST, MARK_START, MARK_END},
    {"bandwidth", "GB/s", SPAN_KERNELS, MARK_START, STREAM_LAUNCHED},
    {0},
};

/* The timed kernel once more, over the buffer once, and this time it hands in its sums. */
static bool verify_read(struct trial *trial, const struct stream *stream)
{
    struct stream_args args = stream->args;
    struct shape shape = {stream->shape.blocks / stream->passes, stream->shape.threads};
    struct pattern_args expected = {.count = stream->first->bytes / sizeof(word64),
                                    .seed = stream->first->pattern_seed,
                                    .matches = gpu.counter_on_device};
    word64 got;
    word64 wanted;
    args.tallies = true;
    if (!gpu_tally(trial, stream->kernel, shape, &args, &got) ||
        !gpu_tally(trial, KERNEL_ADDRESS(sum_pattern), gpu_shape_for(expected.count), &expected, &wanted))
        return false;
    return (got && (unsigned)got == (unsigned)wanted) ||
           trial_fail(trial, "wrong result: the sum is not that of the buffer");
}

bool stream_verify(struct trial *trial, struct stream *stream)
{
    if (stream->operation == STREAM_READ)
        return verify_read(trial, stream);
    if (stream->operation == STREAM_COPY)
        return gpu_check_pattern(trial, stream->target, stream->first->pattern_seed);
    word64 count = stream->args.last_vector + 1;
    word64 right;
    return gpu_tally(trial, KERNEL_ADDRESS(stream->operation == STREAM_WRITE ? count_written : count_triads),
                     gpu_shape_for(count), &stream->args, &right) &&
           (right == count ||
            trial_fail(trial, "wrong result in %llu of %llu vectors", count - right, count));
}
