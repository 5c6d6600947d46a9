/* Green contexts, which split a GPU's multiprocessors. The driver is opened at run time; it has them
 * from 12.5 on. */
#pragma once

#include "gpu/gpu.h"

struct green {
    cudaStream_t
        few; /* on the smallest share that the GPU gives: 4 multiprocessors of an Orin, 8 of a Thor */
    cudaStream_t rest;
};

/* They last as long as the process. The size of the small share becomes the trial's note. */
bool green_open(struct trial *trial, struct green *green);
