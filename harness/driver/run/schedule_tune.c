#include "run/schedule_tune.h"

#include "analysis/search.h"
#include "analysis/standings.h"
#include "plan/clock_choice.h"
#include "plan/settings.h"
#include "store/finished.h"
#include "util/bounds.h"

#include <math.h>

enum {
    SEARCH_REPEATS = 2,
    MOST_CONFIRMED = 4,
    CONTROL_REPEATS = 2
};

static void add_candidates(GArray *settings, const struct facts *facts, const struct mode *mode)
{
    GArray *steps[DOMAIN_COUNT];
    guint count = 1;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        steps[domain] = clock_choice_steps(facts, mode, domain);
        count *= MAX(steps[domain]->len, 1);
    }
    for (guint i = 0; count > 1 && i < count; i++) {
        struct setting setting = {.mode = mode, .clocking = CLOCKS_FIXED};
        for (guint domain = 0, rest = i; domain < DOMAIN_COUNT; rest /= MAX(steps[domain]->len, 1), domain++)
            setting.fixed_hz[domain] =
                steps[domain]->len ? g_array_index(steps[domain], int64_t, rest % steps[domain]->len) : 0;
        setting.name = settings_name(&setting);
        g_array_append_val(settings, setting);
    }
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        g_array_unref(steps[domain]);
}

struct tuner *tuner_new(const struct request *request, struct goal goal, int budget, GError **error)
{
    const struct board *board = request->control->board;
    const struct facts *facts = request_record(request)->run->facts;
    GArray *settings = settings_plan(request->config, board, control_home(request->control), facts, error);
    if (!settings)
        return NULL;
    struct tuner *tuner = g_new(struct tuner, 1);
    *tuner = (struct tuner){goal, budget, settings, settings->len};
    for (guint i = 0; i < tuner->reference_count; i++)
        if (g_array_index(settings, struct setting, i).clocking == CLOCKS_MAX)
            add_candidates(settings, facts, g_array_index(settings, struct setting, i).mode);
    return tuner;
}

void tuner_free(struct tuner *tuner)
{
    g_array_unref(tuner->settings);
    g_free(tuner);
}

int tuner_most_repeats(const struct tuner *tuner, const struct config *config)
{
    return tuner->budget * (int)MIN(SEARCH_REPEATS, config->repeats) + MOST_CONFIRMED * (int)config->repeats +
           CONTROL_REPEATS;
}

static const struct setting *setting_named(const struct tuner *tuner, const char *name)
{
    for (guint i = 0; i < tuner->settings->len; i++)
        if (g_array_index(tuner->settings, struct setting, i).name == name)
            return &g_array_index(tuner->settings, struct setting, i);
    return NULL;
}

static bool find_unfinished(const struct request *request, const struct setting *setting, int first, int last,
                            struct step *step)
{
    *step = (struct step){setting, request->subjects->pdata[0], first, .needs_watts = true};
    while (setting && step->repeat <= last &&
           finished_has(step->subject->record->finished, setting->name, step->subject->name, step->repeat))
        step->repeat++;
    /* A trace shows whether the frames wait for the GPU, which matters most in a setting that may be
     * recommended. */
    step->untraced = step->repeat != first || (first == 1 && setting && setting->clocking == CLOCKS_FIXED);
    return setting && step->repeat <= last;
}

/* How far the intervals of full repeats reach, which a choice must allow for if it is to be confirmed. */
static double usual_spread(const struct request *request, const struct standings *standings)
{
    const double most = 0.2;
    double spread = NAN;
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        if (standing->repeat_count >= request->config->repeats)
            spread = fmin(spread, standing->spread / (1 - standing->headroom));
    }
    return fmin(fmax(spread, 0), most);
}

static const struct setting *setting_at(const struct tuner *tuner, guint index)
{
    return &g_array_index(tuner->settings, struct setting, index);
}

/* The clocks that a setting stands for: a mode's `max` has those of the mode's last candidate. */
static const struct setting *clocks_of(const struct tuner *tuner, const struct setting *setting)
{
    const struct setting *found = setting;
    for (guint i = tuner->reference_count; setting->clocking == CLOCKS_MAX && i < tuner->settings->len; i++)
        if (setting_at(tuner, i)->mode == setting->mode)
            found = setting_at(tuner, i);
    return found;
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

static const struct setting *choose_to_try(const struct tuner *tuner, const struct request *request,
                                           const struct standings *standings)
{
    guint count = tuner->settings->len;
    g_autofree struct trial_point *points = g_new(struct trial_point, count);
    for (guint i = 0; i < count; i++) {
        points[i] = (struct trial_point){
            .is_spent = i < tuner->reference_count, .time_ns = NAN, .watts = NAN, .joules = NAN};
        place_point(&points[i], setting_at(tuner, i));
    }
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        const struct setting *setting = setting_named(tuner, standing->result->setting);
        /* A governor's clocks are no point in this space. */
        if (!setting || setting->clocking == CLOCKS_DYNAMIC)
            continue;
        struct trial_point *point = &points[setting - setting_at(tuner, 0)];
        place_point(point, clocks_of(tuner, setting));
        take_standing(point, standing, &tuner->goal);
    }
    double room = 1 + usual_spread(request, standings);
    struct search_limits limits = {tuner->goal.deadline_ns / room, tuner->goal.max_watts / room,
                                   (1 - RATE_SLACK) * standings->floor.per_s};
    int index = search_next(points, count, limits, (guint32)request->config->seed);
    return index < 0 ? NULL : setting_at(tuner, (guint)index);
}

