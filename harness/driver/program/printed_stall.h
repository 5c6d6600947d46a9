/* Whether a program's printed figures stopped coming. docs/programs.md has the rule. */
#pragma once

#include "program/printed.h"

/* One execution, as far as its printing goes. */
struct printing_time {
    struct due_time due;
    int64_t start_ns;       /* of the program */
    int64_t first_frame_ns; /* 0 if it has no frames, like the next */
    int64_t last_frame_ns;
};

struct printed_stall {
    char *stall;      /* "latency was not printed for 1.50 s"; NULL if there was none */
    bool is_lone;     /* a figure came and then nothing, for too short a time to tell */
    bool is_buffered; /* the lines came in a few batches, which hides when they were printed */
};

/* Before printed_end_execution(). */
struct printed_stall printed_find_stall(const GPtrArray *printed, struct printing_time time);
