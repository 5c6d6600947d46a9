/* A rack seen row by row: each gated row, with its change on every board that has it. */
#pragma once

#include "analysis/rack_board.h"

struct board_change {
    struct rack_board *board;
    struct change *change;
    bool is_worse_alone; /* by the check of its board, before the rack was judged */
};

struct rack_row {
    GArray *changes; /* struct board_change, in the order of the boards */
    /* Set by rack_row_summarise(). */
    const struct change *usual; /* if most boards failed, got worse or got better, the median one's */
    enum verdict verdict;       /* which of the three they did */
    guint moved_count;          /* how many did */
};

/* An array of struct rack_row, from an array of struct rack_board that were all checked. */
GPtrArray *rack_rows_of(const GPtrArray *boards);

static inline const struct board_change *rack_row_at(const struct rack_row *row, guint index)
{
    return &g_array_index(row->changes, struct board_change, index);
}

/* The one-sided p for "the boards have moved beyond their thresholds", with one observation for each
 * baseline. */
double rack_row_p(const struct rack_row *row, enum direction direction);

/* Once the verdicts are final. */
void rack_row_summarise(struct rack_row *row);

/* Whether the change is of the kind that most boards have. One that is unclear counts by its median. */
bool rack_row_is_shared_by(const struct rack_row *row, const struct change *change);

/* Whether the change has failed or is worse, and what most boards did does not account for that. */
bool rack_row_is_exceeded_by(const struct rack_row *row, const struct change *change);

guint rack_row_count(const struct rack_row *row, enum verdict verdict);

/* The usual change; without one, that of the board that fared worst. */
const struct change *rack_row_lead(const struct rack_row *row);
