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
    int64_t longest_before_last_ns; /* of the gaps */
    GArray *pauses; /* the first of the gaps that are long enough to matter; NULL if there is none */
};

void cadence_add(struct cadence *cadence, int64_t at_ns);
void cadence_clear(struct cadence *cadence);

/* The time in which they were due. */
struct due_time {
    int64_t from_ns;           /* 0 if all before the first is start-up */
    int64_t until_ns;          /* 0 if the program may stop when it likes */
    int64_t max_pause_ns;      /* what the user allows; 0 to go by the usual gap */
    bool may_end_with_summary; /* which is not due before the clean-up is done */
};

/* The longest silence if that is a stall, or else 0. It takes two or more to tell. */
int64_t cadence_stall_ns(const struct cadence *cadence, struct due_time due);

/* Whether pauses like the longest recur evenly from the start to the end. */
bool cadence_comes_in_bursts(const struct cadence *cadence, struct due_time due);

/* The longest of these times if that is a stall, or else 0. A frame that freezes is no rest between bursts.
 */
int64_t cadence_freeze_ns(const struct histogram *times, struct due_time due);

/* Whether one of several cameras came up too late for that to be start-up. */
bool cadence_starts_late(const struct cadence *cadence, int64_t siblings_first_ns);

/* What to go by, for a gap that a timer keeps: it is late as soon as a second turn is missed. */
double cadence_gap_of_a_timer_ns(double gap_ns);

/* Whether a silence is too long beside a usual gap. */
bool cadence_is_too_long(int64_t silence_ns, double usual_gap_ns, int64_t watched_ns, struct due_time due);

/* The silence before the first and after the last, where it is more than the wait for the next would be. */
int64_t cadence_idle_ends_ns(const struct cadence *cadence, struct due_time due);
