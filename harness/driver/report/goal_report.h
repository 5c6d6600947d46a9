/* Which setting to ship. */
#pragma once

#include "analysis/standings.h"
#include "render/document.h"

/* The one recommendation with its reservations, or the nearest miss. */
void goal_report_verdict(struct document *document, const struct standings *standings);

/* Every setting, what keeps each from passing, and what the goal went by. */
void goal_report_table(struct document *document, const struct standings *standings);
