#include "report/goal_chart.h"

#include "report/goal_words.h"
#include "report/ordering.h"
#include "util/units.h"

/* Each is a series of the plot, so their order gives their colours. */
enum group {
    GROUP_TRIED,
    GROUP_DYNAMIC,
    GROUP_BEST,
    GROUP_MAX,
    GROUP_COUNT
};

static enum group group_of(const struct standing *standing, const struct standing *best)
{
    if (standing == best)
        return GROUP_BEST;
    if (standing->result->clocking == CLOCKS_DYNAMIC)
        return GROUP_DYNAMIC;
    if (standing->result->clocking == CLOCKS_MAX)
        return GROUP_MAX;
    return GROUP_TRIED;
}

static int fewest_watts_first(gconstpointer a, gconstpointer b)
{
    const struct standing *x = *(const struct standing *const *)a;
    const struct standing *y = *(const struct standing *const *)b;
    return ordering_ascending(x->watts, y->watts);
}

/* An array of struct standing: those that have a time and watts, the fewest watts first. */
static GPtrArray *standings_to_draw(const struct standings *standings)
{
    GPtrArray *drawn = g_ptr_array_new();
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        if (standing_has_figures(standing) && standing->watts > 0)
            g_ptr_array_add(drawn, (gpointer)standing);
    }
    g_ptr_array_sort(drawn, fewest_watts_first);
    return drawn;
}

/* A setting is on the front if it is faster than all that use fewer watts. */
static void draw_pareto_front(struct plot *plot, const GPtrArray *drawn, struct scale scale)
{
    plot_series(plot, "fastest for its watts");
    double least_ns = INFINITY;
    for (guint i = 0; i < drawn->len; i++) {
        const struct standing *standing = drawn->pdata[i];
        if (standing->time_ns < least_ns) {
            least_ns = standing->time_ns;
            plot_point(plot, standing->watts, standing->time_ns / scale.factor, NAN, NAN);
        }
    }
}

static void draw_groups(struct plot *plot, const GPtrArray *drawn, const struct standing *best,
                        struct scale scale)
{
    const char *const names[] = {[GROUP_TRIED] = "tried",
                                 [GROUP_DYNAMIC] = "the mode's dynamic",
                                 [GROUP_BEST] = best->outcome == GOAL_MEETS ? "recommended" : "nearest",
                                 [GROUP_MAX] = "the mode's max"};
    for (enum group group = 0; group < GROUP_COUNT; group++) {
        plot_series(plot, names[group]);
        for (guint i = 0; i < drawn->len; i++) {
            const struct standing *standing = drawn->pdata[i];
            if (group_of(standing, best) == group)
                plot_point(plot, standing->watts, standing->time_ns / scale.factor, NAN, NAN);
        }
    }
}

static void draw_goal(struct plot *plot, const struct goal *goal, struct scale scale)
{
    /* A limit that was not given is NaN. fmax() turns that into 0, for which no line is drawn. */
    double max_watts = fmax(goal->max_watts, 0);
    double deadline = fmax(goal->deadline_ns / scale.factor, 0);
    plot_limit(plot, max_watts, 0);
    plot_limit(plot, 0, deadline);
    g_autofree char *limits = goal_words_limits(goal);
    g_string_printf(plot->caption, "The dashed goal is %s.", limits);
}

void goal_report_chart(struct gallery *gallery, const struct standings *standings)
{
    const struct standing *best = standings_at(standings, 0);
    g_autoptr(GPtrArray) drawn = standings_to_draw(standings);
    if (!drawn->len || !standing_has_figures(best))
        return;
    struct scale scale = unit_for_reading("ns", best->time_ns);
    bool is_rate = series_direction(best->figure) > 0;
    const char *quantity = is_rate ? "Time for one" : goal_words_figure(best);
    g_autofree char *y_label = g_strdup_printf("%s (%s)", quantity, scale.unit);
    g_autoptr(Plot) plot =
        plot_new("pareto", "tune", "The settings that were tried, and the goal", "Mean power (W)", y_label);
    plot->timer = best->figure->key.timer;
    draw_pareto_front(plot, drawn, scale);
    draw_groups(plot, drawn, best, scale);
    draw_goal(plot, &standings->goal, scale);
    gallery_add(gallery, plot);
}
