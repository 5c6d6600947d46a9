/*
 * A whole machine drifts between two runs by more than the repeats within either show. The rows that stayed
 * within their thresholds reveal by how much, and every row's error is widened to match.
 */
#pragma once

#include "analysis/difference.h"

/* Sets each one's drift_factor and widens its error. Returns whether there was any drift. */
bool differences_allow_for_drift(struct difference *const *differences, guint count);

/* The allowance is the lesser of two rules, so a row has passed a test if it has under either. */
enum widening {
    WIDEN_BY_FACTOR, /* multiplies the variance by the drift factor */
    WIDEN_TO_FLOOR   /* raises the error to a share of the margin */
};

double drift_widened_variance(const struct difference *difference, double variance, enum widening widening);
