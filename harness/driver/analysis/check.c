#include "analysis/check.h"

#include "analysis/capped_test.h"
#include "analysis/causes.h"
#include "analysis/check_baselines.h"
#include "analysis/check_rows.h"
#include "analysis/check_tails.h"
#include "analysis/check_ungated.h"
#include "store/same_board.h"
#include "store/same_run.h"
#include "util/error.h"
#include "util/text.h"

#include <string.h>

/* An unclear row that is worse by this many thresholds gets a warning in capitals. */
#define FAR_WORSE_MARGINS 3

static bool require_comparable(const struct run *baseline, const struct run *run, GError **error)
{
    g_autofree char *other_board = board_difference(baseline->facts, run->facts);
    if (other_board)
        return fail(
            error, EXIT_BAD_INPUT,
            "%s is from %s as %s is; check against this board's own baseline, or use 'jetmark compare'",
            run->path, other_board, baseline->path);
    for (guint i = 0; i < run->results->len; i++)
        if (run_result(baseline, ((struct result *)run->results->pdata[i])->setting))
            return true;
    if (!baseline->results->len || !run->results->len)
        return fail(error, EXIT_BAD_INPUT, "%s has no rows; run it again",
                    run->results->len ? baseline->path : run->path);
    return fail(
        error, EXIT_BAD_INPUT,
        "%s is in setting %s and %s in %s; put the board in the baseline's setting, or use 'jetmark compare'",
        baseline->path, ((struct result *)baseline->results->pdata[0])->setting, run->path,
        ((struct result *)run->results->pdata[0])->setting);
}

static void describe_conditions(struct check *check, const struct run *baseline, const struct run *run)
{
    causes_in_facts(check->conditions, baseline->facts, run->facts);
    for (guint r = 0; r < run->results->len; r++) {
        const struct result *after = run->results->pdata[r];
        const struct result *before = run_result(baseline, after->setting);
        g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
        if (before)
            causes_in_conditions(phrases, before, after);
        for (guint i = 0; i < phrases->len; i++)
            g_ptr_array_add(check->conditions,
                            run->results->len > 1
                                ? g_strdup_printf("in %s, %s", after->setting, (char *)phrases->pdata[i])
                                : g_strdup(phrases->pdata[i]));
    }
}

/* A typo in a pattern would otherwise switch off part of the gate without a word. */
static bool require_pattern(const struct gate *gate, const char *pattern, const struct run *baseline,
                            GError **error)
{
    g_autofree char *cases = g_strndup(pattern, strcspn(pattern, ":"));
    bool has_case = false;
    for (guint i = 0; i < baseline->series->len; i++) {
        if (series_matches(baseline->series->pdata[i], pattern))
            return true;
        has_case |= series_matches(baseline->series->pdata[i], cases);
    }
    if (has_case)
        return fail(error, EXIT_BAD_INPUT,
                    "%s: the gate's '%s' picks no row; the baseline's summary.csv has the metrics and timers",
                    gate->source, pattern);
    /* One config serves runs with and without a program, so a pattern for a program may pick nothing. */
    if (!view_of(pattern)->cases_are_named_by_user)
        notice("%s: the gate's '%s' picks no case of the baseline", gate->source, pattern);
    return true;
}

static bool require_patterns(const struct gate *gate, const struct run *baseline, GError **error)
{
    bool ok = true;
    for (char **pattern = gate->patterns; ok && *pattern; pattern++)
        ok = require_pattern(gate, *pattern, baseline, error);
    for (guint i = 0; ok && i < gate->rules->len; i++)
        ok = require_pattern(gate, g_array_index(gate->rules, struct threshold_rule, i).pattern, baseline,
                             error);
    return ok;
}

static bool require_evidence(const struct check *check, const struct run *baseline, const struct gate *gate,
                             GError **error)
{
    /* A fault on both sides means no verdict, which is not bad input. */
    bool has_row_in_common = check_baseline_fault(check, true) != NULL;
    for (guint i = 0; i < check->gated->changes->len; i++)
        has_row_in_common |= ((const struct change *)check->gated->changes->pdata[i])->after != NULL;
    if (has_row_in_common)
        return true;
    if (!check->uncompared->len)
        return fail(
            error, EXIT_BAD_INPUT,
            "the baseline and the run have no gated row in common; measure with 'jetmark run --like %s'%s",
            baseline->path, gate->source ? ", and see the gate under [check]" : "");
    const struct uncompared *first = &g_array_index(check->uncompared, struct uncompared, 0);
    const struct mismatch_words *words = mismatch_words(first->mismatch);
    return fail(error, EXIT_BAD_INPUT, "no gated row can be compared. For %s %s, %s; %s",
                first->series->case_name, first->series->key.metric, words->cause, words->remedy);
}

