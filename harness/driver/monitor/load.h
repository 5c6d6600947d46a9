/* Work on the GPU or the CPU that is not jetmark's. */
#pragma once

#include "monitor/census.h"

#include <stdbool.h>
#include <stdint.h>

#define BUSY_GPU_SHARE 0.1

struct cpu_mark {
    int64_t time_ns;
    double others_s;         /* CPU time since the boot that was not ours or our children's; NaN if unknown */
    struct service *service; /* whose time is ours too; or NULL */
};

/* Only while no child is running. */
struct cpu_mark load_cpu_mark(struct service *service);
bool load_cpu_busy_since(struct cpu_mark mark);

/* Whether the GPU stays in use for this long although no worker is running, and not for the service,
 * which may be NULL. */
bool load_gpu_busy(int64_t patience_ns, struct service *service);

/* Watches both for that long. Says what is busy and who is behind it, or NULL if the board is quiet.
 * A service counts like any other here, since a change of setting would disturb it too. */
char *load_describe(int64_t window_ns);

/* The same, for as long as the CPU's slow counters need, and with a GPU that is busy above that mean load. */
char *load_look(double busy_gpu_share);
