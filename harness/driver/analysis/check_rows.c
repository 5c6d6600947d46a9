#include "analysis/check_rows.h"

#include "analysis/assessment.h"
#include "program/llm_pairs.h"
#include "protocol/names.h"
#include "util/text.h"

#include <math.h>

struct gathering {
    struct check *check;
    const GPtrArray *baselines;
    const struct run *run;
    const struct gate *gate;
    GHashTable *taken; /* the keys of the rows that are dealt with */
};

static void add_uncompared(struct check *check, const struct series *series, enum mismatch mismatch)
{
    g_array_append_vals(check->uncompared, &(struct uncompared){series, mismatch}, 1);
}

static void add_baseline_fault(struct check *check, const struct series *series, enum flag flag,
                               bool is_shared)
{
    g_array_append_vals(check->baseline_faults, &(struct baseline_fault){series, flag, is_shared}, 1);
}

/* It does unless the config has patterns, and none of them picks a row of the workload's. */
static bool gates_the_workload(const struct gate *gate, const struct result *result)
{
    bool is_named = !*gate->patterns;
    for (guint i = 0; i < result->series->len && !is_named; i++) {
        const struct series *series = result->series->pdata[i];
        is_named = workload_faults_reach(series) && series_matches_any(series, gate->patterns);
    }
    return is_named;
}

static void fail_workload(struct gathering *gathering, const struct result *before, enum flag fault)
{
    guint failed_count = 0;
    for (guint i = 0; i < before->series->len; i++) {
        const struct series *old = before->series->pdata[i];
        bool is_own = workload_faults_reach(old) && text_equal(old->key.timer, TIMER_HOST);
        if (!is_own || !gate_takes(gathering->gate, old))
            continue;
        comparison_add_failure(gathering->check->gated, old, run_series(gathering->run, old->key), fault);
        failed_count++;
    }
    const struct series *first = workload_row(before);
    if (!failed_count)
        comparison_add_failure(gathering->check->gated, first, run_series(gathering->run, first->key), fault);
}

/*
 * A fault that only the run has fails the workload's rows. If the baseline had all of the run's faults too,
 * or has no figure at all, both went wrong and there is no verdict. Either way its rows are not compared.
 */
static void judge_workload(struct gathering *gathering, const struct result *before,
                           const struct result *after)
{
    const struct series *first = workload_row(before);
    if (!first || !gates_the_workload(gathering->gate, before))
        return;
    struct flags old_faults = workload_faults(before, NULL);
    struct flags new_faults = workload_faults(after, before);
    bool baseline_has_figure = !flags_has(old_faults, FLAG_NO_FIGURE);
    bool run_has_any_fault = flags_any(new_faults);
    /* A rate of 0 fails only its own row, in add_row(). */
    flags_remove(&old_faults, FLAG_ZERO_RATE);
    flags_remove(&new_faults, FLAG_ZERO_RATE);
    struct flags fresh_faults = flags_without(new_faults, old_faults);
    bool has_only_old_faults = flags_any(new_faults) && !flags_any(fresh_faults);
    bool both_went_wrong = baseline_has_figure ? has_only_old_faults : run_has_any_fault;
    if (flags_any(old_faults))
        add_baseline_fault(gathering->check, first, flags_first(old_faults), both_went_wrong);
    if (baseline_has_figure && flags_any(fresh_faults))
        fail_workload(gathering, before, flags_first(fresh_faults));
    if (both_went_wrong || flags_any(new_faults))
        g_hash_table_add(gathering->check->faulty_settings, (gpointer)after->setting);
}

static struct level level_of_baselines(const GPtrArray *baselines, const struct series *old)
{
    g_autofree struct level *levels = g_new(struct level, baselines->len);
    guint count = 0;
    for (guint i = 0; i < baselines->len; i++) {
        const struct series *series = llm_pairs_row_in(baselines->pdata[i], old);
        bool is_alike = series && !mismatch_of(series, old, old->result->run);
        if (series == old || is_alike)
            levels[count++] = level_of(series);
    }
    return level_of_runs(levels, count);
}

/* A time that is printed as 0 was too short to show, and counts as half of the least that did. */
static struct series *with_zeroes_raised(const struct series *old, const struct series *now)
{
    double least = old->median;
    for (guint i = 0; i < now->values->len; i++)
        if (series_value(now, i) > 0)
            least = fmin(least, series_value(now, i));
    g_autofree double *values = g_new(double, now->values->len);
    for (guint i = 0; i < now->values->len; i++)
        values[i] = fmax(series_value(now, i), least / 2);
    return series_with_values(now, values);
}

