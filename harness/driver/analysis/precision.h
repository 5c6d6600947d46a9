/* Which cases of a --precision run are still not known well enough. */
#pragma once

#include "store/run.h"

/* For each such case its widest series, in an array. Empty for a run that asked for no precision. */
GPtrArray *precision_lacking(const struct result *result);

/* For each case that failed or went wrong, and so is not known at all, one of its series. */
GPtrArray *precision_unknown(const struct result *result);
