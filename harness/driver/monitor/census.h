/* The CPU time of each of the board's processes at one moment, to tell later who has worked since. */
#pragma once

#include "monitor/service.h"

typedef struct census Census;

struct census_entry {
    struct process_stat process;
    double cores;
};

struct census *census_take(void);
void census_free(struct census *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Census, census_free)

guint census_count_named(const struct census *census, const char *name);

/*
 * An array of struct census_entry, the busiest first, of those that have used the CPU since. It leaves out
 * jetmark, the kernel's threads and the service, which may be NULL.
 */
GArray *census_workers_since(const struct census *census, struct service *service);
