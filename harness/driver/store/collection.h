/* Several runs, named one by one or by the folder that holds them. */
#pragma once

#include "store/run.h"

/*
 * The runs' paths, the oldest first. Takes a NULL-terminated list. *order, unless that is NULL, gets an
 * interned sentence on how the order was found.
 */
GPtrArray *collection_paths(const char *const *operands, const char **order, GError **error);

/* An array of struct run, the oldest first. A run that lies in the folder of baselines is not its own. */
GPtrArray *collection_load_baselines(const char *operand, const struct run *run, GError **error);

/* The highest `sequence` of the runs in a folder, or 0. */
double collection_last_sequence(const char *folder);
