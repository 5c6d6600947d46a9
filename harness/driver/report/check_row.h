/* How a row of a check is put into words, the same for people and for CI. */
#pragma once

#include "analysis/check.h"
#include "render/table.h"

char *check_row_name(const struct series *series, bool with_setting);
/* With the setting if its run has several. */
char *check_row_full_name(const struct series *series);

/* Why the row failed; or else its cause, its view's remark and what would settle it. May be empty. */
char *check_row_remark(const struct check *check, const struct change *change);
char *check_row_why_failed(const struct change *change);
char *check_shared_fault_remark(const struct baseline_fault *fault);

/* The verdict in the words of CSV and JUnit, which differ from those for people. */
const char *check_row_word(const struct change *change);

/* A cell with how much worse a judged row is, in the colour of its verdict. */
void check_row_percent_cell(struct table *table, const struct change *change);
/* "+9.6 to +14.5" */
char *check_row_interval(const struct change *change);
/* Two cells: that percentage and its interval, or for a row that failed, the word and its fault. */
void check_row_change_cells(struct table *table, const struct change *change);
