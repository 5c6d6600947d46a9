#include "analysis/assessment.h"

void assessment_add(struct assessment *assessment, struct flags flags, enum purpose purpose)
{
    flags_merge(&assessment->faults, flags_weighing(flags, purpose, WEIGHT_DISQUALIFIES));
    flags_merge(&assessment->faults, flags_weighing(flags, purpose, WEIGHT_TOO_LOW));
    flags_merge(&assessment->reservations, flags_weighing(flags, purpose, WEIGHT_RESERVATION));
}

void assessment_add_flag(struct assessment *assessment, enum flag flag, enum purpose purpose)
{
    assessment_add(assessment, (struct flags){FLAG_BIT(flag)}, purpose);
}

struct assessment assess_setting(const struct result *result, enum purpose purpose)
{
    struct flags flags = result->conditions.flags;
    if (result->conditions.failed)
        flags_add(&flags, FLAG_NOT_HELD);
    flags_merge(&flags, workload_faults(result, NULL));
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *series = result->series->pdata[i];
        struct flags disturbances = flags_weighing(series->flags, FOR_HEALTH, WEIGHT_RESERVATION);
        /* One case that was throttled says nothing of the others, but other load is the whole board's. */
        if (!workload_is_timed(series) && (purpose == FOR_GOAL || purpose == FOR_RANKING))
            disturbances = flags_weighing(disturbances, FOR_RANKING, WEIGHT_DISQUALIFIES);
        flags_merge(&flags, disturbances);
    }
    struct assessment assessment = {0};
    assessment_add(&assessment, flags, purpose);
    return assessment;
}

bool series_lacks_repeats(const struct series *series)
{
    const struct judging *judging = judging_of(series);
    return judging->lacks_repeats && judging->lacks_repeats(series);
}

void assess_row(struct assessment *assessment, const struct series *series, enum purpose purpose)
{
    struct flags flags = series ? series->flags : (struct flags){0};
    if (!series || series->status != STATUS_OK || series_lacks_repeats(series))
        flags_add(&flags, FLAG_NO_FIGURE);
    else if (series_has_zero_rate(series))
        flags_add(&flags, FLAG_ZERO_RATE);
    if (series && result_used_a_dla(series->result))
        flags_remove(&flags, FLAG_CPU_FALLBACK);
    assessment_add(assessment, flags, purpose);
}
