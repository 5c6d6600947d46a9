#include "report/compare_report.h"

#include "analysis/causes.h"
#include "report/charts.h"
#include "report/compare_charts.h"
#include "report/compare_overview.h"
#include "report/overview.h"
#include "report/section.h"
#include "store/board_name.h"
#include "util/error.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ROWS_IN_FULL = 60,
    MOST_PAGE_ROWS = 3000,
    MOST_OPEN_PAGE_ROWS = 25,
    MOST_NAMES = 8
};

static const struct result *side(const struct compared *compared, guint comparison)
{
    return compared->sides->results->pdata[comparison + 1];
}

static const struct change *change_of(const struct compared *compared, guint comparison,
                                      const struct series *before)
{
    return g_hash_table_lookup(((struct comparison *)compared->comparisons->pdata[comparison])->by_before,
                               before);
}

struct compared *compared_new(const struct sides *sides, double threshold)
{
    struct compared *compared = g_new(struct compared, 1);
    *compared = (struct compared){sides, sides->results->pdata[0],
                                  g_ptr_array_new_with_free_func((GDestroyNotify)comparison_free), threshold};
    for (guint i = 1; i < sides->results->len; i++)
        g_ptr_array_add(compared->comparisons,
                        comparison_of(compared->reference, sides->results->pdata[i], threshold));
    return compared;
}

void compared_free(struct compared *compared)
{
    g_ptr_array_unref(compared->comparisons);
    g_free(compared);
}

/* Each run's name once: its sides' label without the setting. */
static char *run_names(const struct sides *sides)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < sides->results->len; i++) {
        const struct result *result = sides->results->pdata[i];
        g_autofree char *ending = g_strconcat(" ", result->setting, NULL);
        size_t cut = g_str_has_suffix(result->label, ending) ? strlen(ending) : 0;
        if (!i || result->run != ((struct result *)sides->results->pdata[i - 1])->run)
            g_ptr_array_add(names, g_strndup(result->label, strlen(result->label) - cut));
    }
    return text_join(names, ", ", 4);
}

static void add_title(struct document *document, const struct compared *compared)
{
    const struct sides *sides = compared->sides;
    const char *board = board_name(compared->reference->run->facts);
    g_autofree char *names = run_names(sides);
    if (sides->results->len == 2)
        document_heading(document, 1, "%s against %s", side(compared, 0)->label, compared->reference->label);
    else if (sides->runs->len == 1)
        document_heading(document, 1, "%s: %u settings compared", board, sides->results->len);
    else
        document_heading(document, 1, "%s compared", names);
    g_autoptr(GString) line = g_string_new(NULL);
    if (compare_overview_is_change(sides))
        text_append_item(line, " ", "Both are on %s.", board);
    if (sides->took_fastest)
        text_append_item(line, " ", "Each run is in its fastest setting.");
    if (!isnan(sides->max_watts))
        text_append_item(line, " ", "Settings that used more than %g W are left out.", sides->max_watts);
    if (line->len)
        document_text(document, "%s", line->str);
    compare_overview_verdict(document, sides, compared->comparisons->pdata[0], compared->threshold);
    for (guint i = 0; i < sides->runs->len; i++)
        overview_caveats(document, sides->runs->pdata[i], true);
}

static void say_causes(struct document *document, const struct comparison *comparison)
{
    g_autoptr(GHashTable) said = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < comparison->changes->len; i++) {
        const struct change *first = comparison->changes->pdata[i];
        if (!first->cause || first->difference.verdict == VERDICT_UNCLEAR ||
            !g_hash_table_add(said, (gpointer)first->cause))
            continue;
        guint count = 0;
        for (guint j = i; j < comparison->changes->len; j++) {
            const struct change *other = comparison->changes->pdata[j];
            count += other->cause == first->cause && other->difference.verdict == first->difference.verdict;
        }
        document_item(document, "%u %s row%s, such as %s, can be explained: %s", count,
                      verdict_word(first->difference.verdict), text_plural(count), first->after->case_name,
                      first->cause);
    }
}

