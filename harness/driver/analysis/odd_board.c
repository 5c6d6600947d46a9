#include "analysis/odd_board.h"

#include "analysis/level.h"
#include "stats/order.h"
#include "store/lookup.h"
#include "store/same_board.h"

#include <math.h>

/* An odd board is slower than the median by this share, and by this many robust deviations of the boards. */
#define LEAST_SLOWDOWN 0.15
#define LEAST_DEVIATIONS 4

enum {
    FEWEST_BOARDS = 3
};

static bool are_peers(const struct result *a, const struct result *b)
{
    g_autofree char *difference = board_difference(a->run->facts, b->run->facts);
    return a->setting == b->setting && !difference;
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
    double best_end = series_direction(figure) > 0 ? figure->ci_high : figure->ci_low;
    bool is_noisy = level_from_figure(figure, best_end) <= usual;
    return (struct odd_board){.figure = figure,
                              .usual = level_to_figure(figure, usual),
                              .slowdown = excess > reach && !is_noisy ? expm1(excess) : 0,
                              .board_count = peers->len};
}

static int slowest_first(gconstpointer a, gconstpointer b)
{
    double lead = ((const struct odd_board *)b)->slowdown - ((const struct odd_board *)a)->slowdown;
    return (lead > 0) - (lead < 0);
}

GArray *odd_boards_of(const struct ranking *ranking)
{
    GArray *odd = g_array_new(FALSE, FALSE, sizeof(struct odd_board));
    for (guint i = 0; i < ranking->ranked_count; i++) {
        const struct result *result = ranking_at(ranking, i)->result;
        g_autoptr(GPtrArray) peers = peers_of(ranking, result);
        struct odd_board worst = {0};
        for (guint f = 0; peers->len >= FEWEST_BOARDS && f < ranking->figures->len; f++) {
            struct odd_board found =
                judge_figure(result_counterpart(result, ranking->figures->pdata[f]), peers);
            found.label = ranking->speed_labels->pdata[f];
            if (found.slowdown > worst.slowdown)
                worst = found;
        }
        if (worst.figure)
            g_array_append_val(odd, worst);
    }
    g_array_sort(odd, slowest_first);
    return odd;
}
