/* The phrases that a goal's verdict, table, chart and account of the search share. */
#pragma once

#include "analysis/standings.h"

/* The limits that were given: "5 ms and 10 W". */
char *goal_words_limits(const struct goal *goal);

/* The label of the figure that is held to the goal. Interned. */
const char *goal_words_figure(const struct standing *standing);

/* What keeps a setting from passing; "" for one that meets the goal. */
char *goal_words_why_not(const struct standing *standing);
