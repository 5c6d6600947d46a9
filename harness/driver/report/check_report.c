#include "report/check_report.h"

#include "analysis/sensitivity.h"
#include "report/check_finding.h"
#include "report/check_records.h"
#include "report/check_row.h"
#include "report/overview.h"
#include "report/section.h"
#include "store/lookup.h"
#include "util/text.h"

#include <math.h>

enum {
    MOST_SHOWN_ROWS = 40,
    MOST_NAMES = 12
};

static bool has_several_settings(const struct series *series)
{
    return series->result->run->results->len > 1;
}

/* A row with a figure names its fault briefly, since explain_run_faults() gives it in full. */
static void add_failure_cells(struct table *table, const struct change *change)
{
    table_text(table, "");
    if (series_has_figure(change->after)) {
        table_text(table, flag_meaning(change->fault)->brief);
        return;
    }
    g_autofree char *why = check_row_why_failed(change);
    table_text(table, why);
}

static void add_slowdown_cells(struct table *table, const struct check *check, const struct change *change)
{
    check_row_percent_cell(table, change);
    g_autofree char *bounds = check_row_interval(change);
    g_autofree char *remark = check_row_remark(check, change);
    g_autoptr(GString) interval = g_string_new(bounds);
    if (check_looks_far_worse(change))
        g_string_append(interval, "; LOOKS FAR WORSE");
    if (*remark)
        g_string_append_printf(interval, "; %s", remark);
    table_text(table, interval->str);
}

static void add_row(struct table *table, const struct check *check, const struct change *change,
                    bool with_setting)
{
    g_autofree char *name = check_row_name(change->before, with_setting);
    table_text(table, name);
    table_figure(table, change->before_figure, change->before->unit);
    table_series(table, change->after);
    if (change->difference.verdict == VERDICT_FAILED)
        add_failure_cells(table, change);
    else
        add_slowdown_cells(table, check, change);
}

static bool spans_several_settings(const GPtrArray *changes)
{
    for (guint i = 1; i < changes->len; i++) {
        const struct change *previous = changes->pdata[i - 1];
        const struct change *change = changes->pdata[i];
        if (change->before->key.setting != previous->before->key.setting)
            return true;
    }
    return false;
}

static bool has_energy(const GPtrArray *changes)
{
    for (guint i = 0; i < changes->len; i++)
        if (check_is_energy(((const struct change *)changes->pdata[i])->before))
            return true;
    return false;
}

/* A table of the rows that have this verdict. */
static void add_group(struct document *document, const struct check *check, enum verdict verdict,
                      guint most_rows)
{
    const GPtrArray *changes = check->gated->changes;
    bool with_setting = spans_several_settings(changes);
    guint count = check->gated->counts[verdict];
    const char *side_headings = check->gated->rounds ? ">old,>new" : ">baseline,>run";
    const char *last_heading = verdict == VERDICT_FAILED ? "why" : "95% interval";
    g_autofree char *headings =
        g_strdup_printf("%s (%u),%s,>%s by,%s", verdict_word(verdict), count, side_headings,
                        has_energy(changes) ? "worse" : "slower", last_heading);
    struct table *table = document_table(document, headings);
    for (guint i = 0; i < changes->len && table_row_count(table) < most_rows; i++) {
        const struct change *change = changes->pdata[i];
        if (change->difference.verdict == verdict)
            add_row(table, check, change, with_setting);
    }
    if (table_row_count(table) < count)
        document_text(document, "--all lists the other %u.", count - table_row_count(table));
}

static void add_groups(struct document *document, const struct check *check, struct check_style style)
{
    guint most_rows = style.all ? G_MAXUINT : MOST_SHOWN_ROWS;
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (style.all || verdict != VERDICT_SAME)
            add_group(document, check, verdict, most_rows);
}

static void add_tails(struct document *document, const struct check *check)
{
    guint count = check->tails->counts[VERDICT_WORSE];
    for (guint i = 0; i < MIN(count, MOST_NAMES); i++) {
        const struct change *change = check->tails->changes->pdata[i];
        g_autofree char *name = check_row_full_name(change->before);
        document_verdict(document, TONE_DOUBT, "TAIL: %s went from %s to %s (%+.0f%%); tails do not gate.",
                         name, series_text(change->before).text, series_text(change->after).text,
                         check_percent(change->difference.log_slowdown));
    }
    if (count > MOST_NAMES)
        document_text(document, "%u more tails got worse.", count - MOST_NAMES);
}

/* Each fault is explained once, since a program's fault fails all of its rows. */
static void explain_run_faults(struct document *document, const struct check *check)
{
    struct flags explained = {0};
    for (guint i = 0; i < check->gated->changes->len; i++) {
        const struct change *change = check->gated->changes->pdata[i];
        bool has_fault = change->fault != FLAG_COUNT;
        if (!has_fault || !series_has_figure(change->after) || flags_has(explained, change->fault))
            continue;
        flags_add(&explained, change->fault);
        g_autofree char *why = check_row_why_failed(change);
        document_text(document, "%s: %s.", change->before->case_name, why);
    }
}

