/* Changes as points with their intervals, beside the threshold. */
#pragma once

#include "analysis/rack_rows.h"
#include "render/gallery.h"

/* A line for each of a check's rows that moved most. */
void check_chart_rows(struct gallery *gallery, const struct comparison *gated);

/* A line for each board, in one row of a rack. `number` tells the files of several apart. */
void check_chart_boards(struct gallery *gallery, const struct rack_row *row, guint number);
