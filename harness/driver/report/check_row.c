#include "report/check_row.h"

#include "analysis/capped_test.h"
#include "analysis/sensitivity.h"
#include "protocol/names.h"
#include "report/check_finding.h"
#include "util/text.h"
#include "view/view.h"

#include <math.h>

const char *check_row_word(const struct change *change)
{
    static const char *const words[] = {[VERDICT_FAILED] = "failed",
                                        [VERDICT_WORSE] = "regressed",
                                        [VERDICT_UNCLEAR] = "inconclusive",
                                        [VERDICT_BETTER] = "improved",
                                        [VERDICT_SAME] = "same"};
    return words[change->difference.verdict];
}

char *check_row_name(const struct series *series, bool with_setting)
{
    GString *name = g_string_new(NULL);
    if (with_setting)
        g_string_append_printf(name, "%s ", series->key.setting);
    g_string_append_printf(name, "%s %s", series->case_name, series->key.metric);
    if (!text_equal(series->key.timer, TIMER_HOST))
        g_string_append_printf(name, " by %s", series->key.timer);
    return g_string_free(name, FALSE);
}

char *check_row_full_name(const struct series *series)
{
    return check_row_name(series, series->result->run->results->len > 1);
}

/* For a row that no allowed number of repeats would settle. */
static const char *why_unsettled(const struct difference *difference)
{
    double ci_low = difference_lower_bound(difference);
    double ci_high = difference_upper_bound(difference);
    /* An interval that is wider than the range of "same" settles little, wherever it lies. */
    bool is_wide = ci_high - ci_low > 2 * difference->margin;
    double variance = pow(difference->error, 2);
    bool is_mostly_noise = difference->lasting_variance < variance / 2;
    if (is_wide && is_mostly_noise)
        return "too noisy to settle";
    if (difference->lasting_variance > 0)
        return "runs drift too much for repeats to help; add baseline runs";
    return "too near the threshold to settle";
}

static void append_what_would_settle(GString *remark, const struct comparison *gated,
                                     const struct difference *difference)
{
    double repeats = difference_repeats_needed(difference, comparison_row_significance(gated));
    if (isinf(repeats))
        text_append_item(remark, "; ", "%s", why_unsettled(difference));
    else if (repeats > 0)
        text_append_item(remark, "; ", "%.0f %s would settle it", repeats,
                         gated->rounds ? "rounds" : "repeats");
}

char *check_row_why_failed(const struct change *change)
{
    const struct series *after = change->after;
    if (!after)
        return g_strdup("the run lacks this row");
    if (after->status != STATUS_OK)
        return g_strdup_printf("%s: %s", status_name(after->status), after->note);
    /* The note of a stall says how long it was. */
    bool has_stalled = change->fault == FLAG_STALLED && flags_has(after->flags, FLAG_STALLED);
    if (has_stalled && *after->note)
        return g_strdup(after->note);
    const struct flag_meaning *meaning = flag_meaning(change->fault);
    return g_strdup_printf("it %s; %s", meaning->finding, meaning->remedy);
}

char *check_row_remark(const struct check *check, const struct change *change)
{
    if (change->difference.verdict == VERDICT_FAILED)
        return check_row_why_failed(change);
    GString *remark = g_string_new(change->cause);
    const struct view *view = view_of(change->before->key.benchmark);
    g_autofree char *views_remark = view->remark ? view->remark(change->before) : NULL;
    if (views_remark)
        text_append_item(remark, "; ", "%s", views_remark);
    if (change->difference.verdict == VERDICT_UNCLEAR)
        append_what_would_settle(remark, check->gated, &change->difference);
    return g_string_free(remark, FALSE);
}

char *check_shared_fault_remark(const struct baseline_fault *fault)
{
    const struct flag_meaning *meaning = flag_meaning(fault->flag);
    return g_strdup_printf("both sides went wrong: the baseline %s; %s", meaning->finding, meaning->remedy);
}

void check_row_percent_cell(struct table *table, const struct change *change)
{
    static const enum tone tones[] = {[VERDICT_FAILED] = TONE_BAD,
                                      [VERDICT_WORSE] = TONE_BAD,
                                      [VERDICT_UNCLEAR] = TONE_DOUBT,
                                      [VERDICT_BETTER] = TONE_GOOD,
                                      [VERDICT_SAME] = TONE_PLAIN};
    struct cell *cell = table_printf(table, "%+.1f%%", check_percent(change->difference.log_slowdown));
    cell->tone = check_looks_far_worse(change) ? TONE_BAD : tones[change->difference.verdict];
}

char *check_row_interval(const struct change *change)
{
    return g_strdup_printf("%+.1f to %+.1f", check_percent(difference_lower_bound(&change->difference)),
                           check_percent(difference_upper_bound(&change->difference)));
}

void check_row_change_cells(struct table *table, const struct change *change)
{
    if (change->difference.verdict == VERDICT_FAILED) {
        table_text(table, "failed")->tone = TONE_BAD;
        table_text(table, flag_meaning(change->fault)->brief);
        return;
    }
    g_autofree char *interval = check_row_interval(change);
    check_row_percent_cell(table, change);
    table_text(table, interval);
}
