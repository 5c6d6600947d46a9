/* The limiters that a board's facts and sensors show, with no figure measured. */
#pragma once

#include "analysis/limiter.h"
#include "analysis/mode_caps.h"

#define OTHERS_CAP_FIX \
    "find what sets it, such as jtop, a boot script or jetmark-setting, take that out and reboot"
#define HEAT_FIX "check the fan and the heat sink, and let the board cool"

/* A clock under this share of a cap has not just been rounded to a step. */
#define SHORT_OF_CAP 0.9

/* Missing Super modes, or firmware without their clocks. */
void board_limiters_of_firmware(GArray *limiters, const struct facts *facts);
bool board_limiter_is_of_firmware(const struct limiter *limiter);

/* A mode that is only named, or a cap that is not the mode's, as the board was found. */
void board_limiters_as_found(GArray *limiters, const struct facts *facts, bool is_hot);

/* Takes NaN for either temperature. */
void board_limiters_of_heat(GArray *limiters, bool is_braking, double celsius, double slowdown_c);

void board_limiters_of_supply(GArray *limiters, const char *events);

/* Adds nothing for a rate that is normal. NaN stands for one that was not stored. Returns whether the rate is
 * known to be costly. */
bool board_limiters_of_limit(GArray *limiters, const struct facts *facts, struct mode_caps mode,
                             double events_per_s);
