/* What became of one execution of the user's program: its times, its frames, and what went wrong. */
#pragma once

#include "program/memory_death.h"
#include "program/supervisor.h"
#include "program/watch.h"
#include "protocol/flags.h"
#include "util/process.h"

typedef struct execution {
    int64_t start_ns;
    int64_t end_ns;
    /* The part that counts: all of it, unless the program has a window or frames. */
    int64_t from_ns;
    int64_t until_ns;
    int64_t window_end_ns; /* of the time measured, whenever the last frame was */
    struct frames frames;
    char *failure;      /* how it ended, if not as it should */
    bool was_stopped;   /* by jetmark, at the time-out or on a signal */
    struct flags flags; /* what went wrong although it ended well */
    char *stall;        /* the words for that flag, or NULL */
    enum memory_death memory_death;
    /* Of the whole execution, and without its service. */
    double cpu_s;
    int64_t largest_process_bytes;
} Execution;

/* From what the watch saw, how the supervisor ended, and what it reported of the program. */
struct execution execution_conclude(struct watch *watch, const struct process_result *result,
                                    const struct supervisor_report *report);
void execution_clear(struct execution *execution);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Execution, execution_clear)
