/* What a comparison opens with: its answer, and the tables and tiles that sum it up. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/sides.h"
#include "render/document.h"

/* `second` is the comparison of the second side with the first. */
void compare_overview_verdict(struct document *document, const struct sides *sides,
                              const struct comparison *second, double threshold);
void compare_overview_table(struct document *document, const struct sides *sides);
void compare_overview_headlines(struct document *document, const struct sides *sides);
/* A tile for each verdict, with the number of figures that have it. */
void compare_overview_counts(struct document *page, const struct comparison *second, double threshold);

/* Whether the question is what changed between two runs of a board, and not which of several is fastest. */
bool compare_overview_is_change(const struct sides *sides);

/* A line for each board that stands out among those of its kind. */
void compare_overview_odd_boards(struct document *document, const struct sides *sides);
