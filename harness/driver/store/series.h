/* All repeats of one row key, and their summary: a row of summary.csv. */
#pragma once

#include "store/row.h"
#include "util/units.h"

struct series {
    struct row_key key; /* first, so that a series can serve as its own hash key */
    const struct result *result;
    const char *unit;
    const char *case_name;
    enum status status;    /* the worst of its repeats' */
    struct flags flags;    /* of any repeat */
    const char *note;      /* of the first repeat with that status */
    double step;           /* the coarsest timer step, in the unit; 0 if unknown */
    double peak;           /* the highest sample of any repeat; NaN if unknown */
    double fewest_samples; /* of any repeat; NaN if unknown */
    bool stopped_by_data;  /* its repeats went on until the interval was narrow */
    GArray *tails;         /* double: each repeat's p99; NULL unless they all have one */
    GArray *repeats;       /* guint16: their numbers, the lowest first */
    GArray *values;        /* double: each one's median, or NaN if it is not ok */
    /* NaN unless the status is ok; the interval also for a single repeat. */
    double median;
    double ci_low;
    double ci_high;
};

/* The series may be NULL. */
static inline bool series_has_figure(const struct series *series)
{
    return series && series->status == STATUS_OK;
}

struct series *series_new(const struct row *first);
void series_free(gpointer data);
typedef struct series Series;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_free)

/* False if it has that repeat already. */
bool series_add(struct series *series, const struct row *row);

/* Sets the median of the repeats and its 95% interval. */
void series_summarise(struct series *series);

static inline double series_value(const struct series *series, guint index)
{
    return g_array_index(series->values, double, index);
}

static inline int series_repeat(const struct series *series, guint index)
{
    return g_array_index(series->repeats, guint16, index);
}

/* A new series like this one, summarised, with a value for each of its repeats. One that is NaN is left out.
 */
struct series *series_with_values(const struct series *series, const double *values);

/* A new series of its repeats numbered from `first` to `last`. It may be empty. */
struct series *series_of_repeats(const struct series *series, int first, int last);

/* A new series of its repeats' p99; NULL if it is no time or has none. */
struct series *series_of_tails(const struct series *series);
/* The greater distance from its median to an end of its interval, as a share; infinite if it has none. */
double series_imprecision(const struct series *series);
/* The highest of its repeats, and the lowest. */
double series_highest(const struct series *series);
double series_lowest(const struct series *series);

/* +1 if higher is better, -1 if lower is, and 0 for a unit that is shown but never judged. */
int series_direction(const struct series *series);

/* Its median, for people. Takes NULL. */
struct short_text series_text(const struct series *series);

/*
 * Whether CASE, CASE:METRIC or CASE:METRIC:TIMER picks it. Each part is a glob, and the timer `device` stands
 * for CUPTI and events.
 */
bool series_matches(const struct series *series, const char *pattern);
/* The same for a NULL-terminated list. */
bool series_matches_any(const struct series *series, char *const *patterns);

/* Whether it is a rate, and 0 in some repeat. */
bool series_has_zero_rate(const struct series *series);

/* Whether two rows of one key measure the same thing: in one unit, and not a period beside a latency. */
bool series_are_alike(const struct series *a, const struct series *b);
