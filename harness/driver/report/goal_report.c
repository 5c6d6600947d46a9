#include "report/goal_report.h"

#include "analysis/search.h"
#include "render/plot.h"
#include "report/findings.h"
#include "util/text.h"
#include "view/view.h"

static char *goal_text(const struct goal *goal)
{
    GString *text = g_string_new(NULL);
    if (!isnan(goal->deadline_ns))
        text_append_item(text, " and ", "%s", figure_text(goal->deadline_ns, "ns").text);
    if (!isnan(goal->max_watts))
        text_append_item(text, " and ", "%s", figure_text(goal->max_watts, "W").text);
    if (!isnan(goal->min_rate))
        text_append_item(text, " and ", "a floor of %g a second", goal->min_rate);
    return g_string_free(text, FALSE);
}

/* Interned. */
static const char *figure_label(const struct standing *standing)
{
    g_autofree char *label =
        g_strconcat(standing->goes_by_tail ? "p99 of " : "", view_metric_label(standing->figure), NULL);
    return g_intern_string(label);
}

/* Whether the rate is a figure of its own beside the one that the goal goes by. */
static bool shows_rate(const struct standings *standings, const struct standing *standing)
{
    return standings->floor.source != FLOOR_NONE && standing->figure &&
           series_direction(standing->figure) < 0;
}

static char *figures_text(const struct standings *standings, const struct standing *standing)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s", figure_label(standing),
                    figure_text(standing->value, standing->figure->unit).text);
    if (shows_rate(standings, standing))
        g_string_append_printf(text, " and %s", figure_text(standing->rate, "frames/s").text);
    if (!isnan(standing->watts))
        g_string_append_printf(text, " at %s", figure_text(standing->watts, "W").text);
    return g_string_free(text, FALSE);
}

static char *doubt_text(const struct standing *standing)
{
    switch (standing->doubt) {
    case DOUBT_NOT_CONFIRMED:
        return g_strdup("not confirmed");
    case DOUBT_ONE_REPEAT:
        return g_strdup("one repeat");
    case DOUBT_LATE_REPEAT:
        return g_strdup_printf("a repeat had %s", figure_text(standing->late_repeat_ns, "ns").text);
    case DOUBT_SLOW_REPEAT:
        return g_strdup_printf("a repeat had %s", figure_text(standing->lowest_rate, "frames/s").text);
    case DOUBT_TOO_NEAR:
        return g_strdup("too near to be sure");
    case DOUBT_NONE:
        break;
    }
    return g_strdup("");
}

/* "" for one that meets the goal. */
static char *why_not(const struct standing *standing)
{
    if (standing->outcome == GOAL_UNRANKED)
        return findings_brief(standing->assessment.faults);
    if (standing->outcome != GOAL_MISSES)
        return doubt_text(standing);
    GString *text = g_string_new(standing->is_late ? "late" : "");
    if (standing->drops_frames)
        text_append_item(text, ", ", "does not keep up");
    if (standing->overdraws)
        text_append_item(text, ", ", "over budget");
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

static void say_reservations(struct document *document, struct flags reservations)
{
    flags_remove(&reservations, FLAG_DRIFTED);
    for (enum flag flag = 0; flag < FLAG_COUNT; flag++)
        if (flags_has(reservations, flag))
            document_text(document, "It %s; %s.", flag_meaning(flag)->finding, flag_meaning(flag)->remedy);
}

void goal_report_verdict(struct document *document, const struct standings *standings)
{
    const struct standing *best = standings_at(standings, 0);
    g_autofree char *wanted = goal_text(&standings->goal);
    g_autofree char *figures = best->figure ? figures_text(standings, best) : NULL;
    g_autofree char *why = why_not(best);
    g_autofree char *reservations = findings_brief(best->assessment.reservations);
    if (best->outcome == GOAL_MEETS)
        document_verdict(document, *reservations ? TONE_DOUBT : TONE_GOOD, "Use %s: %s, within %s%s%s.",
                         best->result->setting, figures, wanted, *reservations ? "; but " : "", reservations);
    else if (best->outcome == GOAL_UNRANKED)
        document_verdict(document, TONE_BAD, "No setting is known to stay within %s: %s.", wanted, why);
    else
        document_verdict(document, TONE_BAD, "No setting %s within %s. The nearest is %s: %s (%s).",
                         best->outcome == GOAL_UNSURE ? "is sure to stay" : "stays", wanted,
                         best->result->setting, figures, why);
    if (best->outcome == GOAL_MEETS)
        say_reservations(document, best->assessment.reservations);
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
        g_autofree char *why = why_not(standing);
        table_text(table, standing->result->setting);
        table_text(table, standing == standings_recommended(standings) ? "yes" : "no");
        table_text(table, result_word(standing));
        table_text(table, figure ? figure->case_name : NULL);
        table_text(table, figure ? figure->key.metric : NULL);
        table_text(table, figure ? figure->unit : NULL);
        const double figures[] = {standing->value,       standing->headroom, standing->watts,
                                  standing->peak_w,      standing->joules,   standing->rate,
                                  standings->floor.per_s};
        for (size_t f = 0; f < G_N_ELEMENTS(figures); f++)
            table_number(table, figures[f]);
        table_text(table, flags_text(standing->assessment.reservations));
        table_text(table, why);
    }
}

