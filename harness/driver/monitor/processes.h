/* What the kernel says of each process. `proc` is where /proc lies, which for the board is under --sysroot.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum {
    PROCESS_NAME_BYTES = 15 /* the kernel cuts a name to this */
};

struct process_stat {
    pid_t pid;
    pid_t parent;
    char name[PROCESS_NAME_BYTES + 1]; /* never its arguments, which may hold secrets */
    bool has_ended;                    /* and waits for its parent */
    bool is_kernel_thread;
    int64_t start_ticks; /* tells it from an earlier process with the same id */
    int64_t page_faults;
    int64_t children_faults; /* of those that it has waited for; each has had some */
    double own_cpu_s;
    double children_cpu_s; /* of those that it has waited for */
};

enum gpu_hold {
    GPU_NOT_HELD,
    GPU_HOLD_HIDDEN, /* only root and its own user see what a process has open */
    GPU_HELD
};

/* An array of pid_t. */
GArray *processes_list(const char *proc);

/* False if it is gone. */
bool processes_read(const char *proc, pid_t pid, struct process_stat *stat);

/* An array of struct process_stat. */
GArray *processes_read_all(const char *proc);

/* The start of one of its short files; false if that cannot be read. */
bool processes_read_file(const char *proc, pid_t pid, const char *name, char *text, size_t size_bytes);

enum gpu_hold processes_gpu_hold(const char *proc, pid_t pid);
