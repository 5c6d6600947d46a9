#include "analysis/model_shape.h"

#include <math.h>

/* llama.cpp names a model by its architecture, its size and its quantisation: "qwen3moe 30B.A3B Q4_0". */
static const char *const EXPERTS_PATTERNS[] = {
    "(?i:moe)",
    "[0-9]B?x[0-9]",
    "\\bA[0-9.]+B\\b",
    "^deepseek2?(-ocr)? [0-9?]",
    "^(gpt-oss|dbrx|arctic|grok|llama4|jamba|qwen3next|glm-dsa)",
    "^(dots1|minimax|mimo2|step35|kimi|smallthinker|mistral4|rnd1)",
};
#define LOOKUP_TABLES_PATTERN "^gemma3n|\\bE[0-9]+B"
#define FEW_BITS_PATTERN "\\b(IQ1|IQ2|TQ1|TQ2|Q1)_"
#define SIZE_PATTERN " ([0-9.]+)([MB])\\b"
/* Their layers are thin, so that even a small one may have over 60. */
#define DEEP_PATTERN "^(mamba|falcon.h1|nemotron_h|rwkv)"

/* The dense models of that architecture have up to 3.2e9. */
#define MOST_DENSE_GRANITE_PARAMETERS 4e9

/* With no parameters printed, those of a file with few bits for each. */
#define MOST_PARAMETERS_PER_BYTE 3

/* Llama 2 7B keeps 512 KiB for a token and Phi-3 mini 384 KiB: 0.15 and 0.16 times parameters^(2/3). */
#define CONTEXT_BYTES_FACTOR 0.17

static const struct {
    double most_parameters;
    double most_layers;
} DEPTHS[] = {
    {10e9, 48},  /* Yi 9B */
    {16e9, 50},  /* Apriel 15B */
    {40e9, 64},  /* Qwen2.5 32B */
    {130e9, 88}, /* Mistral Large */
};

static bool is_named_like(const struct llm_setup *setup, const char *pattern)
{
    return g_regex_match_simple(pattern, setup->model, 0, 0);
}

bool model_has_experts(const struct llm_setup *setup)
{
    for (size_t i = 0; i < G_N_ELEMENTS(EXPERTS_PATTERNS); i++)
        if (is_named_like(setup, EXPERTS_PATTERNS[i]))
            return true;
    return is_named_like(setup, "^granitehybrid") && !(setup->parameters <= MOST_DENSE_GRANITE_PARAMETERS);
}

bool model_has_lookup_tables(const struct llm_setup *setup)
{
    return is_named_like(setup, LOOKUP_TABLES_PATTERN);
}

bool model_has_few_bits(const struct llm_setup *setup)
{
    return is_named_like(setup, FEW_BITS_PATTERN);
}

bool model_outgrows_its_name(const struct llm_setup *setup)
{
    /* What stands before the size, its number, its letter, and the rest. */
    g_auto(GStrv) parts = g_regex_split_simple(SIZE_PATTERN, setup->model, 0, 0);
    if (g_strv_length(parts) < 3)
        return false;
    double named_parameters = g_ascii_strtod(parts[1], NULL) * (*parts[2] == 'B' ? 1e9 : 1e6);
    return setup->parameters > 2 * named_parameters;
}

bool model_leaves_layers(const struct llm_setup *setup)
{
    double fewest_layers = setup->parameters >= 6e9 ? 28 : 16;
    return !llm_asks_for_all_layers(setup) && setup->gpu_layers < fewest_layers;
}

static double most_layers(const struct llm_setup *setup)
{
    if (is_named_like(setup, DEEP_PATTERN))
        return INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(DEPTHS); i++)
        if (setup->parameters <= DEPTHS[i].most_parameters)
            return DEPTHS[i].most_layers;
    return INFINITY;
}

/* For -ngl, the output counts as one more layer. */
bool model_may_leave_layers(const struct llm_setup *setup)
{
    return setup->gpu_layers > 0 && !llm_asks_for_all_layers(setup) &&
           setup->gpu_layers < most_layers(setup) + 1;
}

double model_most_bytes_per_token(const struct llm_setup *setup)
{
    double parameters = setup->parameters > 0 ? setup->parameters : MOST_PARAMETERS_PER_BYTE * setup->bytes;
    return CONTEXT_BYTES_FACTOR * pow(parameters, 2.0 / 3);
}