static void explain_baseline_faults(struct document *document, const struct check *check)
{
    for (guint i = 0; i < MIN(check->baseline_faults->len, MOST_NAMES); i++) {
        const struct baseline_fault *fault = &g_array_index(check->baseline_faults, struct baseline_fault, i);
        const struct series *series = fault->series;
        const struct flag_meaning *meaning = flag_meaning(fault->flag);
        g_autoptr(GString) finding = g_string_new("In the baseline");
        if (has_several_settings(series))
            g_string_append_printf(finding, "'s %s", series->key.setting);
        g_string_append_printf(finding, ", %s %s", series->case_name, meaning->finding);
        if (fault->run_has_one)
            g_string_append(finding, ", and the run is no better");
        const char *explanation = series->status == STATUS_FAILED ? series->note : meaning->remedy;
        document_text(document, "%s: %s.", finding->str, explanation);
    }
}

static void name_uncompared(struct document *document, const struct check *check)
{
    for (enum mismatch mismatch = MISMATCH_NONE + 1; mismatch < MISMATCH_COUNT; mismatch++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        for (guint i = 0; i < check->uncompared->len; i++) {
            const struct uncompared *row = &g_array_index(check->uncompared, struct uncompared, i);
            if (row->mismatch == mismatch)
                g_ptr_array_add(names, check_row_full_name(row->series));
        }
        text_sort(names);
        g_autofree char *list = text_join(names, ", ", MOST_NAMES);
        if (names->len)
            document_text(document, "Not compared, because %s: %s. To compare, %s.",
                          mismatch_words(mismatch)->cause, list, mismatch_words(mismatch)->remedy);
    }
}

static void name_rows(struct document *document, const char *opening, const GPtrArray *names)
{
    g_autofree char *list = text_join(names, ", ", MOST_NAMES);
    if (*list)
        document_text(document, "%s: %s.", opening, list);
}

static void list_conditions(struct document *document, const struct check *check)
{
    if (!check->conditions->len)
        return;
    if (check->gated->rounds)
        document_text(document, "Conditions of the new side, compared with the old:");
    else
        document_text(document, "Conditions of the run, compared with the baseline:");
    for (guint i = 0; i < MIN(check->conditions->len, MOST_SHOWN_ROWS); i++)
        document_item(document, "%s", (char *)check->conditions->pdata[i]);
}

static void say_method(struct document *document, const struct comparison *gated)
{
    if (gated->rounds)
        document_text(document,
                      "The two took turns, so each percentage is from their ratios round by round.");
    if (gated->drifted)
        document_text(document,
                      "Many rows moved more than their repeats explain, so all intervals were widened. "
                      "A folder of several baseline runs measures such drift row by row.");
}

static void say_threshold(struct document *document, const struct gate *gate)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "The threshold is %g%%", gate->threshold * 100);
    if (gate->rules->len)
        g_string_append(line, ", with exceptions");
    if (gate->source)
        g_string_append_printf(line, "; the gate is from %s", gate->source);
    document_text(document, "%s.", line->str);
}

/* The slowdown that is detectable with a power of 80%, in the quietest row and in the noisiest. */
static void say_sensitivity(struct document *document, const struct comparison *gated)
{
    if (!gated->judged_count)
        return;
    /* fmin() and fmax() ignore NaN, so the first judged row replaces these. */
    double least = NAN;
    double most = NAN;
    for (guint i = 0; i < gated->changes->len; i++) {
        const struct change *change = gated->changes->pdata[i];
        if (!change->judged)
            continue;
        double detectable = difference_detectable(&change->difference, comparison_row_significance(gated));
        least = fmin(least, detectable);
        most = fmax(most, detectable);
    }
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "It would catch a slowdown of %s%% in 8 runs of 10", digits_text(least * 100).text);
    if (most > least)
        g_string_append_printf(line, "; in its noisiest row, %s%%", digits_text(most * 100).text);
    document_text(document, "%s.", line->str);
}

static void say_counts(struct document *document, const struct comparison *gated)
{
    const guint *counts = gated->counts;
    document_text(document, "%u worse, %u failed, %u better, %u same, %u unclear.", counts[VERDICT_WORSE],
                  counts[VERDICT_FAILED], counts[VERDICT_BETTER], counts[VERDICT_SAME],
                  counts[VERDICT_UNCLEAR]);
}

bool check_is_not_real(const GPtrArray *baselines, const struct run *run)
{
    for (guint i = 0; i < baselines->len; i++)
        if (overview_is_not_real(baselines->pdata[i]))
            return true;
    return overview_is_not_real(run);
}

void check_report_caveats(struct document *document, const struct check *check, const GPtrArray *baselines,
                          const struct run *run)
{
    for (guint i = 0; i < baselines->len && !check->gated->rounds; i++)
        overview_caveats(document, baselines->pdata[i], true);
    overview_caveats(document, run, true);
}

void check_report_narrow(struct document *document)
{
    if (!document->wrap_columns || document->wrap_columns > CHECK_COLUMNS)
        document->wrap_columns = CHECK_COLUMNS;
}

void check_report(struct document *document, const struct check *check, const struct gate *gate,
                  struct check_style style)
{
    check_report_narrow(document);
    if (document_is_for_programs(document))
        check_records(document, check);
    else
        add_groups(document, check, style);
    explain_run_faults(document, check);
    explain_baseline_faults(document, check);
    add_tails(document, check);
    name_uncompared(document, check);
    name_rows(document, "Left out of the baseline", check->left_out);
    list_conditions(document, check);
    name_rows(document, "Listed but not gated", check->ungated);
    say_method(document, check->gated);
    say_threshold(document, gate);
    say_sensitivity(document, check->gated);
    say_counts(document, check->gated);
}
