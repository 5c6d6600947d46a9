/* What kept a board from its fastest in one setting of a run. */
#pragma once

#include "analysis/limiter.h"
#include "store/run.h"

/* An array of struct limiter, the gravest first. Those of the firmware are of every setting. */
GArray *limiters_of(const struct result *result);
