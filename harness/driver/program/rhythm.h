/*
 * Whether events come at one steady pace. A frame may hold several waits that look alike, and then only their
 * spacing gives them away: the gaps are very unequal, or go long and short in a pattern.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct rhythm {
    double period_ns; /* the median gap */
    bool is_even;
    guint pattern_length;     /* how many gaps a pattern among them has; 0 if there is none */
    double pattern_period_ns; /* and how long it lasts */
};

/* Takes an array of double with at least two times, in order. Several threads must keep a stricter pace. */
struct rhythm rhythm_of(const GArray *times_ns, bool has_several_threads);
