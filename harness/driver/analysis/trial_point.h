/* A setting as the search of `tune` sees it: its clocks, and what was measured there. */
#pragma once

#include "board/modes.h"

struct trial_point {
    int mode;                /* any number that tells modes apart */
    double hz[DOMAIN_COUNT]; /* 0 for a clock that is left alone */
    bool is_spent;           /* it is not to be chosen */
    double time_ns;          /* NaN unless it was measured, like the next two */
    double watts;
    double joules;
    bool is_disqualified; /* its figures teach the model, but it cannot be the best */
};
