#include "measure/headroom.h"

#include "util/kernel_counts.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define RESERVE_SHARE 0.05
#define LEAST_RESERVE_BYTES (512.0 * MIB)
#define LEAST_CONTAINER_RESERVE_BYTES (128.0 * MIB)
/* For no limit, cgroup v1 gives a number far beyond this. */
#define NO_LIMIT_BYTES 1e18
/* Reclaiming clean cache stalls a little too. Beyond this share of the time, programs are kept waiting. */
#define STALLED_SHARE 0.1
#define FORGIVEN_STALL_US 100e3
/* Available memory moves by this much by itself. */
#define JITTER_BYTES (16.0 * MIB)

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

struct container {
    const struct cgroup_files *files;
    char *folder;
    double limit_bytes;
    double used_at_first_bytes;
};

struct system_memory {
    double total_bytes;
    double available_bytes;
    double free_bytes;
    double swap_free_bytes;
};

struct headroom {
    int64_t start_ns;
    struct system_memory at_first;
    double swapped_out_pages;
    double stalled_us;
    GArray *containers; /* struct container: this process's cgroup and those above it, if they have a limit */
};

static const char *sysroot = "";

void headroom_set_sysroot(const char *folder)
{
    sysroot = folder ? folder : "";
}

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

static struct system_memory system_memory_in(const char *root)
{
    g_autofree char *counts = read_in(root, "proc/meminfo");
    return (struct system_memory){kernel_count(counts, "MemTotal"), kernel_count(counts, "MemAvailable"),
                                  kernel_count(counts, "MemFree"), kernel_count(counts, "SwapFree")};
}

static double swapped_out_pages(void)
{
    g_autofree char *counts = read_in(sysroot, "proc/vmstat");
    return kernel_count(counts, "pswpout");
}

/* From the first line, which is of the time that some task waited. NaN if the kernel does not count that. */
static double pressure(const char *key)
{
    g_autofree char *text = read_in(sysroot, "proc/pressure/memory");
    const char *at = text ? strstr(text, key) : NULL;
    return at ? g_ascii_strtod(at + strlen(key), NULL) : NAN;
}

/* The kernel drops a cgroup's idle cache before it kills. */
static double container_used_bytes(const struct container *container)
{
    g_autofree char *counts = read_in(container->folder, "memory.stat");
    double cache_bytes = fmax(kernel_count(counts, container->files->idle_cache), 0);
    return fmax(number_in(container->folder, container->files->usage) - cache_bytes, 0);
}

/* In a container only the top may be there, and is the container's own. */
static void add_containers(GArray *containers, const struct cgroup_files *files, const char *cgroup)
{
    g_autofree char *path = g_strconcat("/", cgroup, NULL);
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        g_autofree char *folder = g_strconcat(sysroot, files->top, path, NULL);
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
static GArray *find_containers(void)
{
    GArray *containers = g_array_new(FALSE, FALSE, sizeof(struct container));
    g_array_set_clear_func(containers, container_clear);
    g_autofree char *cgroups = read_in(sysroot, "proc/self/cgroup");
    g_auto(GStrv) lines = text_split(cgroups ? cgroups : "0::\n1:memory:", "\n");
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) < 3)
            continue;
        if (text_empty(fields[1]))
            add_containers(containers, &CGROUP_V2, fields[2]);
        else if (text_has_word(g_strdelimit(fields[1], ",", ' '), "memory"))
            add_containers(containers, &CGROUP_V1, fields[2]);
    }
    return containers;
}

struct headroom *headroom_begin(struct trial *trial)
{
    struct system_memory memory = system_memory_in(sysroot);
    if (isnan(memory.total_bytes) || isnan(memory.available_bytes)) {
        trial_stop(trial, OUTCOME_SKIPPED,
                   "%s/proc/meminfo does not say how much memory is available, so none can be taken safely",
                   sysroot);
        return NULL;
    }
    struct headroom *headroom = g_new(struct headroom, 1);
    *headroom =
        (struct headroom){clock_now_ns(), memory, swapped_out_pages(), pressure("total="), find_containers()};
    return headroom;
}

void headroom_free(struct headroom *headroom)
{
    if (headroom)
        g_array_unref(headroom->containers);
    g_free(headroom);
}

