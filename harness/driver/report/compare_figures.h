/* The figures that a comparison's verdict, tables and charts share: relative speeds and the largest changes.
 */
#pragma once

#include "analysis/comparison.h"
#include "analysis/ranking.h"
#include "analysis/sides.h"

static inline const struct result *side_at(const struct sides *sides, guint index)
{
    return sides->results->pdata[index];
}

/* The side that speeds are given against: the first, or the fastest if the first is not ranked. */
const struct rank *compare_speed_reference(const struct sides *sides, const struct ranking *ranking);

/* As multiples of the reference's, so higher is better. NaN where unknown, or for a side with a fault. */
struct relative_speed {
    double speed;
    double per_watt;
};
struct relative_speed compare_relative_speed(const struct sides *sides, const struct ranking *ranking,
                                             const struct result *side);

/* Whether it was judged to be better or worse. */
bool compare_change_is_clear(const struct change *change);

/* An array of struct change, one for each case: the clear ones and then the others, each the largest first.
 */
GPtrArray *compare_largest_changes(const struct sides *sides, const struct comparison *comparison);