static void add_row(struct table *table, const struct standing *standing, bool with_rate)
{
    static const enum tone tones[] = {[GOAL_MEETS] = TONE_GOOD,
                                      [GOAL_UNSURE] = TONE_DOUBT,
                                      [GOAL_MISSES] = TONE_BAD,
                                      [GOAL_UNRANKED] = TONE_BAD};
    static const char *const openings[] = {
        [GOAL_MEETS] = "pass", [GOAL_UNSURE] = "", [GOAL_MISSES] = "fail: ", [GOAL_UNRANKED] = ""};
    g_autofree char *why = why_not(standing);
    table_text(table, standing->result->setting);
    table_printf(table, "%s%s", openings[standing->outcome], why)->tone = tones[standing->outcome];
    table_figure(table, standing->value, standing->figure ? standing->figure->unit : "");
    if (with_rate)
        table_figure(table, standing->rate, "frames/s");
    if (isfinite(standing->headroom))
        table_printf(table, "%s%%", number_text(round(100 * standing->headroom) + 0.0).text);
    else
        table_text(table, "");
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
        g_array_append_vals(findings,
                            &(struct finding_of){standing->result->setting, standing->assessment.faults}, 1);
        has_unconfirmed |= standing->doubt == DOUBT_NOT_CONFIRMED;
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
                       const struct standing *model)
{
    const char *rail = facts_get(model->result->run->facts, FACT_POWER_TOTAL);
    bool by_energy = goal_seeks_energy(&standings->goal) && standings_have_watts(standings);
    document_text(document,
                  "It goes by %s%s of %s%s%s. A pass needs the whole 95%% interval within the goal, and of "
                  "the passes it takes the %s.",
                  model->goes_by_tail ? "the p99 of " : "", model->figure->key.metric,
                  model->figure->case_name, *rail ? ", and by mean watts on " : "", rail,
                  by_energy ? "one with the least energy for a frame" : "fastest");
    say_floor(document, standings->floor);
}

void goal_report_table(struct document *document, const struct standings *standings)
{
    const struct standing *model = NULL;
    for (guint i = 0; i < standings->all->len && !model; i++)
        model = standings_at(standings, i)->figure ? standings_at(standings, i) : NULL;
    bool with_rate = model && shows_rate(standings, model);
    add_records(document, standings);
    struct table *table = document_table(document, "setting,result");
    table_column(table, model ? figure_label(model) : "figure", true);
    if (with_rate)
        table_column(table, "rate", true);
    const char *const headings[] = {"headroom", "mean power", "peak power", "energy a frame"};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        table_column(table, headings[i], true);
    for (guint i = 0; i < standings->all->len; i++)
        add_row(table, standings_at(standings, i), with_rate);
    explain_failures(document, standings);
    if (model)
        say_method(document, standings, model);
}

static void say_bound(struct document *document, const struct standings *standings)
{
    static const char *const names[] = {"GPU", "memory", "CPU"};
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(struct trial_point));
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        const double *hz = standing->result->conditions.requested_hz;
        struct trial_point point = {0,
                                    {fmax(hz[0], 0), fmax(hz[1], 0), fmax(hz[2], 0)},
                                    true,
                                    standing->time_ns,
                                    standing->watts,
                                    standing->joules};
        if (standing_has_figures(standing) && standing->result->clocking == CLOCKS_FIXED &&
            standing->result->mode == standings_at(standings, 0)->result->mode)
            g_array_append_val(points, point);
    }
    const struct result *best = standings_at(standings, 0)->result;
    double shares[DOMAIN_COUNT];
    search_shares((struct trial_point *)(void *)points->data, points->len,
                  best->clocking == CLOCKS_FIXED ? best->conditions.requested_hz : best->conditions.hz,
                  shares);
    enum domain most = DOMAIN_GPU;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        most = shares[domain] > shares[most] ? domain : most;
    if (shares[most] >= 0.15)
        document_text(document,
                      "In that setting the program is bound by the %s clock. About %.0f%% of its time "
                      "follows the GPU's clock, %.0f%% the memory's, %.0f%% the CPU's, and the rest none.",
                      names[most], 100 * shares[DOMAIN_GPU], 100 * shares[DOMAIN_EMC],
                      100 * shares[DOMAIN_CPU]);
    else if (points->len > 1 + DOMAIN_COUNT)
        document_text(document, "The program is bound by none of the clocks: its time hardly follows them.");
}

