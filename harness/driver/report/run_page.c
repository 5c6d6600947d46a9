/* A run's page: the answers on the first screen, then a section for each question, and the detail folded
 * away. */
#include "analysis/ranking.h"
#include "report/charts.h"
#include "report/findings.h"
#include "report/goal_chart.h"
#include "report/goal_report.h"
#include "report/goal_search.h"
#include "report/health_report.h"
#include "report/overview.h"
#include "report/ranking_report.h"
#include "report/run_report.h"
#include "report/section.h"
#include "report/soak.h"
#include "store/board_name.h"
#include "store/lookup.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>

/* Beyond these a browser struggles, and summary.csv is the better tool. */
enum {
    MOST_TABLE_ROWS = 5000,
    MOST_PLOTTED_SETTINGS = 8,
    MOST_SECTIONS = 40,
    MOST_CAUSES = 50,
    MOST_TILES = 6,
    MOST_OPEN_ADVICE_BYTES = 900
};

static void speak_of(struct gallery *gallery, const struct run *run, const struct result *result)
{
    g_free(gallery->subtitle);
    g_free(gallery->suffix);
    gallery->subtitle =
        g_strjoin(", ", board_name(run->facts), result && *result->mode ? result->setting : NULL, NULL);
    gallery->suffix = result && run->results->len > 1 ? text_slug(result->setting) : NULL;
}

static void say_figures(struct document *page, const struct result *result, const GArray *figures)
{
    const struct series *first = g_array_index(figures, struct figure, 0).series;
    const struct view *view = view_of(first->key.benchmark);
    g_autofree char *name = view->name ? view->name(first) : NULL;
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < MIN(figures->len, 3); i++) {
        const struct figure *figure = &g_array_index(figures, struct figure, i);
        text_append_item(line, name ? ", " : ". ", "%s %s", figure->label, series_text(figure->series).text);
    }
    enum tone tone = run_count(result->run, STATUS_FAILED) ? TONE_DOUBT : TONE_PLAIN;
    if (name)
        document_verdict(page, tone, "%s: %s.", name, line->str);
    else
        document_verdict(page, tone, "%s.", line->str);
}

static void say_questions(struct document *page, const struct result *result)
{
    g_autoptr(GPtrArray) benchmarks = view_benchmarks(result);
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < benchmarks->len; i++) {
        const char *question = view_of(benchmarks->pdata[i])->question;
        text_append_item(line, " ", "%s", question ? question : (const char *)benchmarks->pdata[i]);
    }
    document_verdict(page, TONE_PLAIN, "This run answers: %s", line->str);
}

/* The board's health unless the run is of a workload, and the fastest setting; or else just what there is. */
static void add_verdict(struct document *page, const struct ranking *ranking)
{
    const struct result *result = ranking_at(ranking, 0)->result;
    const struct run *run = result->run;
    g_autoptr(GArray) figures = headlines_of_one(result);
    guint before = page->blocks->len;
    const struct series *workload = workload_row(result);
    if (health_is_measured(result) && (!workload || workload->status != STATUS_OK))
        health_report_verdict(page, run);
    if (run->results->len > 1) {
        ranking_report_verdict(page, ranking, NULL, DEFAULT_THRESHOLD);
        ranking_report_unranked(page, ranking);
    } else {
        findings_say_program_faults(page, run);
    }
    if (page->blocks->len > before)
        return;
    if (figures->len)
        say_figures(page, result, figures);
    else if (run_count(run, STATUS_OK) && !run_count(run, STATUS_FAILED))
        say_questions(page, result);
    else
        document_verdict(page, TONE_DOUBT, "%u of this run's %u rows have a figure.",
                         run_count(run, STATUS_OK), run->series->len);
}

static void add_tile(struct table *tiles, const char *label, const struct series *series, enum vital vital)
{
    const struct result *result = series->result;
    struct vital_sign sign = vital ? health_sign(result, vital) : (struct vital_sign){0};
    g_autoptr(GString) remark = g_string_new(sign.health ? health_word(sign.health) : "");
    if (sign.health && sign.peak > 0 && sign.measured == series)
        text_append_item(remark, ", ", "%.0f%% of the peak", 100 * series->median / sign.peak);
    else if (!sign.health && series->key.bytes)
        text_append_item(remark, ", ", "%s", size_text(series->key.bytes).text);
    if (result->run->results->len > 1)
        text_append_item(remark, ", ", "in %s", result->setting);
    table_text(tiles, label);
    table_series(tiles, series);
    table_text(tiles, remark->str)->tone = sign.health == HEALTH_LOW ? TONE_BAD : TONE_PLAIN;
}

