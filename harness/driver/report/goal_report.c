#include "report/goal_report.h"

#include "report/findings.h"
#include "report/goal_words.h"
#include "report/section.h"
#include "report/still_warming.h"
#include "util/text.h"
#include "util/units.h"
#include "view/workload.h"

/* Whether the rate is a figure of its own beside the one that the goal goes by. */
static bool shows_rate(const struct standings *standings, const struct standing *standing)
{
    return standings->floor.source != FLOOR_NONE && standing->figure &&
           series_direction(standing->figure) < 0;
}

static char *figures_text(const struct standings *standings, const struct standing *standing)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s", goal_words_figure(standing),
                    figure_text(standing->value, standing->figure->unit).text);
    if (shows_rate(standings, standing))
        g_string_append_printf(text, " and %s", figure_text(standing->rate, "frames/s").text);
    const struct series *beside = workload_shown_beside(standing->figure);
    if (beside)
        g_string_append_printf(text, " (%s %s)", view_metric_label(beside), series_text(beside).text);
    if (!isnan(standing->watts))
        g_string_append_printf(text, " at %s", figure_text(standing->watts, "W").text);
    return g_string_free(text, FALSE);
}

static void say_drift(struct document *document, struct drift drift)
{
    if (!drift.figure)
        return;
    document_text(
        document,
        "The speed drifted during the search: in %s, %s was %s at first and %s later. Settings that were "
        "measured at different times cannot be compared; %s.",
        drift.figure->key.setting, view_metric_label(drift.figure),
        figure_text(drift.first, drift.figure->unit).text, figure_text(drift.later, drift.figure->unit).text,
        flag_meaning(FLAG_DRIFTED)->remedy);
}

/* Drift is left to say_drift(), which gives its figures. */
static void say_reservations(struct document *document, struct flags reservations)
{
    flags_remove(&reservations, FLAG_DRIFTED);
    for (enum flag flag = 0; flag < FLAG_COUNT; flag++)
        if (flags_has(reservations, flag))
            document_text(document, "It %s; %s.", flag_meaning(flag)->finding, flag_meaning(flag)->remedy);
}

static void say_recommended(struct document *document, const struct standings *standings, const char *limits)
{
    const struct standing *best = standings_at(standings, 0);
    const char *setting = best->result->setting;
    g_autofree char *figures = figures_text(standings, best);
    g_autofree char *reservations = findings_brief(best->assessment.reservations);
    if (*reservations)
        document_verdict(document, TONE_DOUBT, "Use %s: %s, within %s; but %s.", setting, figures, limits,
                         reservations);
    else
        document_verdict(document, TONE_GOOD, "Use %s: %s, within %s.", setting, figures, limits);
    say_reservations(document, best->assessment.reservations);
    still_warming_report(document, best->result);
}

static void say_nearest(struct document *document, const struct standings *standings, const char *limits)
{
    const struct standing *nearest = standings_at(standings, 0);
    const char *stays = nearest->outcome == GOAL_UNSURE ? "is sure to stay" : "stays";
    g_autofree char *figures = figures_text(standings, nearest);
    g_autofree char *why = goal_words_why_not(nearest);
    document_verdict(document, TONE_BAD, "No setting %s within %s. The nearest is %s: %s (%s).", stays,
                     limits, nearest->result->setting, figures, why);
}

void goal_report_verdict(struct document *document, const struct standings *standings)
{
    const struct standing *best = standings_at(standings, 0);
    g_autofree char *limits = goal_words_limits(&standings->goal);
    if (best->outcome == GOAL_MEETS) {
        say_recommended(document, standings, limits);
    } else if (best->outcome == GOAL_UNRANKED) {
        g_autofree char *why = goal_words_why_not(best);
        document_verdict(document, TONE_BAD, "No setting is known to stay within %s: %s.", limits, why);
    } else {
        say_nearest(document, standings, limits);
    }
    say_drift(document, standings->drift);
}

static const char *result_word(const struct standing *standing)
{
    if (standing->outcome == GOAL_MEETS)
        return "pass";
    return standing->doubt == DOUBT_NOT_CONFIRMED ? "unconfirmed" : "fail";
}

static void add_records(struct document *document, const struct standings *standings)
{
    struct table *table = document_records(
        document, "setting,recommended,result,case,metric,unit,median,headroom,mean_w,peak_w,"
                  "joules_per_frame,rate,rate_floor,reservations,why");
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        const struct series *figure = standing->figure;
        g_autofree char *why = goal_words_why_not(standing);
        table_text(table, standing->result->setting);
        table_text(table, standing == standings_recommended(standings) ? "yes" : "no");
        table_text(table, result_word(standing));
        table_text(table, figure ? figure->case_name : NULL);
        table_text(table, figure ? figure->key.metric : NULL);
        table_text(table, figure ? figure->unit : NULL);
        table_number(table, standing->value);
        table_number(table, standing->headroom);
        table_number(table, standing->watts);
        table_number(table, standing->peak_w);
        table_number(table, standing->joules);
        table_number(table, standing->rate);
        table_number(table, standings->floor.per_s);
        table_text(table, flags_text(standing->assessment.reservations));
        table_text(table, why);
    }
}

