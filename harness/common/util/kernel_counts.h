/* The kernel's files with a name and a number on each line, such as meminfo, vmstat and memory.stat. */
#pragma once

#include <glib.h>

/* NULL if it cannot be read. */
char *kernel_counts_read(const char *path);

/* The number on the line of that name, in bytes where the file says kB; NaN if there is none. Takes NULL. */
double kernel_count(const char *counts, const char *name);
