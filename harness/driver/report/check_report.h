/* A check, for people and for programs. */
#pragma once

#include "analysis/check.h"
#include "render/document.h"

struct check_style {
    bool strict; /* an unclear row is no pass */
    bool all;    /* list the rows that are the same, too */
};

/* All that follows the verdict, down to the line that says how much the check could see. */
void check_report(struct document *document, const struct check *check, const struct gate *gate,
                  struct check_style style);
