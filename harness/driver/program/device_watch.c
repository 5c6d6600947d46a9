#include "program/device_watch.h"

#include "program/descendants.h"
#include "protocol/trace_file.h"
#include "util/clock.h"

#include <string.h>

/* CUDA takes longer than this to start, and has the device open from then until its process ends. */
#define CUDA_START_NS (60 * NS_PER_MS)
#define LOOK_PERIOD_NS (15 * NS_PER_MS)
/* Once the GPU has been seen, only a DLA is left to find, and that stays open. */
#define SLOW_LOOK_PERIOD_NS (250 * NS_PER_MS)

#define GPU_DEVICES "/dev/(nvhost-.*gpu|nvgpu/|nvidia([0-9]|ctl)|dxg)"
#define DLA_DEVICES "/dev/nvhost-.*nvdla"

static bool has_tracer_variable(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/environ", (int)pid);
    g_autofree char *environment = NULL;
    gsize size_bytes = 0;
    /* A process that is ending has none left to show. */
    if (!g_file_get_contents(path, &environment, &size_bytes, NULL) || !size_bytes)
        return true;
    return memmem(environment, size_bytes, TRACE_LIBRARY_VARIABLE "=", strlen(TRACE_LIBRARY_VARIABLE "="));
}

/* What a zombie had open is denied to all but root, and is nothing. */
static bool has_ended(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", (int)pid);
    g_autofree char *command = NULL;
    gsize size_bytes = 0;
    return !g_file_get_contents(path, &command, &size_bytes, NULL) || !size_bytes;
}

static void look_at_process(struct device_watch *watch, pid_t pid)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", (int)pid);
    g_autoptr(GDir) descriptors = g_dir_open(folder, 0, NULL);
    bool is_denied = !descriptors;
    bool has_gpu = false;
    for (const char *name; descriptors && (name = g_dir_read_name(descriptors));) {
        g_autofree char *link = g_build_filename(folder, name, NULL);
        g_autoptr(GError) error = NULL;
        g_autofree char *target = g_file_read_link(link, &error);
        is_denied |= g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_ACCES);
        if (!target || !strstr(target, "/dev/"))
            continue;
        has_gpu |= g_regex_match_simple(GPU_DEVICES, target, 0, 0);
        watch->saw_dla |= g_regex_match_simple(DLA_DEVICES, target, 0, 0);
    }
    watch->was_blind |= is_denied && !has_ended(pid);
    watch->saw_gpu |= has_gpu;
    watch->saw_gpu_untraced |= has_gpu && !has_tracer_variable(pid);
}

static void look_at_service(struct device_watch *watch, struct service *service)
{
    enum gpu_hold hold = service_gpu_hold(service);
    watch->was_blind |= hold == GPU_HOLD_HIDDEN;
    if (hold != GPU_HELD)
        return;
    watch->saw_gpu = true;
    watch->saw_gpu_untraced = true;
    watch->saw_gpu_in_service = true;
}

/* Returns whether the look is late and any may have ended since the last, even one that was never seen. */
static bool look_at_descendants(struct device_watch *watch, bool is_late)
{
    g_autoptr(GArray) descendants = descendants_list();
    uint64_t checksum = 0;
    bool any_has_ended = false;
    for (guint i = 0; i < descendants->len; i++) {
        const struct process_stat *descendant = &g_array_index(descendants, struct process_stat, i);
        look_at_process(watch, descendant->pid);
        any_has_ended |= is_late && has_ended(descendant->pid);
        checksum += (uint64_t)(descendant->pid + descendant->children_faults);
    }
    bool have_changed = checksum != watch->processes_checksum;
    watch->processes_checksum = checksum;
    return is_late && (any_has_ended || have_changed);
}

void device_watch_look(struct device_watch *watch, struct service *service)
{
    int64_t now_ns = clock_now_ns();
    int64_t since_ns = now_ns - watch->looked_ns;
    if (since_ns < (watch->saw_gpu ? SLOW_LOOK_PERIOD_NS : LOOK_PERIOD_NS))
        return;
    bool is_late = watch->looked_ns && !watch->saw_gpu && since_ns > CUDA_START_NS;
    watch->looked_ns = now_ns;
    if (service && !watch->saw_gpu_in_service)
        look_at_service(watch, service);
    /* A program that fell back loads the CPU and makes looks late. What still runs has hidden nothing. */
    bool may_have_lost_one = look_at_descendants(watch, is_late);
    watch->was_blind |= may_have_lost_one || (is_late && service);
}
