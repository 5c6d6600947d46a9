#include "benchmarks/bandwidth/stream_kernels.h"

#define FIRST_VECTOR(unroll) ((((word64)blockIdx.x * blockDim.x * (unroll)) & args.last_vector) + threadIdx.x)
#define FIRST_RAGGED_VECTOR(block, unroll) ((word64)(block)*blockDim.x * (unroll) + threadIdx.x)
#define VECTOR (first + (word64)k * blockDim.x)
/* Both `unroll` and `is_ragged` are constants, so a buffer of whole blocks pays for no comparison. */
#define EACH_K                            \
    for (unsigned k = 0; k < unroll; k++) \
        if (!is_ragged || VECTOR <= args.last_vector)

/* Past the L1 cache, which would otherwise serve a small buffer and hide the L2. */
#define LOAD(buffer) __ldcg((const uint4 *)(buffer) + VECTOR)
#define TARGET ((uint4 *)args.target)[VECTOR]

/* Cheap even on a Nano, and different in every word, so that no hardware can compress it. */
static inline __device__ uint4 written(word64 index, unsigned seed)
{
    unsigned mixed = ((unsigned)index + seed) * 0x9E3779B1U;
    uint4 value = {mixed, mixed * 0x85EBCA6BU, mixed * 0xC2B2AE35U, mixed * 0x27D4EB2FU};
    return value;
}

/* In whole numbers, because random bits make NaNs of floats and could not be checked. */
static inline __device__ uint4 triad(uint4 a, uint4 b)
{
    uint4 value = {a.x + TRIAD_FACTOR * b.x, a.y + TRIAD_FACTOR * b.y, a.z + TRIAD_FACTOR * b.z,
                   a.w + TRIAD_FACTOR * b.w};
    return value;
}

static inline __device__ unsigned same(uint4 a, uint4 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static inline __device__ void read_vectors(struct stream_args args, word64 first, unsigned unroll,
                                           int is_ragged)
{
    uint4 values[CACHED_UNROLL] = {{0}};
    unsigned sum = 0;
    EACH_K values[k] = LOAD(args.first);
    EACH_K sum += values[k].x + values[k].y + values[k].z + values[k].w;
    /* The comparison keeps every load alive without a store for each thread. */
    if ((sum == args.seed) | args.tallies)
        atomicAdd(args.tally, (word64)sum);
}

static inline __device__ void write_vectors(struct stream_args args, word64 first, unsigned unroll,
                                            int is_ragged)
{
    EACH_K TARGET = written(VECTOR, args.seed);
}

static inline __device__ void copy_vectors(struct stream_args args, word64 first, unsigned unroll,
                                           int is_ragged)
{
    uint4 values[CACHED_UNROLL] = {{0}};
    EACH_K values[k] = LOAD(args.first);
    EACH_K TARGET = values[k];
}

static inline __device__ void triad_vectors(struct stream_args args, word64 first, unsigned unroll,
                                            int is_ragged)
{
    uint4 values[CACHED_UNROLL] = {{0}};
    EACH_K values[k] = triad(LOAD(args.first), LOAD(args.second));
    EACH_K TARGET = values[k];
}

#define ALL_KERNELS(operation)                                                                  \
    KERNEL(stream_##operation, struct stream_args)                                              \
    {                                                                                           \
        operation##_vectors(args, FIRST_VECTOR(1), 1, 0);                                       \
    }                                                                                           \
    KERNEL(cached_##operation, struct stream_args)                                              \
    {                                                                                           \
        operation##_vectors(args, FIRST_VECTOR(CACHED_UNROLL), CACHED_UNROLL, 0);               \
    }                                                                                           \
    KERNEL(ragged_stream_##operation, struct stream_args)                                       \
    {                                                                                           \
        operation##_vectors(args, FIRST_RAGGED_VECTOR(blockIdx.x, 1), 1, 1);                    \
    }                                                                                           \
    KERNEL(ragged_cached_##operation, struct stream_args)                                       \
    {                                                                                           \
        unsigned block = blockIdx.x % args.blocks_per_pass;                                     \
        operation##_vectors(args, FIRST_RAGGED_VECTOR(block, CACHED_UNROLL), CACHED_UNROLL, 1); \
    }

ALL_KERNELS(read)
ALL_KERNELS(write)
ALL_KERNELS(copy)
ALL_KERNELS(triad)

KERNEL(prefetching_copy, struct stream_args)
{
    word64 i = THREAD_INDEX;
    if (i > args.last_vector)
        return;
    uint4 value = __ldcg((const uint4 *)args.first + i);
    if (i + args.ahead_vectors <= args.last_vector)
        prefetch_to_l2((const uint4 *)args.first + i + args.ahead_vectors);
    ((uint4 *)args.target)[i] = value;
}

KERNEL(count_written, struct stream_args)
{
    word64 right = 0;
    for (word64 i = THREAD_INDEX; i <= args.last_vector; i += THREAD_COUNT)
        right += same(((uint4 *)args.target)[i], written(i, args.seed));
    atomicAdd(args.tally, right);
}

KERNEL(count_triads, struct stream_args)
{
    word64 right = 0;
    for (word64 i = THREAD_INDEX; i <= args.last_vector; i += THREAD_COUNT)
        right += same(((uint4 *)args.target)[i],
                      triad(((const uint4 *)args.first)[i], ((const uint4 *)args.second)[i]));
    atomicAdd(args.tally, right);
}
