/*
 * How far a figure has moved from its baseline, and the standard error of that: Yuen's comparison of trimmed
 * means, on the repeats' levels. docs/statistics.md has the method.
 */
#pragma once

#include "analysis/level.h"

#define SIGNIFICANCE 0.05
#define DEFAULT_THRESHOLD 0.05

/* The worst first. */
enum verdict {
    VERDICT_FAILED, /* there is no figure where there was one */
    VERDICT_WORSE,
    VERDICT_UNCLEAR,
    VERDICT_BETTER,
    VERDICT_SAME,
    VERDICT_COUNT
};

const char *verdict_word(enum verdict verdict);

/* Every test is one-sided. Multiplying levels by its direction turns a test for "better" into one for
 * "worse". */
enum direction {
    TOWARD_BETTER = -1,
    TOWARD_WORSE = 1
};

/* All in levels, so above 0 is worse. */
struct difference {
    double log_slowdown; /* between the medians, which is what is shown */
    double centre;       /* between the trimmed means, which is what is tested */
    double error;        /* the standard error of the centre */
    double freedom; /* its degrees of freedom; 0 if a side has a single repeat, and nothing can be tested */
    double margin;  /* ln(1 + threshold) */
    enum verdict verdict;

    /* For saying how many more repeats would settle it. */
    double repeats;
    double lasting_variance; /* the part of error² that more repeats would not shrink */

    /* For working out the centre and the error again with the new side's repeats capped. */
    const struct series *after; /* for pairs, their ratios; NULL if they are no longer at hand */
    bool is_paired;
    guint trim;            /* how many of its values are left out at either end */
    double before_mean;    /* 0 for pairs */
    double least_variance; /* of the new side's mean, however alike its repeats are */
    double other_variance; /* the part of error² that is neither the new side's spread nor drift */
    double drift_factor;   /* 0 where no allowance is made */
    double least_error;    /* what other boards show of it; else 0 */
};

struct difference difference_between(struct level before, const struct series *after, double threshold);

/*
 * Of pairs, given as the series of each one's ratio, which must outlast the difference. `old_deviation` is
 * that of the old side's levels from one round to the next.
 */
struct difference difference_of_pairs(const struct series *ratios, double old_deviation, double threshold);

/* How far each of the new side's repeats lies from the baseline's mean in that direction, sorted. */
double *difference_excesses(const struct difference *difference, enum direction direction);

/* Holds its error to at least this, which more repeats would not shrink. */
void difference_raise_error(struct difference *difference, double least_error);
