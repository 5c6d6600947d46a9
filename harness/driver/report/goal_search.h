/* What a search adds to a goal's verdict: the saving against the mode's own settings, and the clock that the
 * program waits for. */
#pragma once

#include "analysis/standings.h"
#include "render/document.h"

void goal_report_search(struct document *document, const struct standings *standings);
