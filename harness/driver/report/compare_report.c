#include "report/compare_report.h"

#include "report/charts.h"
#include "report/compare_charts.h"
#include "report/compare_conditions.h"
#include "report/compare_overview.h"
#include "report/compare_rows.h"
#include "report/overview.h"
#include "store/board_name.h"
#include "util/error.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

enum {
    MOST_NAMES_IN_TITLE = 4,
    MOST_UNFOLDED_CHARTS = 4
};

/* It has each run's name once. The sides of a run are next to each other. */
static void add_title_of_runs(struct document *document, const struct sides *sides)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const struct run *previous = NULL;
    for (guint i = 0; i < sides->results->len; i++) {
        const struct result *side = sides->results->pdata[i];
        if (side->run != previous)
            g_ptr_array_add(names, (gpointer)side->run_label);
        previous = side->run;
    }
    g_autofree char *list = text_join(names, ", ", MOST_NAMES_IN_TITLE);
    document_heading(document, 1, "%s compared", list);
}

/* Any odd board, the title, the verdict, how the sides were chosen and their caveats. */
static void add_opening(struct document *document, const struct compared *compared)
{
    const struct sides *sides = compared->sides;
    const char *board = board_name(compared->reference->run->facts);
    /* A page's title stays at its top. */
    bool is_page = document->format == FORMAT_HTML;
    if (!is_page)
        compare_overview_odd_boards(document, sides);
    if (sides->results->len == 2)
        document_heading(document, 1, "%s against %s", compared_side(compared, 0)->label,
                         compared->reference->label);
    else if (sides->runs->len == 1)
        document_heading(document, 1, "%s: %u settings compared", board, sides->results->len);
    else
        add_title_of_runs(document, sides);
    if (is_page)
        compare_overview_odd_boards(document, sides);
    compare_overview_verdict(document, sides, compared->comparisons->pdata[0], compared->threshold);
    g_autoptr(GString) line = g_string_new(NULL);
    if (compare_overview_is_change(sides))
        text_append_item(line, " ", "Both are on %s.", board);
    if (sides->took_fastest)
        text_append_item(line, " ", "Each run is in its fastest setting.");
    if (!isnan(sides->max_watts))
        text_append_item(line, " ", "Settings that used more than %g W are left out.", sides->max_watts);
    if (line->len)
        document_text(document, "%s", line->str);
    for (guint i = 0; i < sides->runs->len; i++)
        overview_caveats(document, sides->runs->pdata[i], true);
}

bool compare_report(struct document *document, const struct compared *compared, char *const *only,
                    GError **error)
{
    g_autoptr(GPtrArray) all = compare_rows_shared(compared, only);
    if (!all->len)
        return fail(error, EXIT_BAD_INPUT,
                    "there is no row in common to compare%s; 'jetmark run --like %s' measures the same cases",
                    only ? " among those that --only picks" : "", compared->reference->run->path);
    add_opening(document, compared);
    if (only)
        document_text(document, "That is over all cases. The table of cases has those that --only picks.");
    if (!compare_overview_is_change(compared->sides) && !document_is_for_programs(document))
        compare_overview_table(document, compared->sides);
    if (document_is_for_programs(document))
        compare_rows_records(document, compared, all);
    else if (only)
        compare_rows_in_full(document, compared, all);
    else
        compare_rows_in_brief(document, compared, all);
    compare_conditions(document, compared);
    return true;
}

bool compare_page(const struct compared *compared, const struct page_options *options, GError **error)
{
    g_autoptr(Gallery) gallery = gallery_new(options, error);
    if (!gallery)
        return false;
    g_autoptr(GPtrArray) all = compare_rows_shared(compared, NULL);
    add_opening(gallery->page, compared);
    bool is_change = compare_overview_is_change(compared->sides);
    bool is_one_board = is_change || compared->sides->runs->len == 1;
    gallery->subtitle = g_strdup(is_one_board ? board_name(compared->reference->run->facts) : "");
    for (guint i = 0; i < compared->sides->runs->len; i++)
        if (overview_is_not_real(compared->sides->runs->pdata[i]))
            gallery->is_not_real = true;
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
    compare_conditions(gallery->page, compared);
    document_heading(gallery->page, 2, "Case by case");
    compare_rows_in_brief(gallery->page, compared, all);
    document_heading(gallery->page, 2, "Charts");
    gallery_begin(gallery, options->asked ? G_MAXINT : MOST_UNFOLDED_CHARTS);
    charts_pareto(gallery, compared->sides->results, compared->comparisons, compared->threshold);
    charts_overlaid(gallery, compared->sides->results);
    charts_across(gallery, compared->sides->results);
    gallery_end(gallery);
    return gallery_write_page(gallery, error);
}
