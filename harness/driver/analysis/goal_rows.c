#include "analysis/goal_rows.h"

#include "analysis/assessment.h"
#include "analysis/ranking.h"
#include "protocol/names.h"
#include "store/lookup.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/shell.h"
#include "util/text.h"
#include "util/units.h"
#include "view/headline.h"

#include <string.h>

static bool is_time(const struct series *series)
{
    return text_equal(series->unit, "ns");
}

static bool is_rate(const struct series *series)
{
    return series_direction(series) > 0;
}

static bool is_latency(const struct series *series)
{
    return is_time(series) && strstr(series->key.metric, "latency");
}

static bool counts_frames(const struct series *series)
{
    return unit_counts_frames(series->unit);
}

/* A workload's view names its tails as what a deadline is held to. */
static bool is_workloads_tail(const struct series *series)
{
    const struct view *view = view_of(series->key.benchmark);
    return view->speeds && view_picks(view->deadline, series);
}

bool goal_row_is_tail(const struct series *series)
{
    return flags_has(series->flags, FLAG_TAIL) || is_workloads_tail(series);
}

/* The interned name of the benchmark that is the run's workload; NULL if it has none. */
static const char *workload_of(const struct run *run)
{
    for (guint i = 0; i < run->results->len; i++) {
        const struct series *row = workload_row(run->results->pdata[i]);
        if (row)
            return row->key.benchmark;
    }
    return NULL;
}

static GPtrArray *those_that(bool (*fits)(const struct series *), const GPtrArray *all)
{
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (fits(all->pdata[i]))
            g_ptr_array_add(kept, all->pdata[i]);
    return kept;
}

/* Of a NULL-terminated list of kinds, the rows of the first that has any. */
static GPtrArray *first_kind(bool (*const *kinds)(const struct series *), const GPtrArray *all)
{
    for (; *kinds; kinds++) {
        g_autoptr(GPtrArray) kept = those_that(*kinds, all);
        if (kept->len)
            return g_steal_pointer(&kept);
    }
    return g_ptr_array_new();
}

/* The first row of the first of these patterns that picks any, with the further cameras or ranges of it. */
static GPtrArray *first_picked(const struct run *run, const char *patterns)
{
    g_auto(GStrv) each = text_split(patterns, ",");
    for (char **pattern = each; *pattern; pattern++) {
        g_autoptr(GPtrArray) picked = results_select(run->results, *pattern);
        if (!picked->len)
            continue;
        const struct series *first = picked->pdata[0];
        /* Several matches in one line are numbered, so `fps` also picks `fps.2`. */
        g_autofree char *numbered =
            g_strdup_printf("%s:%s.[0-9]:%s, %s:%s.[0-9][0-9]:%s", first->case_name, first->key.metric,
                            first->key.timer, first->case_name, first->key.metric, first->key.timer);
        GPtrArray *rows = results_select(run->results, numbered);
        for (guint i = rows->len; i-- > 0;)
            if (((const struct series *)rows->pdata[i])->unit != first->unit ||
                flags_has(((const struct series *)rows->pdata[i])->flags, FLAG_DETAIL))
                g_ptr_array_remove_index(rows, i);
        g_ptr_array_insert(rows, 0, (gpointer)first);
        return rows;
    }
    return g_ptr_array_new();
}

/* A metric's bare name is looked for in the workload, then among the host's timings, and then anywhere. */
static GPtrArray *named_figures(const struct run *run, const char *by)
{
    if (strpbrk(by, ":/"))
        return first_picked(run, by);
    g_autoptr(GString) patterns = g_string_new(NULL);
    if (workload_of(run))
        g_string_printf(patterns, "%s:%s, ", workload_of(run), by);
    g_string_append_printf(patterns, "*:%s:" TIMER_HOST ", *:%s", by, by);
    return first_picked(run, patterns->str);
}

static bool understates_time(const struct series *series)
{
    return flags_weigh(series->flags, FOR_GOAL, WEIGHT_TOO_LOW);
}

static bool is_period(const struct series *series)
{
    return flags_has(series->flags, FLAG_PERIOD);
}

static bool is_latency_or_time(const struct series *series)
{
    return is_time(series) && !is_period(series);
}

static bool has_any(bool (*fits)(const struct series *), const GPtrArray *all)
{
    g_autoptr(GPtrArray) kept = those_that(fits, all);
    return kept->len > 0;
}

