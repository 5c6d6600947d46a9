#include "report/check_chart.h"

#include "analysis/capped_test.h"
#include "report/check_finding.h"
#include "report/check_row.h"
#include "report/ordering.h"

#include <math.h>

enum {
    MOST_ROWS = 12,
    MOST_BOARDS = 40
};

struct line {
    char *name;
    const struct change *change;
};

static void line_clear(gpointer data)
{
    g_free(((struct line *)data)->name);
}

static GArray *lines_new(void)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct line));
    g_array_set_clear_func(lines, line_clear);
    return lines;
}

static int slowest_first(gconstpointer a, gconstpointer b)
{
    return ordering_descending(((const struct line *)a)->change->difference.log_slowdown,
                               ((const struct line *)b)->change->difference.log_slowdown);
}

static int most_telling_first(gconstpointer a, gconstpointer b)
{
    static const int places[VERDICT_COUNT] = {
        [VERDICT_WORSE] = 0, [VERDICT_BETTER] = 1, [VERDICT_UNCLEAR] = 2, [VERDICT_SAME] = 3};
    const struct difference *x = &((const struct line *)a)->change->difference;
    const struct difference *y = &((const struct line *)b)->change->difference;
    if (x->verdict != y->verdict)
        return places[x->verdict] - places[y->verdict];
    return ordering_descending(fabs(x->log_slowdown), fabs(y->log_slowdown));
}

static void draw_line(struct plot *plot, guint position, const struct line *line)
{
    const struct difference *difference = &line->change->difference;
    double percent = check_percent(difference->log_slowdown);
    g_autofree char *text = g_strdup_printf("%+.1f%% %s", percent, verdict_word(difference->verdict));
    /* With the option by_verdict, the colours are numbered as enum verdict is. */
    plot_use_colour(plot, (int)difference->verdict);
    plot_tick(plot, position, line->name);
    plot_point(plot, position, percent, check_percent(difference_lower_bound(difference)),
               check_percent(difference_upper_bound(difference)));
    plot_mark(plot, position, percent, text);
    plot_limit(plot, position, check_percent(difference->margin));
}

static void draw(struct gallery *gallery, const char *name, const char *title, GArray *lines, guint most)
{
    g_autoptr(Plot) plot = plot_new("intervals", name, title, "Worse by (%), with 95% interval", "");
    plot_option(plot, "by_verdict", "");
    g_string_assign(plot->caption, "The dashed line is the threshold.");
    if (lines->len > most) {
        g_string_append_printf(plot->caption, " These are the %u of %u that changed most clearly.", most,
                               lines->len);
        g_array_sort(lines, most_telling_first);
        g_array_set_size(lines, most);
    }
    g_array_sort(lines, slowest_first);
    for (guint i = 0; i < lines->len; i++)
        draw_line(plot, i + 1, &g_array_index(lines, struct line, i));
    gallery_add(gallery, plot);
}

void check_chart_rows(struct gallery *gallery, const struct comparison *gated)
{
    g_autoptr(GArray) lines = lines_new();
    for (guint i = 0; i < gated->changes->len; i++) {
        const struct change *change = gated->changes->pdata[i];
        if (change->judged)
            g_array_append_vals(lines, &(struct line){check_row_full_name(change->before), change}, 1);
    }
    draw(gallery, "changes", "What changed", lines, MOST_ROWS);
}

void check_chart_boards(struct gallery *gallery, const struct rack_row *row, guint number)
{
    g_autoptr(GArray) lines = lines_new();
    for (guint i = 0; i < row->changes->len; i++) {
        const struct board_change *found = rack_row_at(row, i);
        if (found->change->judged)
            g_array_append_vals(lines, &(struct line){g_strdup(found->board->name), found->change}, 1);
    }
    g_autofree char *name = g_strdup_printf("boards-%u", number);
    g_autofree char *title = check_row_full_name(rack_row_lead(row)->before);
    draw(gallery, name, title, lines, MOST_BOARDS);
}
