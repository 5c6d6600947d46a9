/*
 * The rate that a setting must keep up, since one that drops frames can still be quick with the rest.
 * docs/guides/setting.md has the rule.
 */
#pragma once

#include "analysis/goal.h"
#include "analysis/standing.h"

/* A rate this near the floor has reached it: a 30 fps camera may well give 29.7. */
#define RATE_SLACK 0.02

enum floor_source {
    FLOOR_NONE,
    FLOOR_GIVEN,
    FLOOR_OWN_PACE, /* set by the program's input, such as a camera */
    FLOOR_DEADLINE, /* one frame a deadline */
    FLOOR_BEST_RATE /* no setting within the watts reaches one frame a deadline */
};

struct rate_floor {
    enum floor_source source;
    double per_s; /* NaN if there is none */
};

/* Takes an array of struct standing, with their figures and assessments. */
struct rate_floor rate_floor_of(const struct goal *goal, const GArray *standings);
