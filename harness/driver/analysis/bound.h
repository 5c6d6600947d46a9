/* Which clock a workload's time follows in one setting, from the run's other settings. */
#pragma once

#include "store/run.h"

enum bound_finding {
    BOUND_UNASKED, /* the run has no workload, or one setting */
    BOUND_BY_CLOCK,
    BOUND_BY_NO_CLOCK,
    /* These cannot tell. */
    BOUND_TOO_FEW_SETTINGS,
    BOUND_CLOCKS_MOVED_TOGETHER,
    BOUND_CLOCK_UNVARIED, /* and the time may well follow that one */
    BOUND_TOO_NOISY
};

enum clock_variation {
    CLOCK_UNVARIED,
    CLOCK_MOVED_WITH_OTHERS,
    CLOCK_MOVED_APART
};

struct bound {
    enum bound_finding finding;
    const struct series *figure; /* that it goes by, in that setting */
    enum domain domain;          /* with the largest share */
    double shares[DOMAIN_COUNT]; /* of the time */
    enum clock_variation variations[DOMAIN_COUNT];
};

struct bound bound_of(const struct result *result);
