/* When one frame was. */
#pragma once

#include <stdint.h>

struct frame_span {
    int64_t start_ns;
    int64_t end_ns;
    uint32_t thread_id; /* that began it; 0 if that is not known */
};
