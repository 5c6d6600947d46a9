#include "analysis/ranking.h"

#include "analysis/level.h"
#include "program/program_facts.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>
#include <string.h>

/* A figure that the results may be ranked by. */
struct candidate {
    const struct series *model; /* from any result; it serves to find the same row in the others */
    const char *label;
};

static struct rank *rank_at(const struct ranking *ranking, guint place)
{
    return &g_array_index(ranking->ranks, struct rank, place);
}

static bool is_ranked(const struct rank *rank)
{
    return !flags_any(rank->assessment.faults);
}

static int result_by_name(const struct result *x, const struct result *y)
{
    int order = strcmp(x->label, y->label);
    return order ? order : strcmp(x->run->path, y->run->path);
}

static int results_by_name(gconstpointer a, gconstpointer b)
{
    return result_by_name(*(const struct result *const *)a, *(const struct result *const *)b);
}

static void sorted_copy_free(gpointer data)
{
    g_ptr_array_unref(((struct result *)data)->series);
    g_free(data);
}

/* Copies of the valid results sorted by name, so that the choice of figures does not depend on the order
 * given.
 */
static GPtrArray *sorted_copies(const struct ranking *ranking)
{
    GPtrArray *copies = g_ptr_array_new_with_free_func(sorted_copy_free);
    for (guint i = 0; i < ranking->ranks->len; i++) {
        if (!is_ranked(rank_at(ranking, i)))
            continue;
        const struct result *result = rank_at(ranking, i)->result;
        struct result *copy = g_new(struct result, 1);
        *copy = *result;
        copy->series = g_ptr_array_sized_new(result->series->len);
        for (guint s = 0; s < result->series->len; s++)
            g_ptr_array_add(copy->series, result->series->pdata[s]);
        g_ptr_array_sort(copy->series, series_by_name);
        g_ptr_array_add(copies, copy);
    }
    g_ptr_array_sort(copies, results_by_name);
    return copies;
}

static void add_candidate(GArray *candidates, const struct series *model, const char *label)
{
    g_array_append_vals(candidates, &(struct candidate){model, label}, 1);
}

static GArray *candidates_of_workload(const GPtrArray *results)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    g_autoptr(GPtrArray) figures = workload_speeds(results);
    for (guint i = 0; i < figures->len; i++)
        add_candidate(candidates, figures->pdata[i], view_metric_label(figures->pdata[i]));
    return candidates;
}

/* A workload ranks by its speeds or not at all, and cases that vary are no common ground. */
static bool probes_the_board(const struct series *series)
{
    const struct view *view = view_of(series->key.benchmark);
    return !view->speeds && !view->cases_vary;
}

static GArray *candidates_of_headlines(const GPtrArray *results)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    g_autoptr(GArray) figures = headlines_of(results);
    for (guint i = 0; i < figures->len; i++) {
        const struct figure *figure = &g_array_index(figures, struct figure, i);
        if (series_direction(figure->series) && probes_the_board(figure->series))
            add_candidate(candidates, figure->series, figure->label);
    }
    return candidates;
}

static GArray *candidates_of_cases(const GPtrArray *results)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    /* Only rows that all have will count, so any one result can name them. */
    g_autoptr(GPtrArray) leads = leads_among(((const struct result *)results->pdata[0])->series);
    for (guint i = 0; i < leads->len; i++) {
        const struct series *lead = leads->pdata[i];
        if (probes_the_board(lead))
            add_candidate(candidates, lead, lead->case_name);
    }
    return candidates;
}

/* Whatever its status; NULL if the result lacks the row. */
static const struct series *row_in(const struct result *result, const struct series *model)
{
    struct row_key key = model->key;
    key.setting = result->setting;
    const struct series *series = run_series(result->run, key);
    if (!series || series->unit != model->unit)
        return NULL;
    /* A row that failed has no times, and so is neither a period nor a latency. */
    return series->status != STATUS_OK || series_are_alike(series, model) ? series : NULL;
}

