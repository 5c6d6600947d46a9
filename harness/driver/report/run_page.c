/* A run's page: the answers on the first screen, then a section for each question, and the detail folded
 * away. */
#include "analysis/ranking.h"
#include "report/bound_report.h"
#include "report/charts.h"
#include "report/findings.h"
#include "report/goal_chart.h"
#include "report/goal_report.h"
#include "report/goal_search.h"
#include "report/health_report.h"
#include "report/lasting_chart.h"
#include "report/lasting_report.h"
#include "report/no_account.h"
#include "report/overview.h"
#include "report/ranking_report.h"
#include "report/run_report.h"
#include "report/section.h"
#include "report/soak.h"
#include "report/timeline_json.h"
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
    MOST_VERDICT_FIGURES = 3,
    MOST_OPEN_ADVICE_BYTES = 900
};

/* The plots that follow are of the whole run. */
static void label_plots_with_board(struct gallery *gallery, const struct run *run)
{
    text_assign(&gallery->subtitle, board_name(run->facts));
    g_clear_pointer(&gallery->suffix, g_free);
}

/* The plots that follow are of one setting. A suffix keeps their files apart from the other settings'. */
static void label_plots_with_name(struct gallery *gallery, const struct run *run, const char *setting)
{
    label_plots_with_board(gallery, run);
    g_free(gallery->subtitle);
    gallery->subtitle = g_strjoin(", ", board_name(run->facts), setting, NULL);
    gallery->suffix = text_slug(setting);
}

static void label_plots_with_setting(struct gallery *gallery, const struct result *result)
{
    label_plots_with_name(gallery, result->run, result->setting);
    if (!*result->mode)
        text_assign(&gallery->subtitle, board_name(result->run->facts));
    if (result->run->results->len == 1)
        g_clear_pointer(&gallery->suffix, g_free);
}

/* The heading of a benchmark's section. */
static const char *question_of(const char *benchmark)
{
    const char *question = view_of(benchmark)->question;
    return question ? question : benchmark;
}

static void say_figures(struct document *page, const struct result *result, const GArray *figures)
{
    const struct series *first = g_array_index(figures, struct figure, 0).series;
    const struct view *view = view_of(first->key.benchmark);
    g_autofree char *name = view->name ? view->name(first) : NULL;
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < MIN(figures->len, MOST_VERDICT_FIGURES); i++) {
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
    for (guint i = 0; i < benchmarks->len; i++)
        text_append_item(line, " ", "%s", question_of(benchmarks->pdata[i]));
    document_verdict(page, TONE_PLAIN, "This run answers: %s", line->str);
}

/* For a run that gives no verdict on health or on its settings. */
static void say_contents(struct document *page, const struct result *result)
{
    const struct run *run = result->run;
    g_autoptr(GArray) figures = headlines_of_one(result);
    if (figures->len)
        say_figures(page, result, figures);
    else if (run_count(run, STATUS_OK) && !run_count(run, STATUS_FAILED))
        say_questions(page, result);
    else
        document_verdict(page, TONE_DOUBT, "%u of this run's %u rows have a figure.",
                         run_count(run, STATUS_OK), run->series->len);
}

/* The board's health unless the run is of a workload, and the fastest setting; or else just what there is. */
static void add_verdict(struct document *page, const struct ranking *ranking)
{
    const struct result *result = ranking_at(ranking, 0)->result;
    const struct run *run = result->run;
    guint blocks_before = page->blocks->len;
    const struct series *workload = workload_row(result);
    bool has_workload = series_has_figure(workload);
    if (health_is_measured(result) && !has_workload)
        health_report_verdict(page, run);
    if (run->results->len > 1) {
        ranking_report_verdict(page, ranking, NULL, DEFAULT_THRESHOLD);
        ranking_report_unranked(page, ranking);
    } else {
        findings_say_program_faults(page, run);
    }
    bool has_said_nothing = page->blocks->len == blocks_before;
    if (has_said_nothing)
        say_contents(page, result);
}

static void add_tile(struct table *tiles, const char *label, const struct series *series, enum vital vital)
{
    const struct result *result = series->result;
    struct vital_sign sign = {.health = HEALTH_UNKNOWN};
    if (vital != VITAL_NONE)
        sign = health_sign(result, vital);
    g_autoptr(GString) remark = g_string_new(NULL);
    if (sign.health != HEALTH_UNKNOWN) {
        g_string_append(remark, health_word(sign.health));
        if (sign.peak > 0 && sign.measured == series)
            text_append_item(remark, ", ", "%.0f%% of the peak", 100 * series->median / sign.peak);
    } else if (series->key.bytes) {
        g_string_append(remark, size_text(series->key.bytes).text);
    }
    if (result->run->results->len > 1)
        text_append_item(remark, ", ", "in %s", result->setting);
    table_text(tiles, label);
    table_series(tiles, series);
    struct cell *remark_cell = table_text(tiles, remark->str);
    remark_cell->tone = sign.health == HEALTH_LOW ? TONE_BAD : TONE_PLAIN;
}

