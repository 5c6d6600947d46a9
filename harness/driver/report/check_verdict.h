/* The first line of a check: PASS, FAIL, INCONCLUSIVE or NO VERDICT, and why. */
#pragma once

#include "analysis/check.h"
#include "render/document.h"

#define CHECK_COPY_REMARK "the run is only a copy of its baseline; measure it again"

struct verdict_line {
    char *text; /* the caller's to free */
    enum tone tone;
};

struct verdict_line check_verdict_line(const struct check *check, bool strict);
void check_verdict(struct document *document, const struct check *check, bool strict);
