/*
 * A way of learning when a program's frames begin and end, for one execution. A source puts its frames into
 * a struct frame_tally, so that all sources share one set of figures and stall rules.
 */
#pragma once

#include "program/frames.h"
#include "program/program.h"

/* Takes text as if the program had printed it. Stream 0 is standard output, and 1 standard error. */
struct program_output {
    void (*take)(int stream, const char *bytes, size_t size_bytes, void *context);
    void *context;
};

/* A source's own struct begins with this. */
struct frame_source {
    /* Optional. Takes over the program's environment, and returns it with what the source needs there. */
    char **(*extend_environment)(struct frame_source *source, char **environment);
    /* No frame counts until this is called. `end_ns` may be FRAME_NEVER. */
    void (*set_window)(struct frame_source *source, int64_t start_ns, int64_t end_ns);
    /* Optional. Called for each line that the program prints, with the time at which it was read. */
    void (*take_line)(struct frame_source *source, const char *line, int64_t read_ns);
    /* Optional. Called often while the program runs, and once after it has ended. */
    void (*catch_up)(struct frame_source *source);
    /* Called once the program has ended. Fills in what it knows of the frames, and frees the source. */
    void (*finish)(struct frame_source *source, struct due_time due, struct frames *frames);
};
