/* The first line of a check: PASS, FAIL, INCONCLUSIVE or NO VERDICT, and why. */
#pragma once

#include "analysis/check.h"
#include "render/document.h"

/* The first line and the tables are made to fit in this many. */
#define CHECK_COLUMNS 100

void check_verdict(struct document *document, const struct check *check, bool strict);

/* A difference of levels as a percentage, to a tenth. */
double check_percent(double d);
