/*
 * memory: one computation on each kind of memory. Timed: the whole cycle that a program pays, and its stages.
 *
 *     | cpu_write | to_device | launch | sync | to_host | cpu_read |     on the host; together, cycle
 *                                | kernel |                              on the GPU
 *
 * The size is that of one vector. Before Thor the CPU may not touch any managed memory while the GPU is busy,
 * so every stage ends with the GPU idle.
 *
 * For large vectors, the pass that times the kernel spends no more on the CPU's stages than the kernel needs.
 */
#include "benchmarks/memory/memory.h"

#include "gpu/gpu.h"
#include "gpu/memory.h"
#include "measure/chore.h"

#include <stdatomic.h>
#include <string.h>

enum {
    WRITTEN = 1,
    SENT,
    LAUNCHED,
    COMPUTED,
    RETURNED
};

#define LEAST_ABRIDGED_BYTES (2 * MIB)
/* Unless it is copied, saxpy's result grows with each abridged cycle, and must stay exact in a float. */
#define MOST_CYCLES_ON_ONE_INPUT 64

enum vector {
    X,
    Y,
    SUM,
    VECTOR_COUNT
};
enum transfer {
    SHARE,
    COPY,
    PREFETCH
};

enum cpu_stages {
    ON_ONE_CORE,
    ON_EVERY_CORE, /* they only bring the pages back */
    LEFT_OUT       /* the kernel finds the vectors the same without them */
};

struct recipe {
    bool is_saxpy;
    const struct memory_kind *kind;
    enum transfer transfer;
    int passes;
};

struct state {
    struct recipe recipe;
    int vector_count;
    enum vector result;
    struct buffer *on_cpu[VECTOR_COUNT];
    struct buffer *on_gpu[VECTOR_COUNT]; /* the same buffers unless they are copied */
    enum cpu_stages cpu_stages;
    bool can_prefetch;
    uint32_t written_in_cycle;
    uint32_t checksum;
};

/* Small whole numbers keep float sums exact; the cycle number makes a stale result a wrong one. */
static float x_value(uint32_t index, uint32_t cycle)
{
    return (float)(int32_t)(((index + cycle) & 1023) + 1);
}

static float y_value(uint32_t index)
{
    return (float)(int32_t)((index >> 10) & 0xfffff);
}

static void write_inputs(float *restrict x, float *restrict y, uint32_t start, uint32_t end, uint32_t cycle)
{
    for (uint32_t i = start; i < end; i++) {
        x[i] = x_value(i, cycle);
        y[i] = y_value(i);
    }
}

static uint32_t read_result(const float *result, uint32_t count)
{
    uint32_t checksum = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &result[i], sizeof bits);
        checksum += bits;
    }
    return checksum;
}

/* Where prefetch is unsupported, changing a buffer's attachment makes Tegra's driver do the same work. */
static void move_managed(struct trial *trial, const struct state *state, bool to_gpu)
{
    for (int i = 0; i < state->vector_count; i++) {
        void *memory = state->on_gpu[i]->device;
        if (state->can_prefetch)
            CUDA_OK(trial, compat_prefetch(memory, trial->bytes, to_gpu, gpu.stream));
        else
            CUDA_OK(trial, cudaStreamAttachMemAsync(gpu.stream, memory, 0,
                                                    to_gpu ? cudaMemAttachGlobal : cudaMemAttachHost));
    }
}

static void transfer(struct trial *trial, const struct state *state, bool to_gpu)
{
    if (state->recipe.transfer == SHARE)
        return;
    if (state->recipe.transfer == PREFETCH) {
        move_managed(trial, state, to_gpu);
    } else if (to_gpu) {
        for (int i = X; i <= Y; i++)
            CUDA_OK(trial, cudaMemcpyAsync(state->on_gpu[i]->device, state->on_cpu[i]->host, trial->bytes,
                                           cudaMemcpyHostToDevice, gpu.stream));
    } else {
        CUDA_OK(trial,
                cudaMemcpyAsync(state->on_cpu[state->result]->host, state->on_gpu[state->result]->device,
                                trial->bytes, cudaMemcpyDeviceToHost, gpu.stream));
    }
    gpu_sync(trial);
}

