/*
 * loop: a control loop that sleeps until each tick, copies 64 KiB in, runs a kernel and copies it back.
 *
 *     tick | wake | work |     by the host's clock; together, the response, due by the next tick
 *
 * Ticks keep their times after an overrun, so one stall counts against every tick that it delays. The cpu
 * variants do the same with no GPU, and so show what is the scheduler's doing.
 */
#include "benchmarks/loop/loop.h"

#include "gpu/gpu.h"
#include "gpu/memory.h"

#include <sched.h>
#include <string.h>

#define FRAME_BYTES (64 * KIB)

enum {
    TICK = 1,
    /* Above ordinary work, and below the kernel's interrupt threads. */
    PRIORITY = 10
};

struct state {
    struct buffer *frame;
    struct buffer *scratch;
    struct step_args args;
    int64_t tick_ns;
    bool paced_sampling;
    int old_policy;
    struct sched_param old_priority;
};

static void ask_for_priority(struct trial *trial, struct state *state)
{
    state->old_policy = sched_getscheduler(0);
    sched_getparam(0, &state->old_priority);
    bool granted = sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){PRIORITY}) == 0;
    trial_flag(trial, granted ? FLAG_SCHED_FIFO : FLAG_SCHED_INHERITED);
    if (granted)
        trial_note(trial, "SCHED_FIFO, priority %d", PRIORITY);
    else
        trial_note(trial, "%s, since SCHED_FIFO was refused",
                   state->old_policy == SCHED_OTHER ? "SCHED_OTHER" : "the inherited policy");
}

static bool setup(struct trial *trial)
{
    struct state *state = trial->state;
    bool on_cpu = trial->variant->cpu_only;
    state->frame = buffer_take(trial, on_cpu ? &MEMORY_PAGEABLE : &MEMORY_PINNED, FRAME_BYTES);
    state->scratch = buffer_take(trial, on_cpu ? &MEMORY_PAGEABLE : &MEMORY_DEVICE, FRAME_BYTES);
    if (!trial_ok(trial))
        return false;
    memset(state->frame->host, 0, FRAME_BYTES);
    state->args = (struct step_args){on_cpu ? state->scratch->host : state->scratch->device,
                                     FRAME_BYTES / sizeof(word64)};
    trial->deadline_ns = NS_PER_S / *(const int *)trial->variant->params;
    ask_for_priority(trial, state);
    return true;
}

static void await_tick(struct trial *trial)
{
    struct state *state = trial->state;
    /* What the warm-up ran late by is not held against the samples. */
    if (!state->tick_ns || trial->sampling != state->paced_sampling)
        state->tick_ns = clock_now_ns();
    state->paced_sampling = trial->sampling;
    state->tick_ns += trial->deadline_ns;
    trial->mark_ns[TICK] = state->tick_ns;
    clock_sleep_until(state->tick_ns);
}

static void step_on_gpu(struct trial *trial)
{
    struct state *state = trial->state;
    CUDA_OK(trial, cudaMemcpyAsync(state->args.words, state->frame->host, FRAME_BYTES, cudaMemcpyHostToDevice,
                                   gpu.stream));
    LAUNCH(trial, add_one, gpu_shape_for(state->args.count), state->args);
    gpu_fetch(trial, state->frame->host, state->args.words, FRAME_BYTES);
}

static void step_on_cpu(struct trial *trial)
{
    const struct state *state = trial->state;
    memcpy(state->args.words, state->frame->host, FRAME_BYTES);
    for (word64 i = 0; i < FRAME_BYTES / sizeof(word64); i++)
        state->args.words[i]++;
    memcpy(state->frame->host, state->args.words, FRAME_BYTES);
}

static bool verify(struct trial *trial)
{
    const struct state *state = trial->state;
    for (word64 i = 0; i < state->args.count; i++)
        if (((const word64 *)state->frame->host)[i] != trial->operation_count)
            return trial_fail(trial, "wrong result: the frame did not go through every step");
    return true;
}

static void teardown(struct trial *trial)
{
    const struct state *state = trial->state;
    if (trial->deadline_ns)
        sched_setscheduler(0, state->old_policy, &state->old_priority);
}

static const struct metric METRICS[] = {
    {"p50", "ns", SPAN_HOST, TICK, MARK_END, .keep_samples = true},
    {"p99", "ns", SPAN_HOST, TICK, MARK_END, STAT_P99},
    {"p999", "ns", SPAN_HOST, TICK, MARK_END, STAT_P999},
    {"max", "ns", SPAN_HOST, TICK, MARK_END, STAT_MAX},
    {"missed", "count", SPAN_HOST, TICK, MARK_END, STAT_MISSES},
    {"missed_in_a_row", "count", SPAN_HOST, TICK, MARK_END, STAT_MISS_RUN},
    {"wake_p50", "ns", SPAN_HOST, TICK, MARK_START},
    {"wake_p99", "ns", SPAN_HOST, TICK, MARK_START, STAT_P99},
    {"wake_max", "ns", SPAN_HOST, TICK, MARK_START, STAT_MAX},
    {"work_p50", "ns", SPAN_HOST, MARK_START, MARK_END},
    {"work_p99", "ns", SPAN_HOST, MARK_START, MARK_END, STAT_P99},
    {"work_max", "ns", SPAN_HOST, MARK_START, MARK_END, STAT_MAX},
    {0},
};

#define AT(name, hz)                                                                                    \
    {"gpu-" name,      "Copy, kernel and read-back " #hz " times a second",                             \
     step_on_gpu,      METRICS,                                                                         \
     &(const int){hz}, .sparse = true},                                                                 \
    {                                                                                                   \
        "cpu-" name, "The same on the CPU alone, as a control", step_on_cpu, METRICS, &(const int){hz}, \
            .cpu_only = true                                                                            \
    }

static const struct variant VARIANTS[] = {AT("30hz", 30), AT("100hz", 100), AT("1khz", 1000), {0}};

const struct benchmark loop_benchmark = {
    .variants = VARIANTS,
    .state_bytes = sizeof(struct state),
    .setup = setup,
    .prepare = await_tick,
    .verify = verify,
    .teardown = teardown,
};