/* An unknown cost is the highest. */
static double cost_of(const struct standings *standings, const struct standing *standing)
{
    double cost = standings_cost(standings, standing);
    return isnan(cost) ? INFINITY : cost;
}

/* The cheapest that looks as if it would pass and beat the confirmed ones; the last try goes to the safest.
 */
static const struct setting *choose_to_confirm(const struct tuner *tuner, const struct request *request,
                                               const struct standings *standings, int tried)
{
    const struct standing *winner = standings_recommended(standings);
    double spread = usual_spread(request, standings);
    const struct standing *cheapest = NULL;
    const struct standing *safest = NULL;
    for (guint i = 0; tried < MOST_CONFIRMED && i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        if (standing->is_confirmed || standing->outcome != GOAL_UNSURE)
            continue;
        if (!safest || standing->headroom > safest->headroom)
            safest = standing;
        bool has_room = standing->headroom >= spread * (1 - standing->headroom);
        if (has_room && (!cheapest || cost_of(standings, standing) < cost_of(standings, cheapest)))
            cheapest = standing;
    }
    if (winner && cheapest && cost_of(standings, cheapest) > cost_of(standings, winner) * (1 - spread))
        cheapest = NULL;
    bool plays_safe = !winner && (!cheapest || tried == MOST_CONFIRMED - 1);
    const struct standing *chosen = plays_safe ? safest : cheapest;
    return chosen ? setting_named(tuner, chosen->result->setting) : NULL;
}

/* The first `max` that gave figures is measured again at the end, to show whether the program's speed has
 * drifted. */
static const struct setting *choose_control(const struct tuner *tuner, const struct standings *standings)
{
    for (guint r = 0; r < tuner->reference_count; r++) {
        const struct setting *setting = setting_at(tuner, r);
        for (guint i = 0; setting->clocking == CLOCKS_MAX && i < standings->all->len; i++) {
            const struct standing *standing = standings_at(standings, i);
            if (standing->result->setting == setting->name && standing->outcome != GOAL_UNRANKED)
                return standing->is_confirmed ? NULL : setting;
        }
    }
    return NULL;
}

/* No clocks can make a latency of a range that does not wait for the GPU. */
static bool is_worth_searching(const struct standings *standings)
{
    bool has_latency = false;
    for (guint i = 0; i < standings->all->len; i++)
        has_latency |= !flags_weigh(standings_at(standings, i)->assessment.faults, FOR_GOAL, WEIGHT_TOO_LOW);
    return has_latency && standings_have_watts(standings);
}

bool schedule_next_of_tuner(struct schedule *schedule, struct step *step)
{
    const struct request *request = schedule->request;
    const struct tuner *tuner = schedule->state;
    const struct record *record = request_record(request);
    int full = (int)request->config->repeats;
    int tried = 0;
    int confirmed = 0;
    for (guint i = 0; i < tuner->reference_count; i++)
        if (find_unfinished(request, setting_at(tuner, i), 1, full, step))
            return true;
    for (guint i = 0; i < record->run->results->len; i++) {
        const struct result *result = record->run->results->pdata[i];
        const struct setting *setting = setting_named(tuner, result->setting);
        bool is_confirming = finished_has(record->finished, result->setting, SUBJECT_PROGRAM, full + 1);
        tried += result->clocking == CLOCKS_FIXED;
        confirmed += is_confirming;
        if (find_unfinished(request, setting, is_confirming ? full + 1 : 1,
                            is_confirming ? 2 * full : MIN(SEARCH_REPEATS, full), step))
            return true;
    }
    g_autoptr(Standings) standings = standings_of(record->run, &tuner->goal, NULL);
    if (!standings || !is_worth_searching(standings))
        return false;
    bool may_try = tried < tuner->budget && !confirmed;
    if (may_try && find_unfinished(request, choose_to_try(tuner, request, standings), 1, 1, step))
        return true;
    const struct setting *promising = choose_to_confirm(tuner, request, standings, confirmed);
    if (find_unfinished(request, promising, full + 1, 2 * full, step))
        return true;
    int last_repeat = MIN(2 * full + CONTROL_REPEATS, LIMIT_REPEATS);
    bool has_control =
        find_unfinished(request, choose_control(tuner, standings), 2 * full + 1, last_repeat, step);
    step->untraced = true;
    return has_control;
}
