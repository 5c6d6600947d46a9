#include "store/same_run.h"

#include "util/text.h"

/* No two measurements begin in the same second and agree in every figure. */
bool run_is_copy_of(const struct run *run, const struct run *other)
{
    const char *started = facts_get(run->facts, FACT_STARTED);
    if (!*started || !text_equal(started, facts_get(other->facts, FACT_STARTED)))
        return false;
    bool has_figure = false;
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        if (series->status != STATUS_OK)
            continue;
        const struct series *twin = run_series(other, series->key);
        if (!twin || twin->median != series->median)
            return false;
        has_figure = true;
    }
    return has_figure;
}
