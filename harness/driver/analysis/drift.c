#include "analysis/drift.h"

#include "analysis/difference.h"
#include "analysis/holm.h"
#include "analysis/ranking.h"
#include "store/lookup.h"

#include <math.h>

/* Repeats that drift spread widely themselves, which can hide this much from a test of so few. */
#define PLAIN_CHANGE 0.15

static bool has_moved(const struct series *first, const struct series *later)
{
    if (first->values->len < 2 || later->values->len < 2 || !level_exists(first) || !level_exists(later))
        return false;
    enum verdict verdict = verdict_of(first, later);
    if (verdict == VERDICT_WORSE || verdict == VERDICT_BETTER)
        return true;
    bool lie_apart =
        series_lowest(later) > series_highest(first) || series_highest(later) < series_lowest(first);
    return lie_apart && fabs(log(later->median / first->median)) > log1p(PLAIN_CHANGE);
}

static double size_of(struct drift drift)
{
    return drift.figure ? fabs(log(drift.later / drift.first)) : 0;
}

struct drift drift_of(const struct run *run)
{
    struct drift largest = {0};
    double full = facts_number(run->facts, FACT_FULL_REPEATS);
    if (!(full >= 1 && full <= G_MAXUINT16))
        return largest;
    g_autoptr(GPtrArray) models = workload_speeds(run->results);
    for (guint r = 0; r < run->results->len; r++) {
        const struct result *result = run->results->pdata[r];
        for (guint m = 0; m < models->len && !flags_any(workload_faults(result, NULL)); m++) {
            const struct series *series = result_counterpart(result, models->pdata[m]);
            if (!series)
                continue;
            g_autoptr(Series) first = series_of_repeats(series, 1, (int)full);
            g_autoptr(Series) later = series_of_repeats(series, (int)full + 1, G_MAXINT);
            struct drift drift = {series, first->median, later->median};
            if (has_moved(first, later) && size_of(drift) > size_of(largest))
                largest = drift;
        }
    }
    return largest;
}