/* The reference's figures that the other lacks: whole cases, and rows that failed in a case that it has. */
static char *missing_from(const struct result *other, const struct result *reference, guint *other_timer_rows)
{
    g_autoptr(GHashTable) cases = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < other->series->len; i++)
        if (((struct series *)other->series->pdata[i])->status == STATUS_OK)
            g_hash_table_add(cases, (gpointer)((struct series *)other->series->pdata[i])->case_name);
    for (guint i = 0; i < reference->series->len; i++) {
        const struct series *series = reference->series->pdata[i];
        struct row_key key = series->key;
        key.setting = other->setting;
        const struct series *theirs = run_series(other->run, key);
        if (series->status != STATUS_OK || (theirs && theirs->status == STATUS_OK))
            continue;
        key.timer = g_intern_static_string(text_equal(key.timer, "cupti") ? "events" : "cupti");
        *other_timer_rows +=
            !theirs && text_has_word("cupti events", series->key.timer) && run_series(other->run, key);
        if (!g_hash_table_contains(cases, series->case_name) &&
            g_hash_table_add(named, (gpointer)series->case_name))
            g_ptr_array_add(names, g_strdup(series->case_name));
        else if (theirs && g_hash_table_contains(cases, series->case_name))
            g_ptr_array_add(names, g_strdup_printf("%s %s (%s)", series->case_name, key.metric,
                                                   status_name(theirs->status)));
    }
    return text_join(names, ", ", MOST_NAMES);
}

static void say_conditions(struct document *document, const struct compared *compared)
{
    document_heading(document, 2, "What differs");
    bool folds = document->format == FORMAT_HTML && compared->comparisons->len > 2;
    if (folds)
        document_fold(document, "The conditions of each, beside those of the first");
    for (guint c = 0; c < compared->comparisons->len; c++) {
        const struct result *other = side(compared, c);
        g_autoptr(GPtrArray) phrases = causes_between(compared->reference, other);
        guint other_timer_rows = 0;
        g_autofree char *there = missing_from(other, compared->reference, &other_timer_rows);
        g_autofree char *here = missing_from(compared->reference, other, &(guint){0});
        document_text(document, phrases->len ? "In %s:" : "In %s no recorded condition differs.",
                      other->label);
        for (guint i = 0; i < phrases->len; i++)
            document_item(document, "%s", (char *)phrases->pdata[i]);
        say_causes(document, compared->comparisons->pdata[c]);
        if (*there)
            document_item(document, "missing: %s", there);
        if (*here)
            document_item(document, "measured, but not in %s: %s", compared->reference->label, here);
        if (other_timer_rows)
            document_item(document, "%u device rows come from another timer, and are not compared",
                          other_timer_rows);
    }
    if (folds)
        document_unfold(document);
}

/* The reference's rows that some other side has too. */
static GPtrArray *shared_rows(const struct compared *compared, char *const *only)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < compared->reference->series->len; i++) {
        struct series *series = compared->reference->series->pdata[i];
        bool shared = false;
        for (guint c = 0; c < compared->comparisons->len; c++)
            shared |= change_of(compared, c, series) != NULL;
        if (shared && (!only || series_matches_any(series, only)))
            g_ptr_array_add(rows, series);
    }
    return rows;
}

static void add_ratio(struct table *table, const struct change *change)
{
    static const enum tone tones[] = {TONE_PLAIN, TONE_BAD, TONE_PLAIN, TONE_GOOD, TONE_PLAIN};
    bool has_ratio = change && series_direction(change->before) && !isnan(change->difference.d);
    g_autofree char *ratio =
        has_ratio ? g_strconcat(digits_text(exp(-change->difference.d)).text, "× ", NULL) : g_strdup("");
    if (change && change->mismatch)
        table_printf(table, "%s(%s)", ratio, mismatch_words(change->mismatch)->brief);
    else if (has_ratio && change->judged)
        table_printf(table, "%s%s", ratio, verdict_word(change->difference.verdict))->tone =
            tones[change->difference.verdict];
    else
        table_printf(table, "%s%s", ratio, has_ratio ? "(one repeat)" : "");
}

