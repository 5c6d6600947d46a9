#include "report/check_report.h"

#include "protocol/names.h"
#include "report/check_verdict.h"
#include "report/section.h"
#include "store/lookup.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

enum {
    MOST_SHOWN_ROWS = 40,
    MOST_NAMES = 12
};

const char *check_row_word(const struct change *change)
{
    static const char *const words[] = {"failed", "regressed", "inconclusive", "improved", "same"};
    return words[change->difference.verdict];
}

char *check_row_name(const struct series *series, bool with_setting)
{
    bool host = text_equal(series->key.timer, TIMER_HOST);
    return g_strdup_printf("%s%s%s %s%s%s", with_setting ? series->key.setting : "", with_setting ? " " : "",
                           series->case_name, series->key.metric, host ? "" : " by ",
                           host ? "" : series->key.timer);
}

/* For a row that no allowed number of repeats would settle. */
static const char *why_unsettled(const struct difference *difference)
{
    /* An interval that is wider than the range of "same" settles little, wherever it lies. */
    bool is_wide =
        difference_bound(difference, -1) - difference_bound(difference, 1) > 2 * difference->margin;
    if (is_wide && difference->lasting_variance < pow(difference->error, 2) / 2)
        return "too noisy to settle";
    return difference->lasting_variance > 0 ? "runs drift too much for repeats to help; add baseline runs"
                                            : "too near the threshold to settle";
}

static char *why_failed(const struct change *change)
{
    const struct series *after = change->after;
    if (!after)
        return g_strdup("the run lacks this row");
    if (after->status != STATUS_OK)
        return g_strdup_printf("%s: %s", status_name(after->status), after->note);
    const struct flag_meaning *meaning = flag_meaning(change->fault);
    /* The note of a stall says how long it was. */
    if (flags_has(after->flags, change->fault) && *after->note && change->fault == FLAG_STALLED)
        return g_strdup(after->note);
    return g_strdup_printf("it %s; %s", meaning->finding, meaning->remedy);
}

char *check_row_remark(const struct check *check, const struct change *change)
{
    if (change->difference.verdict == VERDICT_FAILED)
        return why_failed(change);
    GString *remark = g_string_new(change->cause);
    const struct view *view = view_of(change->before->key.benchmark);
    g_autofree char *views_remark = view->remark ? view->remark(change->before) : NULL;
    if (views_remark)
        text_append_item(remark, "; ", "%s", views_remark);
    double repeats = change->difference.verdict == VERDICT_UNCLEAR
                         ? difference_repeats_needed(&change->difference, check->gated->judged_count)
                         : 0;
    if (isinf(repeats))
        text_append_item(remark, "; ", "%s", why_unsettled(&change->difference));
    else if (repeats > 0)
        text_append_item(remark, "; ", "%.0f %s would settle it", repeats,
                         check->gated->rounds ? "rounds" : "repeats");
    return g_string_free(remark, FALSE);
}

static void add_row(struct table *table, const struct check *check, const struct change *change,
                    bool with_setting)
{
    static const enum tone tones[] = {TONE_BAD, TONE_BAD, TONE_DOUBT, TONE_GOOD, TONE_PLAIN};
    const struct difference *difference = &change->difference;
    g_autofree char *name = check_row_name(change->before, with_setting);
    g_autofree char *remark = check_row_remark(check, change);
    table_text(table, name);
    table_figure(table, change->before_figure, change->before->unit);
    table_series(table, change->after);
    if (difference->verdict == VERDICT_FAILED) {
        table_text(table, "");
        table_text(table, change->after && change->after->status == STATUS_OK
                              ? flag_meaning(change->fault)->brief
                              : remark);
        return;
    }
    table_printf(table, "%+.1f%%", check_percent(difference->d))->tone =
        check_looks_far_worse(change) ? TONE_BAD : tones[difference->verdict];
    table_printf(table, "%+.1f to %+.1f%s%s%s", check_percent(difference_bound(difference, 1)),
                 check_percent(difference_bound(difference, -1)),
                 check_looks_far_worse(change) ? "; LOOKS FAR WORSE" : "", *remark ? "; " : "", remark);
}

