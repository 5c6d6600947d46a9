/* Among boards of one kind in one setting, those that are clearly slower than the rest. */
#pragma once

#include "analysis/ranking.h"

struct odd_board {
    const struct series *figure; /* its slowest, beside the others' */
    const char *label;
    double usual;      /* that figure on the median board */
    double slowdown;   /* the extra time, as a share */
    guint board_count; /* of its kind */
};

/* An array of struct odd_board, the slowest first. It takes three boards of a kind to tell. */
GArray *odd_boards_of(const struct ranking *ranking);