static void add_tiles(struct gallery *gallery, const struct result *result)
{
    g_autoptr(GArray) figures = headlines_of_one(result);
    g_array_sort(figures, headlines_vital_first);
    struct table *tiles = document_tiles(gallery->page);
    for (guint i = 0; i < MIN(figures->len, MOST_TILES); i++) {
        const struct figure *figure = &g_array_index(figures, struct figure, i);
        add_tile(tiles, figure->label, figure->series, figure->headline->vital);
    }
    const struct series *workload = workload_row(result);
    g_auto(GStrv) costs = text_split(workload ? view_of(workload->key.benchmark)->costs : NULL, ",");
    for (char **rows = costs; *rows && table_row_count(tiles) < MOST_TILES; rows++) {
        const struct series *cost = result_find(result, *rows);
        if (cost)
            add_tile(tiles, view_metric_label(cost), cost, VITAL_NONE);
    }
}

/* Returns the result that the rest of the page is about, or NULL. `standings` is NULL unless the run is of
 * tune. */
static const struct result *first_screen(struct gallery *gallery, const struct run *run,
                                         const struct ranking *ranking, const struct standings *standings)
{
    const struct result *result = NULL;
    overview_board(gallery->page, run);
    speak_of(gallery, run, NULL);
    if (standings) {
        goal_report_verdict(gallery->page, standings);
        result = standings_at(standings, 0)->result;
    } else if (run->results->len) {
        add_verdict(gallery->page, ranking);
        result = ranking_at(ranking, 0)->result;
    }
    overview_caveats(gallery->page, run, false);
    if (run_count(run, STATUS_FAILED))
        document_text(gallery->page, "%u rows failed; the last section says why.",
                      run_count(run, STATUS_FAILED));
    if (result)
        add_tiles(gallery, result);
    return result;
}

static void health_section(struct gallery *gallery, const struct result *result)
{
    document_heading(gallery->page, 2, "Is it healthy?");
    health_report_limiters(gallery->page, result->run);
    speak_of(gallery, result->run, result);
    health_report_chart(gallery, result);
    health_report_signs(gallery->page, result->run, true);
}

static void across_settings(struct gallery *gallery, const struct run *run)
{
    document_heading(gallery->page, 2, "Which setting?");
    overview_settings(gallery->page, run);
    gallery_begin(gallery, gallery->options.asked ? G_MAXINT : 1);
    charts_pareto(gallery, run->results, NULL, DEFAULT_THRESHOLD);
    charts_across(gallery, run->results);
    gallery_end(gallery);
    struct advice advice = advice_begin(gallery->page);
    advice_settings(&advice, run);
}

static bool advises_at_length(const struct result *result, const char *benchmark)
{
    g_autoptr(Document) trial = document_new(FORMAT_TEXT);
    struct advice advice = advice_begin(trial);
    advice_of_benchmark(&advice, result, benchmark);
    g_autoptr(GString) text = document_render(trial);
    return text->len > MOST_OPEN_ADVICE_BYTES;
}

static void sections(struct gallery *gallery, const struct result *result, bool in_full)
{
    struct document *page = gallery->page;
    struct advice advice = advice_begin(page);
    bool with_charts = in_full || result->run->results->len <= MOST_PLOTTED_SETTINGS;
    g_autoptr(GPtrArray) benchmarks = view_benchmarks(result);
    speak_of(gallery, result->run, result);
    document_heading(page, in_full ? 2 : 3, "Does it last?");
    soak_advise(&advice, result);
    if (with_charts)
        soak_draw(gallery, result);
    for (guint i = 0; i < MIN(benchmarks->len, MOST_SECTIONS); i++) {
        const char *benchmark = benchmarks->pdata[i];
        document_heading(page, in_full ? 2 : 3, "%s",
                         view_of(benchmark)->question ? view_of(benchmark)->question : benchmark);
        bool folds_advice = in_full && advises_at_length(result, benchmark);
        if (in_full && !folds_advice)
            advice_of_benchmark(&advice, result, benchmark);
        section_tables(page, result, benchmark);
        gallery_begin(gallery, 1);
        if (with_charts)
            section_charts(gallery, result, benchmark);
        gallery_end(gallery);
        document_fold(page, "Advice, case by case");
        if (folds_advice)
            advice_of_benchmark(&advice, result, benchmark);
        document_unfold(page);
    }
    document_heading(page, in_full ? 2 : 3, "How much power does it use?");
    overview_power(page, result);
}

