/*
 * How fast llama.cpp should generate with a dense model that is all on the GPU. reference/tokens.csv has the
 * rule, and docs/guides/models.md explains it.
 */
#pragma once

#include "analysis/health.h"
#include "board/reference.h"

/* The published results have up to this much context. */
#define LONGEST_CONTEXT_TOKENS 2048

/* Tokens a second. Each is NaN if the chip has no rule, or the hardware is unknown. */
struct token_speed {
    double expected;
    double least; /* of healthy boards */
    double most;
    double low_under;
    double memory_limit; /* reading the model once for each token, at the memory's peak */
};

/* NULL if nothing is published for the run's chip. */
const struct token_rule *token_rule_for(const struct run *run);

struct token_speed token_speed_with(const struct run *run, struct hardware hardware, double model_bytes);

/* What the GPU had while it generated lies between these. */
void token_speed_bound_hardware(const struct result *result, struct hardware *least, struct hardware *most);

/* In that setting. Its range also spans what was not observed, and `expected` is for the most. */
struct token_speed token_speed_in(const struct result *result, double model_bytes);
