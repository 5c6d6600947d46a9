#pragma once

#include "analysis/goal.h"
#include "cli/options.h"

/* Takes --deadline, --min-rate, --max-watts and --by into a goal, leaving what is not given as it is. */
bool goal_options_read(const struct invocation *invocation, struct goal *goal, GError **error);
