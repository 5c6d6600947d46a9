/* When frames or printed figures came, and whether they stalled. docs/programs.md has the rule. */
#pragma once

#include "stats/histogram.h"

#include <glib.h>
#include <stdbool.h>

/* It starts as all zeroes. */
struct cadence {
    uint64_t count;
    int64_t first_ns;
    int64_t last_ns;
    struct histogram gaps;
    GArray *pauses; /* the first of the gaps that are long enough to matter; NULL if there is none */
};

void cadence_add(struct cadence *cadence, int64_t at_ns);
void cadence_clear(struct cadence *cadence);

/* The time in which they were due. */
struct due_time {
    int64_t from_ns;      /* 0 if all before the first is start-up */
    int64_t until_ns;     /* 0 if the program may stop when it likes */
    int64_t max_pause_ns; /* what the user allows; 0 to go by the usual gap */
};

/* The longest silence if that is a stall, or else 0. It takes two or more to tell. */
int64_t cadence_stall_ns(const struct cadence *cadence, struct due_time due);

/* Whether a silence is too long beside a usual gap. */
bool cadence_is_too_long(int64_t silence_ns, double usual_gap_ns, int64_t watched_ns, struct due_time due);

/* The silence before the first and after the last, where it is more than the wait for the next would be. */
int64_t cadence_idle_ends_ns(const struct cadence *cadence, struct due_time due);
