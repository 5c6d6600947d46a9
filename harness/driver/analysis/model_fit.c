#include "analysis/model_fit.h"

#include <glib.h>
#include <math.h>

#define FEWEST_PARAMETERS 1e8

/* As llama.cpp's files of Llama 3.1 8B have them: 4.58, 5.33, 6.14, 7.95 and 14.96 GiB for 8.03e9 parameters.
 */
const struct quantisation QUANTISATIONS[] = {{"Q4_K_M", 4.9}, {"Q5_K_M", 5.7}, {"Q6_K", 6.6},
                                             {"Q8_0", 8.5},   {"F16", 16},     {0}};

/* Keys and values at 16 bits: 4 bytes times the layers, the heads of keys, and a head's width. */
static const struct {
    double most_parameters;
    double bytes_per_token;
} CONTEXTS[] = {
    {9e9, 4 * 36 * 8 * 128},      /* Qwen3 8B */
    {15e9, 4 * 48 * 8 * 128},     /* Qwen2.5 14B */
    {34e9, 4 * 64 * 8 * 128},     /* Qwen2.5 32B */
    {INFINITY, 4 * 88 * 8 * 128}, /* Mistral Large */
};

/* A smaller class of model needs less for its context, so each class is tried. */
struct model_fit model_fit_of(const struct quantisation *quantisation, double total_bytes, double block_bytes)
{
    struct model_fit best = {0};
    double bytes_per_parameter = quantisation->bits_per_parameter / 8;
    for (size_t i = 0; i < G_N_ELEMENTS(CONTEXTS); i++) {
        double context_bytes = FIT_CONTEXT_TOKENS * CONTEXTS[i].bytes_per_token;
        double room_bytes = fmin(block_bytes, total_bytes - context_bytes - FIT_RUNTIME_BYTES);
        double parameters = fmin(room_bytes / bytes_per_parameter, CONTEXTS[i].most_parameters);
        /* Rounded down to what is printed, which must not promise more. */
        parameters = floor(parameters / FEWEST_PARAMETERS) * FEWEST_PARAMETERS;
        if (parameters > best.parameters)
            best = (struct model_fit){parameters, parameters * bytes_per_parameter, context_bytes};
    }
    return best;
}
