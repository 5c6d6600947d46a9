/* Which row of one run of llama-bench goes with which of another. Their names only tell their order. */
#pragma once

#include "program/llm_facts.h"

/*
 * A new series of the row of `now`'s result that is of `old`'s model; NULL if that is `now` itself, or if a
 * run does not name its models.
 */
struct series *llm_pairs_counterpart(const struct series *old, const struct series *now);

/* The run's row that goes with this one, whatever its status; NULL if there is none. */
const struct series *llm_pairs_row_in(const struct run *run, const struct series *series);

/* How many rows of the two runs have the same test and setup. Those whose CUDA failed do not count. */
guint llm_pairs_count_shared(const struct facts *before, const struct facts *after);

/* Whether both have the same tests of the same setups, in any order, or neither names any. */
bool llm_pairs_ran_alike(const struct facts *a, const struct facts *b);

/* The run's llm_rows_of(), each under the name that its partner has in the reference, or else a spare one. */
GArray *llm_pairs_named_like(const struct facts *facts, const struct facts *reference);

/* Whether the same name stands for a row that goes with another. */
bool llm_pairs_are_crossed(const struct series *old, const struct series *now);

/* Whether the result has a test of the baseline's, but not for each of the baseline's models. */
bool llm_pairs_lack_a_model(const struct result *result, const struct result *before);

/* Adds a phrase for each model that changed, came or went, to an array that owns them. */
void llm_pairs_add_changes(GPtrArray *phrases, const struct facts *before, const struct facts *after);
