#include "report/compare_charts.h"

#include "report/charts.h"
#include "report/compare_figures.h"
#include "report/ordering.h"
#include "report/ranking_report.h"
#include "util/units.h"

#include <math.h>

enum {
    MOST_BARS = 40,
    MOST_CHANGES = 14
};

struct bar {
    const struct result *side;
    double ratio;
};

static int longest_first(gconstpointer a, gconstpointer b)
{
    const struct bar *x = a;
    const struct bar *y = b;
    return ordering_descending(x->ratio, y->ratio);
}

/* An array of struct bar, the longest first, for the sides that have the figure. */
static GArray *bars_of(const struct sides *sides, const struct ranking *ranking, bool per_watt)
{
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(struct bar));
    for (guint i = 0; i < sides->results->len; i++) {
        const struct result *side = side_at(sides, i);
        struct relative_speed relative = compare_relative_speed(sides, ranking, side);
        struct bar bar = {side, per_watt ? relative.per_watt : relative.speed};
        if (!isnan(bar.ratio))
            g_array_append_val(bars, bar);
    }
    g_array_sort(bars, longest_first);
    return bars;
}

/* Draws each side in the colour of its run, and says in the caption what the figure is made of. */
static void draw_bars(struct plot *plot, const struct sides *sides, const struct ranking *ranking,
                      bool per_watt)
{
    g_autofree char *basis = ranking_report_basis(ranking, per_watt);
    g_string_assign(plot->caption, basis);
    g_autoptr(GArray) bars = bars_of(sides, ranking, per_watt);
    for (guint i = 0; i < MIN(bars->len, MOST_BARS); i++) {
        const struct bar *bar = &g_array_index(bars, struct bar, i);
        g_autofree char *text = g_strconcat(digits_text(bar->ratio).text, "×", NULL);
        int run_colour = chart_colour(sides->results, bar->side);
        plot_use_colour(plot, MAX(1, run_colour));
        plot_tick(plot, i + 1, bar->side->label);
        plot_point(plot, i + 1, bar->ratio, NAN, NAN);
        plot_mark(plot, i + 1, bar->ratio, text);
    }
}

void compare_chart_speeds(struct gallery *gallery, const struct sides *sides)
{
    g_autoptr(Ranking) ranking = ranking_of(sides->results);
    const struct rank *reference = compare_speed_reference(sides, ranking);
    g_autofree char *x_label = g_strdup_printf("Relative to %s, higher is better", reference->result->label);

    g_autoptr(Plot) speed = plot_new("bars", "relative-speed", "Relative speed", x_label, "");
    draw_bars(speed, sides, ranking, false);
    if (ranking->speed_labels->len > 1)
        speed->remark = "Geometric mean of the headline figures";
    gallery_add(gallery, speed);

    g_autoptr(Plot) per_watt = plot_new("bars", "speed-per-watt", "Speed per watt", x_label, "");
    draw_bars(per_watt, sides, ranking, true);
    chart_name_rails(per_watt, sides->results);
    gallery_add(gallery, per_watt);
}

static int slowest_first(gconstpointer a, gconstpointer b)
{
    const struct change *x = *(const struct change *const *)a;
    const struct change *y = *(const struct change *const *)b;
    return ordering_descending(x->difference.log_slowdown, y->difference.log_slowdown);
}

/* The timer of all the changes, or NULL if they have several. */
static const char *common_timer(const GPtrArray *changes)
{
    const char *timer = NULL;
    for (guint i = 0; i < changes->len; i++) {
        const struct change *change = changes->pdata[i];
        if (i > 0 && change->before->key.timer != timer)
            return NULL;
        timer = change->before->key.timer;
    }
    return timer;
}

static void draw_change(struct plot *plot, guint position, const struct change *change)
{
    double speed = exp(-change->difference.log_slowdown);
    enum verdict verdict = change->judged ? change->difference.verdict : VERDICT_UNCLEAR;
    g_autofree char *name = g_strjoin(" ", change->before->case_name, change->before->key.metric, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s×", digits_text(speed).text);
    if (change->judged)
        g_string_append_printf(text, " %s", verdict_word(verdict));
    /* With the option by_verdict, the colours are numbered as enum verdict is. */
    plot_use_colour(plot, (int)verdict);
    plot_tick(plot, position, name);
    plot_point(plot, position, speed, NAN, NAN);
    plot_mark(plot, position, speed, text->str);
}

void compare_chart_changes(struct gallery *gallery, const struct sides *sides,
                           const struct comparison *second)
{
    g_autoptr(GPtrArray) changes = compare_largest_changes(sides, second);
    guint case_count = changes->len;
    g_ptr_array_set_size(changes, (gint)MIN(case_count, MOST_CHANGES));
    g_ptr_array_sort(changes, slowest_first);
    g_autofree char *title =
        g_strdup_printf("What changed from %s to %s", side_at(sides, 0)->label, side_at(sides, 1)->label);
    g_autoptr(Plot) plot = plot_new("bars", "changes", title, "Relative speed, higher is better", "");
    plot_option(plot, "by_verdict", "");
    plot_option(plot, "from_one", "");
    plot->timer = common_timer(changes);
    for (guint i = 0; i < changes->len; i++)
        draw_change(plot, i + 1, changes->pdata[i]);
    if (case_count > changes->len)
        g_string_printf(plot->caption,
                        "%u of %u cases: those that are clearly better or worse, then those that moved most.",
                        changes->len, case_count);
    gallery_add(gallery, plot);
}
