#include "program/descendants.h"

#include "util/folder.h"
#include "util/text.h"

#include <stdbool.h>
#include <string.h>
#include <unistd.h>

/* Of /proc/PID/stat, counted from the state, which follows the name. */
enum {
    PARENT_FIELD = 1,
    CHILDREN_FAULTS_FIELD = 8,
    FIRST_TIME_FIELD = 11,
    LAST_TIME_FIELD = 14
};

struct process {
    struct descendant own;
    pid_t parent;
};

static bool read_process(const char *pid, struct process *process)
{
    g_autofree char *path = g_build_filename("/proc", pid, "stat", NULL);
    g_autofree char *stat = NULL;
    if (!g_ascii_isdigit(*pid) || !g_file_get_contents(path, &stat, NULL, NULL) || !strrchr(stat, ')'))
        return false;
    g_auto(GStrv) fields = text_split(strrchr(stat, ')') + 1, " ");
    if (g_strv_length(fields) <= LAST_TIME_FIELD)
        return false;
    double ticks = 0;
    for (int field = FIRST_TIME_FIELD; field <= LAST_TIME_FIELD; field++)
        ticks += g_ascii_strtod(fields[field], NULL);
    process->own.pid = (pid_t)g_ascii_strtoll(pid, NULL, 10);
    process->own.cpu_s = ticks / (double)sysconf(_SC_CLK_TCK);
    process->own.children_faults = g_ascii_strtoull(fields[CHILDREN_FAULTS_FIELD], NULL, 10);
    process->parent = (pid_t)g_ascii_strtoll(fields[PARENT_FIELD], NULL, 10);
    return true;
}

/* Each process is taken once, so that ids that are reused meanwhile cannot make a loop. */
static void take_children(GArray *descendants, GArray *processes, pid_t parent)
{
    for (guint i = 0; i < processes->len; i++) {
        struct process *process = &g_array_index(processes, struct process, i);
        if (process->parent != parent)
            continue;
        g_array_append_val(descendants, process->own);
        process->parent = -1;
    }
}

GArray *descendants_list(void)
{
    g_autoptr(GPtrArray) names = folder_list("/proc");
    g_autoptr(GArray) processes = g_array_new(FALSE, FALSE, sizeof(struct process));
    for (guint i = 0; i < names->len; i++) {
        struct process process;
        if (read_process(names->pdata[i], &process))
            g_array_append_val(processes, process);
    }
    GArray *descendants = g_array_new(FALSE, FALSE, sizeof(struct descendant));
    take_children(descendants, processes, getpid());
    for (guint i = 0; i < descendants->len; i++)
        take_children(descendants, processes, g_array_index(descendants, struct descendant, i).pid);
    return descendants;
}
