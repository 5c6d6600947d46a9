/*
 * The search for a setting: first each mode's own dynamic and max, then the settings that the model chooses,
 * with few repeats each, then the best of them afresh, and last `max` again as a control. It keeps no memory
 * but the run's rows, so it can be resumed.
 */
#pragma once

#include "analysis/goal.h"
#include "run/schedule.h"

typedef struct tuner {
    struct goal goal;
    int budget;
    GArray *settings; /* struct setting: the route's, and then every one that may be tried */
    guint reference_count;
} Tuner;

struct tuner *tuner_new(const struct request *request, struct goal goal, int budget, GError **error);
void tuner_free(struct tuner *tuner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tuner, tuner_free)

/* The schedule's state is a struct tuner. */
bool schedule_next_of_tuner(struct schedule *schedule, struct step *step);

/* The most repeats that it may come to, beyond those of the route. */
int tuner_most_repeats(const struct tuner *tuner, const struct config *config);
