/*
 * value = end + a exp(-t / fast) + b exp(-t / slow), or the same with one term. For given time constants that
 * is linear least squares, so the time constants are tried on a grid.
 */
#pragma once

#include "store/course.h"

struct decay {
    double end_value;
    double amplitudes[2];       /* at the first point; the second is 0 for one term */
    double time_constants_s[2]; /* the slower first */
    double squared_error;
    double end_variance; /* for a noise of 1, and these time constants */
};

/* An array of struct decay with that many terms, for each choice of time constants between those two. */
GArray *decays_through(const GArray *points, int term_count, double shortest_s, double longest_s);

/* The same with two terms, of which the slower has that time constant. */
GArray *decays_beside(const GArray *points, double slow_s, double shortest_s, double longest_s);

/* The one with the least error, of an array that is not empty. */
const struct decay *decays_best(const GArray *decays);

double decay_value(const struct decay *decay, double since_first_point_s);