static double system_reserve_bytes(struct system_memory memory)
{
    return fmax(RESERVE_SHARE * memory.total_bytes, LEAST_RESERVE_BYTES);
}

static double container_reserve_bytes(const struct container *container)
{
    return fmax(RESERVE_SHARE * container->limit_bytes, LEAST_CONTAINER_RESERVE_BYTES);
}

/* Whether a GPU's memory counts against a cgroup depends on the driver. The limit is kept to either way. */
static double container_room_bytes(const struct container *container, double held_bytes)
{
    double used_bytes = container_used_bytes(container);
    bool is_counted = used_bytes - container->used_at_first_bytes >= held_bytes / 2;
    double base_bytes = is_counted ? container->used_at_first_bytes : used_bytes;
    return container->limit_bytes - container_reserve_bytes(container) -
           fmax(used_bytes, base_bytes + held_bytes);
}

double headroom_reserve_bytes(const struct headroom *headroom)
{
    double reserve_bytes = system_reserve_bytes(headroom->at_first);
    double least_room_bytes = headroom->at_first.available_bytes - reserve_bytes;
    for (guint i = 0; i < headroom->containers->len; i++) {
        const struct container *container = &g_array_index(headroom->containers, struct container, i);
        double room_bytes =
            container->limit_bytes - container_reserve_bytes(container) - container->used_at_first_bytes;
        if (room_bytes < least_room_bytes) {
            least_room_bytes = room_bytes;
            reserve_bytes = container_reserve_bytes(container);
        }
    }
    return reserve_bytes;
}

double headroom_total_bytes(const struct headroom *headroom)
{
    return headroom->at_first.total_bytes;
}

static bool is_under_pressure(const struct headroom *headroom)
{
    double elapsed_us = (double)(clock_now_ns() - headroom->start_ns) / NS_PER_US;
    double stalled_us = pressure("total=") - headroom->stalled_us;
    return stalled_us > FORGIVEN_STALL_US + STALLED_SHARE * elapsed_us ||
           pressure("avg10=") > 100 * STALLED_SHARE;
}

/* A stand-in for the board's files does not make this machine's memory any less real. */
static double real_room_bytes(void)
{
    struct system_memory real = system_memory_in("");
    return *sysroot ? real.available_bytes - system_reserve_bytes(real) : NAN;
}

struct room headroom_look(const struct headroom *headroom, double held_bytes)
{
    struct system_memory now = system_memory_in(sysroot);
    /* The kernel's count may lag, or miss what the driver takes, so what is held always counts. */
    double available_bytes = fmin(now.available_bytes, headroom->at_first.available_bytes - held_bytes);
    double reserve_bytes = system_reserve_bytes(headroom->at_first);
    struct room room = {.bytes = isnan(now.available_bytes) ? 0 : available_bytes - reserve_bytes};
    room.bytes = fmin(room.bytes, real_room_bytes());
    for (guint i = 0; i < headroom->containers->len; i++) {
        double bytes =
            container_room_bytes(&g_array_index(headroom->containers, struct container, i), held_bytes);
        if (bytes < room.bytes) {
            room.bytes = bytes;
            flags_add(&room.cause, FLAG_CONTAINER_LIMIT);
        }
    }
    room.unused_bytes = fmin(room.bytes, now.free_bytes - reserve_bytes);
    if (swapped_out_pages() > headroom->swapped_out_pages ||
        now.swap_free_bytes < headroom->at_first.swap_free_bytes)
        flags_add(&room.alarm, FLAG_SWAPPED);
    if (is_under_pressure(headroom))
        flags_add(&room.alarm, FLAG_MEMORY_PRESSURE);
    if (held_bytes > 0 && room.bytes < -JITTER_BYTES)
        flags_add(&room.alarm, FLAG_MEMORY_TAKEN);
    return room;
}

bool headroom_volunteer(struct trial *trial)
{
    static const char highest[] = "1000";
    int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    bool is_set = file >= 0 && write(file, highest, strlen(highest)) > 0;
    int cause = errno;
    if (file >= 0)
        close(file);
    return is_set ||
           trial_skip(trial,
                      "cannot write /proc/self/oom_score_adj (%s), so the kernel might kill another "
                      "program for this one's memory; run it outside this sandbox",
                      g_strerror(cause));
}
