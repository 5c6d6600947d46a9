/* Which rows a check judges, which fail outright, and which it cannot judge. */
#pragma once

#include "analysis/check_result.h"

/* Fills the check's `gated`, `uncompared`, `baseline_faults` and `faulty_settings`, and judges the first. */
void check_rows_judge(struct check *check, const GPtrArray *baselines, const struct run *run,
                      const struct gate *gate);

/* Whether the row is of a program that went wrong in that setting of the run. */
bool check_is_in_faulty_setting(const struct check *check, const struct series *series);
