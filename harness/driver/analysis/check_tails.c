#include "analysis/check_tails.h"

#include <math.h>

/* Tails spread more than medians, so a smaller change is usually noise. */
#define LEAST_TAIL_THRESHOLD 0.2

static void add_tail(struct comparison *tails, const struct series *old, const struct series *now,
                     const struct gate *gate)
{
    if (level_exists(old) && level_exists(now) && !mismatch_of(old, now, now->result->run))
        comparison_add(tails, old, NULL, now, fmax(gate_threshold(gate, old), LEAST_TAIL_THRESHOLD));
}

static void add_tail_of_change(struct comparison *tails, const struct change *change, const struct gate *gate)
{
    struct series *old = series_of_tails(change->before);
    struct series *now = series_of_tails(change->after);
    add_tail(tails, old, now, gate);
    if (old)
        g_ptr_array_add(tails->made, old);
    if (now)
        g_ptr_array_add(tails->made, now);
}

void check_tails_judge(struct check *check, const struct run *baseline, const struct run *run,
                       const struct gate *gate)
{
    g_autoptr(GHashTable) gated_cases = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) with_tail_rows = g_hash_table_new(NULL, NULL);
    const GPtrArray *changes = check->gated->changes;
    for (guint i = 0; i < changes->len; i++)
        g_hash_table_add(gated_cases, (gpointer)((struct change *)changes->pdata[i])->before->case_name);
    for (guint i = 0; i < baseline->series->len; i++) {
        const struct series *old = baseline->series->pdata[i];
        if (!gate_is_tail(old) || !g_hash_table_contains(gated_cases, old->case_name))
            continue;
        g_hash_table_add(with_tail_rows, (gpointer)old->case_name);
        if (!gate_takes(gate, old))
            add_tail(check->tails, old, run_series(run, old->key), gate);
    }
    for (guint i = 0; i < changes->len; i++) {
        const struct change *change = changes->pdata[i];
        bool has_failed = change->difference.verdict <= VERDICT_WORSE;
        if (!has_failed && !g_hash_table_contains(with_tail_rows, change->before->case_name))
            add_tail_of_change(check->tails, change, gate);
    }
    comparison_judge(check->tails);
    g_ptr_array_sort(check->tails->changes, change_worst_first);
}