static void compare_row(struct gathering *gathering, const struct series *old, const struct series *now)
{
    struct comparison *gated = gathering->check->gated;
    const struct judging *judging = judging_of(old);
    /* `made` stands in for `now`: counted as the baseline's release did, or with its zeroes raised. */
    struct series *made = judging->count_like ? judging->count_like(old, now) : NULL;
    if (!made && !level_exists(now))
        made = with_zeroes_raised(old, now);
    if (made)
        g_ptr_array_add(gated->made, made);
    if (made && !level_exists(made)) {
        comparison_add_failure(gated, old, now, FLAG_ZERO_RATE);
        return;
    }
    struct level before = level_of_baselines(gathering->baselines, old);
    comparison_add(gated, old, &before, made ? made : now, gate_threshold(gathering->gate, old));
}

static void add_row(struct gathering *gathering, const struct series *old, const struct series *now)
{
    struct check *check = gathering->check;
    if (now && series_has_zero_rate(now)) {
        if (series_has_zero_rate(old))
            add_baseline_fault(check, old, FLAG_ZERO_RATE, true);
        else
            comparison_add_failure(check->gated, old, now, FLAG_ZERO_RATE);
        return;
    }
    enum mismatch mismatch = mismatch_of(old, now, gathering->run);

    /* A kernel that is gone or rare is passed over, but a trace that is missing altogether is named. */
    bool comes_and_goes =
        view_of(old->key.benchmark)->cases_vary && (!now || mismatch == MISMATCH_SINGLE_REPEAT);
    if (comes_and_goes && mismatch != MISMATCH_UNTRACED)
        return;
    if (mismatch)
        add_uncompared(check, old, mismatch);
    else if (!now || now->status != STATUS_OK || (series_lacks_repeats(now) && !series_lacks_repeats(old)))
        comparison_add_failure(check->gated, old, now, FLAG_NO_FIGURE);
    else
        compare_row(gathering, old, now);
}

/* A kernel that has grown from minor to significant must be gated. */
static bool is_gated(const struct gate *gate, const struct series *old, const struct series *now)
{
    bool was_minor = flags_weigh(old->flags, FOR_GATE, WEIGHT_NEGLIGIBLE);
    return old->status != STATUS_SKIPPED && gate_selects(gate, was_minor && now ? now : old);
}

static void gather_baseline(struct gathering *gathering, const struct run *baseline, bool only_with_figures)
{
    for (guint i = 0; i < baseline->series->len; i++) {
        struct series *old = baseline->series->pdata[i];
        const struct series *now = run_series(gathering->run, old->key);
        if ((only_with_figures && !level_exists(old)) || check_is_in_faulty_setting(gathering->check, old))
            continue;
        if (is_gated(gathering->gate, old, now) && g_hash_table_add(gathering->taken, old))
            add_row(gathering, old, now);
    }
}

/* A camera that the baseline has no row of its own for is no less dead. */
static void gather_new_zeroes(struct gathering *gathering)
{
    for (guint i = 0; i < gathering->run->series->len; i++) {
        const struct series *now = gathering->run->series->pdata[i];
        bool is_new = !g_hash_table_contains(gathering->taken, now) &&
                      !check_is_in_faulty_setting(gathering->check, now);
        if (is_new && series_has_zero_rate(now) && gate_selects(gathering->gate, now))
            comparison_add_failure(gathering->check->gated, now, now, FLAG_ZERO_RATE)->before_figure = NAN;
    }
}

/* A time of the run that is too low can show that a row is worse, and nothing else. */
static void set_aside_too_low(struct check *check)
{
    for (guint i = check->gated->changes->len; i-- > 0;) {
        const struct change *change = check->gated->changes->pdata[i];
        enum mismatch mismatch = change->after ? mismatch_of_too_low(change->after) : MISMATCH_NONE;
        enum verdict verdict = change->difference.verdict;
        if (!mismatch || verdict == VERDICT_FAILED || verdict == VERDICT_WORSE)
            continue;
        add_uncompared(check, change->before, mismatch);
        comparison_remove(check->gated, i);
    }
}

void check_rows_judge(struct check *check, const GPtrArray *baselines, const struct run *run,
                      const struct gate *gate)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(row_key_hash, row_key_equal);
    struct gathering gathering = {check, baselines, run, gate, taken};
    for (guint r = 0; r < run->results->len; r++) {
        const struct result *after = run->results->pdata[r];
        const struct result *before = NULL;
        for (guint b = baselines->len; b-- > 0 && !before;)
            before = run_result(baselines->pdata[b], after->setting);
        if (before)
            judge_workload(&gathering, before, after);
    }
    /* Each row is that of the newest baseline that has a figure for it. */
    for (guint b = baselines->len; b-- > 0;)
        gather_baseline(&gathering, baselines->pdata[b], true);
    /* Then come the rows that no baseline has a figure for. */
    for (guint b = baselines->len; b-- > 0;)
        gather_baseline(&gathering, baselines->pdata[b], false);
    gather_new_zeroes(&gathering);
    comparison_judge(check->gated);
    set_aside_too_low(check);
    g_ptr_array_sort(check->gated->changes, change_worst_first);
}

bool check_is_in_faulty_setting(const struct check *check, const struct series *series)
{
    return workload_faults_reach(series) &&
           g_hash_table_contains(check->faulty_settings, series->key.setting);
}
