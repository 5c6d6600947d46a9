#include "analysis/comparison.h"

#include "analysis/causes.h"
#include "analysis/drift_allowance.h"
#include "analysis/holm.h"
#include "analysis/pairs.h"
#include "store/lookup.h"
#include "util/bounds.h"
#include "util/text.h"

#include <math.h>

struct comparison *comparison_new(void)
{
    struct comparison *comparison = g_new(struct comparison, 1);
    *comparison = (struct comparison){g_ptr_array_new_with_free_func(g_free), g_hash_table_new(NULL, NULL),
                                      .significance = SIGNIFICANCE,
                                      .made = g_ptr_array_new_with_free_func(series_free)};
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    g_ptr_array_unref(comparison->changes);
    g_hash_table_unref(comparison->by_before);
    g_ptr_array_unref(comparison->made);
    g_free(comparison);
}

static struct change *add_change(struct comparison *comparison, const struct series *before,
                                 const struct series *after)
{
    struct change *change = g_new(struct change, 1);
    *change = (struct change){.before = before,
                              .after = after,
                              .before_figure = before->median,
                              .difference = {.log_slowdown = NAN, .verdict = VERDICT_UNCLEAR},
                              .fault = FLAG_COUNT};
    g_ptr_array_add(comparison->changes, change);
    g_hash_table_insert(comparison->by_before, (gpointer)before, change);
    return change;
}

struct change *comparison_add(struct comparison *comparison, const struct series *before,
                              const struct level *level, const struct series *after, double threshold)
{
    struct change *change = add_change(comparison, before, after);
    if (level && level->run_count > 1)
        change->before_figure = level_to_figure(before, level->median);
    if (level_exists(before) && level_exists(after))
        change->difference = difference_between(level ? *level : level_of(before), after, threshold);
    change->judged = series_direction(before) && change->difference.freedom > 0;
    return change;
}

struct change *comparison_add_failure(struct comparison *comparison, const struct series *before,
                                      const struct series *after, enum flag fault)
{
    struct change *change = add_change(comparison, before, after);
    change->difference.verdict = VERDICT_FAILED;
    change->fault = fault;
    if (before != after && level_exists(before) && level_exists(after))
        change->difference.log_slowdown =
            level_from_figure(after, after->median) - level_from_figure(before, before->median);
    return change;
}

void comparison_remove(struct comparison *comparison, guint index)
{
    const struct change *change = comparison->changes->pdata[index];
    if (change->judged) {
        comparison->counts[change->difference.verdict]--;
        comparison->judged_count--;
    }
    g_hash_table_remove(comparison->by_before, change->before);
    g_ptr_array_remove_index(comparison->changes, index);
}

static void set_verdicts(struct comparison *comparison)
{
    g_autoptr(GPtrArray) judged = g_ptr_array_new();
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(struct pair_row));
    for (guint i = 0; i < comparison->changes->len; i++) {
        struct change *change = comparison->changes->pdata[i];
        struct pair_row pair = {change->before, change->after, expm1(change->difference.margin),
                                &change->difference};
        if (!change->judged)
            continue;
        g_ptr_array_add(judged, &change->difference);
        g_array_append_val(pairs, pair);
    }
    comparison->judged_count = judged->len;
    if (comparison->rounds) {
        pairs_judge((struct pair_row *)(void *)pairs->data, pairs->len, comparison->rounds);
        return;
    }
    comparison->drifted = differences_allow_for_drift((struct difference **)judged->pdata, judged->len);
    differences_judge((struct difference **)judged->pdata, judged->len, SIGNIFICANCE);
}

int comparison_rounds(const struct run *before, const struct run *after)
{
    /* The two sides of one `ab` carry the same mark. */
    const char *mark = facts_get(after->facts, FACT_PAIR);
    bool took_turns = *mark && before != after && text_equal(mark, facts_get(before->facts, FACT_PAIR));
    double rounds = facts_number(after->facts, FACT_ROUNDS);
    bool is_plausible = rounds >= 2 && rounds <= LIMIT_REPEATS;
    return took_turns && is_plausible ? (int)rounds : 0;
}

static void count_verdicts(struct comparison *comparison)
{
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        comparison->counts[verdict] = 0;
    for (guint i = 0; i < comparison->changes->len; i++) {
        const struct change *change = comparison->changes->pdata[i];
        if (change->judged || change->difference.verdict == VERDICT_FAILED)
            comparison->counts[change->difference.verdict]++;
    }
}

void comparison_judge(struct comparison *comparison)
{
    set_verdicts(comparison);
    count_verdicts(comparison);
    for (guint i = 0; i < comparison->changes->len; i++) {
        struct change *change = comparison->changes->pdata[i];
        const struct difference *difference = &change->difference;
        if (change->judged && fabs(difference->log_slowdown) > difference->margin)
            change->cause = causes_explain(change->before, change->after, difference->log_slowdown);
    }
}

void comparison_recount(struct comparison *comparison)
{
    count_verdicts(comparison);
    g_ptr_array_sort(comparison->changes, change_worst_first);
}

double comparison_row_significance(const struct comparison *comparison)
{
    return comparison->significance / comparison->judged_count;
}

/* For compare, which shows a ratio where a check would not. */
static enum mismatch mismatch_of_sides(const struct series *before, const struct series *after)
{
    if (mismatch_in_rails(before, after))
        return MISMATCH_RAIL;
    if (mismatch_in_counting(before, after) || mismatch_in_counting(after, before))
        return MISMATCH_POOLED;
    return mismatch_of_too_low(before) ? mismatch_of_too_low(before) : mismatch_of_too_low(after);
}

struct comparison *comparison_of(const struct result *reference, const struct result *result,
                                 double threshold)
{
    struct comparison *comparison = comparison_new();
    comparison->rounds = comparison_rounds(reference->run, result->run);
    for (guint i = 0; i < reference->series->len; i++) {
        const struct series *before = reference->series->pdata[i];
        const struct series *after = before->status == STATUS_OK ? result_counterpart(result, before) : NULL;
        if (!after)
            continue;
        struct change *change = comparison_add(comparison, before, NULL, after, threshold);
        change->mismatch = mismatch_of_sides(before, after);
        change->judged &= !change->mismatch;
    }
    comparison_judge(comparison);
    return comparison;
}

int change_worst_first(gconstpointer a, gconstpointer b)
{
    const struct change *x = *(const struct change *const *)a;
    const struct change *y = *(const struct change *const *)b;
    if (x->difference.verdict != y->difference.verdict)
        return (int)x->difference.verdict - (int)y->difference.verdict;
    if (x->fault != y->fault)
        return (int)x->fault - (int)y->fault;
    double x_slowdown = isnan(x->difference.log_slowdown) ? INFINITY : x->difference.log_slowdown;
    double y_slowdown = isnan(y->difference.log_slowdown) ? INFINITY : y->difference.log_slowdown;
    if (x_slowdown != y_slowdown)
        return x_slowdown > y_slowdown ? -1 : 1;
    return series_by_name(&x->before, &y->before);
}