/* The first of those that its view names, passing over periods. */
static GPtrArray *tails_of_workload(const struct run *run)
{
    g_auto(GStrv) patterns = text_split(view_of(workload_of(run))->deadline, ",");
    for (char **pattern = patterns; *pattern; pattern++) {
        g_autoptr(GPtrArray) tails = first_picked(run, *pattern);
        if (tails->len && !is_period(tails->pdata[0]))
            return g_steal_pointer(&tails);
    }
    return g_ptr_array_new();
}

/* The frames' tail; else its latencies, else all its times, the wall time being one; and last its rates. */
static GPtrArray *workloads_figures(const struct run *run, const struct goal *goal)
{
    g_autoptr(GPtrArray) own = workload_speeds(run->results);
    g_autoptr(GPtrArray) rates = those_that(is_rate, own);
    g_autoptr(GPtrArray) tails = tails_of_workload(run);
    bool has_deadline = !isnan(goal->deadline_ns);
    bool tail_understates = tails->len && understates_time(tails->pdata[0]);
    /* Without a deadline the rates come first, if they are what is asked for or the tail cannot be trusted.
     */
    bool has_only_periods = !tails->len && has_any(is_period, own) && !has_any(is_latency_or_time, own);
    bool prefers_rates = !isnan(goal->min_rate) || tail_understates || has_only_periods;
    if (!has_deadline && prefers_rates && rates->len)
        return g_steal_pointer(&rates);
    if (tails->len)
        return g_steal_pointer(&tails);
    /* These are then refused for a deadline, which the rate must not be made to stand in for. */
    if (has_only_periods)
        return those_that(is_period, own);
    bool (*const kinds[])(const struct series *) = {is_latency, is_latency_or_time, counts_frames, is_rate,
                                                    NULL};
    return first_kind(kinds, own);
}

static double most_watts(const struct run *run, const struct series *model)
{
    double watts = NAN;
    for (guint i = 0; i < run->results->len; i++) {
        const struct series *power =
            series_beside(result_counterpart(run->results->pdata[i], model), "power");
        watts = power ? fmax(watts, power->median) : watts;
    }
    return watts;
}

/* Of the headline figures, that of the work which draws the most. */
static GPtrArray *heaviest_work(const struct run *run)
{
    g_autoptr(Ranking) ranking = ranking_of(run->results);
    g_autoptr(GArray) headlines = headlines_of_one(ranking_at(ranking, 0)->result);
    const struct series *heaviest = NULL;
    for (guint i = 0; i < headlines->len; i++) {
        const struct series *series = g_array_index(headlines, struct figure, i).series;
        double watts = most_watts(run, series);
        if (!isnan(watts) && (!heaviest || watts > most_watts(run, heaviest)))
            heaviest = series;
    }
    GPtrArray *figures = g_ptr_array_new();
    if (heaviest)
        g_ptr_array_add(figures, (gpointer)heaviest);
    return figures;
}

static GPtrArray *benchmarks_figures(const struct run *run, const struct goal *goal)
{
    g_autoptr(GPtrArray) all = results_select(run->results, "*");
    const char *tried = NULL;
    for (guint i = 0; i < all->len; i++) {
        const char *benchmark = ((const struct series *)all->pdata[i])->key.benchmark;
        if (benchmark == tried)
            continue;
        tried = benchmark;
        g_autoptr(GPtrArray) figures = first_picked(run, view_of(benchmark)->deadline);
        if (figures->len)
            return g_steal_pointer(&figures);
    }
    return all->len && !goal_seeks_energy(goal) ? heaviest_work(run) : g_ptr_array_new();
}

/* Bytes or tokens a second say nothing of frames, unless --min-rate is given and there is nothing else. */
static GPtrArray *workloads_rates(const struct run *run, const struct goal *goal)
{
    g_autoptr(GPtrArray) own = workload_speeds(run->results);
    if (isnan(goal->min_rate))
        return those_that(counts_frames, own);
    bool (*const kinds[])(const struct series *) = {counts_frames, is_rate, NULL};
    return first_kind(kinds, own);
}

static bool goal_rests_on(const struct goal *goal, const struct series *series)
{
    if (goal->by || !view_of(series->key.benchmark)->speeds || flags_has(series->flags, FLAG_DETAIL))
        return false;
    /* Joules a frame are watts over the rate. */
    if (counts_frames(series))
        return goal_seeks_energy(goal);
    return !isnan(goal->deadline_ns) && (is_workloads_tail(series) || is_latency(series));
}

/* No other figure may stand in for one that was asked for and never came. NULL if there is none. */
static const struct series *lost_everywhere(const struct run *run, const struct goal *goal)
{
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        bool is_lost = series->status == STATUS_FAILED && goal_rests_on(goal, series);
        for (guint r = 0; is_lost && r < run->results->len; r++)
            is_lost = !result_counterpart(run->results->pdata[r], series);
        if (is_lost)
            return series;
    }
    return NULL;
}