static void add_groups(struct document *document, const struct check *check, struct check_style style)
{
    const GPtrArray *changes = check->gated->changes;
    bool several = false;
    for (guint i = 0; i < changes->len; i++)
        several |= ((struct change *)changes->pdata[i])->before->key.setting !=
                   ((struct change *)changes->pdata[0])->before->key.setting;
    for (enum verdict verdict = 0; verdict < (style.all ? VERDICT_COUNT : VERDICT_SAME); verdict++) {
        guint count = check->gated->counts[verdict];
        g_autofree char *headings = g_strdup_printf("%s (%u),%s,>slower by,%s", verdict_word(verdict), count,
                                                    check->gated->rounds ? ">old,>new" : ">baseline,>run",
                                                    verdict == VERDICT_FAILED ? "why" : "95% interval");
        struct table *table = document_table(document, headings);
        for (guint i = 0; i < changes->len && (style.all || table_row_count(table) < MOST_SHOWN_ROWS); i++)
            if (((struct change *)changes->pdata[i])->difference.verdict == verdict)
                add_row(table, check, changes->pdata[i], several);
        if (table_row_count(table) < count)
            document_text(document, "--all lists the other %u.", count - table_row_count(table));
    }
}

static void add_tails(struct document *document, const struct check *check)
{
    guint count = check->tails->counts[VERDICT_WORSE];
    for (guint i = 0; i < MIN(count, MOST_NAMES); i++) {
        const struct change *change = check->tails->changes->pdata[i];
        g_autofree char *name = check_row_name(change->before, change->before->result->run->results->len > 1);
        document_verdict(document, TONE_DOUBT, "TAIL: %s went from %s to %s (%+.0f%%); tails do not gate.",
                         name, series_text(change->before).text, series_text(change->after).text,
                         check_percent(change->difference.d));
    }
    if (count > MOST_NAMES)
        document_text(document, "%u more tails got worse.", count - MOST_NAMES);
}

static void add_record_key(struct table *table, const char *verdict, const struct series *series)
{
    const char *names[] = {verdict,           series->key.setting, series->case_name, series->key.metric,
                           series->key.timer, series->unit};
    for (size_t n = 0; n < G_N_ELEMENTS(names); n++)
        table_text(table, names[n]);
}

static void add_unjudged_record(struct table *table, const char *verdict, const struct series *series,
                                const char *remark)
{
    add_record_key(table, verdict, series);
    table_number(table, series->median);
    /* The run's figure, and all that would follow from the two. */
    for (int column = 0; column < 6; column++)
        table_number(table, NAN);
    table_text(table, remark);
}

char *check_shared_fault_remark(const struct baseline_fault *fault)
{
    const struct flag_meaning *meaning = flag_meaning(fault->flag);
    return g_strdup_printf("both sides went wrong: the baseline %s; %s", meaning->finding, meaning->remedy);
}

static void add_unjudged_records(struct table *table, const struct check *check)
{
    for (guint i = 0; i < check->baseline_faults->len; i++) {
        const struct baseline_fault *fault = &g_array_index(check->baseline_faults, struct baseline_fault, i);
        g_autofree char *remark = check_shared_fault_remark(fault);
        if (fault->run_has_one)
            add_unjudged_record(table, "invalid", fault->series, remark);
    }
    for (guint i = 0; i < check->uncompared->len; i++) {
        const struct uncompared *row = &g_array_index(check->uncompared, struct uncompared, i);
        add_unjudged_record(table, "uncompared", row->series, mismatch_words(row->mismatch)->cause);
    }
}

static bool has_several_settings(const struct series *series)
{
    return series->result->run->results->len > 1;
}

/* Once for each fault, since a program's fails all of its rows. */
static void explain_faults(struct document *document, const struct check *check)
{
    struct flags explained = {0};
    for (guint i = 0; i < check->gated->changes->len; i++) {
        const struct change *change = check->gated->changes->pdata[i];
        bool has_figure = change->after && change->after->status == STATUS_OK;
        if (change->fault == FLAG_COUNT || !has_figure || flags_has(explained, change->fault))
            continue;
        flags_add(&explained, change->fault);
        g_autofree char *why = why_failed(change);
        document_text(document, "%s: %s.", change->before->case_name, why);
    }
    for (guint i = 0; i < MIN(check->baseline_faults->len, MOST_NAMES); i++) {
        const struct baseline_fault *fault = &g_array_index(check->baseline_faults, struct baseline_fault, i);
        const struct flag_meaning *meaning = flag_meaning(fault->flag);
        bool with_setting = has_several_settings(fault->series);
        document_text(document, "In the baseline%s%s, %s %s%s: %s.", with_setting ? "'s " : "",
                      with_setting ? fault->series->key.setting : "", fault->series->case_name,
                      meaning->finding, fault->run_has_one ? ", and the run is no better" : "",
                      fault->series->status == STATUS_FAILED ? fault->series->note : meaning->remedy);
    }
}

