#include "analysis/standings.h"

#include "analysis/ranking.h"
#include "analysis/standing_figures.h"

#include <string.h>

/* The mean of the repeats must reach the floor, and no repeat may fall this far short of it. */
#define MOST_REPEAT_SHORTFALL 0.1

static void measure_against_limits(struct standing *standing, const struct goal *goal,
                                   struct rate_floor floor)
{
    double least_rate = (1 - RATE_SLACK) * floor.per_s;
    standing->is_late = standing->time_ns > goal->deadline_ns;
    standing->overdraws = standing->watts > goal->max_watts;
    standing->drops_frames = standing->rate < least_rate;
    double headroom = fmin(1 - standing->time_ns / goal->deadline_ns, 1 - standing->watts / goal->max_watts);
    /* One repeat that is late throughout is a fifth of all frames, however the interval comes out. */
    double time_high_ns = fmax(standing->time_high_ns, standing->late_repeat_ns);
    double least_headroom =
        fmin(1 - time_high_ns / goal->deadline_ns, 1 - standing->watts_high / goal->max_watts);
    bool has_intervals =
        standing->repeat_count > 1 && (isnan(goal->max_watts) || !isnan(standing->watts_high));
    standing->spread = has_intervals ? fmax(headroom - least_headroom, 0) : NAN;
    /* A paced program has no rate to spare in any setting, so that is no measure of the room that is left. */
    if (standing->drops_frames || isnan(headroom))
        headroom = fmin(headroom, 1 - least_rate / standing->rate);
    standing->headroom = headroom;
}

static enum doubt doubt_about(const struct standing *standing, const struct goal *goal,
                              struct rate_floor floor)
{
    double full_repeats = facts_number(standing->result->run->facts, FACT_FULL_REPEATS);
    if (!standing->is_confirmed && (goal->only_confirmed || standing->repeat_count < full_repeats))
        return DOUBT_NOT_CONFIRMED;
    if (isnan(standing->spread))
        return DOUBT_ONE_REPEAT;
    if (standing->late_repeat_ns > goal->deadline_ns && standing->late_repeat_ns > 1.05 * standing->time_ns)
        return DOUBT_LATE_REPEAT;
    /* Where the floor is only the best that any setting did, that one must be able to pass. */
    if (floor.source != FLOOR_BEST_RATE && standing->lowest_rate < (1 - MOST_REPEAT_SHORTFALL) * floor.per_s)
        return DOUBT_SLOW_REPEAT;
    return standing->spread <= standing->headroom ? DOUBT_NONE : DOUBT_TOO_NEAR;
}

static void decide(struct standing *standing, const struct goal *goal, struct rate_floor floor)
{
    if (flags_any(standing->assessment.faults)) {
        standing->outcome = GOAL_UNRANKED;
        return;
    }
    measure_against_limits(standing, goal, floor);
    if (standing->is_late || standing->drops_frames || standing->overdraws) {
        standing->outcome = GOAL_MISSES;
        return;
    }
    standing->doubt = doubt_about(standing, goal, floor);
    standing->outcome = standing->doubt ? GOAL_UNSURE : GOAL_MEETS;
}

static void take_slowness(struct standing *standing, const struct goal *goal, const struct ranking *ranking)
{
    const struct rank *rank = ranking_find(ranking, standing->result);
    bool goes_by_figure = goal->by || !ranking->figures->len;
    standing->slowness = goes_by_figure ? standing->time_ns : rank->slowness;
    /* What has lost a figure that the others are ranked by cannot be the fastest. */
    if (!goes_by_figure && !goal_seeks_energy(goal))
        assessment_add(&standing->assessment, rank->assessment.faults, FOR_GOAL);
}

double standings_cost(const struct standings *standings, const struct standing *standing)
{
    return goal_seeks_energy(&standings->goal) ? standing->joules : standing->slowness;
}

/* The lower first, and what is unknown last. */
static int ascending(double x, double y)
{
    if (isnan(x) || isnan(y))
        return (isnan(x) != 0) - (isnan(y) != 0);
    return (x > y) - (x < y);
}

static int best_first(gconstpointer a, gconstpointer b, gpointer standings)
{
    const struct standing *x = a;
    const struct standing *y = b;
    int order = (int)x->outcome - (int)y->outcome;
    if (!order && x->outcome == GOAL_MEETS)
        order = ascending(standings_cost(standings, x), standings_cost(standings, y));
    if (!order && x->outcome == GOAL_MEETS)
        order = ascending(x->slowness, y->slowness);
    if (!order && x->outcome != GOAL_MEETS)
        order = ascending(-x->headroom, -y->headroom);
    return order ? order : strcmp(x->result->setting, y->result->setting);
}

struct standings *standings_of(const struct run *run, const struct goal *goal, GError **error)
{
    g_autoptr(GoalRows) rows = goal_rows_of(run, goal, error);
    if (!rows)
        return NULL;
    g_autoptr(KeptTimes) kept = kept_times_load(run);
    g_autoptr(Ranking) ranking = ranking_of(run->results);
    struct standings *standings = g_new(struct standings, 1);
    *standings = (struct standings){
        .goal = *goal, .all = g_array_new(FALSE, FALSE, sizeof(struct standing)), .drift = drift_of(run)};
    for (guint i = 0; i < run->results->len; i++) {
        struct standing standing = standing_figures_of(run->results->pdata[i], goal, rows, kept);
        take_slowness(&standing, goal, ranking);
        if (standings->drift.figure)
            assessment_add_flag(&standing.assessment, FLAG_DRIFTED, FOR_GOAL);
        g_array_append_val(standings->all, standing);
    }
    standings->floor = rate_floor_of(goal, standings->all);
    for (guint i = 0; i < standings->all->len; i++)
        decide(&g_array_index(standings->all, struct standing, i), goal, standings->floor);
    g_array_sort_with_data(standings->all, best_first, standings);
    return standings;
}

void standings_free(struct standings *standings)
{
    g_array_unref(standings->all);
    g_free(standings);
}

const struct standing *standings_recommended(const struct standings *standings)
{
    const struct standing *best = standings_at(standings, 0);
    return best->outcome == GOAL_MEETS ? best : NULL;
}

bool standings_have_watts(const struct standings *standings)
{
    for (guint i = 0; i < standings->all->len; i++)
        if (!isnan(standings_at(standings, i)->watts))
            return true;
    return false;
}
