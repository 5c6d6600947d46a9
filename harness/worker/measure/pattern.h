/* The data that copies and kernels move: different in every word, and too irregular to compress. */
#pragma once

#ifdef __CUDACC__
#define HOST_AND_DEVICE __host__ __device__
#else
#define HOST_AND_DEVICE
#endif

/* Kernel files cannot include <stdint.h>: CUDA 10's run-time compiler has no C library. */
typedef unsigned long long word64;

static inline HOST_AND_DEVICE word64 pattern_word(word64 index, word64 seed)
{
    word64 mixed = (index + seed) * 0x9E3779B97F4A7C15ULL;
    return mixed ^ (mixed >> 29);
}

/* For the bytes after a buffer's last whole word. Every processor that runs CUDA is little-endian. */
static inline HOST_AND_DEVICE unsigned char pattern_byte(word64 index, word64 seed)
{
    return (unsigned char)(pattern_word(index / sizeof(word64), seed) >> (index % sizeof(word64) * 8));
}
