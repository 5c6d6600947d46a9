/* The largest dense language model that fits in some memory. docs/guides/models.md has the method. */
#pragma once

#include "store/series.h"
#include "util/units.h"

#define FIT_CONTEXT_TOKENS 4096
/* For llama.cpp's own process, its buffers for computing, and cuBLAS. */
#define FIT_RUNTIME_BYTES (512.0 * MIB)

struct model_fit {
    const char *quantisation;
    double parameters;
    double model_bytes;
    double context_bytes;
};

/*
 * An array of struct model_fit, for each common quantisation at which some model fits, the smallest first.
 * llama.cpp takes one block for the weights, and others for the rest.
 */
GArray *model_fits_in(double total_bytes, double block_bytes);

/* Whether the search for a block ended so early that its figure is only a floor, and no limit for a model. */
bool model_fit_lacks_block(const struct series *total, const struct series *block);
