#pragma once

#include "view/judging.h"

#define PROGRAM_TAILS "program:end_to_end_p99, program:p99, program:latency_p99"

extern const struct judging PROGRAM_JUDGING;
extern const struct judging KERNEL_JUDGING;
extern const struct judging STAGE_JUDGING;
