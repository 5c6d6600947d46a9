/* Whether every frame gives the GPU the same work, as a graph needs. */
#pragma once

#include "program/activity.h"

/* The share of the `frame_count` frames between those times whose kernels or sizes differ from the one
 * before. */
double frame_changes_share(const struct activity *activity, int64_t from_ns, int64_t until_ns,
                           guint frame_count);
