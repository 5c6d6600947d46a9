/*
 * host: the CPU's memory bandwidth, which on a Jetson comes out of the same bus as the GPU's. Timed: memcpy,
 * a sum or memset over a buffer, by one pinned thread or by one on every core, each with its own share.
 * Bytes read and bytes written both count, so a copy counts each byte twice.
 */
#include "measure/buffer.h"
#include "measure/chore.h"
#include "measure/pattern.h"
#include "measure/team.h"
#include "measure/topology.h"

#include <glib.h>
#include <stdatomic.h>
#include <string.h>

/* Small buffers are gone over several times, so that starting the threads is lost in the work. */
#define LEAST_BYTES_PER_THREAD (4 * MIB)
/* A pass over less takes about as long, so a smaller buffer needs no more of them. */
#define LEAST_COUNTED_BYTES (4 * KIB)

enum {
    CACHE_LINE_BYTES = 64
};
enum access {
    COPY,
    READ,
    WRITE
};

struct recipe {
    enum access access;
    bool all_cores;
};

struct state {
    enum access access;
    struct buffer *source;
    struct buffer *target;
    uint64_t bytes;
    uint64_t passes;
    int thread_count;
    struct team *team;
    word64 *sums;
    unsigned char fill;
};

/* Of whole words, and then of the bytes that are left. */
static word64 sum_memory(const void *memory, uint64_t bytes)
{
    const word64 *words = memory;
    uint64_t word_count = bytes / sizeof(word64);
    uint64_t in_lanes = word_count - word_count % 8;
    /* Separate lanes let the compiler keep several loads in flight. */
    word64 lanes[8] = {0};
    for (uint64_t i = 0; i < in_lanes; i += 8)
        for (int lane = 0; lane < 8; lane++)
            lanes[lane] += words[i + (uint64_t)lane];
    word64 sum = 0;
    for (int lane = 0; lane < 8; lane++)
        sum += lanes[lane];
    for (uint64_t i = in_lanes; i < word_count; i++)
        sum += words[i];
    for (uint64_t i = word_count * sizeof(word64); i < bytes; i++)
        sum += ((const unsigned char *)memory)[i];
    return sum;
}

/* Shares begin at cache lines, and the last takes the ragged end. */
static uint64_t share_start(const struct state *state, int member)
{
    if (member == state->thread_count)
        return state->bytes;
    return state->bytes / CACHE_LINE_BYTES * (uint64_t)member / (uint64_t)state->thread_count *
           CACHE_LINE_BYTES;
}

static void go_over_share(int member, void *context)
{
    struct state *state = context;
    uint64_t start = share_start(state, member);
    uint64_t bytes = share_start(state, member + 1) - start;
    word64 sum = 0;
    for (uint64_t pass = 0; pass < state->passes; pass++) {
        if (state->access == COPY)
            memcpy((char *)state->target->host + start, (char *)state->source->host + start, bytes);
        else if (state->access == WRITE)
            memset((char *)state->target->host + start, state->fill, bytes);
        else
            sum += sum_memory((char *)state->source->host + start, bytes);
        /* Keeps the compiler from merging the passes. */
        __asm__ volatile("" ::: "memory");
    }
    state->sums[member] = sum;
}

static bool setup(struct trial *trial)
{
    const struct recipe *recipe = trial->variant->params;
    struct state *state = trial->state;
    state->access = recipe->access;
    state->bytes = trial->bytes;
    state->thread_count = recipe->all_cores ? topology_core_count() : 1;
    uint64_t counted_bytes = MAX(trial->bytes, LEAST_COUNTED_BYTES);
    state->passes = MAX(LEAST_BYTES_PER_THREAD * (uint64_t)state->thread_count / counted_bytes, 1);
    state->sums = g_new0(word64, (gsize)state->thread_count);
    if (recipe->access != WRITE && (state->source = buffer_take(trial, &MEMORY_PAGEABLE, trial->bytes)))
        buffer_fill(state->source);
    if (recipe->access != READ && (state->target = buffer_take(trial, &MEMORY_PAGEABLE, trial->bytes)))
        memset(state->target->host, 0, trial->bytes);
    if (!trial_ok(trial))
        return false;
    trial->work = (double)(trial->bytes * state->passes) * (recipe->access == COPY ? 2 : 1) / 1e9;
    if (recipe->all_cores)
        trial_note(trial, "%d threads", state->thread_count);
    state->team = team_start(trial, state->thread_count, go_over_share, state);
    return state->team != NULL;
}

static void go_over_buffer(struct trial *trial)
{
    struct state *state = trial->state;
    /* Never zero, which Arm cores write without moving any data. */
    state->fill = (unsigned char)(trial->operation_count % 255 + 1);
    team_run(state->team);
}

struct pattern_sum {
    uint64_t seed;
    atomic_ullong sum;
};

static void sum_pattern_part(uint64_t start, uint64_t end, void *context)
{
    struct pattern_sum *pattern = context;
    word64 sum = 0;
    for (uint64_t i = start; i < end; i++)
        sum += pattern_word(i, pattern->seed);
    pattern->sum += sum;
}

static bool verify(struct trial *trial)
{
    struct state *state = trial->state;
    /* Its threads would spin on the cores that the check needs. */
    g_clear_pointer(&state->team, team_stop);
    if (state->access == COPY)
        return buffer_check(trial, state->target, state->source->pattern_seed);
    if (state->access == WRITE) {
        const unsigned char *written = state->target->host;
        return (written[0] == state->fill && memcmp(written, written + 1, trial->bytes - 1) == 0) ||
               trial_fail(trial, "wrong result: the buffer does not hold what was written");
    }
    struct pattern_sum pattern = {state->source->pattern_seed};
    chore_divide(trial->bytes / sizeof(word64), trial->bytes >= LARGE_BUFFER_BYTES, sum_pattern_part,
                 &pattern);
    word64 difference = pattern.sum * state->passes;
    for (uint64_t i = trial->bytes - trial->bytes % sizeof(word64); i < trial->bytes; i++)
        difference += pattern_byte(i, state->source->pattern_seed) * state->passes;
    for (int member = 0; member < state->thread_count; member++)
        difference -= state->sums[member];
    return difference == 0 || trial_fail(trial, "wrong result: the sum is not that of the buffer");
}

static void teardown(struct trial *trial)
{
    struct state *state = trial->state;
    team_stop(state->team);
    g_free(state->sums);
}

static const struct metric METRICS[] = {{"bandwidth", "GB/s", SPAN_HOST, MARK_START, MARK_END}, {0}};

static const struct variant VARIANTS[] = {
    {"copy", "memcpy on one core", go_over_buffer, METRICS, &(const struct recipe){COPY, false}},
    {"read", "A sum on one core", go_over_buffer, METRICS, &(const struct recipe){READ, false}},
    {"write", "memset on one core", go_over_buffer, METRICS, &(const struct recipe){WRITE, false}},
    {"copy-all", "memcpy on every core", go_over_buffer, METRICS, &(const struct recipe){COPY, true}},
    {"read-all", "A sum on every core", go_over_buffer, METRICS, &(const struct recipe){READ, true}},
    {"write-all", "memset on every core", go_over_buffer, METRICS, &(const struct recipe){WRITE, true}},
    {0},
};

const struct benchmark host_benchmark = {
    .variants = VARIANTS,
    .default_sizes = "16KiB..64MiB",
    .state_bytes = sizeof(struct state),
    .setup = setup,
    .verify = verify,
    .teardown = teardown,
};