/* Worse, better, unclear, the same, and last what has no better direction. */
static int rank_of(const struct change *change)
{
    static const int ranks[] = {[VERDICT_BETTER] = 1, [VERDICT_UNCLEAR] = 2, [VERDICT_SAME] = 3};
    return !series_direction(change->before) || isnan(change->difference.d) ? 4
           : change->judged ? ranks[change->difference.verdict]
                            : 2;
}

static int most_changed_first(gconstpointer a, gconstpointer b, gpointer compared)
{
    const struct change *x = change_of(compared, 0, *(const struct series *const *)a);
    const struct change *y = change_of(compared, 0, *(const struct series *const *)b);
    double lead = rank_of(x) == 4 ? 0 : fabs(y->difference.d) - fabs(x->difference.d);
    return rank_of(x) != rank_of(y) ? rank_of(x) - rank_of(y) : (lead > 0) - (lead < 0);
}

static void add_table(struct document *document, const struct compared *compared, GPtrArray *rows, guint most)
{
    if (compare_overview_is_change(compared->sides))
        g_ptr_array_sort_with_data(rows, most_changed_first, (gpointer)compared);
    struct table *table = document_table(document, "case,metric,timer");
    table_column(table, compared->reference->label, true);
    for (guint c = 0; c < compared->comparisons->len; c++) {
        table_column(table, side(compared, c)->label, true);
        table_column(table, "ratio", false);
    }
    for (guint r = 0; r < MIN(rows->len, most); r++) {
        const struct series *old = rows->pdata[r];
        table_text(table, old->case_name);
        table_text(table, old->key.metric);
        table_text(table, old->key.timer);
        table_series(table, old);
        for (guint c = 0; c < compared->comparisons->len; c++) {
            const struct change *change = change_of(compared, c, old);
            table_series(table, change ? change->after : NULL);
            add_ratio(table, change);
        }
    }
}

static void add_records(struct document *document, const struct compared *compared, const GPtrArray *rows)
{
    struct table *table = document_records(
        document, "case,metric,timer,unit,reference_median,median,ratio,ci_low,ci_high,verdict,view,label");
    for (guint i = 0; i < rows->len * compared->comparisons->len; i++) {
        const struct series *old = rows->pdata[i % rows->len];
        const struct change *change = change_of(compared, i / rows->len, old);
        if (!change)
            continue;
        double sign = series_direction(old) > 0 ? -1 : 1;
        const char *names[] = {old->case_name, old->key.metric, old->key.timer, old->unit};
        const double figures[] = {old->median, change->after->median, exp(sign * change->difference.d),
                                  exp(sign * difference_bound(&change->difference, sign)),
                                  exp(sign * difference_bound(&change->difference, -sign))};
        for (size_t n = 0; n < G_N_ELEMENTS(names); n++)
            table_text(table, names[n]);
        for (size_t f = 0; f < G_N_ELEMENTS(figures); f++)
            table_number(table, figures[f]);
        table_text(table, change->judged ? verdict_word(change->difference.verdict) : "");
        table_number(table, (guint)(i / rows->len + 2));
        table_text(table, change->after->result->label);
    }
}

