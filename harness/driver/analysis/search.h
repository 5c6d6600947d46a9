/*
 * Chooses the next clocks to try, by Bayesian optimisation: the point with the greatest expected improvement
 * under a surrogate of those that were measured. docs/guides/setting.md has the method.
 */
#pragma once

#include "analysis/trial_point.h"

/* Each is NaN where not given. With a deadline or a rate the least energy is sought, and otherwise the least
 * time. */
struct search_limits {
    double deadline_ns;
    double max_watts;
    double min_rate;
};

/* The index of a point that is not spent, or -1. */
int search_next(const struct trial_point *points, guint count, struct search_limits limits, guint32 seed);
