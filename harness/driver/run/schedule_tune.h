/*
 * The order of a search for a setting. It has four stages:
 *   references     each mode's own dynamic and max, with full repeats
 *   trials         the candidates that the model chooses, with few repeats each
 *   confirmations  the best settings afresh, since the best of many trials is partly luck
 *   control        `max` again, to show whether the program's speed has drifted
 * A repeat's number tells its stage, so the search needs no memory but the run's rows, and can be resumed.
 */
#pragma once

#include "run/schedule.h"
#include "run/tuner.h"

/* The schedule's state is a struct tuner, and its request has one subject. */
bool schedule_next_of_tuner(struct schedule *schedule, struct step *step);

/* The most repeats that it may come to, beyond those of the route. */
int tuner_most_repeats(const struct tuner *tuner, const struct config *config);
