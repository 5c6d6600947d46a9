#include "measure/headroom.h"

#include "util/kernel_counts.h"
#include "util/ram_limits.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* Reclaiming clean cache stalls a little too. Beyond this share of the time, programs are kept waiting. */
#define STALLED_SHARE 0.1
#define FORGIVEN_STALL_US 100e3
/* Available memory moves by this much by itself. */
#define JITTER_BYTES (16.0 * MIB)
/* With fewer free pages than this, the kernel may begin to reclaim. */
#define LEAST_FREE_BYTES (128.0 * MIB)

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

static char *read_in_sysroot(const char *name)
{
    g_autofree char *path = g_strconcat(sysroot, "/", name, NULL);
    return kernel_counts_read(path);
}

static double swapped_out_pages(void)
{
    g_autofree char *counts = read_in_sysroot("proc/vmstat");
    return kernel_count(counts, "pswpout");
}

/* From the first line, which is of the time that some task waited. NaN if the kernel does not count that. */
static double pressure(const char *key)
{
    g_autofree char *text = read_in_sysroot("proc/pressure/memory");
    const char *at = text ? strstr(text, key) : NULL;
    return at ? g_ascii_strtod(at + strlen(key), NULL) : NAN;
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
    *headroom = (struct headroom){clock_now_ns(), memory, swapped_out_pages(), pressure("total="),
                                  containers_find(sysroot)};
    return headroom;
}

void headroom_free(struct headroom *headroom)
{
    if (headroom)
        g_array_unref(headroom->containers);
    g_free(headroom);
}

/* Whether a GPU's memory counts against a cgroup depends on the driver. The limit is kept to either way. */
static double room_while_holding(const struct container *container, double held_bytes)
{
    double used_bytes = container_used_bytes(container);
    bool is_counted = used_bytes - container->used_at_first_bytes >= held_bytes / 2;
    double base_bytes = is_counted ? container->used_at_first_bytes : used_bytes;
    return container_room_bytes(container, fmax(used_bytes, base_bytes + held_bytes));
}

double headroom_reserve_bytes(const struct headroom *headroom)
{
    return ram_nearest_bound(headroom->at_first, headroom->containers).reserve_bytes;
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
            room_while_holding(&g_array_index(headroom->containers, struct container, i), held_bytes);
        if (bytes < room.bytes) {
            room.bytes = bytes;
            flags_add(&room.cause, FLAG_CONTAINER_LIMIT);
        }
    }
    room.unused_bytes = fmin(room.bytes, now.free_bytes - LEAST_FREE_BYTES);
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
    return ram_volunteer() ||
           trial_skip(trial,
                      "cannot write /proc/self/oom_score_adj (%s), so the kernel might kill another "
                      "program for this one's memory; run it outside this sandbox",
                      g_strerror(errno));
}