static void name_uncompared(struct document *document, const struct check *check)
{
    for (enum mismatch mismatch = MISMATCH_NONE + 1; mismatch < MISMATCH_COUNT; mismatch++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        for (guint i = 0; i < check->uncompared->len; i++) {
            const struct uncompared *row = &g_array_index(check->uncompared, struct uncompared, i);
            if (row->mismatch == mismatch)
                g_ptr_array_add(names, check_row_name(row->series, has_several_settings(row->series)));
        }
        text_sort(names);
        g_autofree char *list = text_join(names, ", ", MOST_NAMES);
        if (names->len)
            document_text(document, "Not compared, because %s: %s. To compare, %s.",
                          mismatch_words(mismatch)->cause, list, mismatch_words(mismatch)->remedy);
    }
}

static void add_records(struct document *document, const struct check *check)
{
    struct table *table = document_records(document, "verdict,setting,case,metric,timer,unit,baseline,run,"
                                                     "slowdown,ci_low,ci_high,threshold,detectable,remark");
    for (guint i = 0; i < check->gated->changes->len; i++) {
        const struct change *change = check->gated->changes->pdata[i];
        const struct difference *difference = &change->difference;
        add_record_key(table, check_row_word(change), change->before);
        table_number(table, change->before_figure);
        table_number(table, change->after ? change->after->median : NAN);
        table_number(table, expm1(difference->d));
        table_number(table, expm1(difference_bound(difference, 1)));
        table_number(table, expm1(difference_bound(difference, -1)));
        table_number(table, change->judged ? expm1(difference->margin) : NAN);
        table_number(table,
                     change->judged ? difference_detectable(difference, check->gated->judged_count) : NAN);
        g_autofree char *remark = check_row_remark(check, change);
        table_text(table, remark);
    }
    add_unjudged_records(table, check);
}

static void last_lines(struct document *document, const struct comparison *gated)
{
    double least = NAN;
    double most = NAN;
    for (guint i = 0; i < gated->changes->len; i++) {
        const struct change *change = gated->changes->pdata[i];
        double detectable =
            change->judged ? difference_detectable(&change->difference, gated->judged_count) : NAN;
        least = fmin(least, detectable);
        most = fmax(most, detectable);
    }
    if (gated->judged_count)
        document_text(document, "It would catch a slowdown of %s%% in 8 runs of 10%s%s%s.",
                      digits_text(least * 100).text, most > least ? "; in its noisiest row, " : "",
                      most > least ? digits_text(most * 100).text : "", most > least ? "%" : "");
    const guint *counts = gated->counts;
    document_text(document, "%u worse, %u failed, %u better, %u same, %u unclear.", counts[VERDICT_WORSE],
                  counts[VERDICT_FAILED], counts[VERDICT_BETTER], counts[VERDICT_SAME],
                  counts[VERDICT_UNCLEAR]);
}

void check_report(struct document *document, const struct check *check, const struct gate *gate,
                  struct check_style style)
{
    document->wrap_columns =
        document->wrap_columns ? MIN(document->wrap_columns, CHECK_COLUMNS) : CHECK_COLUMNS;
    if (document_is_for_programs(document))
        add_records(document, check);
    else
        add_groups(document, check, style);
    explain_faults(document, check);
    add_tails(document, check);
    name_uncompared(document, check);
    g_autofree char *left_out = text_join(check->left_out, ", ", MOST_NAMES);
    if (*left_out)
        document_text(document, "Left out of the baseline: %s.", left_out);
    if (check->conditions->len)
        document_text(document, check->gated->rounds ? "Conditions of the new side, compared with the old:"
                                                     : "Conditions of the run, compared with the baseline:");
    for (guint i = 0; i < MIN(check->conditions->len, MOST_SHOWN_ROWS); i++)
        document_item(document, "%s", (char *)check->conditions->pdata[i]);
    g_autofree char *ungated = text_join(check->ungated, ", ", MOST_NAMES);
    if (*ungated)
        document_text(document, "Listed but not gated: %s.", ungated);
    if (check->gated->rounds)
        document_text(document,
                      "The two took turns, so each percentage is from their ratios round by round.");
    if (check->gated->drifted)
        document_text(document,
                      "Many rows moved more than their repeats explain, so all intervals were widened. "
                      "A folder of several baseline runs measures such drift row by row.");
    document_text(document, "The threshold is %g%%%s%s%s.", gate->threshold * 100,
                  gate->rules->len ? ", with exceptions" : "", gate->source ? "; the gate is from " : "",
                  gate->source ? gate->source : "");
    last_lines(document, check->gated);
}
