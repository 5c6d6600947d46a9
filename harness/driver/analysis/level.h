/* A row's level: ln(figure), negated for rates so that higher is always worse. docs/statistics.md has the
 * method. */
#pragma once

#include "store/series.h"

/* A tenth of the repeats at either end is left out of a mean. */
#define LEVEL_TRIM(count) ((count) / 10)

/* Files hold seven digits, so no figure is known better than this. */
#define LEAST_RELATIVE_STEP 1e-6

struct level {
    double median;
    double mean;
    double variance; /* of that mean, from the spread of the repeats */
    double freedom;  /* its degrees of freedom; 0 for a single repeat */
    double repeats;  /* in one run */
    /* Known only from several runs: how far one run's level wanders beyond what its repeats show. */
    double run_variance;
    guint run_count;
};

/* Whether it is ok and all its figures are above 0. Takes NULL. */
bool level_exists(const struct series *series);

/* A figure of that series as a level, and back. */
double level_from_figure(const struct series *series, double figure);
double level_to_figure(const struct series *series, double level);

/* The least variance that its mean can have, given the timer's step. */
double level_least_variance(const struct series *series);

struct level level_of(const struct series *series);

/* Leaves out a run that lies far from the others. */
struct level level_of_runs(const struct level *runs, guint count);
