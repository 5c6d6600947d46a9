#include "report/compare_overview.h"

#include "analysis/causes.h"
#include "analysis/odd_board.h"
#include "report/charts.h"
#include "report/ranking_report.h"
#include "report/section.h"
#include "store/same_board.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>

enum {
    MOST_BARS = 40,
    MOST_CHANGES = 14,
    MOST_HEADLINES = 5,
    MOST_ODD_BOARDS = 3
};

static const struct result *side_at(const struct sides *sides, guint index)
{
    return sides->results->pdata[index];
}

/* The side that speeds are given against: the first, unless it has no speed. */
static const struct rank *reference_of(const struct sides *sides, const struct ranking *ranking)
{
    const struct rank *first = ranking_find(ranking, side_at(sides, 0));
    return isnan(first->slowness) || flags_any(first->assessment.faults) ? ranking_at(ranking, 0) : first;
}

/* NaN for a side that is not ranked. */
static double relative_at(const struct sides *sides, const struct ranking *ranking, guint side, bool per_watt)
{
    const struct rank *reference = reference_of(sides, ranking);
    const struct rank *rank = ranking_find(ranking, side_at(sides, side));
    if (flags_any(rank->assessment.faults))
        return NAN;
    return per_watt ? reference->slowness_by_watts / rank->slowness_by_watts
                    : reference->slowness / rank->slowness;
}

bool compare_overview_is_change(const struct sides *sides)
{
    g_autofree char *other_board =
        board_difference(side_at(sides, 0)->run->facts, side_at(sides, 1)->run->facts);
    return sides->results->len == 2 && !other_board;
}

static bool is_settled(const struct change *change)
{
    return change->judged &&
           (change->difference.verdict == VERDICT_WORSE || change->difference.verdict == VERDICT_BETTER);
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    const struct change *x = *(const struct change *const *)a;
    const struct change *y = *(const struct change *const *)b;
    double lead = fabs(y->difference.d) - fabs(x->difference.d);
    return is_settled(x) != is_settled(y) ? is_settled(y) - is_settled(x) : (lead > 0) - (lead < 0);
}

/* One for each case, the largest first. A row that does not lead its case counts only if it is better or
 * worse, since the largest of many is mostly noise. */
static GPtrArray *changes_of(const struct sides *sides, const struct comparison *comparison)
{
    g_autoptr(GPtrArray) leads = leads_among(side_at(sides, 0)->series);
    g_autoptr(GHashTable) by_case = g_hash_table_new(NULL, NULL);
    GPtrArray *changes = g_ptr_array_new();
    for (guint i = 0; i < leads->len + comparison->changes->len; i++) {
        struct change *change = i < leads->len ? g_hash_table_lookup(comparison->by_before, leads->pdata[i])
                                               : comparison->changes->pdata[i - leads->len];
        if (!change || !isfinite(change->difference.d) || (i >= leads->len && !is_settled(change)))
            continue;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(by_case, change->before->case_name));
        if (!place) {
            g_ptr_array_add(changes, change);
            g_hash_table_insert(by_case, (gpointer)change->before->case_name, GUINT_TO_POINTER(changes->len));
        } else if (!is_settled(changes->pdata[place - 1])) {
            changes->pdata[place - 1] = change;
        }
    }
    g_ptr_array_sort(changes, largest_first);
    return changes;
}

/* The first row that has a figure on the first side, and failed or fell to 0 on the second; or NULL. */
static const struct series *first_lost(const struct sides *sides, guint *count)
{
    const struct series *first = NULL;
    const struct result *after = side_at(sides, 1);
    *count = 0;
    for (guint i = 0; i < after->series->len; i++) {
        const struct series *series = after->series->pdata[i];
        bool is_lost = series->status == STATUS_FAILED || series_has_zero_rate(series);
        if (!is_lost || !series_direction(series) ||
            !level_exists(result_counterpart(side_at(sides, 0), series)))
            continue;
        ++*count;
        if (!first || series_by_name(&series, &first) < 0)
            first = series;
    }
    return first;
}

static void say_change(struct document *document, const struct sides *sides, const struct comparison *second)
{
    const guint *counts = second->counts;
    g_autoptr(GPtrArray) changes = changes_of(sides, second);
    const struct change *most = changes->len ? changes->pdata[0] : NULL;
    guint lost_count;
    const struct series *lost = first_lost(sides, &lost_count);
    if (lost)
        document_verdict(document, TONE_BAD, "%s has lost %u figure%s, such as %s %s.",
                         side_at(sides, 1)->label, lost_count, text_plural(lost_count), lost->case_name,
                         lost->key.metric);
    if (most && is_settled(most))
        document_verdict(
            document, counts[VERDICT_WORSE] ? TONE_BAD : TONE_GOOD,
            "%s is worse in %u figure%s and better in %u. The largest clear change is %s %s, from %s to %s.",
            side_at(sides, 1)->label, counts[VERDICT_WORSE], text_plural(counts[VERDICT_WORSE]),
            counts[VERDICT_BETTER], most->before->case_name, most->before->key.metric,
            series_text(most->before).text, series_text(most->after).text);
    else if (second->judged_count)
        document_verdict(document, TONE_PLAIN,
                         "No figure is clearly better or worse: %u the same, %u unclear.",
                         counts[VERDICT_SAME], counts[VERDICT_UNCLEAR]);
    else
        document_verdict(document, TONE_PLAIN,
                         "A single repeat shows no spread, so no difference can be judged.");
}