static void all_figures(struct document *page, const struct run *run)
{
    bool several = run->results->len > 1;
    document_fold(page, run_count(run, STATUS_OK) > MOST_TABLE_ROWS ? "The first figures of summary.csv"
                                                                    : "Every figure");
    struct table *table = document_table(page, "case,metric,timer,>median,>95% interval,remarks");
    for (guint i = 0; i < run->series->len && table_row_count(table) < MOST_TABLE_ROWS; i++) {
        const struct series *series = run->series->pdata[i];
        if (series->status != STATUS_OK)
            continue;
        table_printf(table, "%s%s%s", several ? series->key.setting : "", several ? ": " : "",
                     series->case_name);
        table_text(table, series->key.metric);
        table_text(table, series->key.timer);
        table_series(table, series);
        table_printf(table, "%s%s%s", figure_text(series->ci_low, series->unit).text,
                     isnan(series->ci_low) ? "" : " to ", figure_text(series->ci_high, series->unit).text);
        table_printf(table, "%s %s", flags_text(series->flags), series->note);
    }
    document_unfold(page);
}

static void details(struct gallery *gallery, const struct run *run)
{
    struct document *page = gallery->page;
    document_heading(page, 2, "How it was measured");
    if (facts_has(run->facts, FACT_STARTED))
        document_text(page,
                      "Measured %s. Each figure is the median of its repeats, each repeat a fresh process, "
                      "and error bars are 95%% intervals. Clocks are as observed under load.",
                      facts_get(run->facts, FACT_STARTED));
    if (facts_has(run->facts, FACT_LABEL))
        document_text(page, "Label: %s", facts_get(run->facts, FACT_LABEL));
    if (facts_has(run->facts, FACT_TIMER_FALLBACK))
        document_text(page, "Device times come from CUDA events, which read higher than CUPTI: %s.",
                      facts_get(run->facts, FACT_TIMER_FALLBACK));
    overview_precision(page, run);
    overview_conditions(page, run);
    overview_problems(page, run, MOST_CAUSES);
    speak_of(gallery, run, NULL);
    document_fold(page, "Clocks, power and temperature over time");
    charts_telemetry(gallery, run);
    document_unfold(page);
    all_figures(page, run);
    document_fold(page, "The device and the software");
    overview_facts(page, run->facts);
    document_unfold(page);
}

static bool write_summary(const struct run *run, const struct folder *output, GError **error)
{
    g_autoptr(Document) document = document_new(FORMAT_CSV);
    run_report_summary(document, run);
    g_autoptr(GString) text = document_render(document);
    return folder_write_derived(output, "summary.csv", text, error);
}

bool run_report_page(const struct run *run, const struct page_options *options, GError **error)
{
    g_autoptr(Gallery) gallery =
        write_summary(run, options->output, error) ? gallery_new(options, error) : NULL;
    if (!gallery)
        return false;
    struct document *page = gallery->page;
    gallery->is_not_real = overview_is_not_real(run);
    struct goal goal;
    g_autoptr(Standings) standings = goal_of_run(run, &goal) ? standings_of(run, &goal, NULL) : NULL;
    g_autoptr(Ranking) ranking = ranking_of(run->results);
    const struct result *fastest = first_screen(gallery, run, ranking, standings);
    guint beside_tiles = page->blocks->len;
    if (!standings)
        charts_ranking(gallery, ranking);
    document_contents(page);
    if (standings) {
        document_heading(page, 2, "Which setting?");
        goal_report_chart(gallery, standings);
        goal_report_search(page, standings);
        if (facts_has(run->facts, FACT_RECOMMENDED) &&
            !text_equal(facts_get(run->facts, FACT_RECOMMENDED), "default"))
            document_text(page, "To apply it after each boot, install deploy/jetmark-setting and its unit "
                                "from this run's folder, as docs/guides/setting.md shows.");
        goal_report_table(page, standings);
    } else if (run->results->len > 1 || options->asked) {
        across_settings(gallery, run);
    }
    if (run->results->len > 1)
        document_text(page, "The sections that follow are for %s.", fastest->setting);
    if (fastest && health_is_measured(fastest))
        health_section(gallery, fastest);
    if (fastest)
        sections(gallery, fastest, true);
    document_hoist_picture(page, beside_tiles);
    document_heading(page, 2, "The other settings");
    for (guint i = 0; i < run->results->len; i++) {
        const struct result *result = run->results->pdata[i];
        document_fold(page, result->setting);
        if (result != fastest)
            sections(gallery, result, false);
        document_unfold(page);
    }
    details(gallery, run);
    return gallery_write_page(gallery, error);
}
