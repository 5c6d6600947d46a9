#include "run/fill_guard.h"

#include "board/remedy.h"
#include "board/sysfs.h"
#include "monitor/desktop.h"
#include "monitor/load.h"
#include "monitor/processes.h"
#include "util/error.h"
#include "util/ram_limits.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <unistd.h>

/* For what a worker takes before it can look: CUDA's context, and the buffers that probe the clocks. */
#define STARTUP_BYTES (256.0 * MIB)
#define IDLE_GPU_SHARE 0.02
#define MOST_NAMED_HOLDERS 5
/* The driver's own services, which keep a card open and do no work on it. As the kernel cuts their names. */
#define DRIVER_SERVICES "nvidia-persiste nvidia-powerd nv-fabricmanage nv-hostengine"

bool fill_require_room(GError **error)
{
    const char *root = sysfs_root() ? sysfs_root() : "";
    g_autoptr(GArray) containers = containers_find(root);
    struct ram_bound bound = ram_nearest_bound(system_memory_in(root), containers);
    /* Where the memory is unknown, the case itself takes none. */
    if (isnan(bound.room_bytes) || bound.room_bytes >= STARTUP_BYTES)
        return true;
    double left_bytes = fmax(bound.room_bytes + bound.reserve_bytes, 0);
    return fail(error, EXIT_INCOMPLETE,
                "only %s of memory is %s, and it takes %s to start CUDA and %s as a reserve; %s",
                figure_text(left_bytes, "bytes").text,
                bound.is_container ? "left under the limit of this container or unit" : "available",
                figure_text(STARTUP_BYTES, "bytes").text, figure_text(bound.reserve_bytes, "bytes").text,
                bound.is_container ? "raise docker's --memory or systemd's MemoryMax"
                                   : "stop a program first");
}

struct gpu_holders {
    char *names; /* NULL if none is seen */
    bool some_are_hidden;
};

static struct gpu_holders find_gpu_holders(void)
{
    struct gpu_holders holders = {0};
    g_autofree char *proc = sysfs_path("/proc");
    g_autoptr(GArray) processes = processes_read_all(proc);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < processes->len; i++) {
        const struct process_stat *stat = &g_array_index(processes, struct process_stat, i);
        if (stat->pid == getpid() || stat->is_kernel_thread)
            continue;
        g_autofree char *name = text_one_line(stat->name);
        if (desktop_has_process(name) || text_has_word(DRIVER_SERVICES, name))
            continue;
        enum gpu_hold hold = processes_gpu_hold(proc, stat->pid);
        holders.some_are_hidden |= hold == GPU_HOLD_HIDDEN;
        if (hold == GPU_HELD)
            g_ptr_array_add(names, g_strdup_printf("%s (pid %d)", name, (int)stat->pid));
    }
    if (names->len)
        holders.names = text_join(names, ", ", MOST_NAMED_HOLDERS);
    return holders;
}

bool fill_require_idle(GError **error)
{
    g_autofree char *load = load_look(IDLE_GPU_SHARE);
    g_autofree char *holders = load ? NULL : find_gpu_holders().names;
    if (!load && !holders)
        return true;
    return fail(error, EXIT_INCOMPLETE,
                "%s%s. Filling the memory could starve that; stop it, or give --allow-busy",
                load ? "" : "the GPU is held by ", load ? load : holders);
}

void fill_notice_blindness(void)
{
    struct gpu_holders holders = find_gpu_holders();
    g_free(holders.names);
    const char *where = NULL;
    if (remedy_confinement() != CONFINED_NOT)
        where = "from inside a container or a snap";
    else if (holders.some_are_hidden || !sysfs_may_change())
        where = "without root";
    if (where)
        notice("other programs that hold the GPU cannot all be seen %s, so only the load was checked.",
               where);
}