static void say_saving(struct document *document, const struct standings *standings,
                       const struct standing *other)
{
    const struct standing *best = standings_at(standings, 0);
    double saving = 1 - standings_cost(standings, best) / standings_cost(standings, other);
    if (other->outcome == GOAL_UNRANKED || !(fabs(saving) >= 0.005))
        return;
    g_autofree char *why = why_not(other);
    g_autofree char *remark = other->outcome == GOAL_MISSES ? g_strdup_printf(" (%s)", why) : g_strdup("");
    document_item(document, "%.0f%% %s %s than %s%s", fabs(100 * saving), saving < 0 ? "more" : "less",
                  goal_seeks_energy(&standings->goal) ? "energy for a frame" : "time", other->result->setting,
                  remark);
}

void goal_report_search(struct document *document, const struct standings *standings)
{
    const struct standing *best = standings_recommended(standings);
    /* Figures from the start of a search that drifted say nothing beside those from its end. */
    if (standings->drift.figure)
        return;
    for (guint i = 1; best && i < standings->all->len; i++) {
        const struct standing *other = standings_at(standings, i);
        if (other->result->clocking != CLOCKS_FIXED && other->result->mode == best->result->mode)
            say_saving(document, standings, other);
    }
    if (standings_at(standings, 0)->outcome != GOAL_UNRANKED)
        say_bound(document, standings);
}

static int by_watts(gconstpointer a, gconstpointer b)
{
    double lead = (*(const struct standing *const *)a)->watts - (*(const struct standing *const *)b)->watts;
    return (lead > 0) - (lead < 0);
}

void goal_report_chart(struct gallery *gallery, const struct standings *standings)
{
    const struct standing *best = standings_at(standings, 0);
    g_autoptr(GPtrArray) drawn = g_ptr_array_new();
    for (guint i = 0; i < standings->all->len; i++)
        if (standing_has_figures(standings_at(standings, i)) && standings_at(standings, i)->watts > 0)
            g_ptr_array_add(drawn, (gpointer)standings_at(standings, i));
    if (!drawn->len || !standing_has_figures(best))
        return;
    g_ptr_array_sort(drawn, by_watts);
    struct scale scale = unit_for_reading("ns", best->time_ns);
    g_autofree char *y_label = g_strdup_printf(
        "%s (%s)", series_direction(best->figure) > 0 ? "Time for one" : figure_label(best), scale.unit);
    g_autoptr(Plot) plot =
        plot_new("pareto", "tune", "The settings that were tried, and the goal", "Mean power (W)", y_label);
    plot->timer = best->figure->key.timer;
    plot_series(plot, "fastest for its watts");
    double least_ns = INFINITY;
    for (guint i = 0; i < drawn->len; i++) {
        const struct standing *standing = drawn->pdata[i];
        if (standing->time_ns < least_ns)
            plot_point(plot, standing->watts, (least_ns = standing->time_ns) / scale.factor, NAN, NAN);
    }
    static const char *const groups[] = {"tried", "the mode's dynamic", "recommended", "the mode's max"};
    for (int group = 0; group < 4; group++) {
        plot_series(plot, group == 2 && best->outcome != GOAL_MEETS ? "nearest" : groups[group]);
        for (guint i = 0; i < drawn->len; i++) {
            const struct standing *standing = drawn->pdata[i];
            enum clocking clocking = standing->result->clocking;
            if (group == (standing == best             ? 2
                          : clocking == CLOCKS_DYNAMIC ? 1
                          : clocking == CLOCKS_MAX     ? 3
                                                       : 0))
                plot_point(plot, standing->watts, standing->time_ns / scale.factor, NAN, NAN);
        }
    }
    plot_limit(plot, fmax(standings->goal.max_watts, 0), 0);
    plot_limit(plot, 0, fmax(standings->goal.deadline_ns / scale.factor, 0));
    g_autofree char *wanted = goal_text(&standings->goal);
    g_string_printf(plot->caption, "The dashed goal is %s.", wanted);
    gallery_add(gallery, plot);
}
