/* Whether two folders hold one measurement. */
#pragma once

#include "store/run.h"

/* False of runs that do not say when they started, or have no figure. */
bool run_is_copy_of(const struct run *run, const struct run *other);
