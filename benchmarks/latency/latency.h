#pragma once

#include "gpu/kernel.h"

/* One link of the chain in each cache line. */
#define LINE_WORDS 16

/*
 * A step that visits every line once in a scattered order. The generator does so among a power of two of
 * lines (Hull and Dobell), and so also among fewer if it walks on past those that do not exist.
 */
static inline HOST_AND_DEVICE word64 next_line(word64 line, word64 line_count)
{
    word64 mask = line_count - 1;
    for (int shift = 1; shift < 64; shift *= 2)
        mask |= mask >> shift;
    do
        line = (line * 6364136223846793005ULL + 1442695040888963407ULL) & mask;
    while (line >= line_count);
    return line;
}

struct chain_args {
    word64 *words; /* each link is the address of the next */
    word64 line_count;
    word64 warmed_lines; /* read by the whole block before the chase */
    word64 steps;
    word64 *position; /* the line that the chase has reached */
};

DECLARE_KERNEL(link_chain, struct chain_args);
DECLARE_KERNEL(chase_chain, struct chain_args);