/* What went wrong on either side of a change comes before its figures. Returns whether anything did. */
static bool say_faults(struct document *document, const struct sides *sides)
{
    const struct result *before = side_at(sides, 0);
    const struct result *after = side_at(sides, 1);
    enum flag fault = flags_first(workload_faults(after, before));
    const struct result *faulty = after;
    if (fault == FLAG_COUNT) {
        fault = flags_first(workload_faults(before, NULL));
        faulty = before;
    }
    if (fault == FLAG_COUNT)
        return false;
    document_verdict(document, TONE_BAD, "In %s, %s %s: %s.", faulty->label, workload_row(faulty)->case_name,
                     flag_meaning(fault)->finding, flag_meaning(fault)->remedy);
    return true;
}

static void say_odd_boards(struct document *document, const struct ranking *ranking)
{
    g_autoptr(GArray) odd = odd_boards_of(ranking);
    for (guint i = 0; i < MIN(odd->len, MOST_ODD_BOARDS); i++) {
        const struct odd_board *board = &g_array_index(odd, struct odd_board, i);
        document_verdict(document, TONE_BAD,
                         "%s stands out among %u boards of its kind: %s is %s, and %s on the median board.",
                         board->figure->result->label, board->board_count, board->label,
                         series_text(board->figure).text,
                         figure_text(board->usual, board->figure->unit).text);
    }
    if (odd->len > MOST_ODD_BOARDS)
        document_text(document, "%u more stand out.", odd->len - MOST_ODD_BOARDS);
}

void compare_overview_verdict(struct document *document, const struct sides *sides,
                              const struct comparison *second, double threshold)
{
    g_autoptr(Ranking) ranking = ranking_of(sides->results);
    bool is_change = compare_overview_is_change(sides);
    bool has_none = !ranking->ranked_count && !flags_any(ranking_at(ranking, 0)->assessment.faults);
    /* Two settings of one run are a change too, and the run's page names the faster. */
    if (!is_change || sides->runs->len == 1) {
        say_odd_boards(document, ranking);
        ranking_report_verdict(document, ranking, side_at(sides, 0), threshold);
    }
    if ((is_change || has_none) && !say_faults(document, sides))
        say_change(document, sides, second);
    ranking_report_unranked(document, ranking);
}

void compare_overview_table(struct document *document, const struct sides *sides)
{
    g_autoptr(Ranking) ranking = ranking_of(sides->results);
    bool has_watts = ranking->watt_labels->len;
    if (!ranking->ranked_count)
        return;
    struct table *table = document_table(document, has_watts ? "Overall,>speed,>per watt,power is measured on"
                                                             : "Overall,>speed");
    for (guint i = 0; i < sides->results->len; i++) {
        table_text(table, side_at(sides, i)->label);
        for (int per_watt = 0; per_watt <= has_watts; per_watt++) {
            double relative = relative_at(sides, ranking, i, per_watt);
            if (isnan(relative))
                table_text(table, per_watt ? "" : "not ranked");
            else
                table_printf(table, "%s×", digits_text(relative).text);
        }
        if (has_watts)
            table_text(table, causes_rail(side_at(sides, i)));
    }
    /* On a page the charts' captions say it. */
    if (document->format == FORMAT_HTML)
        return;
    g_autofree char *speed = ranking_report_basis(ranking, false);
    g_autofree char *per_watt = ranking_report_basis(ranking, true);
    document_text(document, "%s %s", speed, has_watts ? per_watt : "");
}

void compare_overview_headlines(struct document *document, const struct sides *sides)
{
    g_autoptr(GArray) figures = headlines_of(sides->results);
    g_array_sort(figures, headlines_vital_first);
    g_array_set_size(figures, MIN(figures->len, MOST_HEADLINES));
    struct table *table = document_table(document, "Headline figures");
    for (guint c = 0; c < figures->len; c++)
        table_column(table, g_array_index(figures, struct figure, c).label, true);
    for (guint i = 0; figures->len && i < sides->results->len; i++) {
        table_text(table, side_at(sides, i)->label);
        for (guint c = 0; c < figures->len; c++)
            table_ranked(
                table, result_counterpart(side_at(sides, i), g_array_index(figures, struct figure, c).series),
                sides->results);
    }
    if (figures->len)
        document_text(document, "The best figure of each column is green.");
}

