/* The processes below this one, from /proc. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <sys/types.h>

struct descendant {
    pid_t pid;
    double cpu_s;             /* its own, and that of the children that it has waited for */
    uint64_t children_faults; /* page faults of the children that it has reaped; each has had some */
};

/* An array of struct descendant, parents before their children. */
GArray *descendants_list(void);
