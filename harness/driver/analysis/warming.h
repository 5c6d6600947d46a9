/* Where a temperature is going under a steady load, if its readings settle that. */
#pragma once

#include "analysis/decay_fit.h"

#define WARMING_WITHIN_C 2.0

enum warming_finding {
    WARMING_SETTLED,
    WARMING_TOO_SHORT,
    WARMING_NOT_BENT,
    WARMING_UNSURE, /* curves with other ends fit as well */
    WARMING_WANDERS /* no such curve fits */
};

struct warming {
    enum warming_finding finding;
    double more_s; /* unless it is settled: how much longer to run, at the least */
    /* The rest only if it is settled. */
    struct decay curve;
    double curve_from_s;
    double unseen_c; /* the most that an enclosure could add, by warming too slowly to show */
};

/* Unless `cycle_s` is 0, the curve is that of the means over this time. */
struct warming warming_of(const struct track *temperature, struct interval load, double cycle_s);

/* By how much the peaks stand above a settled curve. */
double warming_ripple_c(const struct warming *warming, const struct track *peaks, struct interval load);

/* When the curve, raised by `shift_c`, first reaches that temperature; NaN if it never does. */
double warming_reaches_s(const struct warming *warming, double shift_c, double celsius);
