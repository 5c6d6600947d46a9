#include "report/compare_overview.h"

#include "analysis/causes.h"
#include "analysis/odd_board.h"
#include "report/compare_figures.h"
#include "report/ranking_report.h"
#include "report/section.h"
#include "store/same_board.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>

enum {
    MOST_HEADLINES = 5,
    MOST_ODD_BOARDS = 3
};

bool compare_overview_is_change(const struct sides *sides)
{
    g_autofree char *other_board =
        board_difference(side_at(sides, 0)->run->facts, side_at(sides, 1)->run->facts);
    return sides->results->len == 2 && !other_board;
}

/* Whether the row had a figure before, and has failed or fallen to 0. */
static bool is_lost(const struct series *series, const struct result *before)
{
    bool is_gone = series->status == STATUS_FAILED || series_has_zero_rate(series);
    return is_gone && series_direction(series) && level_exists(result_counterpart(before, series));
}

/* The example is the first by name, so that it does not depend on the order of the rows. */
static void say_lost(struct document *document, const struct sides *sides)
{
    const struct result *before = side_at(sides, 0);
    const struct result *after = side_at(sides, 1);
    const struct series *example = NULL;
    guint count = 0;
    for (guint i = 0; i < after->series->len; i++) {
        const struct series *series = after->series->pdata[i];
        if (!is_lost(series, before))
            continue;
        count++;
        if (!example || series_by_name(&series, &example) < 0)
            example = series;
    }
    if (example)
        document_verdict(document, TONE_BAD, "%s has lost %u figure%s, such as %s %s.", after->label, count,
                         text_plural(count), example->case_name, example->key.metric);
}

static void say_change(struct document *document, const struct sides *sides, const struct comparison *second)
{
    const guint *counts = second->counts;
    g_autoptr(GPtrArray) changes = compare_largest_changes(sides, second);
    const struct change *largest = changes->len ? changes->pdata[0] : NULL;
    if (largest && compare_change_is_clear(largest))
        document_verdict(
            document, counts[VERDICT_WORSE] ? TONE_BAD : TONE_GOOD,
            "%s is worse in %u figure%s and better in %u. The largest clear change is %s %s, from %s to %s.",
            side_at(sides, 1)->label, counts[VERDICT_WORSE], text_plural(counts[VERDICT_WORSE]),
            counts[VERDICT_BETTER], largest->before->case_name, largest->before->key.metric,
            series_text(largest->before).text, series_text(largest->after).text);
    else if (second->judged_count)
        document_verdict(document, TONE_PLAIN,
                         "No figure is clearly better or worse: %u the same, %u unclear.",
                         counts[VERDICT_SAME], counts[VERDICT_UNCLEAR]);
    else
        document_verdict(document, TONE_PLAIN,
                         "A single repeat shows no spread, so no difference can be judged.");
}

/* Says the first fault of the user's program, if there is one, and returns whether there is. */
static bool say_first_fault(struct document *document, const struct result *side, struct flags faults)
{
    if (!flags_any(faults))
        return false;
    const struct flag_meaning *meaning = flag_meaning(flags_first(faults));
    document_verdict(document, TONE_BAD, "In %s, %s %s: %s.", side->label, workload_row(side)->case_name,
                     meaning->finding, meaning->remedy);
    return true;
}

/* If the program went wrong on either side, that is the answer, since its figures then mean little. */
static void say_fault_or_change(struct document *document, const struct sides *sides,
                                const struct comparison *second)
{
    const struct result *before = side_at(sides, 0);
    const struct result *after = side_at(sides, 1);
    if (say_first_fault(document, after, workload_faults(after, before)))
        return;
    say_lost(document, sides);
    if (!say_first_fault(document, before, workload_faults(before, NULL)))
        say_change(document, sides, second);
}

