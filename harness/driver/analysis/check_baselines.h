/* Which of several baseline runs a check goes by. */
#pragma once

#include "store/run.h"

/* One or more of them, in their order. `left_out` gains the name of each other one, with the reason. */
GPtrArray *check_baselines_choose(const GPtrArray *baselines, const struct run *run, GPtrArray *left_out);
