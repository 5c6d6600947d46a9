/* How a row of a check is put into words, the same for people and for CI. */
#pragma once

#include "analysis/check.h"

char *check_row_name(const struct series *series, bool with_setting);

/* Why the row failed; or else its cause, its view's remark and what would settle it. May be empty. */
char *check_row_remark(const struct check *check, const struct change *change);
char *check_row_why_failed(const struct change *change);
char *check_shared_fault_remark(const struct baseline_fault *fault);

/* The verdict in the words of CSV and JUnit, which differ from those for people. */
const char *check_row_word(const struct change *change);
