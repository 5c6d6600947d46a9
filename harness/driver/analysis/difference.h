/* Whether a figure changed: Yuen's t on the repeats' levels. docs/statistics.md has the method. */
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

/* All in levels, so above 0 is worse. */
struct difference {
    double d;      /* between the medians, which is what is shown */
    double centre; /* between the trimmed means, which is what is tested */
    double error;
    double freedom;          /* 0 if a side has a single repeat; then only d is known */
    double margin;           /* ln(1 + threshold) */
    double lasting_variance; /* the part of error² that more repeats would not shrink */
    double repeats;
    const struct series *after; /* for pairs, their ratios */
    guint trim;                 /* how many of its values are left out at either end */
    double least_variance;      /* of their mean */
    bool is_paired;
    double before_mean;
    double other_variance; /* the part of error² that is neither the run's spread nor drift */
    double drift_factor;   /* 0 where no allowance is made */
    enum verdict verdict;
};

struct difference difference_between(struct level before, const struct series *after, double threshold);

/*
 * Of pairs, given as the series of each one's ratio, which must outlast the difference. `old_deviation` is
 * that of the old side's levels from one round to the next.
 */
struct difference difference_of_pairs(const struct series *ratios, double old_deviation, double threshold);

/* Widens every error if the rows within their thresholds moved more than their errors explain; says whether.
 */
bool differences_allow_for_drift(struct difference *const *differences, guint count);

/* Sets each one's verdict, with Holm's correction over them all. */
void differences_judge(struct difference *const *differences, guint count, double significance);

/* For two series alone, at the default threshold. */
enum verdict verdict_of(const struct series *before, const struct series *after);

/* The one-sided p for "worse by more than the threshold", or with a sign of -1 for "better". */
double difference_p(const struct difference *difference, double sign);
/* The lower end of its 95% interval, or with a sign of -1 the upper; NaN if it has none. */
double difference_bound(const struct difference *difference, double sign);

/* The slowdown, as a fraction, that would be caught four times in five among this many rows. */
double difference_detectable(const struct difference *difference, guint row_count);
/* The repeats a side that would settle it if d stayed as it is; infinite if no number would. */
double difference_repeats_needed(const struct difference *difference, guint row_count);