static struct check *check_new(void)
{
    struct check *check = g_new(struct check, 1);
    *check = (struct check){.gated = comparison_new(),
                            .tails = comparison_new(),
                            .uncompared = g_array_new(FALSE, FALSE, sizeof(struct uncompared)),
                            .baseline_faults = g_array_new(FALSE, FALSE, sizeof(struct baseline_fault)),
                            .faulty_settings = g_hash_table_new(NULL, NULL),
                            .left_out = g_ptr_array_new_with_free_func(g_free),
                            .conditions = g_ptr_array_new_with_free_func(g_free),
                            .ungated = g_ptr_array_new_with_free_func(g_free)};
    return check;
}

struct check *check_make(const GPtrArray *all_baselines, const struct run *run, const struct gate *gate,
                         GError **error)
{
    g_autoptr(Check) check = check_new();
    g_autoptr(GPtrArray) baselines = check_baselines_choose(all_baselines, run, check->left_out);
    const struct run *newest = baselines->pdata[baselines->len - 1];
    if (!require_patterns(gate, newest, error))
        return NULL;
    for (guint b = baselines->len; b-- > 0;)
        if (!require_comparable(baselines->pdata[b], run, error))
            return NULL;
    /* Rounds are 0 unless these are the two sides of one `ab`. */
    check->gated->rounds = baselines->len == 1 ? comparison_rounds(newest, run) : 0;
    check->tails->rounds = check->gated->rounds;
    check->newest_baseline = newest;
    check->is_unfinished = run_is_unfinished(run);
    for (guint b = 0; b < all_baselines->len; b++)
        check->is_copy |= run_is_copy_of(run, all_baselines->pdata[b]);
    check_rows_judge(check, baselines, run, gate);
    if (!require_evidence(check, newest, gate, error))
        return NULL;
    check_tails_judge(check, newest, run, gate);
    describe_conditions(check, newest, run);
    check_ungated_list(check, newest, run, gate);
    return g_steal_pointer(&check);
}

void check_free(struct check *check)
{
    comparison_free(check->gated);
    comparison_free(check->tails);
    g_array_unref(check->uncompared);
    g_array_unref(check->baseline_faults);
    g_hash_table_unref(check->faulty_settings);
    g_ptr_array_unref(check->left_out);
    g_ptr_array_unref(check->conditions);
    g_ptr_array_unref(check->ungated);
    g_free(check);
}

const struct baseline_fault *check_baseline_fault(const struct check *check, bool shared)
{
    for (guint i = 0; i < check->baseline_faults->len; i++) {
        const struct baseline_fault *fault = &g_array_index(check->baseline_faults, struct baseline_fault, i);
        if (fault->run_has_one == shared)
            return fault;
    }
    return NULL;
}

bool check_looks_far_worse(const struct change *change)
{
    return change->difference.verdict == VERDICT_UNCLEAR &&
           change->difference.log_slowdown > FAR_WORSE_MARGINS * change->difference.margin;
}

guint check_count_unsettled(const struct check *check, bool strict)
{
    guint count = 0;
    for (guint i = 0; i < check->gated->changes->len; i++) {
        const struct change *change = check->gated->changes->pdata[i];
        const struct difference *difference = &change->difference;
        if (difference->verdict != VERDICT_UNCLEAR)
            continue;
        /* So may a row with no interval. */
        bool may_be_worse = !(difference_upper_bound(difference) <= difference->margin);
        count += strict || may_be_worse || check_looks_far_worse(change);
    }
    return count;
}

enum check_outcome check_outcome(const struct check *check, bool strict)
{
    if (check->gated->counts[VERDICT_FAILED] || check->gated->counts[VERDICT_WORSE])
        return CHECK_FAILS;
    if (check_baseline_fault(check, true) || check->is_unfinished)
        return CHECK_HAS_NO_VERDICT;
    bool is_unsettled = check->is_copy || check_count_unsettled(check, strict) > 0;
    return is_unsettled ? CHECK_IS_INCONCLUSIVE : CHECK_PASSES;
}
