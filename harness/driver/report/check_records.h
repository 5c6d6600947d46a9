/* A check's rows for programs, as CSV and JSON print them. */
#pragma once

#include "analysis/check.h"
#include "render/document.h"

/* A record for each gated row, and then for each row that is invalid on both sides or was not compared. */
void check_records(struct document *document, const struct check *check);
