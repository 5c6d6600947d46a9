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

/* What makes the figures of either side less than they seem. `baselines` is an array of struct run. */
void check_report_caveats(struct document *document, const struct check *check, const GPtrArray *baselines,
                          const struct run *run);
/* Whether a test double or a fixture board gave figures to either side. */
bool check_is_not_real(const GPtrArray *baselines, const struct run *run);

/* Holds a terminal's lines to the width that a check is laid out for. */
void check_report_narrow(struct document *document);
