/* Many boards, each against its own baseline: what changed on most of them, and which differ. */
#pragma once

#include "analysis/rack_rows.h"

typedef struct rack {
    GPtrArray *boards; /* struct rack_board, by name */
    /* Set by rack_judge(). */
    GPtrArray *checked; /* those of the boards that have a check */
    GPtrArray *odd;     /* those that have changes of their own, the worst first */
    GPtrArray *rows;    /* struct rack_row: what most boards share, and then the rest, each the worst first */
} Rack;

/* With no boards yet. */
struct rack *rack_new(void);
void rack_judge(struct rack *rack);
void rack_free(struct rack *rack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rack, rack_free)

/* Pairs the entries of two folders by name, and judges them. A board's own trouble is no error. */
struct rack *rack_load(const char *before, const char *after, struct gate_choice choice, GError **error);

/* That of the worst board. One that is new does not count, but some board must have been checked. */
enum check_outcome rack_outcome(const struct rack *rack, bool strict);

/* A new array with the names of the checked boards that pass the test. */
GPtrArray *rack_names_where(const struct rack *rack, bool (*test)(const struct rack_board *board));

guint rack_count(const struct rack *rack, enum board_state state);
