#include "monitor/census.h"

#include "board/sysfs.h"
#include "util/clock.h"
#include "util/text.h"

#include <unistd.h>

struct census {
    int64_t time_ns;
    GArray *processes; /* struct process_stat */
};

struct census *census_take(void)
{
    struct census *census = g_new(struct census, 1);
    census->time_ns = clock_now_ns();
    g_autofree char *proc = sysfs_path("/proc");
    census->processes = processes_read_all(proc);
    return census;
}

void census_free(struct census *census)
{
    g_array_unref(census->processes);
    g_free(census);
}

guint census_count_named(const struct census *census, const char *name)
{
    guint count = 0;
    for (guint i = 0; i < census->processes->len; i++)
        count += text_equal(g_array_index(census->processes, struct process_stat, i).name, name);
    return count;
}

/* A server may start a process for each request. The first process waits for any orphan, which is not its
 * work. */
static double cpu_s_of(const struct process_stat *stat)
{
    return stat->own_cpu_s + (stat->pid == 1 ? 0 : stat->children_cpu_s);
}

/* That census's entry for the same process; NULL if it has none. */
static const struct process_stat *entry_in(const struct census *census, const struct process_stat *stat)
{
    for (guint i = 0; i < census->processes->len; i++) {
        const struct process_stat *entry = &g_array_index(census->processes, struct process_stat, i);
        if (entry->pid == stat->pid && entry->start_ticks == stat->start_ticks)
            return entry;
    }
    return NULL;
}

/* When a child ends, the kernel adds the time of its whole life to its parent's. */
static double earlier_cpu_s(const struct census *earlier, const struct census *now,
                            const struct process_stat *then)
{
    double cpu_s = cpu_s_of(then);
    for (guint i = 0; i < earlier->processes->len && then->pid != 1; i++) {
        const struct process_stat *child = &g_array_index(earlier->processes, struct process_stat, i);
        if (child->parent == then->pid && !entry_in(now, child))
            cpu_s += earlier_cpu_s(earlier, now, child);
    }
    return cpu_s;
}

static int busiest_first(gconstpointer a, gconstpointer b)
{
    double x = ((const struct census_entry *)a)->cores;
    double y = ((const struct census_entry *)b)->cores;
    return (x < y) - (x > y);
}

GArray *census_workers_since(const struct census *census, struct service *service)
{
    g_autoptr(Census) now = census_take();
    const struct family *own = service ? service_look(service) : NULL;
    double elapsed_s = (double)(now->time_ns - census->time_ns) / NS_PER_S;
    GArray *workers = g_array_new(FALSE, FALSE, sizeof(struct census_entry));
    for (guint i = 0; i < now->processes->len; i++) {
        const struct process_stat *stat = &g_array_index(now->processes, struct process_stat, i);
        if (stat->pid == getpid() || stat->is_kernel_thread || (own && family_has(own, stat->pid)))
            continue;
        const struct process_stat *then = entry_in(census, stat);
        double before_s = then ? earlier_cpu_s(census, now, then) : 0;
        struct census_entry entry = {*stat, (cpu_s_of(stat) - before_s) / elapsed_s};
        if (entry.cores > 0)
            g_array_append_val(workers, entry);
    }
    g_array_sort(workers, busiest_first);
    return workers;
}
