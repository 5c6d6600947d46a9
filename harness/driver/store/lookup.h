/* Finds a result's figures. Only series that are ok are ever returned. */
#pragma once

#include "store/run.h"

/*
 * What a comma-separated list of patterns picks (see series_matches()): in the list's order, then the run's,
 * and each series once.
 */
GPtrArray *result_select(const struct result *result, const char *patterns);
/* The same in an array of struct result: each row once, from some result that has it, and by name. */
GPtrArray *results_select(const GPtrArray *results, const char *patterns);

/* The first that result_select() picks, or NULL. */
const struct series *result_find(const struct result *result, const char *patterns);

/* The same row in another result, or NULL. Takes NULL for the series. */
const struct series *result_counterpart(const struct result *result, const struct series *series);

/* Another metric of the series' case, by the same timer if it has one; or NULL. Takes NULL. */
const struct series *series_beside(const struct series *series, const char *metric);

/* Each orders an array of struct series. */
int series_by_name(gconstpointer a, gconstpointer b);
int series_smallest_first(gconstpointer a, gconstpointer b);
int series_best_first(gconstpointer a, gconstpointer b);
