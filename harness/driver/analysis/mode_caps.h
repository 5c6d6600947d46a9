/* What each of a board's modes allows, from the facts of a run or of the board as it is. */
#pragma once

#include "util/facts.h"

#include <stdbool.h>

/* Each figure is NaN where unknown. A clock is never above what the firmware lists. */
struct mode_caps {
    const char *name; /* interned; "" if there is no such mode */
    double id;
    double gpu_hz;
    double emc_hz;
    double cpu_cores;
    double cpu_hz; /* of the first cluster */
};

struct mode_caps mode_caps_of(const struct facts *facts, const char *name);

/* The one that gives the GPU the most, and then the memory and the CPU. */
struct mode_caps mode_caps_fastest(const struct facts *facts);

/* The next one down in watts, and the fastest of those if there are several. */
struct mode_caps mode_caps_below(const struct facts *facts, struct mode_caps own);

/* The top of the GPU's listed steps, if the list is known not to end at a mode's cap; else NaN. */
double mode_caps_firmware_top_hz(const struct facts *facts);

/* "sudo nvpmodel -m 2", with what must come first. */
char *mode_caps_command(const struct facts *facts, struct mode_caps mode);
