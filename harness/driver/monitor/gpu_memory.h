/* The RAM that processes hold through a Jetson's GPU driver. Their page tables do not show it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct gpu_holding {
    pid_t pid;
    int64_t bytes;
};

/* An array of struct gpu_holding, in which a process may come several times; NULL if it cannot be read. */
GArray *gpu_memory_read(void);

/* Takes NULL for none. */
int64_t gpu_memory_bytes_of(const GArray *holdings, pid_t pid);
