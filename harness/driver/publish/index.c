#include "publish/index.h"

#include "analysis/ranking.h"
#include "board/reference.h"
#include "publish/baseline.h"
#include "publish/published.h"
#include "render/gallery.h"
#include "render/plot.h"
#include "report/charts.h"
#include "report/health_report.h"
#include "report/overview.h"
#include "report/section.h"
#include "store/board_name.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"
#include "view/headline.h"

#include <math.h>
#include <string.h>

#define DRAWN_BY "jetmark publish draws this list anew each time."

static GArray *figures_of(const GPtrArray *results)
{
    GArray *figures = headlines_of(results);
    g_array_sort(figures, headlines_vital_first);
    return figures;
}

static bool is_jetson(const struct result *result)
{
    return module_is_jetson(reference_module(facts_get(result->run->facts, FACT_BOARD))) || *result->mode;
}

/* The Jetsons, or all the others. Ranked together, a data centre's GPU would dwarf every Jetson. */
static GPtrArray *results_of_kind(const GPtrArray *results, bool jetsons)
{
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < results->len; i++)
        if (is_jetson(results->pdata[i]) == jetsons)
            g_ptr_array_add(kept, results->pdata[i]);
    return kept;
}

enum {
    MOST_COLUMNS = 6,
    OPENING_CHARTS = 2
};

static void add_baseline(struct table *table, const struct result *result, const GArray *figures,
                         const GPtrArray *results)
{
    const struct run *run = result->run;
    g_autofree char *name = g_path_get_basename(run->path);
    g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
    g_autofree char *target = g_strconcat("./", escaped, "/report.html", NULL);
    table_link(table, board_name(run->facts), target);
    table_text(table, *result->mode ? result->setting : "");
    for (guint c = 0; c < MIN(figures->len, MOST_COLUMNS); c++)
        table_ranked(table, result_counterpart(result, g_array_index(figures, struct figure, c).series),
                     results);
    const char *l4t = facts_get(run->facts, FACT_L4T);
    const char *cuda = facts_get(run->facts, FACT_CUDA);
    table_printf(table, "%s%s", *l4t ? "L4T " : *cuda ? "CUDA " : "", *l4t ? l4t : cuda);
    g_autofree char *day = g_strndup(facts_get(run->facts, FACT_STARTED), strlen("2000-01-01"));
    table_text(table, day);
    table_printf(table, "%s%s", facts_get(run->facts, FACT_MARKS),
                 baseline_is_intact(run->path) ? "" : " edited");
}

/* These take an array of struct result: every setting of every baseline of one kind. */
static void add_table(struct document *document, const GPtrArray *results)
{
    g_autoptr(GArray) figures = figures_of(results);
    struct table *table = document_table(document, "board,setting");
    for (guint c = 0; c < MIN(figures->len, MOST_COLUMNS); c++)
        table_column(table, g_array_index(figures, struct figure, c).label, true);
    table_column(table, "software", false);
    table_column(table, "date", false);
    table_column(table, "marks", false);
    for (guint i = 0; i < results->len; i++)
        add_baseline(table, results->pdata[i], figures, results);
}

static void add_charts(struct gallery *gallery, const GPtrArray *results, guint from, guint to)
{
    g_autoptr(GArray) figures = figures_of(results);
    for (guint c = from; gallery && results->len > 1 && c < MIN(figures->len, to); c++) {
        const struct figure *figure = &g_array_index(figures, struct figure, c);
        g_autoptr(Plot) plot = chart_across(figure->label, figure->label, results, figure->series);
        plot->remark = "measured by jetmark";
        gallery_add(gallery, plot);
    }
}

static void say_leaders(struct document *document, const GPtrArray *jetsons)
{
    g_autoptr(GArray) figures = figures_of(jetsons);
    g_autoptr(GString) line = g_string_new(NULL);
    const struct result *last = NULL;
    for (guint c = 0; c < MIN(figures->len, OPENING_CHARTS); c++) {
        const struct figure *figure = &g_array_index(figures, struct figure, c);
        const struct series *best = figure->series;
        for (guint i = 0; i < jetsons->len; i++) {
            const struct series *theirs = result_counterpart(jetsons->pdata[i], best);
            best = theirs && series_best_first(&theirs, &best) < 0 ? theirs : best;
        }
        if (best->result == last)
            g_string_append(line, " and in");
        else
            g_string_append_printf(line, "%s %s leads in", last ? ", and" : ",", best->result->label);
        g_string_append_printf(line, " %s (%s)", figure->label, series_text(best).text);
        last = best->result;
    }
    if (jetsons->len > 1 && last)
        document_verdict(document, TONE_PLAIN, "Of the %u Jetson settings that jetmark has measured%s.",
                         jetsons->len, line->str);
    else
        document_verdict(document, TONE_PLAIN, "The first Jetson baseline is of %s.",
                         ((struct result *)jetsons->pdata[0])->label);
}