/* The headline figures, and in the tiles that are left over, what the workload costs. */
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
    if (!workload)
        return;
    g_auto(GStrv) costs = text_split(view_of(workload->key.benchmark)->costs, ",");
    for (char **rows = costs; *rows && table_row_count(tiles) < MOST_TILES; rows++) {
        const struct series *cost = result_find(result, *rows);
        if (cost)
            add_tile(tiles, view_metric_label(cost), cost, VITAL_NONE);
    }
}

/* What a page is made from. */
struct page_basis {
    const struct run *run;
    const struct ranking *ranking;
    const struct lasting *lasting;
    const struct standings *standings; /* NULL unless the run is of tune */
    const struct result *featured; /* the setting that the page is mainly about; NULL if the run has none */
};

/* The best for the goal if there is one, and otherwise the fastest. */
static const struct result *featured_result(const struct run *run, const struct ranking *ranking,
                                            const struct standings *standings)
{
    if (standings)
        return standings_at(standings, 0)->result;
    if (run->results->len)
        return ranking_at(ranking, 0)->result;
    return NULL;
}

static void first_screen(struct gallery *gallery, const struct page_basis *basis)
{
    const struct run *run = basis->run;
    overview_board(gallery->page, run);
    label_plots_with_board(gallery, run);
    lasting_report_verdicts(gallery->page, basis->lasting, NAN);
    if (basis->standings)
        goal_report_verdict(gallery->page, basis->standings);
    else if (basis->featured)
        add_verdict(gallery->page, basis->ranking);
    overview_caveats(gallery->page, run, false);
    if (run_count(run, STATUS_FAILED))
        document_text(gallery->page, "%u rows failed; the last section says why.",
                      run_count(run, STATUS_FAILED));
    if (basis->featured)
        add_tiles(gallery, basis->featured);
}

static void health_section(struct gallery *gallery, const struct result *result)
{
    document_heading(gallery->page, 2, "Is it healthy?");
    health_report_limiters(gallery->page, result->run);
    label_plots_with_setting(gallery, result);
    health_report_chart(gallery, result);
    health_report_signs(gallery->page, result->run, true);
}

static void lasting_section(struct gallery *gallery, const struct lasting *lasting)
{
    struct advice advice = advice_begin(gallery->page);
    document_heading(gallery->page, 2, "How hot does it get?");
    lasting_report_details(&advice, lasting, NAN);
    gallery_begin(gallery, 1);
    for (guint i = 0; i < MIN(lasting->settings->len, MOST_PLOTTED_SETTINGS); i++) {
        const struct course *course = lasting_at(lasting, i)->course;
        label_plots_with_board(gallery, course->run);
        if (lasting->settings->len > 1)
            label_plots_with_name(gallery, course->run, course->setting);
        lasting_chart(gallery, lasting_at(lasting, i));
    }
    gallery_end(gallery);
}

static void goal_section(struct gallery *gallery, const struct run *run, const struct standings *standings)
{
    struct document *page = gallery->page;
    document_heading(page, 2, "Which setting?");
    goal_report_chart(gallery, standings);
    goal_report_search(page, standings);
    bool has_setting_to_apply = facts_has(run->facts, FACT_RECOMMENDED) &&
                                !text_equal(facts_get(run->facts, FACT_RECOMMENDED), "default");
    if (has_setting_to_apply)
        document_text(page, "To apply it after each boot, install deploy/jetmark-setting and its unit "
                            "from this run's folder, as docs/guides/setting.md shows.");
    goal_report_table(page, standings);
}

static void settings_section(struct gallery *gallery, const struct run *run)
{
    document_heading(gallery->page, 2, "Which setting?");
    overview_settings(gallery->page, run);
    gallery_begin(gallery, gallery->options.asked ? G_MAXINT : 1);
    charts_pareto(gallery, run->results, NULL, DEFAULT_THRESHOLD);
    charts_across(gallery, run->results);
    gallery_end(gallery);
    struct advice advice = advice_begin(gallery->page);
    advice_settings(&advice, run);
    bound_report(&advice, ranking_pick(run->results));
}

/* Renders the advice apart from the page, to see how long it is. */
static bool advises_at_length(const struct result *result, const char *benchmark)
{
    g_autoptr(Document) trial = document_new(FORMAT_TEXT);
    struct advice advice = advice_begin(trial);
    advice_of_benchmark(&advice, result, benchmark);
    g_autoptr(GString) text = document_render(trial);
    return text->len > MOST_OPEN_ADVICE_BYTES;
}

/* The featured setting has the page's main sections. The others have subsections, without the benchmarks'
 * advice. */
enum prominence {
    SETTING_FEATURED,
    SETTING_OTHER
};

enum advice_place {
    ADVICE_LEFT_OUT,
    ADVICE_OPEN,
    ADVICE_FOLDED
};

static enum advice_place advice_place_of(const struct result *result, const char *benchmark,
                                         enum prominence prominence)
{
    if (prominence == SETTING_OTHER)
        return ADVICE_LEFT_OUT;
    if (view_of(benchmark)->comes_first)
        return ADVICE_OPEN;
    return advises_at_length(result, benchmark) ? ADVICE_FOLDED : ADVICE_OPEN;
}

