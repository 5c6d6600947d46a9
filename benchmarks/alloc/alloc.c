/*
 * alloc: the life of one buffer, by the host's clock.
 *
 *     | allocate | first_touch | (checked) | free |
 *
 * The CPU first touches what it can reach, with memset; a kernel fills device and pool memory.
 */
#include "gpu/gpu.h"
#include "gpu/memory.h"

#include <string.h>

enum {
    ALLOCATED = 1,
    TOUCHED,
    CHECKED,
    FILL = 0x5A
};

static bool setup(struct trial *trial)
{
    return buffer_make_room(trial, trial->variant->params, trial->bytes);
}

/* The last eight bytes, or as many as it has. */
static void check_end(struct trial *trial, const struct buffer *buffer)
{
    unsigned char got[sizeof(word64)];
    uint64_t count = buffer->bytes < sizeof got ? buffer->bytes : sizeof got;
    uint64_t start = buffer->bytes - count;
    if (buffer->host)
        memcpy(got, (const char *)buffer->host + start, count);
    else if (!gpu_fetch(trial, got, (const char *)buffer->device + start, count))
        return;
    for (uint64_t i = 0; i < count; i++) {
        unsigned char wanted = buffer->host ? FILL : pattern_byte(start + i, buffer->pattern_seed);
        if (got[i] != wanted)
            trial_stop(trial, OUTCOME_FAILED, "wrong result: the new buffer does not hold what was written");
    }
}

static void live_once(struct trial *trial)
{
    struct buffer buffer = {.kind = trial->variant->params, .bytes = trial->bytes};
    if (!buffer.kind->allocate(trial, &buffer))
        return;
    trial_mark(trial, ALLOCATED);
    if (buffer.host)
        memset(buffer.host, FILL, buffer.bytes);
    else
        gpu_fill(trial, &buffer);
    trial_mark(trial, TOUCHED);
    if (trial_ok(trial))
        check_end(trial, &buffer);
    trial_mark(trial, CHECKED);
    buffer.kind->release(&buffer);
}

static void teardown(struct trial *trial)
{
    if (trial->variant->params == &MEMORY_POOL)
        compat_pool_trim();
}

static const struct metric METRICS[] = {
    {"allocate", "ns", SPAN_HOST, MARK_START, ALLOCATED},
    {"first_touch", "ns", SPAN_HOST, ALLOCATED, TOUCHED},
    {"free", "ns", SPAN_HOST, CHECKED, MARK_END},
    {0},
};

static const struct variant VARIANTS[] = {
    {"pageable", "malloc", live_once, METRICS, &MEMORY_PAGEABLE},
    {"pinned", "cudaHostAlloc", live_once, METRICS, &MEMORY_PINNED},
    {"registered", "malloc and cudaHostRegister", live_once, METRICS, &MEMORY_REGISTERED},
    {"managed", "cudaMallocManaged", live_once, METRICS, &MEMORY_MANAGED},
    {"device", "cudaMalloc", live_once, METRICS, &MEMORY_DEVICE},
    {"pool", "cudaMallocAsync from a pool that keeps its memory", live_once, METRICS, &MEMORY_POOL,
     .leaves_work = true},
    {0},
};

const struct benchmark alloc_benchmark = {
    .variants = VARIANTS,
    .default_sizes = "4KiB, 1MiB, 16MiB",
    .setup = setup,
    .verify = gpu_prove_kernels_run,
    .teardown = teardown,
};
