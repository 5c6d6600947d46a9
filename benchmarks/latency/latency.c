/*
 * latency: one thread follows a chain of pointers, one in each 128-byte line, in a scattered order. Timed:
 * the kernel on the device, divided by its steps. Each sample goes on where the last stopped, so a buffer
 * that is larger than a cache is not served from it.
 */
#include "benchmarks/latency/latency.h"

#include "gpu/gpu.h"
#include "gpu/memory.h"

/* A launch empties the L1, so a buffer that might fit one is read again inside the timed kernel, all at once.
 */
#define LARGEST_L1_BYTES (256 * KIB)
#define LINE_BYTES (LINE_WORDS * sizeof(word64))

enum {
    LAUNCHED = 1,
    STEPS = 8192
};

static const struct shape ONE_BLOCK = {1, 256};

static bool setup(struct trial *trial)
{
    struct chain_args *args = trial->state;
    if (trial->bytes < 2 * LINE_BYTES)
        return trial_skip(trial, "needs two or more lines of %zu bytes, so a multiple of that from %zu",
                          LINE_BYTES, 2 * LINE_BYTES);
    if (!trial_needs_multiple(trial, LINE_BYTES))
        return false;
    const struct buffer *buffer = buffer_take(trial, trial->variant->params, trial->bytes);
    if (!buffer)
        return false;
    word64 lines = trial->bytes / LINE_BYTES;
    *args = (struct chain_args){buffer->device, lines, trial->bytes <= LARGEST_L1_BYTES ? lines : 0, STEPS,
                                gpu.counter_on_device};
    trial->items = STEPS;
    trial->touched_bytes = gpu_caches(buffer->kind) ? trial->bytes : 0;
    return CUDA_OK(trial, cudaMemsetAsync(args->position, 0, sizeof(word64), gpu.stream)) &&
           LAUNCH(trial, link_chain, gpu_shape_for(lines), *args) && gpu_sync(trial);
}

static void warm_l2(struct trial *trial)
{
    struct chain_args args = *(struct chain_args *)trial->state;
    args.warmed_lines = args.line_count;
    args.steps = 0;
    if (trial->bytes <= (uint64_t)gpu.l2_bytes && LAUNCH(trial, chase_chain, ONE_BLOCK, args))
        gpu_sync(trial);
}

static void chase(struct trial *trial)
{
    LAUNCH(trial, chase_chain, ONE_BLOCK, *(struct chain_args *)trial->state);
    trial_mark(trial, LAUNCHED);
    gpu_sync(trial);
}

/* The timed chases can end where they began, so one further step shows that the kernel moves at all. */
static bool verify(struct trial *trial)
{
    struct chain_args args = *(struct chain_args *)trial->state;
    word64 wanted = 0;
    word64 reached;
    for (word64 step = 0; step < (trial->operation_count * STEPS + 1) % args.line_count; step++)
        wanted = next_line(wanted, args.line_count);
    args.steps = 1;
    return LAUNCH(trial, chase_chain, ONE_BLOCK, args) &&
           gpu_fetch(trial, &reached, args.position, sizeof reached) &&
           (reached == wanted ||
            trial_fail(trial, "wrong result: the chase ended at line %llu, not %llu", reached, wanted));
}

static const struct metric METRICS[] = {
    {"latency", "ns", SPAN_KERNELS, MARK_START, LAUNCHED, .per_item = true}, {0}};

static const struct variant VARIANTS[] = {
    {"device", "A pointer chase in device memory", chase, METRICS, &MEMORY_DEVICE},
    {"pinned", "A pointer chase in mapped pinned memory", chase, METRICS, &MEMORY_PINNED},
    {0},
};

const struct benchmark latency_benchmark = {
    .variants = VARIANTS,
    .default_sizes = "4KiB..256MiB",
    .state_bytes = sizeof(struct chain_args),
    .setup = setup,
    .prepare = warm_l2,
    .verify = verify,
};