/* The sections of one setting: its soak, each benchmark, and its power. */
static void sections(struct gallery *gallery, const struct result *result, enum prominence prominence)
{
    struct document *page = gallery->page;
    struct advice advice = advice_begin(page);
    int heading_level = prominence == SETTING_FEATURED ? 2 : 3;
    bool with_charts = prominence == SETTING_FEATURED || result->run->results->len <= MOST_PLOTTED_SETTINGS;
    g_autoptr(GPtrArray) benchmarks = view_benchmarks(result);
    label_plots_with_setting(gallery, result);
    document_heading(page, heading_level, "Does it last?");
    soak_advise(&advice, result);
    if (with_charts)
        soak_draw(gallery, result);
    for (guint i = 0; i < MIN(benchmarks->len, MOST_SECTIONS); i++) {
        const char *benchmark = benchmarks->pdata[i];
        document_heading(page, heading_level, "%s", question_of(benchmark));
        enum advice_place advice_place = advice_place_of(result, benchmark, prominence);
        if (advice_place == ADVICE_OPEN)
            advice_of_benchmark(&advice, result, benchmark);
        section_tables(page, result, benchmark);
        gallery_begin(gallery, MAX(view_of(benchmark)->open_pictures, 1));
        if (with_charts)
            section_charts(gallery, result, benchmark);
        gallery_end(gallery);
        document_fold(page, "Advice, case by case");
        if (advice_place == ADVICE_FOLDED)
            advice_of_benchmark(&advice, result, benchmark);
        document_unfold(page);
    }
    if (prominence == SETTING_FEATURED)
        no_account_report(page, heading_level, result);
    document_heading(page, heading_level, "How much power does it use?");
    overview_power(page, result);
}

static void other_settings(struct gallery *gallery, const struct page_basis *basis)
{
    document_heading(gallery->page, 2, "The other settings");
    for (guint i = 0; i < basis->run->results->len; i++) {
        const struct result *result = basis->run->results->pdata[i];
        document_fold(gallery->page, result->setting);
        if (result != basis->featured)
            sections(gallery, result, SETTING_OTHER);
        document_unfold(gallery->page);
    }
}

static void all_figures(struct document *page, const struct run *run)
{
    bool is_cut_short = run_count(run, STATUS_OK) > MOST_TABLE_ROWS;
    document_fold(page, is_cut_short ? "The first figures of summary.csv" : "Every figure");
    struct table *table = document_table(page, "case,metric,timer,>median,>95% interval,remarks");
    for (guint i = 0; i < run->series->len && table_row_count(table) < MOST_TABLE_ROWS; i++) {
        const struct series *series = run->series->pdata[i];
        if (series->status != STATUS_OK)
            continue;
        if (run->results->len > 1)
            table_printf(table, "%s: %s", series->key.setting, series->case_name);
        else
            table_text(table, series->case_name);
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
    label_plots_with_board(gallery, run);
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

static void fill_page(struct gallery *gallery, const struct page_basis *basis)
{
    struct document *page = gallery->page;
    const struct run *run = basis->run;
    bool has_several_settings = run->results->len > 1;
    first_screen(gallery, basis);
    guint beside_tiles = page->blocks->len;
    if (!basis->standings)
        charts_ranking(gallery, basis->ranking);
    document_contents(page);
    if (lasting_leads(basis->lasting))
        lasting_section(gallery, basis->lasting);
    if (basis->standings)
        goal_section(gallery, run, basis->standings);
    else if (has_several_settings || gallery->options.asked)
        settings_section(gallery, run);
    if (basis->featured) {
        if (has_several_settings)
            document_text(page, "The sections that follow are for %s.", basis->featured->setting);
        if (health_is_measured(basis->featured))
            health_section(gallery, basis->featured);
        sections(gallery, basis->featured, SETTING_FEATURED);
    }
    if (!lasting_leads(basis->lasting))
        lasting_section(gallery, basis->lasting);
    /* The first picture of those sections moves up, so that the first screen has one. */
    if (!lasting_leads(basis->lasting))
        document_hoist_picture(page, beside_tiles);
    other_settings(gallery, basis);
    details(gallery, run);
}

bool run_report_page(const struct run *run, const struct page_options *options, GError **error)
{
    if (!write_summary(run, options->output, error))
        return false;
    g_autoptr(Gallery) gallery = gallery_new(options, error);
    if (!gallery)
        return false;
    gallery->is_not_real = overview_is_not_real(run);
    struct goal goal;
    g_autoptr(Standings) standings = NULL;
    if (goal_of_run(run, &goal))
        standings = standings_of(run, &goal, NULL);
    g_autoptr(Ranking) ranking = ranking_of(run->results);
    g_autoptr(Lasting) lasting = lasting_of(run);
    struct page_basis basis = {run, ranking, lasting, standings, featured_result(run, ranking, standings)};
    if (basis.featured && !timeline_json_write(basis.featured, options->output, error))
        return false;
    fill_page(gallery, &basis);
    return gallery_write_page(gallery, error);
}
