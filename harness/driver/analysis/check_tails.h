/* The tails of a check's gated cases, which are reported and do not gate. */
#pragma once

#include "analysis/check_result.h"

/* Of each case that gates: its rows that are tails, or else the p99 of its gated rows. */
void check_tails_judge(struct check *check, const struct run *baseline, const struct run *run,
                       const struct gate *gate);
