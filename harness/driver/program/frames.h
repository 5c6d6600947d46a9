/* The figures of one execution's frames. */
#pragma once

#include "program/frame_tally.h"
#include "program/program.h"

/* Of the frames of one name. The times are NaN for a name whose frames had stopped before the window. */
struct frame_figures {
    char *name;
    uint64_t count;
    double min_ns;
    double p50_ns;
    double p99_ns;
    double p999_ns;
    double max_ns;
    double first_frame_ns;
    double per_s;
    double missed;
    GArray *sample_ns; /* double: at evenly spaced ranks */
};

/* What the tracer saw of the frames that launched GPU work; see struct frame_waits. */
struct wait_counts {
    uint64_t with_work;
    uint64_t unwaited;
    uint64_t outlasted;
    double work_ns;
};

struct frames {
    char *failure; /* why there are no figures, with a remedy; NULL if there are */
    GArray *kinds; /* struct frame_figures, by name; NULL if there are no figures */
    /* Each figure of the name that did worst in it, since ranges of different names are never pooled. */
    struct frame_figures worst;
    int64_t from_ns; /* the time that the rate is of */
    int64_t until_ns;
    int64_t last_end_ns;   /* of the frames that count */
    int64_t latest_end_ns; /* of any frame */
    char *stall;           /* "no frame ended for 1.50 s"; NULL if there was none */
    struct wait_counts waits;
};

struct frames frames_of_tally(const struct frame_tally *tally, const char *pattern, struct due_time due);
void frames_clear(struct frames *frames);

/* Whether the range ends before the GPU work that is launched in it does, which only a trace can show. */
bool frames_leave_work_pending(const struct frames *traced, const struct frames *untraced);
