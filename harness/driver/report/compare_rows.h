/* A comparison row by row: a table for people, and records for programs. `rows` is an array of the
 * reference's struct series. */
#pragma once

#include "render/document.h"
#include "report/compared.h"

/* The reference's rows that some other side has too. `only` holds patterns as for series_matches(), or is
 * NULL for all. */
GPtrArray *compare_rows_shared(const struct compared *compared, char *const *only);

/* Both may sort the rows. Of many rows, the second shows those that lead their cases and folds the rest away.
 */
void compare_rows_in_full(struct document *document, const struct compared *compared, GPtrArray *rows);
void compare_rows_in_brief(struct document *document, const struct compared *compared, GPtrArray *rows);

void compare_rows_records(struct document *document, const struct compared *compared, const GPtrArray *rows);
