/*
 * A group-sequential test for `ab`, whose two sides take turns and are compared round by round. A look is a
 * round after which the rows are tested. docs/statistics.md has the method.
 */
#pragma once

#include "analysis/difference.h"

/* Whether the verdicts may change after this many of the planned rounds. */
bool pairs_is_look(int done, int rounds);

struct pair_row {
    const struct series *before;
    const struct series *after;    /* each has at least one repeat, numbered by its round */
    double threshold;              /* 0.05 for 5% */
    struct difference *difference; /* to be set */
};

/* Goes through every look that the rounds so far reach. */
void pairs_judge(const struct pair_row *rows, guint count, int rounds);
