/* One board of a rack: its runs, and its check or why it has none. */
#pragma once

#include "analysis/check.h"

enum board_state {
    BOARD_MISSING, /* it has no new run */
    BOARD_UNFINISHED,
    BOARD_UNCOMPARED, /* a side cannot be read, or the two say nothing of each other */
    BOARD_NEW,        /* it has no baseline yet */
    BOARD_CHECKED
};

struct rack_board {
    char *name;
    enum board_state state;
    char *problem; /* a cause and a remedy, unless it was checked */
    /* All are there if it was checked. */
    GPtrArray *baselines; /* struct run, the oldest first */
    struct run *run;
    struct gate *gate;
    struct check *check;
    /* The first board with the same baseline, often itself. Their changes share that baseline's error. */
    const struct rack_board *baseline_owner;
    bool fails_alone; /* whatever the rack makes of it */
    /* Its changes for the worse that the other boards do not share, the worst first. */
    GPtrArray *own_changes;
};

/* From the entries of that name in the two folders. */
struct rack_board *rack_board_load(const char *name, const char *before, const char *after,
                                   struct gate_choice choice);
/* Takes over the check, whose runs must outlast the board. */
struct rack_board *rack_board_of_check(const char *name, struct check *check);
void rack_board_free(gpointer data);

/* Among the loaded boards of a rack, notes a measurement that stands under several names. */
void rack_boards_find_copies(const GPtrArray *boards);

/* A board that was not checked has no verdict. */
enum check_outcome rack_board_outcome(const struct rack_board *board, bool strict);
