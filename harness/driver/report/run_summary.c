/* A run in a terminal. */
#include "analysis/ranking.h"
#include "report/bound_report.h"
#include "report/findings.h"
#include "report/health_report.h"
#include "report/lasting_report.h"
#include "report/no_account.h"
#include "report/overview.h"
#include "report/ranking_report.h"
#include "report/run_report.h"
#include "report/section.h"
#include "report/soak.h"
#include "report/still_warming.h"
#include "view/headline.h"

#include <math.h>

enum {
    MOST_CAUSES = 5,
    MOST_SECTIONS = 40
};

static void add_records(struct document *document, const struct run *run)
{
    struct table *table =
        document_records(document, ROW_KEY_HEADER ",status,repeats,median,ci_low,ci_high,case,flags,note");
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        table_text(table, series->key.setting);
        table_text(table, series->key.benchmark);
        table_text(table, series->key.variant);
        table_number(table, series->key.bytes ? (double)series->key.bytes : NAN);
        table_text(table, series->key.metric);
        table_text(table, series->key.timer);
        table_text(table, series->unit);
        table_text(table, status_name(series->status));
        table_number(table, series->repeats->len);
        table_number(table, series->median);
        table_number(table, series->ci_low);
        table_number(table, series->ci_high);
        table_text(table, series->case_name);
        table_text(table, flags_text(series->flags));
        table_text(table, series->note);
    }
}

static void add_sections(struct document *document, const struct result *result)
{
    bool several = result->run->results->len > 1;
    g_autoptr(GPtrArray) benchmarks = view_benchmarks(result);
    for (guint i = 0, shown = 0; i < MIN(benchmarks->len, MOST_SECTIONS); i++) {
        /* Of a sweep, only what comes first gets more than its column in the table of settings. */
        if (several && !view_of(benchmarks->pdata[i])->comes_first)
            continue;
        if (several && !shown++)
            document_heading(document, 2, "In %s", result->setting);
        section_tables(document, result, benchmarks->pdata[i]);
    }
    no_account_report(document, 0, result);
    if (!several)
        overview_power(document, result);
    struct advice advice = advice_begin(document);
    bound_report(&advice, result);
    soak_advise(&advice, result);
}

void run_report_summary(struct document *document, const struct run *run)
{
    if (document_is_for_programs(document)) {
        add_records(document, run);
        return;
    }
    g_autoptr(Ranking) ranking = ranking_of(run->results);
    const struct result *fastest = run->results->len ? ranking_at(ranking, 0)->result : NULL;
    g_autoptr(Lasting) lasting = lasting_of(run);
    struct advice advice = advice_begin(document);
    lasting_report_verdicts(document, lasting, NAN);
    findings_say_program_faults(document, run);
    if (lasting_leads(lasting))
        lasting_report_details(&advice, lasting, NAN);
    bool has_health = fastest && health_is_measured(fastest);
    if (has_health)
        health_report_verdict(document, run);
    overview_board(document, run);
    overview_caveats(document, run, false);
    if (has_health)
        health_report_limiters(document, run);
    if (run->results->len > 1) {
        ranking_report_verdict(document, ranking, NULL, DEFAULT_THRESHOLD);
        ranking_report_unranked(document, ranking);
        overview_conditions(document, run);
        overview_settings(document, run);
    }
    if (fastest)
        add_sections(document, fastest);
    if (!lasting_leads(lasting))
        lasting_report_details(&advice, lasting, NAN);
    overview_precision(document, run);
    overview_problems(document, run, MOST_CAUSES);
}

/* The one that tune recommended, or else the fastest. */
static const struct result *featured_in(const struct run *run)
{
    const struct result *recommended =
        run_result(run, g_intern_string(facts_get(run->facts, FACT_RECOMMENDED)));
    return recommended ? recommended : ranking_pick(run->results);
}

void run_report_advice(struct document *document, const struct run *run, const struct result *chosen,
                       double room_c)
{
    const struct result *result = chosen ? chosen : featured_in(run);
    struct advice advice = advice_begin(document);
    g_autoptr(Lasting) lasting = lasting_of(run);
    bool lasting_is_first = lasting_leads(lasting) || !isnan(room_c);
    if (lasting_is_first) {
        lasting_report_verdicts(document, lasting, room_c);
        lasting_report_details(&advice, lasting, room_c);
    }
    if (!chosen && run->results->len > 1) {
        g_autoptr(Ranking) ranking = ranking_of(run->results);
        ranking_report_verdict(document, ranking, NULL, DEFAULT_THRESHOLD);
        ranking_report_unranked(document, ranking);
        if (result)
            still_warming_report(document, result);
        advice_settings(&advice, run);
    } else if (!chosen) {
        findings_say_program_faults(document, run);
    }
    g_autoptr(GPtrArray) benchmarks = result ? view_benchmarks(result) : g_ptr_array_new();
    const char *where = result && run->results->len > 1 ? " In " : "";
    document_heading(document, 3, "Which clock does it follow?");
    if (result)
        bound_report(&advice, result);
    document_heading(document, 3, "Does it last?%s%s", where, *where ? result->setting : "");
    if (result)
        soak_advise(&advice, result);
    if (!lasting_is_first)
        lasting_report_details(&advice, lasting, NAN);
    for (guint i = 0; i < benchmarks->len; i++) {
        const char *question = view_of(benchmarks->pdata[i])->question;
        document_heading(document, 3, "%s%s%s", question ? question : "", where,
                         *where ? result->setting : "");
        advice_of_benchmark(&advice, result, benchmarks->pdata[i]);
    }
    if (result)
        no_account_report(document, 3, result);
}