static void add_rows(struct document *document, const struct compared *compared, GPtrArray *all,
                     bool asked_for)
{
    g_autoptr(GPtrArray) leads = leads_among(all);
    /* A change must not hide behind a leading row that stayed. */
    for (guint i = 0; compare_overview_is_change(compared->sides) && i < all->len; i++) {
        enum verdict verdict = change_of(compared, 0, all->pdata[i])->difference.verdict;
        if ((verdict == VERDICT_WORSE || verdict == VERDICT_BETTER) && leads->len < MOST_PAGE_ROWS &&
            !g_ptr_array_find(leads, all->pdata[i], NULL))
            g_ptr_array_add(leads, all->pdata[i]);
    }
    bool in_full = asked_for || all->len <= MOST_ROWS_IN_FULL || !leads->len;
    bool is_page = document->format == FORMAT_HTML;
    /* Only a sorted table can be cut short without hiding what matters. */
    guint most = !is_page                                                  ? G_MAXUINT
                 : !in_full && compare_overview_is_change(compared->sides) ? MOST_OPEN_PAGE_ROWS
                                                                           : MOST_PAGE_ROWS;
    add_table(document, compared, in_full ? all : leads, most);
    document_text(document,
                  "Ratios are relative to %s, and above 1× is always better: faster, or less energy. Better "
                  "and worse mean by more than %g%%; unclear means too noisy to tell.",
                  compared->reference->label, compared->threshold * 100);
    if (in_full)
        return;
    if (!is_page)
        document_text(document,
                      "That is each case's leading row; compare's --only '*' or --format csv gives all %u.",
                      all->len);
    g_autofree char *summary = g_strdup_printf("All %u figures", all->len);
    document_fold(document, summary);
    add_table(document, compared, all, MOST_PAGE_ROWS);
    document_unfold(document);
}

bool compare_report(struct document *document, const struct compared *compared, char *const *only,
                    GError **error)
{
    g_autoptr(GPtrArray) all = shared_rows(compared, only);
    if (!all->len)
        return fail(error, EXIT_BAD_INPUT,
                    "there is no row in common to compare%s; 'jetmark run --like %s' measures the same cases",
                    only ? " among those that --only picks" : "", compared->reference->run->path);
    add_title(document, compared);
    if (only)
        document_text(document, "That is over all cases. The table of cases has those that --only picks.");
    if (!compare_overview_is_change(compared->sides) && !document_is_for_programs(document))
        compare_overview_table(document, compared->sides);
    if (document_is_for_programs(document))
        add_records(document, compared, all);
    else
        add_rows(document, compared, all, only);
    say_conditions(document, compared);
    return true;
}

bool compare_page(const struct compared *compared, const struct page_options *options, GError **error)
{
    g_autoptr(Gallery) gallery = gallery_new(options, error);
    if (!gallery)
        return false;
    g_autoptr(GPtrArray) all = shared_rows(compared, NULL);
    add_title(gallery->page, compared);
    bool is_change = compare_overview_is_change(compared->sides);
    gallery->subtitle = g_strdup(
        is_change || compared->sides->runs->len == 1 ? board_name(compared->reference->run->facts) : "");
    for (guint i = 0; i < compared->sides->runs->len; i++)
        gallery->is_not_real |= overview_is_not_real(compared->sides->runs->pdata[i]);
    if (is_change) {
        compare_overview_counts(gallery->page, compared->comparisons->pdata[0], compared->threshold);
        compare_chart_changes(gallery, compared->sides, compared->comparisons->pdata[0]);
    } else {
        compare_chart_speeds(gallery, compared->sides);
    }
    document_contents(gallery->page);
    if (!is_change) {
        document_heading(gallery->page, 2, "Overall");
        compare_overview_headlines(gallery->page, compared->sides);
        compare_overview_table(gallery->page, compared->sides);
    }
    say_conditions(gallery->page, compared);
    document_heading(gallery->page, 2, "Case by case");
    add_rows(gallery->page, compared, all, false);
    document_heading(gallery->page, 2, "Charts");
    gallery_begin(gallery, options->asked ? G_MAXINT : 4);
    charts_pareto(gallery, compared->sides->results, compared->comparisons, compared->threshold);
    charts_overlaid(gallery, compared->sides->results);
    charts_across(gallery, compared->sides->results);
    gallery_end(gallery);
    return gallery_write_page(gallery, error);
}
