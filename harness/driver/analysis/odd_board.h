/* Among boards of one kind, those that are clearly slower than the rest. */
#pragma once

#include "analysis/ranking.h"

struct odd_board {
    const struct series *figure; /* its slowest, beside the others' */
    const char *label;
    double usual;              /* that figure on the median board */
    double slowdown;           /* the extra time, as a share */
    guint board_count;         /* of its kind */
    bool is_mild;              /* a launch alone, and by no more than healthy boards differ */
    const char *usual_setting; /* that of most boards, if this one is in another; else NULL */
    const char *cause;         /* what held it back; NULL if nothing is known to have */
};

/*
 * An array of struct odd_board, the slowest first and the mild ones last. It takes three boards of a kind to
 * tell. Runs that are mostly in different settings are meant to differ, unless `is_rack` says otherwise.
 */
GArray *odd_boards_of(const struct ranking *ranking, bool is_rack);

/* Whether any board stands out, and not just mildly. */
bool odd_boards_fail(const GPtrArray *results);
