/* One name for a model's row across many runs, whatever order each listed its models in. */
#pragma once

#include "program/llm_facts.h"

/* Renames the rows of these runs, in memory alone, so that rows which go together have one name. */
void llm_names_align(const GPtrArray *runs);

/*
 * The interned name that the row's test and setup have among `known`, an array of struct llm_row that gains
 * them if they are new. The name joins the set `taken`, and is none that was in it.
 */
const char *llm_name_of_setup(GArray *known, const struct llm_row *row, GHashTable *taken);

/* That for all of a run's rows, as a table from the interned metric that is stored. */
GHashTable *llm_names_by_setup(GArray *known, const struct facts *facts);
