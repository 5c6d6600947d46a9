/* Where a release began to measure a figure differently, so that runs from either side of it do not compare.
 */
#pragma once

#include "util/facts.h"

/* Adds a phrase for each such change that lies between the two runs and bears on them. */
void method_changes_between(GPtrArray *phrases, const struct facts *before, const struct facts *after);
