#include "report/compare_rows.h"

#include "analysis/capped_test.h"
#include "report/compare_overview.h"
#include "report/ordering.h"
#include "report/section.h"
#include "util/units.h"
#include "view/headline.h"

#include <math.h>

enum {
    MOST_ROWS_IN_FULL = 60,
    MOST_PAGE_ROWS = 3000,
    MOST_OPEN_PAGE_ROWS = 25
};

static bool is_shared(const struct compared *compared, const struct series *series)
{
    for (guint c = 0; c < compared->comparisons->len; c++)
        if (compared_change(compared, c, series))
            return true;
    return false;
}

GPtrArray *compare_rows_shared(const struct compared *compared, char *const *only)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < compared->reference->series->len; i++) {
        struct series *series = compared->reference->series->pdata[i];
        if (is_shared(compared, series) && (!only || series_matches_any(series, only)))
            g_ptr_array_add(rows, series);
    }
    return rows;
}

/* A ratio needs a unit with a better direction, and a figure above 0 on both sides. */
static bool has_ratio(const struct change *change)
{
    return series_direction(change->before) && !isnan(change->difference.log_slowdown);
}

/* `change` is NULL if the side lacks the row. */
static void add_ratio(struct table *table, const struct change *change)
{
    static const enum tone tones[VERDICT_COUNT] = {[VERDICT_WORSE] = TONE_BAD, [VERDICT_BETTER] = TONE_GOOD};
    if (!change) {
        table_text(table, "");
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    enum tone tone = TONE_PLAIN;
    if (has_ratio(change))
        g_string_printf(text, "%s× ", digits_text(exp(-change->difference.log_slowdown)).text);
    if (change->mismatch) {
        g_string_append_printf(text, "(%s)", mismatch_words(change->mismatch)->brief);
    } else if (has_ratio(change) && change->judged) {
        g_string_append(text, verdict_word(change->difference.verdict));
        tone = tones[change->difference.verdict];
    } else if (has_ratio(change)) {
        g_string_append(text, "(one repeat)");
    }
    table_text(table, text->str)->tone = tone;
}

/* In the order in which a table of changes lists them. */
enum group {
    GROUP_WORSE,
    GROUP_BETTER,
    GROUP_UNCLEAR,
    GROUP_SAME,
    GROUP_NO_RATIO
};

static enum group group_of(const struct change *change)
{
    static const enum group by_verdict[] = {[VERDICT_FAILED] = GROUP_WORSE,
                                            [VERDICT_WORSE] = GROUP_WORSE,
                                            [VERDICT_UNCLEAR] = GROUP_UNCLEAR,
                                            [VERDICT_BETTER] = GROUP_BETTER,
                                            [VERDICT_SAME] = GROUP_SAME};
    if (!has_ratio(change))
        return GROUP_NO_RATIO;
    if (!change->judged)
        return GROUP_UNCLEAR;
    return by_verdict[change->difference.verdict];
}

/* By group, and within a group by the size of the change. */
static int most_changed_first(gconstpointer a, gconstpointer b, gpointer compared)
{
    const struct change *x = compared_change(compared, 0, *(const struct series *const *)a);
    const struct change *y = compared_change(compared, 0, *(const struct series *const *)b);
    if (group_of(x) != group_of(y))
        return ordering_ascending(group_of(x), group_of(y));
    if (group_of(x) == GROUP_NO_RATIO)
        return 0;
    return ordering_descending(fabs(x->difference.log_slowdown), fabs(y->difference.log_slowdown));
}

static void add_table(struct document *document, const struct compared *compared, GPtrArray *rows,
                      guint most_rows)
{
    if (compare_overview_is_change(compared->sides))
        g_ptr_array_sort_with_data(rows, most_changed_first, (gpointer)compared);
    struct table *table = document_table(document, "case,metric,timer");
    table_column(table, compared->reference->label, true);
    for (guint c = 0; c < compared->comparisons->len; c++) {
        table_column(table, compared_side(compared, c)->label, true);
        table_column(table, "ratio", false);
    }
    for (guint r = 0; r < MIN(rows->len, most_rows); r++) {
        const struct series *before = rows->pdata[r];
        table_text(table, before->case_name);
        table_text(table, before->key.metric);
        table_text(table, before->key.timer);
        table_series(table, before);
        for (guint c = 0; c < compared->comparisons->len; c++) {
            const struct change *change = compared_change(compared, c, before);
            table_series(table, change ? change->after : NULL);
            add_ratio(table, change);
        }
    }
}

static void explain_ratios(struct document *document, const struct compared *compared)
{
    document_text(document,
                  "Ratios are relative to %s, and above 1× is always better: faster, or less energy. Better "
                  "and worse mean by more than %g%%; unclear means too noisy to tell.",
                  compared->reference->label, compared->threshold * 100);
}

void compare_rows_in_full(struct document *document, const struct compared *compared, GPtrArray *rows)
{
    bool is_page = document->format == FORMAT_HTML;
    add_table(document, compared, rows, is_page ? MOST_PAGE_ROWS : G_MAXUINT);
    explain_ratios(document, compared);
}

/* The row that leads each case. In a change, also every row that is better or worse, which a leading row that
 * stayed the same would hide. */
static GPtrArray *main_rows(const struct compared *compared, const GPtrArray *rows)
{
    GPtrArray *chosen = leads_among(rows);
    if (!compare_overview_is_change(compared->sides))
        return chosen;
    for (guint i = 0; i < rows->len && chosen->len < MOST_PAGE_ROWS; i++) {
        struct series *series = rows->pdata[i];
        enum verdict verdict = compared_change(compared, 0, series)->difference.verdict;
        bool has_changed = verdict == VERDICT_WORSE || verdict == VERDICT_BETTER;
        if (has_changed && !g_ptr_array_find(chosen, series, NULL))
            g_ptr_array_add(chosen, series);
    }
    return chosen;
}

static guint most_main_rows(const struct document *document, const struct compared *compared)
{
    if (document->format != FORMAT_HTML)
        return G_MAXUINT;
    /* Only the table of a change is sorted, so only it can be cut short without hiding what matters. */
    return compare_overview_is_change(compared->sides) ? MOST_OPEN_PAGE_ROWS : MOST_PAGE_ROWS;
}

void compare_rows_in_brief(struct document *document, const struct compared *compared, GPtrArray *rows)
{
    g_autoptr(GPtrArray) shown = main_rows(compared, rows);
    if (rows->len <= MOST_ROWS_IN_FULL || !shown->len) {
        compare_rows_in_full(document, compared, rows);
        return;
    }
    add_table(document, compared, shown, most_main_rows(document, compared));
    explain_ratios(document, compared);
    if (document->format != FORMAT_HTML)
        document_text(document,
                      "That is each case's leading row; compare's --only '*' or --format csv gives all %u.",
                      rows->len);
    g_autofree char *summary = g_strdup_printf("All %u figures", rows->len);
    document_fold(document, summary);
    add_table(document, compared, rows, MOST_PAGE_ROWS);
    document_unfold(document);
}

/* The side's figure over the reference's, with its 95% interval. */
struct ratio {
    double value;
    double ci_low;
    double ci_high;
};

/* A difference is a log ratio in which above 0 is worse. Where more is better it is negated, which swaps the
 * ends of its interval. */
static struct ratio ratio_of(const struct change *change)
{
    double d = change->difference.log_slowdown;
    double d_low = difference_lower_bound(&change->difference);
    double d_high = difference_upper_bound(&change->difference);
    if (series_direction(change->before) > 0)
        return (struct ratio){exp(-d), exp(-d_high), exp(-d_low)};
    return (struct ratio){exp(d), exp(d_low), exp(d_high)};
}

static void add_record(struct table *table, const struct change *change, guint side_number)
{
    const struct series *before = change->before;
    struct ratio ratio = ratio_of(change);
    table_text(table, before->case_name);
    table_text(table, before->key.metric);
    table_text(table, before->key.timer);
    table_text(table, before->unit);
    table_number(table, before->median);
    table_number(table, change->after->median);
    table_number(table, ratio.value);
    table_number(table, ratio.ci_low);
    table_number(table, ratio.ci_high);
    table_text(table, change->judged ? verdict_word(change->difference.verdict) : "");
    table_number(table, side_number);
    table_text(table, change->after->result->label);
}

void compare_rows_records(struct document *document, const struct compared *compared, const GPtrArray *rows)
{
    struct table *table = document_records(
        document, "case,metric,timer,unit,reference_median,median,ratio,ci_low,ci_high,verdict,view,label");
    for (guint c = 0; c < compared->comparisons->len; c++) {
        /* The sides are numbered from 1, which is the reference. */
        guint side_number = c + 2;
        for (guint r = 0; r < rows->len; r++) {
            const struct change *change = compared_change(compared, c, rows->pdata[r]);
            if (change)
                add_record(table, change, side_number);
        }
    }
}
