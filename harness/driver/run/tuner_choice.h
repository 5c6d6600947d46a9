/* Chooses from the standings so far which setting a search measures next. Each choice is NULL if there is
 * none. */
#pragma once

#include "analysis/standings.h"
#include "run/tuner.h"

enum {
    TUNER_MOST_CONFIRMED = 4
};

/* The candidate that the model of analysis/search.h expects the most of. */
const struct setting *tuner_choose_trial(const struct tuner *tuner, const struct config *config,
                                         const struct standings *standings);

/*
 * The cheapest setting that looks as if it would meet the goal and beat the recommended one. While none is
 * recommended, the one with the most headroom is taken if none looks so, and for the last confirmation.
 */
const struct setting *tuner_choose_confirmation(const struct tuner *tuner, const struct config *config,
                                                const struct standings *standings, int confirmed_count);

/* The first `max` that gave figures, unless its confirmation has already measured it a second time. */
const struct setting *tuner_choose_control(const struct tuner *tuner, const struct standings *standings);
