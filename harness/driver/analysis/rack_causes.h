/* What is likely to have caused a rack's changes. Each returns an array that owns its phrases. */
#pragma once

#include "analysis/rack.h"

/* For a row that has a usual change: what happened on most of the boards that share it. */
GPtrArray *rack_causes_of_row(const struct rack_row *row);

/* For an odd board: what happened on it, and not on most of the others. */
GPtrArray *rack_causes_of_board(const struct rack *rack, const struct rack_board *board);