static bool refuse_deadline_for_period(const struct run *run, const struct goal *goal, GError **error)
{
    if (goal->only_confirmed)
        return fail(error, EXIT_BAD_INPUT,
                    PERIOD_IS_NO_LATENCY "; tune again with --min-rate %s in place of --deadline",
                    digits_text(NS_PER_S / goal->deadline_ns).text);
    g_autoptr(GString) command = g_string_new("jetmark advise");
    shell_append(command, run->path);
    g_string_append_printf(command, " --min-rate %s", digits_text(NS_PER_S / goal->deadline_ns).text);
    if (!isnan(goal->max_watts))
        g_string_append_printf(command, " --max-watts %g", goal->max_watts);
    return fail(error, EXIT_BAD_INPUT, PERIOD_IS_NO_LATENCY ". Go by the rate:\n  %s", command->str);
}

/* EXIT_REGRESSION is also the status of a goal that no setting is shown to meet. */
static bool require_rows(const struct goal_rows *rows, const struct run *run, const struct goal *goal,
                         GError **error)
{
    g_autoptr(GPtrArray) loads = results_select(run->results, "*:power:sensor");
    const struct series *figure = rows->figures->len ? rows->figures->pdata[0] : NULL;
    if (!figure && goal->by)
        return fail(error, EXIT_BAD_INPUT,
                    "--by: %s has no figure '%s'; its summary.csv has the cases and metrics", run->path,
                    goal->by);
    if (!goal->by && workload_start_up_row(run)) {
        g_autofree char *text = workload_start_up_text(workload_start_up_row(run));
        return fail(error, EXIT_BAD_INPUT, "%s", text);
    }
    if (!isnan(goal->max_watts) && !loads->len)
        return fail(error, EXIT_REGRESSION,
                    "%s has no watts; measure with 'jetmark run --modes all' on a board whose rails 'jetmark "
                    "doctor' finds",
                    run->path);
    if (!figure && workload_of(run) && run_count(run, STATUS_FAILED))
        return fail(error, EXIT_REGRESSION,
                    "the program has no figure in any setting; the notes in %s/summary.csv say why",
                    run->path);
    const struct series *lost = lost_everywhere(run, goal);
    if (lost)
        return fail(error, EXIT_REGRESSION,
                    "%s has no figure in any setting, and the goal rests on it; the notes in %s/summary.csv "
                    "say why, and --by names another",
                    lost->key.metric, run->path);
    if (!figure)
        return fail(error, EXIT_BAD_INPUT,
                    "%s has no figure to choose by; measure your program with --frame or --metric, or the "
                    "config 'realtime', or name a figure with --by",
                    run->path);
    if (!isnan(goal->deadline_ns) && is_period(figure))
        return refuse_deadline_for_period(run, goal, error);
    if (!is_time(figure) && !is_rate(figure))
        return fail(error, EXIT_BAD_INPUT, "--by: %s is in %s; name a time or a rate", figure->key.metric,
                    figure->unit);
    if (!isnan(goal->deadline_ns) && is_rate(figure) && !view_of(figure->key.benchmark)->speeds)
        return fail(error, EXIT_BAD_INPUT, "--by: a deadline needs a time, and %s is in %s",
                    figure->key.metric, figure->unit);
    if (!isnan(goal->min_rate) && !rows->rates->len)
        return fail(error, EXIT_BAD_INPUT,
                    "--min-rate: %s has no rate; measure the program with --frame, or a --metric in fps",
                    run->path);
    return true;
}

struct goal_rows *goal_rows_of(const struct run *run, const struct goal *goal, GError **error)
{
    g_autoptr(GoalRows) rows = g_new(struct goal_rows, 1);

    if (goal->by)
        rows->figures = named_figures(run, goal->by);
    else if (workload_of(run)) /* even if it failed, no benchmark stands in for it */
        rows->figures = workloads_figures(run, goal);
    else
        rows->figures = benchmarks_figures(run, goal);
    bool names_the_rate = goal->by && rows->figures->len && workload_faults_reach(rows->figures->pdata[0]) &&
                          is_rate(rows->figures->pdata[0]);
    rows->rates = names_the_rate ? g_ptr_array_ref(rows->figures) : workloads_rates(run, goal);
    return require_rows(rows, run, goal, error) ? g_steal_pointer(&rows) : NULL;
}

void goal_rows_free(struct goal_rows *rows)
{
    g_ptr_array_unref(rows->figures);
    g_ptr_array_unref(rows->rates);
    g_free(rows);
}
