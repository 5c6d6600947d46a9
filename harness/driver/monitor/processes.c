#include "monitor/processes.h"

#include "util/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define GPU_DEVICES "^/dev/(nvhost-.*gpu|nvgpu/|nvidia[0-9])"

/* Of /proc/PID/stat, counted from the state, which follows the name. */
enum {
    PARENT_FIELD = 1,
    FLAGS_FIELD = 6,
    MINOR_FAULTS_FIELD = 7,
    CHILDREN_MINOR_FAULTS_FIELD = 8,
    MAJOR_FAULTS_FIELD = 9,
    USER_FIELD = 11,
    SYSTEM_FIELD = 12,
    CHILDREN_USER_FIELD = 13,
    CHILDREN_SYSTEM_FIELD = 14,
    START_FIELD = 19,
    FIELD_COUNT = 20
};

enum {
    KERNEL_THREAD_FLAG = 0x200000
};

GArray *processes_list(const char *proc)
{
    GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autoptr(GDir) dir = g_dir_open(proc, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        pid_t pid = (pid_t)strtol(name, NULL, 10);
        if (pid > 0)
            g_array_append_val(pids, pid);
    }
    return pids;
}

bool processes_read_file(const char *proc, pid_t pid, const char *name, char *text, size_t size_bytes)
{
    g_autofree char *path = g_strdup_printf("%s/%d/%s", proc, (int)pid, name);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t length = read(fd, text, size_bytes - 1);
    close(fd);
    text[MAX(length, 0)] = '\0';
    return length > 0;
}

/* Ticks are 10 ms, too coarse for a short window. The clock of a process is exact, and anyone may read it. */
static void refine_own_cpu(struct process_stat *stat)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(stat->pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
        stat->own_cpu_s = (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

bool processes_read(const char *proc, pid_t pid, struct process_stat *stat)
{
    char text[1024];
    if (!processes_read_file(proc, pid, "stat", text, sizeof text))
        return false;
    /* The name may itself hold blanks and brackets. */
    const char *name_start = strchr(text, '(');
    char *name_end = strrchr(text, ')');
    if (!name_start || !name_end || name_end < name_start || strlen(name_end) < strlen(") S"))
        return false;
    char state = name_end[2];
    int64_t fields[FIELD_COUNT] = {0};
    char *next = name_end + strlen(") S");
    for (int field = PARENT_FIELD; field < FIELD_COUNT; field++)
        fields[field] = g_ascii_strtoll(next, &next, 10);

    double tick_s = 1.0 / (double)sysconf(_SC_CLK_TCK);
    *stat = (struct process_stat){
        .pid = pid,
        .parent = (pid_t)fields[PARENT_FIELD],
        .has_ended = state == 'Z',
        .is_kernel_thread = (fields[FLAGS_FIELD] & KERNEL_THREAD_FLAG) != 0,
        .start_ticks = fields[START_FIELD],
        .page_faults = fields[MINOR_FAULTS_FIELD] + fields[MAJOR_FAULTS_FIELD],
        .children_faults = fields[CHILDREN_MINOR_FAULTS_FIELD],
        .own_cpu_s = (double)(fields[USER_FIELD] + fields[SYSTEM_FIELD]) * tick_s,
        .children_cpu_s = (double)(fields[CHILDREN_USER_FIELD] + fields[CHILDREN_SYSTEM_FIELD]) * tick_s};
    *name_end = '\0';
    g_strlcpy(stat->name, name_start + 1, sizeof stat->name);
    if (text_equal(proc, "/proc"))
        refine_own_cpu(stat);
    return true;
}

GArray *processes_read_all(const char *proc)
{
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(struct process_stat));
    g_autoptr(GArray) pids = processes_list(proc);
    for (guint i = 0; i < pids->len; i++) {
        struct process_stat stat;
        if (processes_read(proc, g_array_index(pids, pid_t, i), &stat))
            g_array_append_val(processes, stat);
    }
    return processes;
}

enum gpu_hold processes_gpu_hold(const char *proc, pid_t pid)
{
    g_autofree char *folder = g_strdup_printf("%s/%d/fd", proc, (int)pid);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) descriptors = g_dir_open(folder, 0, &error);
    bool is_denied = g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_ACCES);
    for (const char *name; descriptors && (name = g_dir_read_name(descriptors));) {
        g_autofree char *link = g_build_filename(folder, name, NULL);
        g_clear_error(&error);
        g_autofree char *target = g_file_read_link(link, &error);
        is_denied |= g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_ACCES);
        if (target && g_str_has_prefix(target, "/dev/nv") && g_regex_match_simple(GPU_DEVICES, target, 0, 0))
            return GPU_HELD;
    }
    return is_denied ? GPU_HOLD_HIDDEN : GPU_NOT_HELD;
}
