/*
 * contention: a copy kernel, or an empty kernel's launch and wait, while none, one or all of the other CPU
 * cores copy memory without pause. Timed as in bandwidth and launch. The size is that of each buffer, the
 * CPU's too.
 */
#include "benchmarks/bandwidth/stream.h"
#include "gpu/support.h"
#include "measure/team.h"
#include "measure/topology.h"

#include <glib.h>
#include <stdatomic.h>
#include <string.h>

#define LEAST_RIVAL_BYTES (4 * KIB)

enum {
    ALL_CORES = -1
};

struct state {
    struct stream stream; /* first, for stream_once() */
    struct buffer *from;
    struct buffer *to;
    uint64_t share_bytes;
    struct team *team;
    int64_t start_ns;
    atomic_ullong copied_bytes;
};

static void copy_share(int member, void *context)
{
    struct state *state = context;
    uint64_t start = (uint64_t)(member - 1) * state->share_bytes;
    memcpy((char *)state->to->host + start, (char *)state->from->host + start, state->share_bytes);
    state->copied_bytes += state->share_bytes;
}

static void launch_empty(struct trial *trial)
{
    gpu_launch(trial, KERNEL_ADDRESS(do_nothing), ONE_THREAD, NULL);
    gpu_sync(trial);
}

static bool start_rivals(struct trial *trial, struct state *state, int count)
{
    if (topology_core_count() < 2)
        return trial_skip(trial, "needs a second CPU core");
    if (trial->bytes < LEAST_RIVAL_BYTES)
        return trial_skip(trial, "needs %s or more, for the other cores to copy",
                          size_text(LEAST_RIVAL_BYTES).text);
    state->from = buffer_take(trial, &MEMORY_PAGEABLE, trial->bytes);
    state->to = buffer_take(trial, &MEMORY_PAGEABLE, trial->bytes);
    if (!trial_ok(trial))
        return false;
    memset(state->from->host, 1, trial->bytes);
    state->share_bytes = trial->bytes / (uint64_t)count;
    if (!(state->team = team_start(trial, count + 1, copy_share, state)))
        return false;
    state->start_ns = clock_now_ns();
    team_run_behind(state->team);
    return true;
}

static bool setup(struct trial *trial)
{
    struct state *state = trial->state;
    int rivals = *(const int *)trial->variant->params;
    if (trial->variant->operate == stream_once &&
        !stream_set_up(trial, &state->stream, STREAM_COPY, &MEMORY_DEVICE, trial->bytes))
        return false;
    return !rivals || start_rivals(trial, state, rivals == ALL_CORES ? topology_core_count() - 1 : rivals);
}

static bool verify(struct trial *trial)
{
    struct state *state = trial->state;
    if (state->team)
        trial_note(
            trial, "the CPU read and wrote %s GB/s meanwhile",
            digits_text(2 * (double)state->copied_bytes / (double)(clock_now_ns() - state->start_ns)).text);
    return trial->variant->operate == stream_once ? stream_verify(trial, &state->stream)
                                                  : gpu_prove_kernels_run(trial);
}

static void teardown(struct trial *trial)
{
    team_stop(((struct state *)trial->state)->team);
}

static const struct metric LAUNCHING[] = {
    {"round_trip", "ns", SPAN_HOST, MARK_START, MARK_END},
    {"p99", "ns", SPAN_HOST, MARK_START, MARK_END, STAT_P99},
    {"p999", "ns", SPAN_HOST, MARK_START, MARK_END, STAT_P999},
    {"max", "ns", SPAN_HOST, MARK_START, MARK_END, STAT_MAX},
    {0},
};

#define AGAINST(name, words, rivals)                                                             \
    {"copy-" name, "A copy kernel " words, stream_once, STREAM_METRICS, &(const int){rivals}},   \
    {                                                                                            \
        "launch-" name, "An empty kernel " words, launch_empty, LAUNCHING, &(const int){rivals}, \
            .sparse = true                                                                       \
    }

static const struct variant VARIANTS[] = {
    AGAINST("alone", "with the CPU idle, as a control", 0),
    AGAINST("one", "while one core copies memory", 1),
    AGAINST("all", "while all other cores copy memory", ALL_CORES),
    {0},
};

const struct benchmark contention_benchmark = {
    .variants = VARIANTS,
    .default_sizes = "64MiB",
    .state_bytes = sizeof(struct state),
    .setup = setup,
    .verify = verify,
    .teardown = teardown,
};
