/*
 * capacity: how much device memory can be had now, in all and in one block. Nothing is timed. Every byte that
 * counts was written and read back by a kernel.
 *
 * It takes pieces until CUDA refuses or the reserve is reached, and frees them. Then it seeks the largest
 * block, which is never more than the pieces were together.
 */
#include "gpu/gpu.h"
#include "gpu/memory.h"
#include "measure/headroom.h"

#include <glib.h>
#include <math.h>

/* CUDA hands out larger amounts in multiples of this. */
#define GRAIN_BYTES (2 * MIB)
#define LEAST_STEP_BYTES (64 * MIB)
#define MOST_STEPS 256
/* No guard can act during a cudaMalloc, so a block grows in this many tries, with a look after each. */
#define BLOCK_TRIES 4
/* Of a GPU's own memory, for a display or another user. */
#define CARD_RESERVE_BYTES (256.0 * MIB)

enum {
    TOTAL,
    BLOCK,
    RESERVE,
    CUDA_FREE
};

struct state {
    struct headroom *headroom; /* NULL for a GPU with memory of its own */
    uint64_t step_bytes;
    GArray *pieces; /* struct buffer */
    uint64_t held_bytes;
    struct flags alarms;           /* of every look so far */
    uint64_t largest_proved_bytes; /* of the pieces */
    double card_free_bytes;        /* before the first piece */
};

static uint64_t whole_grains(double bytes)
{
    return bytes > 0 ? (uint64_t)bytes / GRAIN_BYTES * GRAIN_BYTES : 0;
}

static struct room look(struct trial *trial)
{
    struct state *state = trial->state;
    trial_heartbeat(trial);
    if (state->headroom) {
        struct room room = headroom_look(state->headroom, (double)state->held_bytes);
        flags_merge(&state->alarms, room.alarm);
        return room;
    }
    size_t free_bytes = 0;
    size_t total_bytes;
    CUDA_OK(trial, cudaMemGetInfo(&free_bytes, &total_bytes));
    double bytes =
        fmin((double)free_bytes, state->card_free_bytes - (double)state->held_bytes) - CARD_RESERVE_BYTES;
    return (struct room){.bytes = bytes, .unused_bytes = bytes};
}

static void free_pieces(struct state *state)
{
    for (guint i = 0; i < state->pieces->len; i++)
        cudaFree(g_array_index(state->pieces, struct buffer, i).device);
    g_array_set_size(state->pieces, 0);
    state->held_bytes = 0;
}

static struct buffer *last_piece(const struct state *state)
{
    return &g_array_index(state->pieces, struct buffer, state->pieces->len - 1);
}

/* False if CUDA refuses it. Any other error also fails the trial. */
static bool allocate_piece(struct trial *trial, uint64_t bytes)
{
    struct state *state = trial->state;
    struct buffer piece = {.kind = &MEMORY_DEVICE, .bytes = bytes};
    cudaError_t status = cudaMalloc(&piece.device, bytes);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        return false;
    }
    if (!gpu_check(trial, status, "cudaMalloc"))
        return false;
    g_array_append_val(state->pieces, piece);
    state->held_bytes += bytes;
    return true;
}

/* A slice at a time, since some boards end a kernel that runs for seconds. */
static bool prove_piece(struct trial *trial, const struct buffer *piece)
{
    const struct state *state = trial->state;
    g_autoptr(GArray) slices = g_array_new(FALSE, FALSE, sizeof(struct buffer));
    for (uint64_t start = 0; start < piece->bytes && trial_ok(trial); start += state->step_bytes) {
        struct buffer slice = {.kind = piece->kind,
                               .bytes = MIN(state->step_bytes, piece->bytes - start),
                               .device = (char *)piece->device + start};
        gpu_fill(trial, &slice);
        g_array_append_val(slices, slice);
        if (flags_any(look(trial).alarm))
            return false;
    }
    for (guint i = 0; i < slices->len && trial_ok(trial); i++) {
        struct buffer *slice = &g_array_index(slices, struct buffer, i);
        gpu_check_pattern(trial, slice, slice->pattern_seed);
        if (flags_any(look(trial).alarm))
            return false;
    }
    return trial_ok(trial);
}

