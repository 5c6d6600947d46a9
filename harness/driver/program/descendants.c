#include "program/descendants.h"

#include <unistd.h>

/* Each process is taken once, so that ids that are reused meanwhile cannot make a loop. */
static void take_children(GArray *descendants, GArray *processes, pid_t parent)
{
    for (guint i = 0; i < processes->len; i++) {
        struct process_stat *process = &g_array_index(processes, struct process_stat, i);
        if (process->parent != parent)
            continue;
        g_array_append_val(descendants, *process);
        process->parent = -1;
    }
}

GArray *descendants_list(void)
{
    g_autoptr(GArray) processes = processes_read_all("/proc");
    GArray *descendants = g_array_new(FALSE, FALSE, sizeof(struct process_stat));
    take_children(descendants, processes, getpid());
    for (guint i = 0; i < descendants->len; i++)
        take_children(descendants, processes, g_array_index(descendants, struct process_stat, i).pid);
    return descendants;
}
