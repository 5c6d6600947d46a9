/*
 * The most RAM that some processes hold together, with a page that they share counted once.
 *
 * Only a walk of their page tables tells what they share, and a walk can hold a process up. So the peak
 * follows the kernel's running counts from the last walk on, and walks again only when those leave a new peak
 * in doubt.
 */
#pragma once

#include "monitor/processes.h"

struct memory_peak;

struct memory_holder {
    const char *proc;
    struct process_stat process;
};

struct memory_figure {
    int64_t bytes;
    bool lacks_gpu;       /* the GPU's memory was to be counted, and could not be read */
    bool may_count_twice; /* a process's page tables could not be read */
};

/* `counts_gpu` is for where the GPU has no memory of its own. */
struct memory_peak *memory_peak_new(bool counts_gpu);
void memory_peak_free(struct memory_peak *peak);

/* Takes an array of struct memory_holder, parents before their children. The first look is to come before
 * anything is timed. */
void memory_peak_look(struct memory_peak *peak, const GArray *holders);

/* As of the last look: what they held that no file backs, whether they share it or not. Any thread may ask.
 */
int64_t memory_peak_own_bytes(const struct memory_peak *peak);

struct memory_figure memory_peak_figure(const struct memory_peak *peak);
