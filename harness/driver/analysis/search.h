/* Chooses the next clocks to try, from a model of those that were. docs/guides/setting.md has the method. */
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

/* Each is NaN where not given. With a deadline or a rate the least energy is sought, and otherwise the least
 * time. */
struct search_limits {
    double deadline_ns;
    double max_watts;
    double min_rate;
};

/* The index of a point that is not spent, or -1. */
int search_next(const struct trial_point *points, guint count, struct search_limits limits, guint32 seed);

/* The share of the time at those clocks that each of them accounts for; all 0 if too little is measured. */
void search_shares(const struct trial_point *points, guint count, const double hz[DOMAIN_COUNT],
                   double shares[DOMAIN_COUNT]);
