#include "monitor/swap.h"

#include "board/sysfs.h"
#include "util/kernel_counts.h"
#include "util/units.h"

#include <unistd.h>

#define HEAVY_BYTES (16 * MIB)

double swap_moved_bytes(void)
{
    g_autofree char *path = sysfs_path("/proc/vmstat");
    g_autofree char *counts = kernel_counts_read(path);
    return (kernel_count(counts, "pswpin") + kernel_count(counts, "pswpout")) * (double)sysconf(_SC_PAGESIZE);
}

bool swap_is_heavy_since(double moved_bytes)
{
    return swap_moved_bytes() - moved_bytes > HEAVY_BYTES;
}