static int by_value(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static void draw_relative(struct gallery *gallery, const struct sides *sides, const struct ranking *ranking,
                          bool per_watt)
{
    struct bar {
        double value;
        guint side;
    };
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(struct bar));
    for (guint i = 0; i < sides->results->len; i++) {
        struct bar bar = {relative_at(sides, ranking, i, per_watt), i};
        if (!isnan(bar.value))
            g_array_append_val(bars, bar);
    }
    g_array_sort(bars, by_value);
    g_autofree char *x_label =
        g_strdup_printf("Relative to %s, higher is better", reference_of(sides, ranking)->result->label);
    g_autoptr(Plot) plot = plot_new("bars", per_watt ? "speed-per-watt" : "relative-speed",
                                    per_watt ? "Speed per watt" : "Relative speed", x_label, "");
    for (guint i = 0; i < MIN(bars->len, MOST_BARS); i++) {
        const struct bar *bar = &g_array_index(bars, struct bar, i);
        g_autofree char *text = g_strconcat(digits_text(bar->value).text, "×", NULL);
        plot_use_colour(plot, MAX(1, chart_colour(sides->results, side_at(sides, bar->side))));
        plot_tick(plot, i + 1, side_at(sides, bar->side)->label);
        plot_point(plot, i + 1, bar->value, NAN, NAN);
        plot_mark(plot, i + 1, bar->value, text);
    }
    g_autofree char *basis = ranking_report_basis(ranking, per_watt);
    g_string_assign(plot->caption, basis);
    if (per_watt)
        chart_name_rails(plot, sides->results);
    else
        plot->remark = ranking->speed_labels->len > 1 ? "Geometric mean of the headline figures" : NULL;
    gallery_add(gallery, plot);
}

void compare_overview_charts(struct gallery *gallery, const struct sides *sides)
{
    g_autoptr(Ranking) ranking = ranking_of(sides->results);
    draw_relative(gallery, sides, ranking, false);
    draw_relative(gallery, sides, ranking, true);
}

static int slowest_first(gconstpointer a, gconstpointer b)
{
    return by_value(&(*(const struct change *const *)a)->difference.d,
                    &(*(const struct change *const *)b)->difference.d);
}

static void add_counts(struct document *page, const struct comparison *comparison, double threshold)
{
    static const struct {
        enum verdict verdict;
        enum tone tone;
        const char *label;
        const char *remark;
    } tiles[] = {{VERDICT_WORSE, TONE_BAD, "Worse", "by more than"},
                 {VERDICT_BETTER, TONE_GOOD, "Better", "by more than"},
                 {VERDICT_SAME, TONE_PLAIN, "The same", "within"},
                 {VERDICT_UNCLEAR, TONE_PLAIN, "Unclear", "too noisy to judge at"}};
    struct table *table = document_tiles(page);
    for (size_t i = 0; comparison->judged_count && i < G_N_ELEMENTS(tiles); i++) {
        guint count = comparison->counts[tiles[i].verdict];
        table_text(table, tiles[i].label);
        table_printf(table, "%u figure%s", count, text_plural(count));
        table_printf(table, "%s %g%%", tiles[i].remark, 100 * threshold)->tone =
            count ? tiles[i].tone : TONE_PLAIN;
    }
}

void compare_overview_changes(struct gallery *gallery, const struct sides *sides,
                              const struct comparison *second, double threshold)
{
    add_counts(gallery->page, second, threshold);
    g_autoptr(GPtrArray) changes = changes_of(sides, second);
    guint all = changes->len;
    g_ptr_array_set_size(changes, (gint)MIN(all, MOST_CHANGES));
    g_ptr_array_sort(changes, slowest_first);
    g_autofree char *title =
        g_strdup_printf("What changed from %s to %s", side_at(sides, 0)->label, side_at(sides, 1)->label);
    g_autoptr(Plot) plot = plot_new("bars", "changes", title, "Relative speed, higher is better", "");
    plot_option(plot, "by_verdict", "");
    plot_option(plot, "from_one", "");
    for (guint i = 0; i < changes->len; i++) {
        const struct change *change = changes->pdata[i];
        double speed = exp(-change->difference.d);
        g_autofree char *name = g_strjoin(" ", change->before->case_name, change->before->key.metric, NULL);
        g_autofree char *text =
            g_strdup_printf("%s× %s", digits_text(speed).text,
                            change->judged ? verdict_word(change->difference.verdict) : "");
        plot->timer = !i || plot->timer == change->before->key.timer ? change->before->key.timer : NULL;
        plot_use_colour(plot, change->judged ? (int)change->difference.verdict : VERDICT_UNCLEAR);
        plot_tick(plot, i + 1, name);
        plot_point(plot, i + 1, speed, NAN, NAN);
        plot_mark(plot, i + 1, speed, g_strchomp(text));
    }
    if (all > changes->len)
        g_string_printf(plot->caption,
                        "%u of %u cases: those that are clearly better or worse, then those that moved most.",
                        changes->len, all);
    gallery_add(gallery, plot);
}
