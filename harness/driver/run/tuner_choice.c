#include "run/tuner_choice.h"

#include "analysis/search.h"

#include <math.h>

#define MOST_SPREAD 0.2

/*
 * The share of a figure by which its interval reaches beyond it, at the least among the settings with full
 * repeats. A choice must leave that much room if it is to be confirmed.
 */
static double usual_spread(const struct config *config, const struct standings *standings)
{
    double spread = NAN;
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        double used_share = 1 - standing->headroom;
        if (standing->repeat_count >= config->repeats)
            spread = fmin(spread, standing->spread / used_share);
    }
    return fmin(fmax(spread, 0), MOST_SPREAD);
}

/* The clocks that a setting stands for: a mode's `max` has those of the mode's last candidate. */
static const struct setting *clocks_of(const struct tuner *tuner, const struct setting *setting)
{
    if (setting->clocking != CLOCKS_MAX)
        return setting;
    const struct setting *highest = setting;
    for (guint i = tuner->reference_count; i < tuner->settings->len; i++) {
        const struct setting *candidate = tuner_setting_at(tuner, i);
        if (candidate->mode == setting->mode)
            highest = candidate;
    }
    return highest;
}

static void place_point(struct trial_point *point, const struct setting *setting)
{
    point->mode = setting->mode ? setting->mode->id : 0;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        point->hz[domain] = (double)setting->fixed_hz[domain];
}

static void take_standing(struct trial_point *point, const struct standing *standing, const struct goal *goal)
{
    point->is_spent = true;
    if (!standing_has_figures(standing))
        return;
    point->time_ns = goal_seeks_energy(goal) ? standing->time_ns : standing->slowness;
    point->watts = standing->watts;
    point->joules = standing->joules;
    point->is_disqualified = standing->outcome == GOAL_UNRANKED;
}

/* A point for each of the tuner's settings, in their order, with the figures of those that have any. */
static struct trial_point *make_points(const struct tuner *tuner, const struct standings *standings)
{
    struct trial_point *points = g_new(struct trial_point, tuner->settings->len);
    for (guint i = 0; i < tuner->settings->len; i++) {
        bool is_reference = i < tuner->reference_count;
        points[i] =
            (struct trial_point){.is_spent = is_reference, .time_ns = NAN, .watts = NAN, .joules = NAN};
        place_point(&points[i], tuner_setting_at(tuner, i));
    }
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        const struct setting *setting = tuner_setting_named(tuner, standing->result->setting);
        /* A governor's clocks move, so they are no one point. */
        if (!setting || setting->clocking == CLOCKS_DYNAMIC)
            continue;
        ptrdiff_t index = setting - tuner_setting_at(tuner, 0);
        place_point(&points[index], clocks_of(tuner, setting));
        take_standing(&points[index], standing, &tuner->goal);
    }
    return points;
}

const struct setting *tuner_choose_trial(const struct tuner *tuner, const struct config *config,
                                         const struct standings *standings)
{
    g_autofree struct trial_point *points = make_points(tuner, standings);
    double margin = 1 + usual_spread(config, standings);
    struct search_limits limits = {.deadline_ns = tuner->goal.deadline_ns / margin,
                                   .max_watts = tuner->goal.max_watts / margin,
                                   .min_rate = (1 - RATE_SLACK) * standings->floor.per_s};
    int index = search_next(points, tuner->settings->len, limits, (guint32)config->seed);
    return index < 0 ? NULL : tuner_setting_at(tuner, (guint)index);
}

/* An unknown cost is the highest. */
static double cost_of(const struct standings *standings, const struct standing *standing)
{
    double cost = standings_cost(standings, standing);
    return isnan(cost) ? INFINITY : cost;
}

static bool awaits_confirmation(const struct standing *standing)
{
    return !standing->is_confirmed && standing->outcome == GOAL_UNSURE;
}

/* Of those that await confirmation, the one with the most headroom. */
static const struct standing *find_safest(const struct standings *standings)
{
    const struct standing *safest = NULL;
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        if (awaits_confirmation(standing) && (!safest || standing->headroom > safest->headroom))
            safest = standing;
    }
    return safest;
}

/* Of those that await confirmation, the cheapest whose headroom would hold an interval of that spread. */
static const struct standing *find_cheapest(const struct standings *standings, double spread)
{
    const struct standing *cheapest = NULL;
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        double used_share = 1 - standing->headroom;
        bool has_room = standing->headroom >= spread * used_share;
        if (!awaits_confirmation(standing) || !has_room)
            continue;
        if (!cheapest || cost_of(standings, standing) < cost_of(standings, cheapest))
            cheapest = standing;
    }
    return cheapest;
}

static const struct setting *setting_of(const struct tuner *tuner, const struct standing *standing)
{
    return standing ? tuner_setting_named(tuner, standing->result->setting) : NULL;
}

const struct setting *tuner_choose_confirmation(const struct tuner *tuner, const struct config *config,
                                                const struct standings *standings, int confirmed_count)
{
    if (confirmed_count >= TUNER_MOST_CONFIRMED)
        return NULL;
    double spread = usual_spread(config, standings);
    const struct standing *cheapest = find_cheapest(standings, spread);
    const struct standing *recommended = standings_recommended(standings);
    if (recommended) {
        /* A saving within the spread may be noise. */
        double cost_to_beat = cost_of(standings, recommended) * (1 - spread);
        if (cheapest && cost_of(standings, cheapest) > cost_to_beat)
            return NULL;
        return setting_of(tuner, cheapest);
    }
    bool is_last_chance = confirmed_count == TUNER_MOST_CONFIRMED - 1;
    if (!cheapest || is_last_chance)
        return setting_of(tuner, find_safest(standings));
    return setting_of(tuner, cheapest);
}

/* NULL if the setting has no standing, or is unranked. */
static const struct standing *find_ranked(const struct standings *standings, const struct setting *setting)
{
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        if (standing->result->setting == setting->name && standing->outcome != GOAL_UNRANKED)
            return standing;
    }
    return NULL;
}

const struct setting *tuner_choose_control(const struct tuner *tuner, const struct standings *standings)
{
    for (guint i = 0; i < tuner->reference_count; i++) {
        const struct setting *reference = tuner_setting_at(tuner, i);
        if (reference->clocking != CLOCKS_MAX)
            continue;
        const struct standing *standing = find_ranked(standings, reference);
        if (standing)
            return standing->is_confirmed ? NULL : reference;
    }
    return NULL;
}
