/* The few figures that stand for many. */
#pragma once

#include "view/view.h"

/* Of an array of struct series, the one that leads each case. A case with nothing to judge has none. */
GPtrArray *leads_among(const GPtrArray *all);

/* The same for a result, with only the largest size of each variant. */
GPtrArray *leads_largest(const struct result *result);

/* Of what the patterns pick, the series of that size, or else the largest; or NULL. */
const struct series *headline_pick(const struct result *result, const char *rows, uint64_t bytes);

/* The source's series for a headline: the one that most of an array of struct result have too; or NULL. */
const struct series *headline_figure(const GPtrArray *results, const struct result *source,
                                     const struct headline *headline);

struct figure {
    const char *label;
    const struct headline *headline; /* an empty one for a benchmark that declares none */
    const struct series *series;     /* from the first result that has it */
};

/*
 * An array of struct figure for these results: of each headline, the row that most of them have. The first
 * headlines of all benchmarks come first.
 */
GArray *headlines_of(const GPtrArray *results);
GArray *headlines_of_one(const struct result *result);
/* Orders such an array: the user's program, the figures that health judges, and then the others. */
int headlines_vital_first(gconstpointer a, gconstpointer b);
