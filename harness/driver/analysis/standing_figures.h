/* A setting's figures for a goal, and whether they are valid. */
#pragma once

#include "analysis/estimate.h"
#include "analysis/goal_rows.h"
#include "analysis/standing.h"

/* All of a standing up to `is_confirmed`, but for its slowness. */
struct standing standing_figures_of(const struct result *result, const struct goal *goal,
                                    const struct goal_rows *rows, const struct kept_times *kept);
