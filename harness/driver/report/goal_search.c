#include "report/goal_search.h"

#include "analysis/search.h"
#include "report/goal_words.h"

/* The share of the program's time that must follow a clock for the program to be called bound by it. */
#define LEAST_BOUND_SHARE 0.15
/* A smaller saving would print as 0%. */
#define LEAST_SAVING 0.005

enum {
    /* The search's model of the time has a constant, and a term for each clock. */
    MODEL_TERMS = 1 + DOMAIN_COUNT
};

/* An array of struct trial_point: the settings of that mode that were measured at fixed clocks. */
static GArray *trial_points_of(const struct standings *standings, const char *mode)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(struct trial_point));
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        const struct result *result = standing->result;
        if (!standing_has_figures(standing) || result->clocking != CLOCKS_FIXED || result->mode != mode)
            continue;
        struct trial_point point = {.is_spent = true,
                                    .time_ns = standing->time_ns,
                                    .watts = standing->watts,
                                    .joules = standing->joules};
        /* fmax() turns NaN into 0, which stands for a clock that is left alone. */
        for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
            point.hz[domain] = fmax(result->conditions.requested_hz[domain], 0);
        g_array_append_val(points, point);
    }
    return points;
}

static enum domain largest_share(const double shares[DOMAIN_COUNT])
{
    enum domain largest = DOMAIN_GPU;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (shares[domain] > shares[largest])
            largest = domain;
    return largest;
}

/* Fits the search's model to the settings that were tried, and splits the best one's time among the clocks.
 */
static void say_bound(struct document *document, const struct standings *standings)
{
    static const char *const names[] = {[DOMAIN_GPU] = "GPU", [DOMAIN_EMC] = "memory", [DOMAIN_CPU] = "CPU"};
    const struct result *best = standings_at(standings, 0)->result;
    const double *best_hz =
        best->clocking == CLOCKS_FIXED ? best->conditions.requested_hz : best->conditions.hz;
    g_autoptr(GArray) points = trial_points_of(standings, best->mode);
    double shares[DOMAIN_COUNT];
    search_shares((struct trial_point *)(void *)points->data, points->len, best_hz, shares);
    enum domain largest = largest_share(shares);
    bool has_enough_points = points->len > MODEL_TERMS;
    if (shares[largest] >= LEAST_BOUND_SHARE)
        document_text(document,
                      "In that setting the program is bound by the %s clock. About %.0f%% of its time "
                      "follows the GPU's clock, %.0f%% the memory's, %.0f%% the CPU's, and the rest none.",
                      names[largest], 100 * shares[DOMAIN_GPU], 100 * shares[DOMAIN_EMC],
                      100 * shares[DOMAIN_CPU]);
    else if (has_enough_points)
        document_text(document, "The program is bound by none of the clocks: its time hardly follows them.");
}

static void say_saving(struct document *document, const struct standings *standings,
                       const struct standing *best, const struct standing *other)
{
    double saving = 1 - standings_cost(standings, best) / standings_cost(standings, other);
    if (other->outcome == GOAL_UNRANKED || isnan(saving) || fabs(saving) < LEAST_SAVING)
        return;
    const char *direction = saving < 0 ? "more" : "less";
    const char *cost = goal_seeks_energy(&standings->goal) ? "energy for a frame" : "time";
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%.0f%% %s %s than %s", fabs(100 * saving), direction, cost,
                    other->result->setting);
    if (other->outcome == GOAL_MISSES) {
        g_autofree char *why = goal_words_why_not(other);
        g_string_append_printf(line, " (%s)", why);
    }
    document_item(document, "%s", line->str);
}

/* Against the mode's own settings, which are what the user would have without a search. */
static void say_savings(struct document *document, const struct standings *standings)
{
    const struct standing *best = standings_recommended(standings);
    if (!best)
        return;
    for (guint i = 1; i < standings->all->len; i++) {
        const struct standing *other = standings_at(standings, i);
        if (other->result->clocking != CLOCKS_FIXED && other->result->mode == best->result->mode)
            say_saving(document, standings, best, other);
    }
}

void goal_report_search(struct document *document, const struct standings *standings)
{
    /* If the speed drifted, figures from the start of the search cannot be compared with those from its end.
     */
    if (standings->drift.figure)
        return;
    say_savings(document, standings);
    if (standings_at(standings, 0)->outcome != GOAL_UNRANKED)
        say_bound(document, standings);
}
