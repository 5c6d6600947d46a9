/* Which clock a program follows, in words. */
#pragma once

#include "report/advice.h"

/* Adds nothing unless the run has a program in several settings. */
void bound_report(struct advice *advice, const struct result *result);