/* Returns the look that ended it, and sets whether CUDA refused even a grain. */
static struct room grow(struct trial *trial, bool *was_refused)
{
    struct state *state = trial->state;
    uint64_t step_bytes = state->step_bytes;
    for (;;) {
        struct room room = look(trial);
        uint64_t bytes = MIN(step_bytes, whole_grains(room.bytes));
        *was_refused = step_bytes == 0;
        if (!bytes || flags_any(room.alarm) || !trial_ok(trial))
            return room;
        if (!allocate_piece(trial, bytes)) {
            step_bytes = whole_grains((double)bytes / 2);
            continue;
        }
        struct buffer *piece = last_piece(state);
        if (gpu_fill(trial, piece) && gpu_check_pattern(trial, piece, piece->pattern_seed))
            state->largest_proved_bytes = MAX(state->largest_proved_bytes, bytes);
    }
}

/* That a later piece has not overwritten an earlier one. An alarm cuts it short, so that nobody is kept
 * waiting. */
static struct room check_again(struct trial *trial, struct room room)
{
    const struct state *state = trial->state;
    for (guint i = 0; i < state->pieces->len && !flags_any(room.alarm) && trial_ok(trial); i++) {
        struct buffer *piece = &g_array_index(state->pieces, struct buffer, i);
        gpu_check_pattern(trial, piece, piece->pattern_seed);
        room = look(trial);
    }
    return room;
}

static struct found measure_total(struct trial *trial)
{
    struct state *state = trial->state;
    bool was_refused = false;
    struct room room = check_again(trial, grow(trial, &was_refused));
    /* What another program took meanwhile is no longer to be had. */
    struct found total = {(double)whole_grains((double)state->held_bytes + fmin(room.bytes, 0)), room.alarm};
    free_pieces(state);
    if (was_refused && !flags_any(room.alarm))
        return total;
    flags_add(&total.flags, FLAG_AT_LEAST);
    if (room.bytes < GRAIN_BYTES)
        flags_merge(&total.flags, room.cause);
    return total;
}

/* The most that may be asked for at once: memory that was just seen to be unused, and none after an alarm. */
static uint64_t safe_block_bytes(struct trial *trial, struct found total)
{
    struct room room = look(trial);
    return flags_any(room.alarm) ? 0 : whole_grains(fmin(total.value, room.unused_bytes));
}

struct block_search {
    uint64_t granted_bytes;
    uint64_t refused_bytes; /* 0 until CUDA refuses a try */
};

/* Upwards in even strides until one is refused, and then by bisection. */
static uint64_t next_try_bytes(struct block_search search, struct found total)
{
    if (search.refused_bytes)
        return whole_grains((double)(search.granted_bytes + search.refused_bytes) / 2);
    return search.granted_bytes + whole_grains(total.value / BLOCK_TRIES) + GRAIN_BYTES;
}

/* It holds nothing afterwards. After an alarm it has found nothing. */
static struct block_search seek_block(struct trial *trial, struct found total)
{
    struct block_search search = {0};
    while (trial_ok(trial)) {
        uint64_t safe_bytes = safe_block_bytes(trial, total);
        uint64_t bytes = MIN(next_try_bytes(search, total), safe_bytes);
        if (bytes <= search.granted_bytes)
            break;
        if (allocate_piece(trial, bytes))
            search.granted_bytes = bytes;
        else
            search.refused_bytes = bytes;
        bool is_alarmed = flags_any(look(trial).alarm);
        free_pieces(trial->state);
        if (is_alarmed)
            return (struct block_search){0};
    }
    return search;
}

