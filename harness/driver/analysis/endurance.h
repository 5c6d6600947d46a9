/* Whether a soaked program's speed held. */
#pragma once

#include "analysis/heat.h"

enum endurance_finding {
    ENDURANCE_UNKNOWN, /* it has no frames and prints no speed, or ran too briefly */
    ENDURANCE_HELD,
    ENDURANCE_FELL,
    ENDURANCE_DIPPED,   /* and recovered */
    ENDURANCE_TAIL_GREW /* the rate held, and the frames took longer */
};

enum slowdown_cause {
    SLOWDOWN_UNSEEN,
    SLOWDOWN_HEAT,
    SLOWDOWN_POWER_LIMIT,
    SLOWDOWN_OVER_CURRENT,
    SLOWDOWN_MEMORY,
    SLOWDOWN_CLOCK
};

struct endurance {
    enum endurance_finding finding;
    const struct track *speed; /* that the finding is of: a rate, or else a p99 */
    struct interval whole;
    struct interval first; /* once it had warmed up */
    double first_value;
    /* The rest unless it held. */
    struct interval slow;
    double slow_value; /* towards the end of a fall, or the mean of a dip */
    enum slowdown_cause cause;
    const struct track *clock; /* the one that fell most meanwhile; NULL if none did */
    double first_hz;
    double slow_hz;
};

struct endurance endurance_of(const struct course *course, const struct heat *heat);