static uint32_t element_count(const struct trial *trial)
{
    return (uint32_t)(trial->bytes / sizeof(float));
}

static void write_part(uint64_t start, uint64_t end, void *context)
{
    const struct state *state = context;
    write_inputs(state->on_cpu[X]->host, state->on_cpu[Y]->host, (uint32_t)start, (uint32_t)end,
                 state->written_in_cycle);
}

static void write_stage(struct trial *trial, struct state *state)
{
    state->written_in_cycle = (uint32_t)trial->operation_count;
    /* Mapped memory that lies in many cores' caches can be slower for a kernel to read. */
    bool is_read_in_place = state->cpu_stages == LEFT_OUT && state->recipe.transfer == SHARE;
    if (state->cpu_stages == ON_ONE_CORE || is_read_in_place)
        write_part(0, element_count(trial), state);
    else
        chore_divide(element_count(trial), true, write_part, state);
}

struct sum {
    const float *result;
    atomic_uint checksum;
};

static void read_part(uint64_t start, uint64_t end, void *context)
{
    struct sum *sum = context;
    sum->checksum += read_result(sum->result + start, (uint32_t)(end - start));
}

static void read_stage(struct trial *trial, struct state *state)
{
    /* After an error the GPU may still hold the pages. */
    if (!trial_ok(trial))
        return;
    const float *result = state->on_cpu[state->result]->host;
    if (state->cpu_stages == ON_ONE_CORE) {
        state->checksum = read_result(result, element_count(trial));
        return;
    }
    struct sum sum = {result};
    chore_divide(element_count(trial), true, read_part, &sum);
    state->checksum = sum.checksum;
}

static void launch_stage(struct trial *trial, const struct state *state)
{
    uint32_t count = element_count(trial);
    struct vector_args args = {state->on_gpu[X]->device, state->on_gpu[Y]->device,
                               state->on_gpu[state->result]->device, count};
    for (int pass = 0; pass < state->recipe.passes; pass++) {
        if (state->recipe.is_saxpy)
            LAUNCH(trial, saxpy, gpu_shape_for(count), args);
        else
            LAUNCH(trial, add_vectors, gpu_shape_for(count), args);
    }
}

static void prepare(struct trial *trial)
{
    struct state *state = trial->state;
    if (state->cpu_stages == LEFT_OUT && trial->operation_count % MOST_CYCLES_ON_ONE_INPUT == 0)
        write_stage(trial, state);
}

static void cycle(struct trial *trial)
{
    struct state *state = trial->state;
    bool is_whole = state->cpu_stages != LEFT_OUT;
    if (is_whole)
        write_stage(trial, state);
    trial_mark(trial, WRITTEN);
    transfer(trial, state, true);
    trial_mark(trial, SENT);
    launch_stage(trial, state);
    trial_mark(trial, LAUNCHED);
    gpu_sync(trial);
    trial_mark(trial, COMPUTED);
    /* Managed pages must go back, or the next prefetch would have nothing to move. */
    if (is_whole || state->recipe.transfer == PREFETCH)
        transfer(trial, state, false);
    trial_mark(trial, RETURNED);
    if (is_whole)
        read_stage(trial, state);
}

/* Where the two sides share one memory, a kernel may find in the CPU's caches what was just written. */
static enum cpu_stages cpu_stages_for_kernel(const struct recipe *recipe, uint64_t bytes)
{
    if (bytes < LEAST_ABRIDGED_BYTES)
        return ON_ONE_CORE;
    if (recipe->transfer != SHARE)
        return LEFT_OUT;
    if (gpu_attribute(cudaDevAttrIntegrated) || recipe->kind == &MEMORY_MALLOC)
        return ON_ONE_CORE;
    return recipe->kind == &MEMORY_MANAGED ? ON_EVERY_CORE : LEFT_OUT;
}

