/*
 * Release 0.2.0 stored one figure for ranges of several names, and one for the several matches of a printed
 * line. Against such a baseline, a run's figures are pooled in the same way where that can be done.
 */
#pragma once

#include "program/frames.h"
#include "store/run.h"

/* A new series that stands for `now` beside `old`; NULL if `now` does so as it is, or nothing can. */
struct series *pooled_like(const struct series *old, const struct series *now);

/* Whether `old` is a pooled figure that cannot be made again from the run's. */
bool pooled_beyond_repair(const struct series *old, const struct series *now);

/*
 * What the run has stored otherwise than these figures of a further repeat would be; NULL if they can be
 * added to it. `printed` holds struct printed_figure.
 */
const char *pooled_otherwise(const struct run *run, const struct frames *frames, const GPtrArray *printed);