static void add_headroom(struct table *table, double headroom)
{
    if (!isfinite(headroom)) {
        table_text(table, "");
        return;
    }
    /* Adding 0 turns -0 into 0, which prints without a sign. */
    double percent = round(100 * headroom) + 0.0;
    table_printf(table, "%s%%", number_text(percent).text);
}

static void add_row(struct table *table, const struct standing *standing, bool with_rate, bool with_beside)
{
    static const enum tone tones[] = {[GOAL_MEETS] = TONE_GOOD,
                                      [GOAL_UNSURE] = TONE_DOUBT,
                                      [GOAL_MISSES] = TONE_BAD,
                                      [GOAL_UNRANKED] = TONE_BAD};
    static const char *const openings[] = {
        [GOAL_MEETS] = "pass", [GOAL_UNSURE] = "", [GOAL_MISSES] = "fail: ", [GOAL_UNRANKED] = ""};
    g_autofree char *why = goal_words_why_not(standing);
    table_text(table, standing->result->setting);
    struct cell *result = table_printf(table, "%s%s", openings[standing->outcome], why);
    result->tone = tones[standing->outcome];
    table_figure(table, standing->value, standing->figure ? standing->figure->unit : "");
    if (with_rate)
        table_figure(table, standing->rate, "frames/s");
    if (with_beside)
        table_series(table, workload_shown_beside(standing->figure));
    add_headroom(table, standing->headroom);
    table_figure(table, standing->watts, "W");
    table_figure(table, standing->peak_w, "W");
    table_figure(table, standing->joules, "J");
}

static void explain_failures(struct document *document, const struct standings *standings)
{
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(struct finding_of));
    bool has_unconfirmed = false;
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        struct finding_of finding = {standing->result->setting, standing->assessment.faults};
        g_array_append_val(findings, finding);
        if (standing->doubt == DOUBT_NOT_CONFIRMED)
            has_unconfirmed = true;
    }
    findings_explain(document, findings);
    if (has_unconfirmed)
        document_text(document, "\"not confirmed\" looked good enough, but tune did not measure it again. It "
                                "does that only for the best for its goal.");
}

static void say_floor(struct document *document, struct rate_floor floor)
{
    static const char *const sources[] = {
        [FLOOR_GIVEN] = "as --min-rate asks",
        [FLOOR_OWN_PACE] = "the program's own pace, which settings of different speed share",
        [FLOOR_DEADLINE] = "one frame a deadline",
        [FLOOR_BEST_RATE] = "the best that a valid setting reached within the watts"};
    if (floor.source == FLOOR_NONE)
        return;
    document_text(document, "A pass also keeps up %s a second, to within %g%%: %s.%s",
                  digits_text(floor.per_s).text, 100 * RATE_SLACK, sources[floor.source],
                  floor.source == FLOOR_GIVEN ? "" : " --min-rate sets another floor.");
}

static void say_method(struct document *document, const struct standings *standings,
                       const struct standing *example)
{
    g_autoptr(GString) basis = g_string_new(example->goes_by_tail ? "the p99 of " : "");
    g_string_append_printf(basis, "%s of %s", example->figure->key.metric, example->figure->case_name);
    const char *rail = facts_get(example->result->run->facts, FACT_POWER_TOTAL);
    if (*rail)
        g_string_append_printf(basis, ", and by mean watts on %s", rail);
    bool by_energy = goal_seeks_energy(&standings->goal) && standings_have_watts(standings);
    document_text(document,
                  "It goes by %s. A pass needs the whole 95%% interval within the goal, and of "
                  "the passes it takes the %s.",
                  basis->str, by_energy ? "one with the least energy for a frame" : "fastest");
    say_floor(document, standings->floor);
}

/* NULL if no setting has the figure that the goal goes by. */
static const struct standing *first_with_figure(const struct standings *standings)
{
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        if (standing->figure)
            return standing;
    }
    return NULL;
}

void goal_report_table(struct document *document, const struct standings *standings)
{
    const struct standing *example = first_with_figure(standings);
    bool with_rate = example && shows_rate(standings, example);
    add_records(document, standings);
    struct table *table = document_table(document, "setting,result");
    table_column(table, example ? goal_words_figure(example) : "figure", true);
    if (with_rate)
        table_column(table, "rate", true);
    const struct series *beside = example ? workload_shown_beside(example->figure) : NULL;
    if (beside)
        table_column(table, view_metric_label(beside), true);
    const char *const headings[] = {"headroom", "mean power", "peak power", "energy a frame"};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        table_column(table, headings[i], true);
    for (guint i = 0; i < standings->all->len; i++)
        add_row(table, standings_at(standings, i), with_rate, beside != NULL);
    explain_failures(document, standings);
    if (example)
        say_method(document, standings, example);
}
