#pragma once

#include "gpu/kernel.h"

/*
 * A thread of a stream_ kernel moves one 16-byte vector, which keeps the whole GPU in few DRAM pages at a
 * time. The L2 is quicker than blocks can be started, so one of a cached_ kernel moves this many, a block's
 * width apart.
 */
#define CACHED_UNROLL 4
#define STREAM_VECTOR_BYTES 16
#define TRIAD_FACTOR 3U

/*
 * The grid may cover the buffers several times, and wraps round: by a mask where their size is a power of
 * two. The ragged_ kernels take any other number of vectors, and their last block stops short.
 */
struct stream_args {
    void *target;
    const void *first;
    const void *second;
    word64 last_vector;
    word64 ahead_vectors; /* how far ahead of its load a thread of prefetching_copy fetches */
    unsigned seed;
    int tallies; /* whether a read adds what it read to the tally */
    word64 *tally;
    unsigned blocks_per_pass;
};

DECLARE_KERNEL(stream_read, struct stream_args);
DECLARE_KERNEL(stream_write, struct stream_args);
DECLARE_KERNEL(stream_copy, struct stream_args);
DECLARE_KERNEL(stream_triad, struct stream_args);
DECLARE_KERNEL(cached_read, struct stream_args);
DECLARE_KERNEL(cached_write, struct stream_args);
DECLARE_KERNEL(cached_copy, struct stream_args);
DECLARE_KERNEL(cached_triad, struct stream_args);
DECLARE_KERNEL(ragged_stream_read, struct stream_args);
DECLARE_KERNEL(ragged_stream_write, struct stream_args);
DECLARE_KERNEL(ragged_stream_copy, struct stream_args);
DECLARE_KERNEL(ragged_stream_triad, struct stream_args);
DECLARE_KERNEL(ragged_cached_read, struct stream_args);
DECLARE_KERNEL(ragged_cached_write, struct stream_args);
DECLARE_KERNEL(ragged_cached_copy, struct stream_args);
DECLARE_KERNEL(ragged_cached_triad, struct stream_args);
DECLARE_KERNEL(prefetching_copy, struct stream_args);
DECLARE_KERNEL(count_written, struct stream_args);
DECLARE_KERNEL(count_triads, struct stream_args);
