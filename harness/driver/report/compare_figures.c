#include "report/compare_figures.h"

#include "report/ordering.h"
#include "view/headline.h"

#include <math.h>

const struct rank *compare_speed_reference(const struct sides *sides, const struct ranking *ranking)
{
    const struct rank *first = ranking_find(ranking, side_at(sides, 0));
    bool is_ranked = !isnan(first->slowness) && !flags_any(first->assessment.faults);
    return is_ranked ? first : ranking_at(ranking, 0);
}

struct relative_speed compare_relative_speed(const struct sides *sides, const struct ranking *ranking,
                                             const struct result *side)
{
    const struct rank *reference = compare_speed_reference(sides, ranking);
    const struct rank *rank = ranking_find(ranking, side);
    if (flags_any(rank->assessment.faults))
        return (struct relative_speed){.speed = NAN, .per_watt = NAN};
    return (struct relative_speed){.speed = reference->slowness / rank->slowness,
                                   .per_watt = reference->relative_energy / rank->relative_energy};
}

bool compare_change_is_clear(const struct change *change)
{
    enum verdict verdict = change->difference.verdict;
    return change->judged && (verdict == VERDICT_WORSE || verdict == VERDICT_BETTER);
}

static int clear_and_large_first(gconstpointer a, gconstpointer b)
{
    const struct change *x = *(const struct change *const *)a;
    const struct change *y = *(const struct change *const *)b;
    if (compare_change_is_clear(x) != compare_change_is_clear(y))
        return compare_change_is_clear(x) ? -1 : 1;
    return ordering_descending(fabs(x->difference.log_slowdown), fabs(y->difference.log_slowdown));
}

/* The change stands for its case unless a clear one does already. `places` maps a case to its index in
 * `changes`. */
static void offer_change(GPtrArray *changes, GHashTable *places, struct change *change)
{
    if (!isfinite(change->difference.log_slowdown))
        return;
    const char *case_name = change->before->case_name;
    gpointer found = NULL;
    if (!g_hash_table_lookup_extended(places, case_name, NULL, &found)) {
        g_hash_table_insert(places, (gpointer)case_name, GUINT_TO_POINTER(changes->len));
        g_ptr_array_add(changes, change);
        return;
    }
    guint place = GPOINTER_TO_UINT(found);
    if (!compare_change_is_clear(changes->pdata[place]))
        changes->pdata[place] = change;
}

GPtrArray *compare_largest_changes(const struct sides *sides, const struct comparison *comparison)
{
    GPtrArray *changes = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) leads = leads_among(side_at(sides, 0)->series);
    for (guint i = 0; i < leads->len; i++) {
        struct change *change = g_hash_table_lookup(comparison->by_before, leads->pdata[i]);
        if (change)
            offer_change(changes, places, change);
    }
    /* A row that does not lead its case counts only if it is clear, since the largest of many is mostly
     * noise. */
    for (guint i = 0; i < comparison->changes->len; i++) {
        struct change *change = comparison->changes->pdata[i];
        if (compare_change_is_clear(change))
            offer_change(changes, places, change);
    }
    g_ptr_array_sort(changes, clear_and_large_first);
    return changes;
}