static GString *render(struct document *document, struct gallery *gallery, const GPtrArray *results)
{
    g_autoptr(GPtrArray) jetsons = results_of_kind(results, true);
    g_autoptr(GPtrArray) others = results_of_kind(results, false);
    document_heading(document, 1, "Jetson boards and modes compared");
    if (jetsons->len)
        say_leaders(document, jetsons);
    else
        document_verdict(document, TONE_DOUBT,
                         "jetmark has not measured a Jetson yet. These are other people's figures, and the "
                         "limits that follow from the data sheets.");
    if (gallery && jetsons->len < 2)
        published_charts(gallery, true);
    add_charts(gallery, jetsons, 0, OPENING_CHARTS);
    document_text(document,
                  "To add your board: jetmark run, and then jetmark publish with the folder that it names.");
    document_contents(document);
    document_heading(document, 2, "Measured by jetmark");
    add_table(document, jetsons);
    add_charts(gallery, jetsons, OPENING_CHARTS, MOST_COLUMNS);
    document_heading(document, 3, "Machines that are not Jetsons");
    add_table(document, others);
    document_heading(document, 2, "Published by others");
    document_text(document, "jetmark did not measure these. The tools and methods differ, so a gap of up to "
                            "20%% may come from the method alone.");
    if (gallery && jetsons->len > 1)
        published_charts(gallery, false);
    published_table(document);
    document_heading(document, 2, "Limits from the data sheets");
    published_peaks(document);
    document_text(document, DRAWN_BY);
    return document_render(document);
}

/* A file of that name which someone else wrote is left alone. */
static bool write_own(const struct folder *folder, const char *name, const GString *content, GError **error)
{
    g_autoptr(GString) old = folder_read(folder, name, 16 * MIB, NULL);
    if (!old || strstr(old->str, DRAWN_BY))
        return folder_write(folder, name, content, error);
    notice("%s/%s is not jetmark's list, and is left as it is; move it away to get one", folder->path, name);
    return true;
}

static void say_place(struct document *document, const struct run *run, const GPtrArray *all)
{
    const struct result *result = ranking_pick(run->results);
    g_autoptr(GPtrArray) results = results_of_kind(all, is_jetson(result));
    if (results->len == run->results->len) {
        document_text(document, "It is the first %s in the list.",
                      is_jetson(result) ? "Jetson" : "machine that is not a Jetson");
        return;
    }
    document_text(document, "Among the %u entries for %s in the list, %s has:", results->len,
                  is_jetson(result) ? "Jetsons" : "machines that are not Jetsons", result->label);
    g_autoptr(GArray) figures = figures_of(results);
    for (guint c = 0; c < MIN(figures->len, MOST_COLUMNS); c++) {
        const struct figure *figure = &g_array_index(figures, struct figure, c);
        const struct series *series = result_counterpart(result, figure->series);
        guint rivals = 0;
        guint place = series ? section_place(series, results, &rivals) : 0;
        if (series)
            document_item(document, "%s, %s: place %u of %u", figure->label, series_text(series).text, place,
                          rivals);
    }
}

static bool write_pages(const char *path, const GPtrArray *results, GError **error)
{
    /* The page holds its plots, and the folder holds baselines alone. */
    g_autofree char *scratch_path = g_dir_make_tmp("jetmark-XXXXXX", NULL);
    g_autoptr(Folder) scratch =
        folder_open(scratch_path ? scratch_path : g_get_tmp_dir(), FOLDER_STATE, error);
    g_autoptr(Gallery) gallery = scratch ? gallery_new(&(struct page_options){scratch}, error) : NULL;
    g_autoptr(Document) list = document_new(FORMAT_MARKDOWN);
    g_autoptr(GString) markdown = render(list, NULL, results);
    g_autoptr(GString) page = gallery ? render(gallery->page, gallery, results) : NULL;
    if (scratch_path)
        folder_remove_tree(scratch_path);
    g_autoptr(Folder) folder = page ? folder_open(path, FOLDER_EXISTING, error) : NULL;
    return folder && write_own(folder, "README.md", markdown, error) &&
           write_own(folder, "index.html", page, error);
}

bool index_redraw(const char *path, const char *newcomer, struct document *document, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    g_autoptr(GPtrArray) names = folder_list(path);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *run_path = g_build_filename(path, names->pdata[i], NULL);
        g_autoptr(GError) cause = NULL;
        g_autoptr(Run) run = run_exists(run_path) ? run_load(run_path, &cause) : NULL;
        if (run && baseline_check_fit(run, &cause)) {
            for (guint r = 0; r < run->results->len; r++) {
                struct result *result = run->results->pdata[r];
                g_autofree char *label =
                    g_strjoin(" ", board_name(run->facts), *result->mode ? result->setting : NULL, NULL);
                result->label = g_intern_string(label);
                g_ptr_array_add(results, result);
            }
            g_ptr_array_add(runs, g_steal_pointer(&run));
        }
        if (cause)
            notice("left out of the list: %s", cause->message);
    }
    if (!write_pages(path, results, error))
        return false;
    document_text(document, "The list beside it is redrawn: README.md and index.html.");
    for (guint i = 0; i < runs->len; i++)
        if (folder_is_same(((struct run *)runs->pdata[i])->path, newcomer))
            say_place(document, runs->pdata[i], results);
    return true;
}

void index_summary(struct document *document, const struct run *run)
{
    overview_board(document, run);
    if (health_is_measured(ranking_pick(run->results)))
        health_report_verdict(document, run);
    g_autoptr(GArray) figures = figures_of(run->results);
    struct table *table = document_table(document, "setting");
    for (guint c = 0; c < MIN(figures->len, MOST_COLUMNS); c++)
        table_column(table, g_array_index(figures, struct figure, c).label, true);
    for (guint r = 0; r < run->results->len; r++) {
        table_text(table, ((struct result *)run->results->pdata[r])->setting);
        for (guint c = 0; c < MIN(figures->len, MOST_COLUMNS); c++)
            table_series(table, result_counterpart(run->results->pdata[r],
                                                   g_array_index(figures, struct figure, c).series));
    }
    document_text(document, "Medians by jetmark %s%s%s.", facts_get(run->facts, FACT_VERSION),
                  facts_has(run->facts, FACT_MARKS) ? ", marked " : "", facts_get(run->facts, FACT_MARKS));
}
