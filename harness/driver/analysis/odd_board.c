#include "analysis/odd_board.h"

#include "analysis/gate.h"
#include "analysis/health.h"
#include "analysis/level.h"
#include "analysis/run_limiters.h"
#include "program/llm_pairs.h"
#include "protocol/names.h"
#include "stats/order.h"
#include "store/lookup.h"
#include "store/same_board.h"

#include <math.h>

/* An odd board is slower than the median by this share, and by this many robust deviations of the boards. */
#define LEAST_SLOWDOWN 0.15
#define LEAST_DEVIATIONS 4

/* In a figure that health judges, these limits hold however much the other boards spread. */
#define LEAST_SHARE_OF_RATE 0.85
#define MOST_TIMES_OF_LAUNCH 2

enum {
    FEWEST_BOARDS = 3
};

static bool are_of_a_kind(const struct result *a, const struct result *b)
{
    g_autofree char *difference = board_difference(a->run->facts, b->run->facts);
    return !difference;
}

static bool are_peers(const struct result *a, const struct result *b)
{
    return a->setting == b->setting && are_of_a_kind(a, b) &&
           llm_pairs_ran_alike(a->run->facts, b->run->facts);
}

/* The ranked results that are like this one, and itself. */
static GPtrArray *peers_of(const struct ranking *ranking, const struct result *result)
{
    GPtrArray *peers = g_ptr_array_new();
    for (guint i = 0; i < ranking->ranked_count; i++)
        if (are_peers(result, ranking_at(ranking, i)->result))
            g_ptr_array_add(peers, (gpointer)ranking_at(ranking, i)->result);
    return peers;
}

/* The better end of its interval. */
static double best_level(const struct series *figure)
{
    return level_from_figure(figure, series_direction(figure) > 0 ? figure->ci_high : figure->ci_low);
}

/* Its slowdown is 0 unless the figure stands out. */
static struct odd_board judge_figure(const struct series *figure, const GPtrArray *peers)
{
    g_autofree double *levels = g_new(double, peers->len);
    for (guint i = 0; i < peers->len; i++)
        levels[i] = level_from_figure(figure, result_counterpart(peers->pdata[i], figure)->median);
    double usual = order_median(levels, peers->len);
    double excess = level_from_figure(figure, figure->median) - usual;
    double reach = fmax(log1p(LEAST_SLOWDOWN), LEAST_DEVIATIONS * order_deviation(levels, peers->len));
    /* A board whose own repeats reach the others' is only noisy. */
    bool is_noisy = best_level(figure) <= usual;
    return (struct odd_board){.figure = figure,
                              .usual = level_to_figure(figure, usual),
                              .slowdown = excess > reach && !is_noisy ? expm1(excess) : 0,
                              .board_count = peers->len};
}

static int gravest_first(gconstpointer a, gconstpointer b)
{
    const struct odd_board *x = a;
    const struct odd_board *y = b;
    if (x->excuse != y->excuse)
        return (int)x->excuse - (int)y->excuse;
    return (y->slowdown > x->slowdown) - (y->slowdown < x->slowdown);
}

static void keep_graver(struct odd_board *worst, struct odd_board found)
{
    if (found.slowdown > 0 && (!worst->figure || gravest_first(&found, worst) < 0))
        *worst = found;
}

/* By the figures that rank, against the ranked boards in the same setting. */
static void judge_by_spread(struct odd_board *worst, const struct ranking *ranking,
                            const struct result *result, const GPtrArray *peers)
{
    const struct series *launch = health_sign(result, VITAL_LAUNCH).measured;
    for (guint f = 0; f < ranking->figures->len; f++) {
        struct odd_board found = judge_figure(result_counterpart(result, ranking->figures->pdata[f]), peers);
        found.label = ranking->speed_labels->pdata[f];
        bool is_launch = launch && found.figure->case_name == launch->case_name;
        if (is_launch && 1 + found.slowdown < MOST_TIMES_OF_LAUNCH)
            found.excuse = EXCUSE_LAUNCH;
        keep_graver(worst, found);
    }
}

static bool all_have(const GPtrArray *peers, const struct series *figure)
{
    for (guint i = 0; i < peers->len; i++)
        if (!level_exists(result_counterpart(peers->pdata[i], figure)))
            return false;
    return true;
}

/* By the rows that a check would gate. They are many, so the whole interval must be beyond the limit. */
static void judge_by_other_rows(struct odd_board *worst, const struct result *result, const GPtrArray *peers)
{
    g_autoptr(Gate) gate = gate_of_config(NULL);
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *figure = result->series->pdata[i];
        if (!series_direction(figure) || !gate_selects(gate, figure) || !all_have(peers, figure))
            continue;
        struct odd_board found = judge_figure(figure, peers);
        bool is_sure = best_level(figure) - level_from_figure(figure, found.usual) > log1p(LEAST_SLOWDOWN);
        if (!is_sure)
            continue;
        g_autofree char *label = g_strconcat(figure->case_name, " ", figure->key.metric, NULL);
        found.label = g_intern_string(label);
        found.excuse = EXCUSE_UNRANKED_ROW;
        keep_graver(worst, found);
    }
}