/* A time that is known to understate the truth in every result tells none from another. */
static bool is_too_low_everywhere(const GPtrArray *results, const struct series *model)
{
    for (guint i = 0; i < results->len; i++) {
        const struct series *series = result_counterpart(results->pdata[i], model);
        if (series && !flags_weigh(series->flags, FOR_RANKING, WEIGHT_TOO_LOW))
            return false;
    }
    return true;
}

/* A result must not gain by losing a figure. One that a board cannot give is left out for all instead. */
static void assess_candidate(struct ranking *ranking, const struct series *model)
{
    for (guint i = 0; i < ranking->ranks->len; i++) {
        struct rank *rank = rank_at(ranking, i);
        const struct series *series = row_in(rank->result, model);
        const struct judging *judging = judging_of(model);
        bool is_owed = judging->is_owed && judging->is_owed(model, rank->result);
        if (is_owed || (series && series->status != STATUS_SKIPPED))
            assess_row(&rank->assessment, series, FOR_RANKING);
    }
}

/* The logarithm of a time; NaN if the result has no such figure. */
static double level_in(const struct result *result, const struct series *model, bool by_watts)
{
    const struct series *series = result_counterpart(result, model);
    const struct series *power = by_watts ? series_beside(series, "power") : NULL;
    if (!level_exists(series) || (by_watts && !level_exists(power)))
        return NAN;
    return level_from_figure(series, series->median) + (by_watts ? log(power->median) : 0);
}

static bool all_ranked_have(const struct ranking *ranking, const struct series *model, bool by_watts)
{
    for (guint i = 0; i < ranking->ranks->len; i++)
        if (is_ranked(rank_at(ranking, i)) && isnan(level_in(rank_at(ranking, i)->result, model, by_watts)))
            return false;
    return true;
}

static double slowness_of(const struct result *result, const GPtrArray *models, bool by_watts)
{
    double sum = 0;
    for (guint i = 0; i < models->len; i++)
        sum += level_in(result, models->pdata[i], by_watts);
    return models->len ? exp(sum / models->len) : NAN;
}

/* Adds those of the candidates that every ranked result has. */
static void keep_shared(const struct ranking *ranking, const GArray *candidates, bool by_watts,
                        GPtrArray *models, GPtrArray *labels)
{
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        if (!all_ranked_have(ranking, candidate->model, by_watts))
            continue;
        g_ptr_array_add(models, (gpointer)candidate->model);
        g_ptr_array_add(labels, (gpointer)candidate->label);
    }
}

static void choose_figures(struct ranking *ranking, const GPtrArray *valid, GPtrArray *watt_figures)
{
    /* The first of these that has a figure in common decides. A result that lost such a figure is not ranked.
     */
    GArray *(*const sources[])(const GPtrArray *) = {candidates_of_workload, candidates_of_headlines,
                                                     candidates_of_cases};
    for (size_t s = 0; s < G_N_ELEMENTS(sources) && !ranking->figures->len; s++) {
        g_autoptr(GArray) candidates = sources[s](valid);
        for (guint i = candidates->len; i-- > 0;) {
            const struct series *model = g_array_index(candidates, struct candidate, i).model;
            if (is_too_low_everywhere(valid, model))
                g_array_remove_index(candidates, i);
            else
                assess_candidate(ranking, model);
        }
        keep_shared(ranking, candidates, false, ranking->figures, ranking->speed_labels);
        if (sources[s] == candidates_of_workload)
            keep_shared(ranking, candidates, true, watt_figures, ranking->watt_labels);
    }
    g_autoptr(GArray) loads = candidates_of_cases(valid);
    if (!watt_figures->len)
        keep_shared(ranking, loads, true, watt_figures, ranking->watt_labels);
}

