/* What kept a board from its fastest in one setting of a run. */
#pragma once

#include "analysis/restraint.h"
#include "store/run.h"

/* An array of struct restraint, the gravest first. Those of the firmware are of every setting. */
GArray *restraints_of(const struct result *result);
