/* One execution of the user's program: no shell, no input, its output in a log, and nothing left running. */
#pragma once

#include "program/device_watch.h"
#include "program/frames.h"
#include "protocol/flags.h"
#include "util/folder.h"

struct execution_spec {
    const struct program *program;
    const struct folder *folder;  /* the run's, for program.log */
    const char *heading;          /* in that log, or NULL */
    GPtrArray *printed;           /* struct printed_figure, to add to; or NULL */
    const char *const *variables; /* name, value, ..., NULL: added to its environment. May be NULL */
    bool as_root;                 /* otherwise under sudo it runs as the user who asked */
    struct device_watch *devices; /* to look for them meanwhile; or NULL */
};

typedef struct execution {
    int64_t start_ns;
    int64_t end_ns;
    /* The part that counts: all of it, unless the program has a window or frames. */
    int64_t from_ns;
    int64_t until_ns;
    struct frames frames;
    char *failure;      /* how it ended, if not as it should */
    bool was_stopped;   /* by jetmark, at the time-out or on a signal */
    struct flags flags; /* what went wrong although it ended well */
    char *stall;        /* the words for that flag, or NULL */
} Execution;

/* A signal to jetmark ends it too. */
struct execution execution_run(const struct execution_spec *spec);
void execution_clear(struct execution *execution);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Execution, execution_clear)
