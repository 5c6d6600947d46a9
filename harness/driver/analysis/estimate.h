/* A row's figure as a goal takes it: from the repeats that count, and for a deadline by its tail. */
#pragma once

#include "store/run.h"
#include "store/side_file.h"

/* Each is NaN where unknown. */
struct estimate {
    double value;
    double mean;         /* of the repeats */
    double worst_repeat; /* the highest of a time or of watts, and the lowest of a rate */
    double worst_end;    /* of its 95% interval, likewise */
    guint repeat_count;
    bool is_confirmed; /* by a tuning run's fresh repeats, which then count alone */
};

/* Takes NULL. */
struct estimate estimate_of(const struct series *series);

/* The times of single frames that a run has kept, by row and repeat. */
typedef struct kept_times KeptTimes;
struct kept_times *kept_times_load(const struct run *run);
void kept_times_free(struct kept_times *kept);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeptTimes, kept_times_free)

/*
 * The 99th percentile of all frames in the repeats that count. `tails` has each repeat's own, and `metric` is
 * the row whose times were kept. Without those times no repeat's percentile may be late, which is stricter.
 */
struct estimate estimate_of_tail(const struct series *tails, const char *metric,
                                 const struct kept_times *kept);
