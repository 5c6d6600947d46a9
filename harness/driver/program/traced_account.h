/* The account of a traced execution's typical frame, with the cost of tracing still in it. */
#pragma once

#include "program/account.h"
#include "program/activity.h"

enum {
    FEWEST_ACCOUNTED_FRAMES = 3
};

/* A new array of those struct frame_span that the activity covers, in order. */
GArray *frames_covered(const GArray *spans, const struct activity *activity);

/* A new array of the same spans, the shortest first. */
GArray *frames_by_length(const GArray *spans);

/* Takes FEWEST_ACCOUNTED_FRAMES or more covered frames. */
struct account traced_account(const struct activity *activity, const GArray *spans, bool are_periods);
