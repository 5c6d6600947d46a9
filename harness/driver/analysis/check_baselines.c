#include "analysis/check_baselines.h"

#include "analysis/assessment.h"
#include "program/llm_pairs.h"

/* What would make a baseline run look slower than its board is. */
static struct flags doubts_about(const struct run *baseline)
{
    struct flags doubts = {0};
    for (guint i = 0; i < baseline->results->len; i++) {
        struct assessment assessment = assess_setting(baseline->results->pdata[i], FOR_GATE);
        flags_merge(&doubts, assessment.faults);
        flags_merge(&doubts, assessment.reservations);
    }
    return doubts;
}

/* The baseline runs that nothing disturbed. If all were, all stay and the conditions say so. */
static GPtrArray *undisturbed(const GPtrArray *baselines, GPtrArray *left_out)
{
    GPtrArray *kept = g_ptr_array_new();
    guint already_left_out = left_out->len;
    for (guint b = 0; b < baselines->len; b++) {
        struct run *baseline = baselines->pdata[b];
        struct flags doubts = doubts_about(baseline);
        if (flags_any(doubts))
            g_ptr_array_add(left_out, g_strdup_printf("%s (%s)", baseline->name, flags_text(doubts)));
        else
            g_ptr_array_add(kept, baseline);
    }
    if (kept->len)
        return kept;
    g_ptr_array_set_size(left_out, (gint)already_left_out);
    for (guint b = 0; b < baselines->len; b++)
        g_ptr_array_add(kept, baselines->pdata[b]);
    return kept;
}

/* Those that have the most of the run's language models, as it ran them. */
static GPtrArray *nearest_to(const GPtrArray *baselines, const struct run *run)
{
    GPtrArray *nearest = g_ptr_array_new();
    guint most_shared = 0;
    for (guint b = 0; b < baselines->len; b++) {
        struct run *baseline = baselines->pdata[b];
        guint shared = llm_pairs_count_shared(baseline->facts, run->facts);
        if (shared > most_shared)
            g_ptr_array_set_size(nearest, 0);
        most_shared = MAX(most_shared, shared);
        if (shared == most_shared)
            g_ptr_array_add(nearest, baseline);
    }
    return nearest;
}

/* The newest undisturbed one of those. */
static const struct run *leading_baseline(const GPtrArray *baselines, const struct run *run)
{
    g_autoptr(GPtrArray) nearest = nearest_to(baselines, run);
    g_autoptr(GPtrArray) disturbed = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) sound = undisturbed(nearest, disturbed);
    return sound->pdata[sound->len - 1];
}

/* Another model changes a program's time, watts and kernels too, so the whole run is left out. */
GPtrArray *check_baselines_choose(const GPtrArray *baselines, const struct run *run, GPtrArray *left_out)
{
    const struct run *leader = leading_baseline(baselines, run);
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    for (guint b = 0; b < baselines->len; b++) {
        struct run *baseline = baselines->pdata[b];
        if (llm_pairs_ran_alike(baseline->facts, leader->facts))
            g_ptr_array_add(alike, baseline);
        else
            g_ptr_array_add(left_out, g_strdup_printf("%s (another model or setup)", baseline->name));
    }
    return undisturbed(alike, left_out);
}