static void say_odd_board(struct document *document, const struct odd_board *board)
{
    const struct result *result = board->figure->result;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s stands out among %u boards of its kind: %s is %s, and %s on the median board.",
                    result->label, board->board_count, board->label, series_text(board->figure).text,
                    figure_text(board->usual, board->figure->unit).text);
    if (board->usual_setting)
        g_string_append_printf(line, " It is in %s, and most are in %s.", result->setting,
                               board->usual_setting);
    if (board->cause)
        g_string_append_printf(line, " Likely cause: %s.", board->cause);
    if (board->excuse == EXCUSE_LAUNCH)
        g_string_append(line, " Healthy boards can differ that much in a launch.");
    if (board->excuse == EXCUSE_UNRANKED_ROW)
        g_string_append(line, " Its main figures do not stand out.");
    document_verdict(document, board->excuse ? TONE_DOUBT : TONE_BAD, "%s", line->str);
}

void compare_overview_odd_boards(struct document *document, const struct sides *sides)
{
    g_autoptr(Ranking) ranking = ranking_of(sides->results);
    g_autoptr(GArray) odd = odd_boards_of(ranking, sides->is_rack);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < odd->len; i++) {
        const struct odd_board *board = &g_array_index(odd, struct odd_board, i);
        if (i < MOST_ODD_BOARDS)
            say_odd_board(document, board);
        else
            g_ptr_array_add(others, (gpointer)board->figure->result->label);
    }
    g_autofree char *list = text_join(others, ", ", G_MAXUINT);
    if (others->len)
        document_text(document, "Also standing out: %s.", list);
}

void compare_overview_verdict(struct document *document, const struct sides *sides,
                              const struct comparison *second, double threshold)
{
    g_autoptr(Ranking) ranking = ranking_of(sides->results);
    bool is_change = compare_overview_is_change(sides);
    bool has_nothing_to_rank =
        !ranking->ranked_count && !flags_any(ranking_at(ranking, 0)->assessment.faults);
    /* Two settings of one run are a change too, and the run's page names the faster. */
    if (!is_change || sides->runs->len == 1)
        ranking_report_verdict(document, ranking, side_at(sides, 0), threshold);
    if (is_change || has_nothing_to_rank)
        say_fault_or_change(document, sides, second);
    ranking_report_unranked(document, ranking);
}

static void add_ratio(struct table *table, double ratio, const char *if_unknown)
{
    if (isnan(ratio))
        table_text(table, if_unknown);
    else
        table_printf(table, "%s×", digits_text(ratio).text);
}

void compare_overview_table(struct document *document, const struct sides *sides)
{
    g_autoptr(Ranking) ranking = ranking_of(sides->results);
    bool has_watts = ranking->watt_labels->len > 0;
    if (!ranking->ranked_count)
        return;
    struct table *table = document_table(document, has_watts ? "Overall,>speed,>per watt,power is measured on"
                                                             : "Overall,>speed");
    for (guint i = 0; i < sides->results->len; i++) {
        const struct result *side = side_at(sides, i);
        struct relative_speed relative = compare_relative_speed(sides, ranking, side);
        table_text(table, side->label);
        add_ratio(table, relative.speed, "not ranked");
        if (has_watts) {
            add_ratio(table, relative.per_watt, "");
            table_text(table, causes_rail(side));
        }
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
    if (!figures->len)
        return;
    for (guint i = 0; i < sides->results->len; i++) {
        const struct result *side = side_at(sides, i);
        table_text(table, side->label);
        for (guint c = 0; c < figures->len; c++) {
            const struct figure *figure = &g_array_index(figures, struct figure, c);
            table_ranked(table, result_counterpart(side, figure->series), sides->results);
        }
    }
    document_text(document, "The best figure of each column is green.");
}

void compare_overview_counts(struct document *page, const struct comparison *second, double threshold)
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
    if (!second->judged_count)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(tiles); i++) {
        guint count = second->counts[tiles[i].verdict];
        table_text(table, tiles[i].label);
        table_printf(table, "%u figure%s", count, text_plural(count));
        struct cell *remark = table_printf(table, "%s %g%%", tiles[i].remark, 100 * threshold);
        remark->tone = count ? tiles[i].tone : TONE_PLAIN;
    }
}