/* The results of its kind, ranked or not, and itself. One of several from the same run is no board. */
static GPtrArray *boards_like(const struct ranking *ranking, const struct result *result)
{
    GPtrArray *boards = g_ptr_array_new();
    g_autoptr(GHashTable) runs = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < ranking->ranks->len; i++) {
        const struct result *other = ranking_at(ranking, i)->result;
        if (are_of_a_kind(result, other)) {
            g_ptr_array_add(boards, (gpointer)other);
            g_hash_table_add(runs, (gpointer)other->run);
        }
    }
    if (g_hash_table_size(runs) < boards->len)
        g_ptr_array_set_size(boards, 0);
    return boards;
}

/* The setting that more than half of them are in, or NULL. */
static const char *usual_setting_of(const GPtrArray *boards)
{
    for (guint i = 0; i < boards->len; i++) {
        const char *setting = ((const struct result *)boards->pdata[i])->setting;
        guint count = 0;
        for (guint j = 0; j < boards->len; j++)
            count += ((const struct result *)boards->pdata[j])->setting == setting;
        if (2 * count > boards->len)
            return setting;
    }
    return NULL;
}

/* Its slowdown is 0 unless the figure is beyond its fixed limit. Takes NULL for the figure. */
static struct odd_board judge_vital(const struct series *figure, const GPtrArray *boards)
{
    g_autofree double *medians = g_new(double, boards->len);
    guint count = 0;
    for (guint i = 0; figure && i < boards->len; i++) {
        const struct series *same_row = result_counterpart(boards->pdata[i], figure);
        if (same_row)
            medians[count++] = same_row->median;
    }
    if (count < FEWEST_BOARDS)
        return (struct odd_board){0};
    order_sort(medians, count);
    double usual = medians[(count - 1) / 2];
    bool is_rate = series_direction(figure) > 0;
    double slowness = is_rate ? usual / figure->median : figure->median / usual;
    bool is_odd = slowness >= (is_rate ? 1 / LEAST_SHARE_OF_RATE : MOST_TIMES_OF_LAUNCH);
    return (struct odd_board){
        .figure = figure, .usual = usual, .slowdown = is_odd ? slowness - 1 : 0, .board_count = count};
}

/* A board that was refused CUPTI has another device timer than the rest, but all have the host's. */
static const struct series *by_host_timer(const struct series *series)
{
    struct row_key key = series->key;
    key.timer = g_intern_static_string(TIMER_HOST);
    const struct series *by_host = run_series(series->result->run, key);
    return by_host && by_host->status == STATUS_OK ? by_host : NULL;
}

static void judge_by_limits(struct odd_board *worst, const GPtrArray *boards, const struct result *result)
{
    for (enum vital vital = VITAL_NONE + 1; vital < VITAL_COUNT; vital++) {
        struct vital_sign sign = health_sign(result, vital);
        if (!sign.measured)
            continue;
        struct odd_board found = judge_vital(sign.measured, boards);
        if (!found.figure)
            found = judge_vital(by_host_timer(sign.measured), boards);
        found.label = sign.label;
        keep_graver(worst, found);
    }
}

static const char *cause_of(const struct result *result)
{
    g_autoptr(GArray) limiters = limiters_of(result);
    for (guint i = 0; i < limiters->len; i++) {
        const struct limiter *limiter = limiters_at(limiters, i);
        if (limiter->kind == LIMITER_FAULT && limiter->cause != CAUSE_UNKNOWN)
            return limiter_cause_words(limiter->cause);
    }
    return NULL;
}

GArray *odd_boards_of(const struct ranking *ranking, bool is_rack)
{
    GArray *odd = g_array_new(FALSE, FALSE, sizeof(struct odd_board));
    for (guint i = 0; i < ranking->ranks->len; i++) {
        const struct result *result = ranking_at(ranking, i)->result;
        struct odd_board worst = {0};
        g_autoptr(GPtrArray) peers = peers_of(ranking, result);
        if (i < ranking->ranked_count && peers->len >= FEWEST_BOARDS) {
            judge_by_spread(&worst, ranking, result, peers);
            judge_by_other_rows(&worst, result, peers);
        }
        g_autoptr(GPtrArray) boards = boards_like(ranking, result);
        const char *usual_setting = usual_setting_of(boards);
        if (usual_setting || is_rack)
            judge_by_limits(&worst, boards, result);
        if (!worst.figure)
            continue;
        worst.usual_setting = usual_setting == result->setting ? NULL : usual_setting;
        worst.cause = cause_of(result);
        g_array_append_val(odd, worst);
    }
    g_array_sort(odd, gravest_first);
    return odd;
}

bool odd_boards_fail(const GPtrArray *results)
{
    g_autoptr(Ranking) ranking = ranking_of(results);
    g_autoptr(GArray) odd = odd_boards_of(ranking, true);
    return odd->len && !g_array_index(odd, struct odd_board, 0).excuse;
}
