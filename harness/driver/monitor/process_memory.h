/* The RAM of one process, in two ways. */
#pragma once

#include "monitor/processes.h"

/* The kernel's running counts. They cost nothing to read, but a shared page is in those of every sharer. */
struct memory_counts {
    int64_t address_space_bytes;
    int64_t resident_bytes;
    int64_t file_bytes; /* the part of those that is of files, or is shared memory */
};

/* False if it is gone, or has given its memory back. */
bool process_memory_counts(const char *proc, pid_t pid, struct memory_counts *counts);

/*
 * With each page divided among its sharers; -1 if that cannot be read. The kernel walks the page tables for
 * it, and meanwhile the process can map no memory. The GPU's buffers can be left out, for where they are
 * counted apart.
 */
int64_t process_memory_share_bytes(const char *proc, pid_t pid, bool without_gpu_buffers);

/* The anonymous pages of all processes of the machine that jetmark runs on, each once; 0 if unknown. */
int64_t process_memory_anonymous_total_bytes(void);