/* The first cycle on fresh managed memory is never like the rest, so it is got over with quickly. */
static void populate(struct trial *trial, struct state *state)
{
    state->cpu_stages = ON_EVERY_CORE;
    cycle(trial);
    state->cpu_stages = ON_ONE_CORE;
}

static bool setup(struct trial *trial)
{
    struct state *state = trial->state;
    if (!trial_needs_multiple(trial, sizeof(float)))
        return false;
    if (trial->bytes / sizeof(float) > UINT32_MAX)
        return trial_skip(trial, "takes vectors of under 16GiB");
    state->recipe = *(const struct recipe *)trial->variant->params;
    state->result = state->recipe.is_saxpy ? Y : SUM;
    state->vector_count = (int)state->result + 1;
    for (int i = 0; i < state->vector_count; i++) {
        state->on_gpu[i] = state->on_cpu[i] = buffer_take(trial, state->recipe.kind, trial->bytes);
        if (state->recipe.transfer == COPY)
            state->on_gpu[i] = buffer_take(trial, &MEMORY_DEVICE, trial->bytes);
    }
    /* A kept buffer may hold an earlier case's right answer. */
    if (!trial_ok(trial) || !gpu_fill(trial, state->on_gpu[state->result]))
        return false;
    state->on_gpu[state->result]->pattern_seed = 0;
    /* saxpy's result is also an input, which every cycle writes. */
    if (state->recipe.transfer == COPY && !state->recipe.is_saxpy)
        memset(state->on_cpu[state->result]->host, 0, trial->bytes);
    trial->kernel_count = state->recipe.passes;
    enum cpu_stages for_kernel = cpu_stages_for_kernel(&state->recipe, trial->bytes);
    if (trial->is_timed_on_device)
        state->cpu_stages = for_kernel;
    else if (for_kernel == ON_EVERY_CORE)
        populate(trial, state);
    trial->is_abridged = state->cpu_stages != ON_ONE_CORE;
    trial->touched_bytes =
        gpu_caches(state->on_gpu[X]->kind) ? (uint64_t)state->vector_count * trial->bytes : 0;
    if (state->recipe.transfer == PREFETCH) {
        state->can_prefetch = gpu_attribute(cudaDevAttrConcurrentManagedAccess);
        trial_note(trial, state->can_prefetch ? "prefetch" : "stream attach, since prefetch is unsupported");
        transfer(trial, state, false);
    }
    return trial_ok(trial);
}

struct check {
    const float *result;
    uint32_t cycle;
    float factor;
    atomic_uint wrong;
    atomic_uint checksum;
};

static void check_part(uint64_t start, uint64_t end, void *context)
{
    struct check *check = context;
    uint32_t wrong = 0;
    uint32_t checksum = 0;
    for (uint32_t i = (uint32_t)start; i < (uint32_t)end; i++) {
        wrong += check->result[i] != check->factor * x_value(i, check->cycle) + y_value(i);
        checksum += read_result(&check->result[i], 1);
    }
    check->wrong += wrong;
    check->checksum += checksum;
}

/* How many times x the result holds. */
static float factor_of_x(const struct trial *trial, const struct state *state)
{
    if (!state->recipe.is_saxpy)
        return 1;
    /* A copy brings a fresh y in every cycle. Otherwise y stays the last result until it is written. */
    uint32_t cycles = 1;
    if (state->recipe.transfer != COPY)
        cycles = (uint32_t)trial->operation_count - state->written_in_cycle;
    return (float)(SAXPY_FACTOR * state->recipe.passes) * (float)cycles;
}