static int fastest_first(gconstpointer a, gconstpointer b)
{
    const struct rank *x = a;
    const struct rank *y = b;
    if (is_ranked(x) != is_ranked(y))
        return is_ranked(x) ? -1 : 1;
    bool speeds_differ = x->slowness < y->slowness || x->slowness > y->slowness;
    if (is_ranked(x) && speeds_differ)
        return x->slowness < y->slowness ? -1 : 1;
    return result_by_name(x->result, y->result);
}

struct ranking *ranking_of(const GPtrArray *results)
{
    struct ranking *ranking = g_new(struct ranking, 1);
    *ranking = (struct ranking){g_array_new(FALSE, FALSE, sizeof(struct rank)), 0, g_ptr_array_new(),
                                g_ptr_array_new(), g_ptr_array_new()};
    for (guint i = 0; i < results->len; i++) {
        struct rank rank = {results->pdata[i], assess_setting(results->pdata[i], FOR_RANKING)};
        g_array_append_val(ranking->ranks, rank);
    }
    g_autoptr(GPtrArray) valid = sorted_copies(ranking);
    g_autoptr(GPtrArray) watt_figures = g_ptr_array_new();
    if (valid->len)
        choose_figures(ranking, valid, watt_figures);
    for (guint i = 0; i < ranking->ranks->len; i++) {
        struct rank *rank = rank_at(ranking, i);
        rank->slowness = slowness_of(rank->result, ranking->figures, false);
        rank->relative_energy = slowness_of(rank->result, watt_figures, true);
        ranking->ranked_count += is_ranked(rank) && ranking->figures->len;
    }
    g_array_sort(ranking->ranks, fastest_first);
    return ranking;
}

void ranking_free(struct ranking *ranking)
{
    g_array_unref(ranking->ranks);
    g_ptr_array_unref(ranking->speed_labels);
    g_ptr_array_unref(ranking->watt_labels);
    g_ptr_array_unref(ranking->figures);
    g_free(ranking);
}

const struct rank *ranking_find(const struct ranking *ranking, const struct result *result)
{
    for (guint i = 0; i < ranking->ranks->len; i++)
        if (ranking_at(ranking, i)->result == result)
            return ranking_at(ranking, i);
    return NULL;
}

const struct result *ranking_pick(const GPtrArray *results)
{
    if (results->len < 2)
        return results->len ? results->pdata[0] : NULL;
    g_autoptr(Ranking) ranking = ranking_of(results);
    return ranking_at(ranking, 0)->result;
}

const struct rank *ranking_most_per_watt(const struct ranking *ranking, const struct rank *except)
{
    const struct rank *best = NULL;
    for (guint i = 0; ranking->watt_labels->len && i < ranking->ranked_count; i++) {
        const struct rank *rank = ranking_at(ranking, i);
        if (rank != except && (!best || rank->relative_energy < best->relative_energy))
            best = rank;
    }
    return best;
}

/* Half the 95% interval of the logarithm of its slowness, from those figures that have an interval. */
static double log_doubt_of(const struct ranking *ranking, const struct rank *rank)
{
    double sum_of_squares = 0;
    for (guint i = 0; i < ranking->figures->len; i++) {
        const struct series *series = result_counterpart(rank->result, ranking->figures->pdata[i]);
        double half_width = log(series->ci_high / series->ci_low) / 2;
        if (!isnan(half_width))
            sum_of_squares += half_width * half_width;
    }
    return sqrt(sum_of_squares) / ranking->figures->len;
}

bool ranking_lead_is_unclear(const struct ranking *ranking)
{
    if (ranking->ranked_count < 2)
        return false;
    const struct rank *first = ranking_at(ranking, 0);
    const struct rank *second = ranking_at(ranking, 1);
    double log_lead = log(second->slowness / first->slowness);
    return log_lead < hypot(log_doubt_of(ranking, first), log_doubt_of(ranking, second));
}

guint ranking_count_close(const struct ranking *ranking, double threshold)
{
    guint count = 0;
    for (guint i = 1; i < ranking->ranked_count; i++)
        count += ranking_at(ranking, i)->slowness < (1 + threshold) * ranking_at(ranking, 0)->slowness;
    return count;
}
