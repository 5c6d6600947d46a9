/* Which setting to ship. */
#pragma once

#include "analysis/standings.h"
#include "render/gallery.h"

/* The one recommendation with its reservations, or the nearest miss. */
void goal_report_verdict(struct document *document, const struct standings *standings);

/* Every setting, what keeps each from passing, and what the goal went by. */
void goal_report_table(struct document *document, const struct standings *standings);

/* What a search adds: the saving against the mode's own settings, and the clock that the program waits for.
 */
void goal_report_search(struct document *document, const struct standings *standings);

void goal_report_chart(struct gallery *gallery, const struct standings *standings);
