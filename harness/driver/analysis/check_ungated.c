#include "analysis/check_ungated.h"

#include "analysis/check_rows.h"
#include "util/text.h"
#include "view/view.h"

/* NULL if no reader would expect the row to be judged. */
static const char *why_ungated(const struct series *series, const struct series *old,
                               const struct series *now, const struct gate *gate)
{
    bool is_total = view_of(series->key.benchmark)->cases_vary && !flags_has(series->flags, FLAG_DETAIL);
    if (!is_total && !(old && gate_takes(gate, old)) && !(now && gate_takes(gate, now)))
        return NULL;
    if (!old || !now)
        return "on one side only";
    if (old->status != STATUS_OK)
        return "no figure in the baseline";
    if (is_total && (old->values->len < 2 || now->values->len < 2))
        return "in one repeat only";
    return flags_has(old->flags, FLAG_MINOR) ? "under 1% of the GPU's time" : "outside the gate";
}

static void list_ungated_of(struct check *check, GHashTable *known, const struct run *side,
                            const struct run *baseline, const struct run *run, const struct gate *gate)
{
    bool with_setting = run->results->len > 1;
    for (guint i = 0; i < side->series->len; i++) {
        struct series *series = side->series->pdata[i];
        if (check_is_in_faulty_setting(check, series) || !g_hash_table_add(known, series))
            continue;
        const struct series *old = run_series(baseline, series->key);
        const struct series *now = run_series(run, series->key);
        check->has_new_rows |= !series_has_figure(old) && series_has_figure(now) && gate_takes(gate, now);
        const char *why = why_ungated(series, old, now, gate);
        if (why)
            g_ptr_array_add(check->ungated,
                            g_strdup_printf("%s%s%s %s (%s)", with_setting ? series->key.setting : "",
                                            with_setting ? " " : "", series->case_name, series->key.metric,
                                            why));
    }
}

void check_ungated_list(struct check *check, const struct run *baseline, const struct run *run,
                        const struct gate *gate)
{
    g_autoptr(GHashTable) known = g_hash_table_new(row_key_hash, row_key_equal);
    for (guint i = 0; i < check->gated->changes->len; i++)
        g_hash_table_add(known, (gpointer)((struct change *)check->gated->changes->pdata[i])->before);
    for (guint i = 0; i < check->uncompared->len; i++)
        g_hash_table_add(known, (gpointer)g_array_index(check->uncompared, struct uncompared, i).series);
    list_ungated_of(check, known, run, baseline, run, gate);
    list_ungated_of(check, known, baseline, baseline, run, gate);
}
