#include "util/ram_limits.h"

#include "util/kernel_counts.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define RESERVE_SHARE 0.05
#define LEAST_RESERVE_BYTES (512.0 * MIB)
#define LEAST_CONTAINER_RESERVE_BYTES (128.0 * MIB)
/* For no limit, cgroup v1 gives a number far beyond this. */
#define NO_LIMIT_BYTES 1e18

struct cgroup_files {
    const char *top;
    const char *limit;
    const char *soft_limit; /* beyond which its processes are throttled; or NULL */
    const char *usage;
    const char *idle_cache; /* in memory.stat */
};

static const struct cgroup_files CGROUP_V1 = {"/sys/fs/cgroup/memory", "memory.limit_in_bytes", NULL,
                                              "memory.usage_in_bytes", "total_inactive_file"};
static const struct cgroup_files CGROUP_V2 = {"/sys/fs/cgroup", "memory.max", "memory.high", "memory.current",
                                              "inactive_file"};

static char *read_in(const char *folder, const char *name)
{
    g_autofree char *path = g_strconcat(folder, "/", name, NULL);
    return kernel_counts_read(path);
}

/* NaN for "max", or for a file that is missing. */
static double number_in(const char *folder, const char *name)
{
    g_autofree char *text = name ? read_in(folder, name) : NULL;
    return text && g_ascii_isdigit(*text) ? g_ascii_strtod(text, NULL) : NAN;
}

struct system_memory system_memory_in(const char *root)
{
    g_autofree char *counts = read_in(root, "proc/meminfo");
    return (struct system_memory){kernel_count(counts, "MemTotal"), kernel_count(counts, "MemAvailable"),
                                  kernel_count(counts, "MemFree"), kernel_count(counts, "SwapFree")};
}

/* The kernel drops a cgroup's idle cache before it kills. */
double container_used_bytes(const struct container *container)
{
    g_autofree char *counts = read_in(container->folder, "memory.stat");
    double cache_bytes = fmax(kernel_count(counts, container->files->idle_cache), 0);
    return fmax(number_in(container->folder, container->files->usage) - cache_bytes, 0);
}

/* In a container only the top may be there, and is the container's own. */
static void add_containers(GArray *containers, const char *root, const struct cgroup_files *files,
                           const char *cgroup)
{
    g_autofree char *path = g_strconcat("/", cgroup, NULL);
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        g_autofree char *folder = g_strconcat(root, files->top, path, NULL);
        double limit_bytes = fmin(number_in(folder, files->limit), number_in(folder, files->soft_limit));
        if (!(limit_bytes < NO_LIMIT_BYTES))
            continue;
        struct container container = {files, g_steal_pointer(&folder), limit_bytes};
        container.used_at_first_bytes = container_used_bytes(&container);
        g_array_append_val(containers, container);
    }
}

static void container_clear(gpointer data)
{
    g_free(((struct container *)data)->folder);
}

/* Each line of the file is NUMBER:CONTROLLERS:PATH. */
GArray *containers_find(const char *root)
{
    GArray *containers = g_array_new(FALSE, FALSE, sizeof(struct container));
    g_array_set_clear_func(containers, container_clear);
    g_autofree char *cgroups = read_in(root, "proc/self/cgroup");
    g_auto(GStrv) lines = text_split(cgroups ? cgroups : "0::\n1:memory:", "\n");
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) < 3)
            continue;
        if (text_empty(fields[1]))
            add_containers(containers, root, &CGROUP_V2, fields[2]);
        else if (text_has_word(g_strdelimit(fields[1], ",", ' '), "memory"))
            add_containers(containers, root, &CGROUP_V1, fields[2]);
    }
    return containers;
}

double system_reserve_bytes(struct system_memory memory)
{
    return fmax(RESERVE_SHARE * memory.total_bytes, LEAST_RESERVE_BYTES);
}

static double container_reserve_bytes(const struct container *container)
{
    return fmax(RESERVE_SHARE * container->limit_bytes, LEAST_CONTAINER_RESERVE_BYTES);
}

double container_room_bytes(const struct container *container, double used_bytes)
{
    return container->limit_bytes - container_reserve_bytes(container) - used_bytes;
}

struct ram_bound ram_nearest_bound(struct system_memory memory, const GArray *containers)
{
    double reserve_bytes = system_reserve_bytes(memory);
    struct ram_bound nearest = {memory.available_bytes - reserve_bytes, reserve_bytes, false};
    for (guint i = 0; i < containers->len; i++) {
        const struct container *container = &g_array_index(containers, struct container, i);
        double room_bytes = container_room_bytes(container, container->used_at_first_bytes);
        if (room_bytes < nearest.room_bytes)
            nearest = (struct ram_bound){room_bytes, container_reserve_bytes(container), true};
    }
    return nearest;
}

bool ram_volunteer(void)
{
    FILE *file = fopen("/proc/self/oom_score_adj", "we");
    if (!file)
        return false;
    bool is_written = fputs("1000", file) >= 0;
    return fclose(file) == 0 && is_written;
}
