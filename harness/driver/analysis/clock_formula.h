/*
 * time = a + b/gpu + c/emc + d/cpu, with no coefficient negative: a fixed part, and a part that waits for
 * each clock. It is fitted by non-negative least squares on the relative errors.
 */
#pragma once

#include "board/modes.h"

enum {
    FORMULA_TERMS = 1 + DOMAIN_COUNT /* the constant, and then one for each clock */
};

struct clock_formula {
    double top_hz[DOMAIN_COUNT]; /* a clock's term is top_hz / hz, which keeps the coefficients of one size */
    double coefficients[FORMULA_TERMS];
};

struct clock_observation {
    const double *hz; /* for each domain; 0 for a clock that is left alone */
    double value;     /* above 0 */
    double weight;    /* of its relative error; above 0 */
};

/* Each sets the coefficients of a formula whose top_hz is given, from at least one observation. */
void clock_formula_fit(struct clock_formula *formula, const struct clock_observation *observations,
                       guint count);
void clock_formula_fit_constant(struct clock_formula *formula, const struct clock_observation *observations,
                                guint count);

double clock_formula_value(const struct clock_formula *formula, const double hz[DOMAIN_COUNT]);

/* The share of that value which waits for one clock. */
double clock_formula_share(const struct clock_formula *formula, const double hz[DOMAIN_COUNT],
                           enum domain domain);
