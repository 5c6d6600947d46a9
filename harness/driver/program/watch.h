/* Follows a program while it runs: reads what it prints, opens and ends the time measured, and times it out.
 */
#pragma once

#include "program/death_notice.h"
#include "program/device_watch.h"
#include "program/frame_source.h"
#include "program/known_tools.h"
#include "program/line_reader.h"
#include "program/log.h"
#include "util/folder.h"

struct execution_spec {
    const struct program *program;
    const struct folder *folder;    /* the run's, for program.log */
    const char *heading;            /* in that log, or NULL */
    GPtrArray *printed;             /* struct printed_figure, to add to; or NULL */
    const char *const *variables;   /* name, value, ..., NULL: added to its environment. May be NULL */
    bool as_root;                   /* otherwise under sudo it runs as the user who asked */
    bool looks_for_a_loop;          /* although no frames are asked for */
    struct device_watch *devices;   /* to look for them meanwhile; or NULL */
    void (*on_tick)(void *context); /* called often while it runs; or NULL */
    void *tick_context;
};

enum {
    OUTPUT_COUNT = 2 /* standard output and standard error */
};

struct watch {
    const struct execution_spec *spec;
    struct log log;
    GPtrArray *frame_sources; /* struct frame_source */
    struct line_reader lines[OUTPUT_COUNT];
    struct tool_reader tools[OUTPUT_COUNT];
    int64_t read_ns; /* when the output in hand came */

    /* The window: the time that is measured. Each is FRAME_NEVER until it is known. */
    int64_t from_ns;
    int64_t until_ns;
    bool sent_ctrl_c; /* at the window's end */
    int64_t give_up_ns;
    bool timed_out;

    enum death_notice death; /* the gravest that a launcher printed */
    int64_t memory_deaths_before;
};

/* False, with nothing to end, if the log or a source of frames cannot be opened. */
bool watch_begin(struct watch *watch, const struct execution_spec *spec, GError **error);

/* The callbacks of a struct process_spec whose context is the watch. */
void watch_take_output(int stream, const char *bytes, size_t size_bytes, void *context);
int watch_take_tick(void *context);

/* Once the program has ended, in this order. */
void watch_take_last_lines(struct watch *watch);
struct frames watch_take_frames(struct watch *watch, struct due_time due);
void watch_end(struct watch *watch, bool has_failed);
