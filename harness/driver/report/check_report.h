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

/* How a row is put into words, the same for people and for CI. */
char *check_row_name(const struct series *series, bool with_setting);
char *check_row_remark(const struct check *check, const struct change *change);
char *check_shared_fault_remark(const struct baseline_fault *fault);

/* CSV and JUnit have words of their own. */
const char *check_row_word(const struct change *change);
