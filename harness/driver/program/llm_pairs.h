/* Which row of one run of llama-bench goes with which of another. Their names only tell their order. */
#pragma once

#include "program/llm_facts.h"

/*
 * A new series of the row of `now`'s result that is of `old`'s model; NULL if that is `now` itself, or if a
 * run does not name its models.
 */
struct series *llm_pairs_counterpart(const struct series *old, const struct series *now);

/* Whether the same name stands for a row that goes with another. */
bool llm_pairs_are_crossed(const struct series *old, const struct series *now);

/* Whether the result has a test of the baseline's, but not for each of the baseline's models. */
bool llm_pairs_lack_a_model(const struct result *result, const struct result *before);

/* Adds a phrase for each model that changed, came or went, to an array that owns them. */
void llm_pairs_add_changes(GPtrArray *phrases, const struct facts *before, const struct facts *after);
