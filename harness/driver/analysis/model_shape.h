/* What a language model's name and size say of how it is built, which llama-bench does not print. */
#pragma once

#include "program/llm_setup.h"

bool model_has_experts(const struct llm_setup *setup);
bool model_has_lookup_tables(const struct llm_setup *setup);
/* A quantisation under Q2_K. */
bool model_has_few_bits(const struct llm_setup *setup);
/* Whether it has over twice the parameters that its name says, as a mixture of experts may. */
bool model_outgrows_its_name(const struct llm_setup *setup);

/* Whether -ngl is too low for every model of its size that is in common use, and whether for any. */
bool model_leaves_layers(const struct llm_setup *setup);
bool model_may_leave_layers(const struct llm_setup *setup);

/* The most that a model of its size keeps for each token of its context. */
double model_most_bytes_per_token(const struct llm_setup *setup);
