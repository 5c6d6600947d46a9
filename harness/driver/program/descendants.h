/* The processes below this one, from /proc. */
#pragma once

#include <glib.h>
#include <sys/types.h>

struct descendant {
    pid_t pid;
    double cpu_s; /* its own, and that of the children that it has waited for */
};

/* An array of struct descendant, parents before their children. */
GArray *descendants_list(void);
