/* Whether a board's figures are what its observed clocks should give. docs/guides/health.md has the method.
 */
#pragma once

#include "store/run.h"
#include "view/view.h"

enum health {
    HEALTH_UNKNOWN,
    HEALTH_NORMAL,
    HEALTH_LOW
};

const char *health_word(enum health health);

/* What decides a figure. Each is NaN where unknown. */
struct hardware {
    double gpu_hz;
    double emc_hz;
    double multiprocessors;
};

struct vital_sign {
    const char *label;
    const struct series *measured; /* NULL if the run has no such figure */
    double expected;               /* in the same unit; NaN if there is no basis */
    bool is_upper_bound;           /* a healthy board is under the expected figure */
    double peak;                   /* by arithmetic; NaN likewise */
    enum health health;
    const char *basis;  /* arithmetic, published or baseline; or "" */
    const char *source; /* where the expectation comes from, or why there is none */
};

struct vital_sign health_sign(const struct result *result, enum vital vital);
/* What a healthy board of this run's kind gives with those clocks and multiprocessors; NaN if that is
 * unknown. */
double health_expect(const struct run *run, enum vital vital, struct hardware hardware);
/* By arithmetic, in GB/s or GFLOP/s; NaN likewise. */
double health_peak_with(const struct run *run, enum vital vital, struct hardware hardware);
/* The run's chip, as modules.csv names it; "" if that is unknown. */
const char *health_family(const struct run *run);
/* What the run did not observe lies between these. */
void health_bound_hardware(const struct result *result, struct hardware *least, struct hardware *most);
/* By arithmetic, at the result's clocks; NaN if unknown. */
double health_peak(const struct result *result, enum vital vital);
/* The first rate that the GPU has and that has no verdict; its label is NULL if there is none. */
struct vital_sign health_doubt(const struct result *result);
/* Low if any sign is; else normal if every rate that the GPU has is. */
enum health health_of(const struct result *result);
/* Whether the run has enough of the cases for a verdict to be worth saying unasked. */
bool health_is_measured(const struct result *result);
