#include "view/workload.h"

#include "util/text.h"

const struct judging *judging_of(const struct series *series)
{
    static const struct judging none;
    const struct judging *judging = view_of(series->key.benchmark)->judging;
    return judging ? judging : &none;
}

bool workload_is_secondary(const struct series *series)
{
    const struct judging *judging = judging_of(series);
    return judging->is_secondary && judging->is_secondary(series);
}

const struct series *workload_shown_beside(const struct series *series)
{
    const struct judging *judging = series ? judging_of(series) : NULL;
    return judging && judging->shown_beside ? judging->shown_beside(series) : NULL;
}

const struct series *workload_row(const struct result *result)
{
    const struct series *first = NULL;
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *series = result->series->pdata[i];
        const char *speeds = view_of(series->key.benchmark)->speeds;
        if (!speeds)
            continue;
        bool is_minor = flags_has(series->flags, FLAG_DETAIL) || workload_is_secondary(series);
        if (series_direction(series) && !is_minor && view_picks(speeds, series))
            return series;
        if (!first)
            first = series;
    }
    return first;
}

GPtrArray *workload_speeds(const GPtrArray *results)
{
    GPtrArray *speeds = g_ptr_array_new();
    for (const struct view *const *view = view_workloads(); *view; view++) {
        g_autoptr(GPtrArray) picked = results_select(results, (*view)->speeds);
        for (guint i = 0; i < picked->len; i++) {
            const struct series *series = picked->pdata[i];
            bool is_minor =
                flags_weigh(series->flags, FOR_RANKING, WEIGHT_ON_REQUEST) || workload_is_secondary(series);
            if (series_direction(series) && !is_minor)
                g_ptr_array_add(speeds, picked->pdata[i]);
        }
    }
    return speeds;
}

struct flags workload_faults(const struct result *result, const struct result *before)
{
    struct flags faults = {0};
    for (const struct view *const *view = view_workloads(); *view; view++) {
        const struct judging *judging = (*view)->judging;
        if (judging && judging->faults)
            flags_merge(&faults, judging->faults(result, before));
    }
    return faults;
}

bool workload_faults_reach(const struct series *series)
{
    return judging_of(series)->faults != NULL;
}

bool workload_is_timed(const struct series *series)
{
    return view_of(series->key.benchmark)->speeds && !text_equal(series->key.timer, "cupti");
}

const struct series *workload_start_up_row(const struct run *run)
{
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        if (flags_has(series->flags, FLAG_START_UP) && judging_of(series)->command_instead)
            return series;
    }
    return NULL;
}

char *workload_start_up_text(const struct series *series)
{
    g_autofree char *command = judging_of(series)->command_instead(series);
    return g_strdup_printf("the %s time is mostly start-up, so it ranks settings only with --by %s. To "
                           "measure the frames:\n  %s",
                           series->key.metric, series->key.metric, command);
}
