/* Many runs of one board in time order, with only what a trend needs kept of each. */
#pragma once

#include "analysis/gate.h"
#include "analysis/shifts.h"

struct trend_point {
    guint run;
    double median;
    double ci_low;
    double ci_high;
};

/* One row through time. */
struct trend {
    struct row_key key; /* first, so that a trend can serve as its own hash key */
    const char *case_name;
    const char *unit;
    bool is_period;
    int direction;
    GArray *points; /* struct trend_point */
    GArray *levels; /* struct level, one for each point */
    GArray *shifts; /* struct shift, which count points, not runs */
};

/* A run in which figures were lost or are not valid, and so are no points of their trends. */
struct invalid_run {
    guint run;
    const char *case_name;
    enum flag fault;
};

typedef struct history {
    GPtrArray *runs;      /* struct run, without their series */
    GPtrArray *trends;    /* struct trend; those with the largest shifts first */
    GArray *invalid_runs; /* struct invalid_run: at most one for each run, in order */
    const char *order;    /* a sentence on how the runs were put in order */
} History;

/* Takes the runs' paths in time order. */
struct history *history_make(const GPtrArray *paths, const struct gate *gate, double least_change,
                             GError **error);
void history_free(struct history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

const struct run *history_run_at(const struct history *history, const struct trend *trend, guint point);

/* What differs between the runs on either side of a shift. */
char *history_what_changed(const struct history *history, const struct trend *trend,
                           const struct shift *shift);
