#include "analysis/sensitivity.h"

#include "stats/student.h"
#include "util/bounds.h"

#include <math.h>

#define MISSED_SHARE 0.2

double difference_detectable(const struct difference *difference, double row_significance)
{
    double t_to_be_significant = student_critical_rounded(row_significance, difference->freedom);
    double t_to_be_rarely_missed = student_critical_rounded(MISSED_SHARE, difference->freedom);
    return expm1(difference->margin + (t_to_be_significant + t_to_be_rarely_missed) * difference->error);
}

static bool is_settled_by(const struct difference *difference, double row_significance, int repeats)
{
    double shrinking_variance = difference->error * difference->error - difference->lasting_variance;
    double error = sqrt(difference->lasting_variance + shrinking_variance * difference->repeats / repeats);

    /* More repeats say nothing more of the variance between runs. */
    double freedom = difference->freedom;
    if (!(difference->lasting_variance > 0))
        freedom = difference->freedom * (repeats - 1) / (difference->repeats - 1);

    /* "Worse" and "better" are corrected for the number of rows, and "same" is not. */
    double beyond_margin = fabs(difference->log_slowdown) - difference->margin;
    double significance = beyond_margin > 0 ? row_significance : SIGNIFICANCE;
    return fabs(beyond_margin) >= student_critical_rounded(significance, freedom) * error;
}

double difference_repeats_needed(const struct difference *difference, double row_significance)
{
    /* In steps of an eighth, since the answer is no more exact than that. */
    for (int repeats = (int)difference->repeats + 1; repeats <= LIMIT_REPEATS; repeats += 1 + repeats / 8)
        if (is_settled_by(difference, row_significance, repeats))
            return repeats;
    return INFINITY;
}
