#include "monitor/memory_use.h"

#include "board/sysfs.h"
#include "files/csv.h"
#include "monitor/desktop.h"
#include "monitor/gpu_memory.h"
#include "monitor/process_memory.h"
#include "util/kernel_counts.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <unistd.h>

#define LEAST_NAMED_BYTES (50 * MIB)
#define MOST_NAMED 4

struct holder {
    const char *name; /* interned */
    double bytes;
};

static void add_to_holder(GArray *holders, const char *name, double bytes)
{
    for (guint i = 0; i < holders->len; i++) {
        struct holder *holder = &g_array_index(holders, struct holder, i);
        if (holder->name == name) {
            holder->bytes += bytes;
            return;
        }
    }
    g_array_append_vals(holders, &(struct holder){name, bytes}, 1);
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    double x = ((const struct holder *)a)->bytes;
    double y = ((const struct holder *)b)->bytes;
    return (x < y) - (x > y);
}

/* Its files are left out, since those pages are cache. */
static double held_bytes(const char *proc, pid_t pid, const GArray *gpu_holdings)
{
    struct memory_counts counts;
    if (!process_memory_counts(proc, pid, &counts))
        return 0;
    return (double)(counts.resident_bytes - counts.file_bytes + gpu_memory_bytes_of(gpu_holdings, pid));
}

static bool store_holders(const struct folder *folder, struct facts *facts, GError **error)
{
    g_autofree char *proc = sysfs_path("/proc");
    g_autoptr(GArray) processes = processes_read_all(proc);
    g_autoptr(GArray) gpu_holdings = gpu_memory_read();
    g_autoptr(GArray) holders = g_array_new(FALSE, FALSE, sizeof(struct holder));
    double desktop_bytes = NAN;
    for (guint i = 0; i < processes->len; i++) {
        const struct process_stat *stat = &g_array_index(processes, struct process_stat, i);
        if (stat->pid == getpid())
            continue;
        double bytes = held_bytes(proc, stat->pid, gpu_holdings);
        g_autofree char *name = text_one_line(stat->name);
        if (desktop_has_process(name))
            desktop_bytes = fmax(desktop_bytes, 0) + bytes;
        else
            add_to_holder(holders, g_intern_string(name), bytes);
    }
    g_array_sort(holders, largest_first);
    g_autoptr(GString) lines = g_string_new("name,bytes\n");
    for (guint i = 0; i < MIN(holders->len, MOST_NAMED); i++) {
        const struct holder *holder = &g_array_index(holders, struct holder, i);
        if (holder->bytes < LEAST_NAMED_BYTES)
            break;
        csv_put_text(lines, holder->name);
        csv_put_number(lines, holder->bytes);
        csv_end_row(lines);
    }
    facts_set_number(facts, FACT_RAM_DESKTOP_BYTES, desktop_bytes);
    return folder_write(folder, HOLDERS_FILE, lines, error);
}

bool memory_use_store(const struct folder *folder, struct facts *facts, GError **error)
{
    g_autofree char *path = sysfs_path("/proc/meminfo");
    g_autofree char *counts = kernel_counts_read(path);
    facts_set_number(facts, FACT_RAM_TOTAL_BYTES, kernel_count(counts, "MemTotal"));
    facts_set_number(facts, FACT_RAM_AVAILABLE_BYTES, kernel_count(counts, "MemAvailable"));
    facts_set_number(facts, FACT_RAM_FREE_BYTES, kernel_count(counts, "MemFree"));
    facts_set_number(facts, FACT_RAM_SHARED_BYTES, kernel_count(counts, "Shmem"));
    facts_set_number(facts, FACT_RAM_SWAP_FREE_BYTES, kernel_count(counts, "SwapFree"));
    g_autoptr(GPtrArray) zram = sysfs_glob("/sys/block/zram*/disksize");
    bool has_zram = false;
    for (guint i = 0; i < zram->len; i++)
        has_zram |= sysfs_number("%s", (char *)zram->pdata[i]) > 0;
    facts_set(facts, FACT_RAM_HAS_ZRAM, has_zram ? "yes" : "no");
    return store_holders(folder, facts, error);
}
