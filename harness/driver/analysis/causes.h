/* What differs between the conditions of two results, and what that can explain. */
#pragma once

#include "store/run.h"

/* Adds phrases such as "L4T 36.4.4, not 35.5.0" to an array that owns them: first for what run.csv says. */
void causes_in_facts(GPtrArray *phrases, const struct facts *before, const struct facts *after);
void causes_in_conditions(GPtrArray *phrases, const struct result *before, const struct result *after);

/* Both, in a new array. */
GPtrArray *causes_between(const struct result *before, const struct result *after);

/* "VIN (the module and the carrier board)": what the result's watts are of; "" if it has none. Interned. */
const char *causes_rail(const struct result *result);

/* The interned condition that accounts for a slowdown (a log ratio, below 0 for a gain) in this row, or NULL.
 */
const char *causes_explain(const struct series *before, const struct series *after, double log_slowdown);
