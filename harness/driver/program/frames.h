/* The figures of one execution's frames. */
#pragma once

#include "program/frame_tally.h"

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
    GArray *sample_ns;           /* double: at evenly spaced ranks */
    struct speed_course *course; /* NULL unless these are the figures of a name that had frames */
};

/* What the tracer saw of the frames that launched GPU work; see struct frame_waits. */
struct wait_counts {
    uint64_t with_work;
    uint64_t unwaited;
    uint64_t outlasted;
    double work_ns;
};

struct stage_figures {
    char *name;
    uint64_t count;
    double p50_ns;
    double p99_ns;
    double per_s;
    double busy_percent;        /* of the time, for each of the threads that work on it */
    double thread_busy_percent; /* the same with their work on other stages; 0 if that is not known */
};

/* What the payloads of the stages' NVTX ranges are good for. */
enum numbering {
    NUMBERING_UNSOUGHT, /* the stages are no ranges, or there are none */
    NUMBERING_FOLLOWED,
    NUMBERING_ABSENT,
    NUMBERING_REPEATED,
    NUMBERING_UNMATCHED,
    NUMBERING_OUT_OF_ORDER,
    NUMBERING_TOO_FEW,
    NUMBERING_COUNT
};

/* What is known of a program that works in stages. */
struct pipeline {
    GArray *stages;                  /* struct stage_figures, in order; NULL if there are none */
    struct frame_figures end_to_end; /* its count is 0 if frames could not be followed through */
    bool knows_drops;
    double dropped_percent;
    enum numbering numbering;
};

struct frames {
    char *failure; /* why there are no figures, with a remedy; NULL if there are */
    GArray *kinds; /* struct frame_figures, by name; NULL if there are no figures */
    /* Each figure of the name that did worst in it, since ranges of different names are never pooled. */
    struct frame_figures worst;
    GArray *latest;  /* struct frame_span, in no order: the last frames of the name with the longest median */
    int64_t from_ns; /* the time that the rate is of */
    int64_t until_ns;
    int64_t last_end_ns;   /* of the frames that count */
    int64_t latest_end_ns; /* of any frame */
    char *stall;           /* "no frame ended for 1.50 s"; NULL if there was none */
    struct wait_counts waits;
    bool are_periods;      /* their times are from one frame's end to the next one's, and so no latencies */
    bool may_go_unfetched; /* they end where the program may take them or not, as in an appsink */
    char *origin;          /* what was taken for a frame, to follow "A frame is"; NULL if the user named it */
    struct pipeline pipeline;
    int64_t loop_began_ns; /* of a loop in the waits for the GPU, also where no frames were asked for; or 0 */
};

struct frames frames_of_tally(const struct frame_tally *tally, const char *pattern, struct due_time due);
/* The figures of any times, but for the name, the rate and the frames missed. The histogram must not be
 * empty. */
struct frame_figures frame_figures_of_times(const struct histogram *times);

/* An empty array that owns its struct stage_figures. */
GArray *stages_new(void);

/* Puts another source's frames in the place of these. What these know of a pipeline stays. */
void frames_take_over(struct frames *frames, struct frames own);

void frames_clear(struct frames *frames);

/* Whether the range ends before the GPU work that is launched in it does, which only a trace can show. */
bool frames_leave_work_pending(const struct frames *traced, const struct frames *untraced);
