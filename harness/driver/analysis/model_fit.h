/* The largest dense language model that fits in some memory. docs/guides/models.md has the method. */
#pragma once

#include "util/units.h"

#define FIT_CONTEXT_TOKENS 4096
/* For llama.cpp's own process, its buffers for computing, and cuBLAS. */
#define FIT_RUNTIME_BYTES (512.0 * MIB)

struct quantisation {
    const char *name;
    double bits_per_parameter;
};

/* The common ones, the smallest first. It ends with an empty entry. */
extern const struct quantisation QUANTISATIONS[];

/* All are 0 if not even a small model fits. */
struct model_fit {
    double parameters;
    double model_bytes;
    double context_bytes;
};

/* llama.cpp takes one block for the weights, and others for the rest. */
struct model_fit model_fit_of(const struct quantisation *quantisation, double total_bytes,
                              double block_bytes);
