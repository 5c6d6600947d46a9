/*
 * Predicts time and power at clocks that were not measured. A formula in the clocks gives the trend, and a
 * Gaussian process on the logarithms takes up the rest, such as a memory clock that is slower at its top.
 */
#pragma once

#include "analysis/clock_formula.h"
#include "analysis/trial_point.h"

enum quantity {
    QUANTITY_TIME,
    QUANTITY_PERIOD, /* joules over watts: the seconds from one operation to the next */
    QUANTITY_WATTS,
    QUANTITY_COUNT
};

typedef struct surrogate {
    GPtrArray *measured; /* struct trial_point: those that have every figure */
    double top_hz[DOMAIN_COUNT];
    double log_range[DOMAIN_COUNT]; /* ln(highest / lowest) of each clock, over all points */
    struct clock_formula formulas[QUANTITY_COUNT];
    double *cholesky;                /* the factor of the measured points' covariance matrix */
    double *weights[QUANTITY_COUNT]; /* that matrix's inverse times the formula's residuals */
} Surrogate;

/* The points must outlast it. */
struct surrogate *surrogate_fit(const struct trial_point *points, guint count);
void surrogate_free(struct surrogate *surrogate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Surrogate, surrogate_free)

struct prediction {
    double log_of[QUANTITY_COUNT];
    double deviation; /* of each of those logarithms */
};

/* At least one point must have been measured. */
struct prediction surrogate_predict(const struct surrogate *surrogate, const struct trial_point *point);

/* With each clock's range as 1 on a logarithmic scale, and another mode as 1. */
double surrogate_distance_squared(const struct surrogate *surrogate, const struct trial_point *a,
                                  const struct trial_point *b);
