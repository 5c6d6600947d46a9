/* The bar charts that a comparison's page opens with. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/sides.h"
#include "render/gallery.h"

/* Each side's relative speed, and its speed per watt. */
void compare_chart_speeds(struct gallery *gallery, const struct sides *sides);

/* The cases that changed most. `second` is the comparison of the second side with the first. */
void compare_chart_changes(struct gallery *gallery, const struct sides *sides,
                           const struct comparison *second);
