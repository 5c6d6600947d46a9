/* Rows that a reader would expect a check to judge, and that lie outside its gate. */
#pragma once

#include "analysis/check_result.h"

/* Fills `ungated` and `has_new_rows`, once the check's other rows are known. */
void check_ungated_list(struct check *check, const struct run *baseline, const struct run *run,
                        const struct gate *gate);
