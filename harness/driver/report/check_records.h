/* A check's rows for programs, as CSV and JSON print them. */
#pragma once

#include "analysis/check.h"
#include "render/document.h"

/* A record for each gated row, and then for each row that is invalid on both sides or was not compared. */
void check_records(struct document *document, const struct check *check);

#define CHECK_RECORD_HEADINGS                                                                           \
    "verdict,setting,case,metric,timer,unit,baseline,run,slowdown,ci_low,ci_high,threshold,detectable," \
    "remark"

/* The same records in a table that has columns of its own before those. `first_cells` ends with NULL. */
void check_records_add(struct table *table, const char *const *first_cells, const struct check *check);
/* One record that is about no row. */
void check_records_add_remark(struct table *table, const char *const *first_cells, const char *verdict,
                              const char *remark);
