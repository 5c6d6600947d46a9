#include "analysis/model_fit.h"

#include <glib.h>
#include <math.h>

#define FEWEST_PARAMETERS 1e8

/* A block that CUDA never refused and that is under this share of the total was not sought to its end. */
#define LEAST_BLOCK_SHARE 0.5

static const char *const QUANTISATIONS[] = {"Q4_K_M", "Q5_K_M", "Q6_K", "Q8_0", "F16"};

/*
 * From 5e9 parameters on, the bits are those of Llama 3.1 8B's files. In a smaller model the table of
 * embeddings, which keeps more bits, is a larger part: at Q4_K_M Gemma 3 1B has 6.5, and Gemma 2 2B 5.2.
 * A token's keys and values take 4 bytes times the layers, the heads of keys, and a head's width.
 */
static const struct size_class {
    double most_parameters;
    double bits_per_parameter[G_N_ELEMENTS(QUANTISATIONS)];
    double bytes_per_token;
} CLASSES[] = {
    {1.1e9, {6.5, 6.9, 8.2, 8.6, 16}, 4 * 28 * 8 * 128},    /* Qwen3 0.6B */
    {5e9, {5.3, 6.0, 6.7, 8.6, 16}, 4 * 36 * 8 * 128},      /* Qwen3 4B */
    {9e9, {4.9, 5.7, 6.6, 8.5, 16}, 4 * 36 * 8 * 128},      /* Qwen3 8B */
    {15e9, {4.9, 5.7, 6.6, 8.5, 16}, 4 * 48 * 8 * 128},     /* Qwen2.5 14B */
    {34e9, {4.9, 5.7, 6.6, 8.5, 16}, 4 * 64 * 8 * 128},     /* Qwen2.5 32B */
    {INFINITY, {4.9, 5.7, 6.6, 8.5, 16}, 4 * 88 * 8 * 128}, /* Mistral Large */
};

/* It goes up through the classes while a model of each fits. Its parameters are 0 if none does. */
static struct model_fit largest_fit(size_t quantisation, double total_bytes, double block_bytes)
{
    struct model_fit best = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(CLASSES); i++) {
        const struct size_class *size = &CLASSES[i];
        double bytes_per_parameter = size->bits_per_parameter[quantisation] / 8;
        double context_bytes = FIT_CONTEXT_TOKENS * size->bytes_per_token;
        double room_bytes = fmin(block_bytes, total_bytes - context_bytes - FIT_RUNTIME_BYTES);
        double parameters = fmin(room_bytes / bytes_per_parameter, size->most_parameters);
        /* Rounded down to what is printed, which must not promise more. */
        parameters = floor(parameters / FEWEST_PARAMETERS) * FEWEST_PARAMETERS;
        if (parameters > best.parameters)
            best = (struct model_fit){QUANTISATIONS[quantisation], parameters,
                                      parameters * bytes_per_parameter, context_bytes};
        if (parameters < size->most_parameters)
            break;
    }
    return best;
}

GArray *model_fits_in(double total_bytes, double block_bytes)
{
    GArray *fits = g_array_new(FALSE, FALSE, sizeof(struct model_fit));
    for (size_t i = 0; i < G_N_ELEMENTS(QUANTISATIONS); i++) {
        struct model_fit fit = largest_fit(i, total_bytes, block_bytes);
        if (fit.parameters > 0)
            g_array_append_val(fits, fit);
    }
    return fits;
}

bool model_fit_lacks_block(const struct series *total, const struct series *block)
{
    if (!flags_has(block->flags, FLAG_AT_LEAST))
        return false;
    bool had_alarm = flags_has(block->flags, FLAG_SWAPPED) || flags_has(block->flags, FLAG_MEMORY_PRESSURE) ||
                     flags_has(block->flags, FLAG_MEMORY_TAKEN);
    return had_alarm || series_lowest(block) < LEAST_BLOCK_SHARE * series_lowest(total);
}
