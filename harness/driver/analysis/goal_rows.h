/* The rows of a run that a goal is held to. Neither the order of its rows nor that of its settings matters.
 */
#pragma once

#include "analysis/goal.h"

/* Each is an array of struct series, from some setting that has them. A setting goes by its worst of each. */
typedef struct goal_rows {
    GPtrArray *figures; /* times or rates; never empty */
    GPtrArray *rates;   /* the program's; empty if it has none that the goal can use */
} GoalRows;

/* NULL, with the remedy, if the run lacks what the goal needs. */
struct goal_rows *goal_rows_of(const struct run *run, const struct goal *goal, GError **error);
void goal_rows_free(struct goal_rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GoalRows, goal_rows_free)

/* Whether a row's figure is itself a high percentile. */
bool goal_row_is_tail(const struct series *series);