static bool verify(struct trial *trial)
{
    struct state *state = trial->state;
    if (state->cpu_stages == LEFT_OUT) {
        transfer(trial, state, false);
        read_stage(trial, state);
    }
    if (!trial_ok(trial))
        return false;
    uint32_t count = element_count(trial);
    struct check check = {state->on_cpu[state->result]->host, state->written_in_cycle,
                          factor_of_x(trial, state)};
    chore_divide(count, trial->bytes >= LARGE_BUFFER_BYTES, check_part, &check);
    if (check.wrong)
        return trial_fail(trial, "wrong result in %u of %u elements", check.wrong, count);
    return state->checksum == check.checksum ||
           trial_fail(trial, "wrong result: it changed after the CPU had read it");
}

static const struct metric SHARED[] = {
    {"cycle", "ns", SPAN_HOST, MARK_START, MARK_END},
    {"cpu_write", "ns", SPAN_HOST, MARK_START, WRITTEN},
    {"launch", "ns", SPAN_HOST, SENT, LAUNCHED},
    {"sync", "ns", SPAN_HOST, LAUNCHED, COMPUTED},
    {"cpu_read", "ns", SPAN_HOST, RETURNED, MARK_END},
    {"kernel", "ns", SPAN_KERNELS, SENT, LAUNCHED},
    {0},
};

static const struct metric TRANSFERRED[] = {
    {"cycle", "ns", SPAN_HOST, MARK_START, MARK_END},
    {"cpu_write", "ns", SPAN_HOST, MARK_START, WRITTEN},
    {"to_device", "ns", SPAN_HOST, WRITTEN, SENT},
    {"launch", "ns", SPAN_HOST, SENT, LAUNCHED},
    {"sync", "ns", SPAN_HOST, LAUNCHED, COMPUTED},
    {"to_host", "ns", SPAN_HOST, COMPUTED, RETURNED},
    {"cpu_read", "ns", SPAN_HOST, RETURNED, MARK_END},
    {"kernel", "ns", SPAN_KERNELS, SENT, LAUNCHED},
    {0},
};

#define KIND(op, is_saxpy, passes, name, how, kind, transfer, ...)                        \
    {                                                                                     \
        op "-" name "-x" #passes, op " x" #passes ", " how, cycle,                        \
            .params = &(const struct recipe){is_saxpy, &MEMORY_##kind, transfer, passes}, \
            .metrics = __VA_ARGS__                                                        \
    }

#define EACH_KIND(op, is_saxpy, passes)                                                                     \
    KIND(op, is_saxpy, passes, "pageable", "copied from malloc memory", PAGEABLE, COPY, TRANSFERRED),       \
        KIND(op, is_saxpy, passes, "pinned", "copied from pinned memory", PINNED, COPY, TRANSFERRED),       \
        KIND(op, is_saxpy, passes, "zero-copy", "in mapped pinned memory", PINNED, SHARE, SHARED),          \
        KIND(op, is_saxpy, passes, "registered", "in mapped registered memory", REGISTERED, SHARE, SHARED), \
        KIND(op, is_saxpy, passes, "malloc", "in malloc memory", MALLOC, SHARE, SHARED,                     \
             .needs_fact = MALLOC_FACT),                                                                    \
        KIND(op, is_saxpy, passes, "managed", "in managed memory", MANAGED, SHARE, SHARED),                 \
        KIND(op, is_saxpy, passes, "managed-prefetch", "in managed memory, prefetched", MANAGED, PREFETCH,  \
             TRANSFERRED)

static const struct variant VARIANTS[] = {
    EACH_KIND("add", false, 1),
    EACH_KIND("add", false, 16),
    EACH_KIND("saxpy", true, 1),
    EACH_KIND("saxpy", true, 16),
    {0},
};

const struct benchmark memory_benchmark = {
    .variants = VARIANTS,
    .default_sizes = "4KiB, 64KiB, 1MiB, 16MiB",
    .state_bytes = sizeof(struct state),
    .setup = setup,
    .prepare = prepare,
    .verify = verify,
};
