/* The sides of a comparison, each compared with the first. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/sides.h"

typedef struct compared {
    const struct sides *sides;
    const struct result *reference;
    GPtrArray *comparisons; /* struct comparison; the first is of the second side */
    double threshold;
} Compared;

struct compared *compared_new(const struct sides *sides, double threshold);
void compared_free(struct compared *compared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compared, compared_free)

/* The side that one of the comparisons is of. */
const struct result *compared_side(const struct compared *compared, guint comparison);

/* How a row of the reference changed in one of the comparisons; NULL if that side has no figure for it. */
const struct change *compared_change(const struct compared *compared, guint comparison,
                                     const struct series *before);