/* Takes the block that was found once more, or as much of it as is safe now. Its value is 0 if that fails. */
static struct found prove_block(struct trial *trial, struct found total, struct block_search search)
{
    uint64_t safe_bytes = safe_block_bytes(trial, total);
    uint64_t bytes = MIN(search.granted_bytes, safe_bytes);
    bool is_proved = bytes && trial_ok(trial) && allocate_piece(trial, bytes) &&
                     prove_piece(trial, last_piece(trial->state));
    free_pieces(trial->state);
    struct found block = {is_proved ? (double)bytes : 0};
    bool is_all_there_is = block.value >= total.value && !flags_has(total.flags, FLAG_AT_LEAST);
    bool is_largest = is_proved && search.refused_bytes == bytes + GRAIN_BYTES;
    if (!is_largest && !is_all_there_is)
        flags_add(&block.flags, FLAG_AT_LEAST);
    return block;
}

static struct found measure_block(struct trial *trial, struct found total)
{
    struct state *state = trial->state;
    /* The pieces may have pushed something out to swap, which is no alarm any more. */
    if (state->headroom) {
        headroom_free(state->headroom);
        state->headroom = headroom_begin(trial);
    }
    struct found block = prove_block(trial, total, seek_block(trial, total));
    double piece_bytes = fmin((double)state->largest_proved_bytes, total.value);
    if (block.value < piece_bytes)
        block = (struct found){piece_bytes, {FLAG_BIT(FLAG_AT_LEAST)}};
    if (flags_has(block.flags, FLAG_AT_LEAST))
        flags_merge(&block.flags, state->alarms);
    return block;
}

static void measure(struct trial *trial)
{
    trial->found[TOTAL] = measure_total(trial);
    if (trial_ok(trial))
        trial->found[BLOCK] = measure_block(trial, trial->found[TOTAL]);
}

static bool setup(struct trial *trial)
{
    struct state *state = trial->state;
    state->pieces = g_array_new(FALSE, FALSE, sizeof(struct buffer));
    buffer_free_kept();
    size_t free_bytes;
    size_t total_bytes;
    if (!headroom_volunteer(trial) || !CUDA_OK(trial, cudaMemGetInfo(&free_bytes, &total_bytes)))
        return false;
    state->card_free_bytes = (double)free_bytes;
    trial->found[CUDA_FREE].value = (double)free_bytes;
    trial->found[RESERVE].value = CARD_RESERVE_BYTES;
    double all_bytes = (double)total_bytes;
    if (gpu_attribute(cudaDevAttrIntegrated)) {
        state->headroom = headroom_begin(trial);
        if (!state->headroom)
            return false;
        trial->found[RESERVE].value = round(headroom_reserve_bytes(state->headroom));
        all_bytes = headroom_total_bytes(state->headroom);
    }
    state->step_bytes = MAX(whole_grains(all_bytes / MOST_STEPS), LEAST_STEP_BYTES);
    return true;
}

/* The memory itself was checked while it was held. */
static bool verify(struct trial *trial)
{
    return gpu_prove_kernels_run(trial);
}

static void teardown(struct trial *trial)
{
    struct state *state = trial->state;
    if (!state->pieces)
        return;
    free_pieces(state);
    g_array_unref(state->pieces);
    headroom_free(state->headroom);
}

static const struct metric METRICS[] = {
    {"total", "bytes", .statistic = STAT_FOUND, .found_index = TOTAL},
    {"block", "bytes", .statistic = STAT_FOUND, .found_index = BLOCK},
    {"reserve", "bytes", .statistic = STAT_FOUND, .found_index = RESERVE},
    {"cuda_free", "bytes", .statistic = STAT_FOUND, .found_index = CUDA_FREE},
    {0},
};

static const struct variant VARIANTS[] = {
    {"device", "cudaMalloc until it refuses or a reserve is reached; only if asked for by name", measure,
     METRICS, .once = true},
    {0},
};

const struct benchmark capacity_benchmark = {
    .variants = VARIANTS,
    .state_bytes = sizeof(struct state),
    .setup = setup,
    .verify = verify,
    .teardown = teardown,
    .fills_memory = true,
};
