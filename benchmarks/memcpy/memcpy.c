/*
 * memcpy: cudaMemcpyAsync and the wait for it. On the host, timed from the call until the copy is complete;
 * on the device, from its first byte to its last. Each byte counts once, so a copy within the device reads
 * half of what a kernel's read-plus-write figure would, and "both" counts the bytes of both directions.
 */
#include "gpu/gpu.h"
#include "gpu/memory.h"

enum {
    ENQUEUED = 1
};

struct route {
    const struct memory_kind *from;
    const struct memory_kind *to;
    bool and_back; /* a second copy, the other way, at the same time */
};

struct copy {
    struct buffer *from;
    struct buffer *to;
    enum cudaMemcpyKind direction;
};

struct state {
    struct copy out;
    struct copy back;
};

static void *address(const struct buffer *buffer)
{
    return buffer->host ? buffer->host : buffer->device;
}

static void fill_host_source(struct trial *trial, struct buffer *source)
{
    /* Written by every core, it would lie in all their caches, and its first copies would be up to half as
     * fast. */
    if (source->device && source->bytes >= BEYOND_CACHES_BYTES)
        gpu_fill(trial, source);
    else
        buffer_fill(source);
}

static bool set_up_copy(struct trial *trial, struct copy *copy, const struct memory_kind *from,
                        const struct memory_kind *to)
{
    copy->from = buffer_take_as_left(trial, from, trial->bytes);
    copy->to = buffer_take(trial, to, trial->bytes);
    if (!copy->from || !copy->to)
        return false;
    trial->copied_bytes += trial->bytes;
    if (!copy->from->host) {
        copy->direction = copy->to->host ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
        return gpu_fill(trial, copy->from);
    }
    copy->direction = cudaMemcpyHostToDevice;
    if (!copy->from->pattern_seed)
        fill_host_source(trial, copy->from);
    /* The source's pattern may be an old one, which the target could still hold. */
    return trial_ok(trial) && gpu_fill(trial, copy->to);
}

static bool setup(struct trial *trial)
{
    const struct route *route = trial->variant->params;
    struct state *state = trial->state;
    if (!set_up_copy(trial, &state->out, route->from, route->to) ||
        (route->and_back && !set_up_copy(trial, &state->back, route->to, route->from)))
        return false;
    trial->uses_side_stream = route->and_back;
    trial->work = (double)trial->copied_bytes / 1e9;
    if (gpu_caches(route->from) && gpu_caches(route->to))
        trial->touched_bytes = 2 * trial->copied_bytes;
    const char *obstacle = route->from == &MEMORY_PAGEABLE ? "a pageable copy holds up its caller"
                           : gpu_attribute(cudaDevAttrAsyncEngineCount) < 2 ? "this GPU has one copy engine"
                                                                            : NULL;
    if (route->and_back && obstacle) {
        trial_flag(trial, FLAG_SEQUENTIAL);
        trial_note(trial, "one way after the other, since %s", obstacle);
    }
    return true;
}

static void enqueue(struct trial *trial, const struct copy *copy, cudaStream_t stream)
{
    CUDA_OK(trial,
            cudaMemcpyAsync(address(copy->to), address(copy->from), trial->bytes, copy->direction, stream));
}

static void copy_and_wait(struct trial *trial)
{
    const struct state *state = trial->state;
    enqueue(trial, &state->out, gpu.stream);
    if (trial->uses_side_stream)
        enqueue(trial, &state->back, gpu.side_stream);
    trial_mark(trial, ENQUEUED);
    gpu_sync(trial);
    if (trial->uses_side_stream)
        CUDA_OK(trial, cudaStreamSynchronize(gpu.side_stream));
}

static bool verify_copy(struct trial *trial, const struct copy *copy)
{
    return (copy->to->host ? buffer_check : gpu_check_pattern)(trial, copy->to, copy->from->pattern_seed);
}

static bool verify(struct trial *trial)
{
    const struct state *state = trial->state;
    return verify_copy(trial, &state->out) && (!trial->uses_side_stream || verify_copy(trial, &state->back));
}

static const struct metric METRICS[] = {
    {"round_trip", "ns", SPAN_HOST, MARK_START, MARK_END},
    {"bandwidth", "GB/s", SPAN_HOST, MARK_START, MARK_END},
    {"bandwidth", "GB/s", SPAN_COPIES, MARK_START, ENQUEUED},
    {0},
};

/* On an H100, copies of these sizes last about 5 ms. */
#define LONG_PAGEABLE_BYTES (64 * MIB)
#define LONG_PINNED_BYTES (256 * MIB)

#define COPY(name, summary, from, to, and_back, long_bytes)                                                \
    {                                                                                                      \
        name, summary, copy_and_wait, METRICS,                                                             \
            &(const struct route){&MEMORY_##from, &MEMORY_##to, and_back}, .long_from_bytes = (long_bytes) \
    }

static const struct variant VARIANTS[] = {
    COPY("h2d-pageable", "To the device from malloc memory", PAGEABLE, DEVICE, false, LONG_PAGEABLE_BYTES),
    COPY("h2d-pinned", "To the device from cudaHostAlloc memory", PINNED, DEVICE, false, LONG_PINNED_BYTES),
    COPY("h2d-registered", "To the device from cudaHostRegister memory", REGISTERED, DEVICE, false,
         LONG_PINNED_BYTES),
    COPY("d2h-pageable", "From the device to malloc memory", DEVICE, PAGEABLE, false, LONG_PAGEABLE_BYTES),
    COPY("d2h-pinned", "From the device to cudaHostAlloc memory", DEVICE, PINNED, false, LONG_PINNED_BYTES),
    COPY("d2h-registered", "From the device to cudaHostRegister memory", DEVICE, REGISTERED, false,
         LONG_PINNED_BYTES),
    COPY("both-pageable", "Both ways at once, malloc memory", PAGEABLE, DEVICE, true, LONG_PAGEABLE_BYTES),
    COPY("both-pinned", "Both ways at once, cudaHostAlloc memory", PINNED, DEVICE, true, LONG_PINNED_BYTES),
    COPY("both-registered", "Both ways at once, cudaHostRegister memory", REGISTERED, DEVICE, true,
         LONG_PINNED_BYTES),
    COPY("d2d", "Within the device", DEVICE, DEVICE, false, 0),
    {0},
};

const struct benchmark memcpy_benchmark = {
    .variants = VARIANTS,
    .default_sizes = "4KiB..256MiB",
    .state_bytes = sizeof(struct state),
    .setup = setup,
    .verify = verify,
};
