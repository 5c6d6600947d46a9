/* Among boards of one kind, those that are clearly slower than the rest. */
#pragma once

#include "analysis/ranking.h"

/* Why a board that stands out does not fail for it. */
enum excuse {
    EXCUSE_NONE,
    EXCUSE_LAUNCH,      /* a launch alone, and by no more than healthy boards differ */
    EXCUSE_UNRANKED_ROW /* only in a row that neither ranks nor is judged by health */
};

struct odd_board {
    const struct series *figure; /* its slowest, beside the others' */
    const char *label;
    double usual;      /* that figure on the median board */
    double slowdown;   /* the extra time, as a share */
    guint board_count; /* of its kind */
    enum excuse excuse;
    const char *usual_setting; /* that of most boards, if this one is in another; else NULL */
    const char *cause;         /* what held it back; NULL if nothing is known to have */
};

/*
 * An array of struct odd_board, the slowest first and the excused ones last. It takes three boards of a kind
 * to tell. Runs that are mostly in different settings are meant to differ, unless `is_rack` says otherwise.
 */
GArray *odd_boards_of(const struct ranking *ranking, bool is_rack);

/* Whether any board stands out, with no excuse. */
bool odd_boards_fail(const GPtrArray *results);
