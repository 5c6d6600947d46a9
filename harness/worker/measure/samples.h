/* What the timing loop took of one case. */
#pragma once

#include "measure/bench.h"

struct samples {
    size_t count;
    int64_t (*mark_ns)[MARK_COUNT];
    double *device_ns; /* only with a device timer */
    int64_t start_ns;  /* of the sampling as a whole */
    int64_t end_ns;
};
