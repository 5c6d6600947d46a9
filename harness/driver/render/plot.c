#include "render/plot.h"

#include "files/csv.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_LINE_LETTERS = 96,
    LONGEST_LABEL_LETTERS = 44
};

/*
 * gnuplot cuts a cell at a comma even inside quotes, misreads a doubled quote, unescapes a backslash, takes a
 * tick's text for a format, and writes a series' name into the SVG unescaped. Commas and semicolons travel as
 * their full-width forms, which common.gp turns back. A long text loses its middle, since names differ at
 * either end.
 */
static char *gnuplot_text(const char *text, const char *role)
{
    static const char special[] = "\"\\,;<>&%";
    static const char *const stand_ins[] = {"”", "∖", "，", "；", "‹", "›", "＆", "%%"};
    g_autofree char *line = text_for_display(text);
    glong most =
        strstr(role, "title") || strstr(role, "label") ? LONGEST_LINE_LETTERS : LONGEST_LABEL_LETTERS;
    glong surplus = g_utf8_strlen(line, -1) - most;
    GString *safe = g_string_new(NULL);
    glong letters = 0;
    for (const char *c = line; *c; c = g_utf8_next_char(c)) {
        const char *found = *c == '%' && !text_equal(role, "tick") ? NULL : strchr(special, *c);
        if (letters++ == most / 2 && surplus > 0) {
            g_string_append(safe, "…");
            c = g_utf8_offset_to_pointer(c, surplus);
        } else if (found) {
            g_string_append(safe, stand_ins[found - special]);
        } else {
            g_string_append_unichar(safe, g_utf8_get_char(c));
        }
    }
    return g_string_free(safe, FALSE);
}

static void put_row(struct plot *plot, const char *role, const double figures[4], const char *text)
{
    g_autofree char *safe = gnuplot_text(text, role);
    csv_put_text(plot->data, role);
    csv_put_number(plot->data, plot->series);
    for (int i = 0; i < 4; i++)
        csv_put_number(plot->data, figures ? figures[i] : NAN);
    csv_put_text(plot->data, safe);
    csv_end_row(plot->data);
    /* For an empty last cell gnuplot may read what an earlier, longer line left behind. */
    if (!*safe && !text_has_word("point limit", role))
        g_string_insert(plot->data, (gssize)plot->data->len - 1, "\"\"");
}

struct plot *plot_new(const char *script, const char *name, const char *title, const char *x_label,
                      const char *y_label)
{
    struct plot *plot = g_new(struct plot, 1);
    *plot = (struct plot){.name = text_slug(name),
                          .script = script,
                          .title = g_strdup(title),
                          .caption = g_string_new(NULL),
                          .data = g_string_new("role,series,x,y,low,high,text\n")};
    put_row(plot, "title", NULL, title);
    put_row(plot, "x_label", NULL, x_label);
    put_row(plot, "y_label", NULL, y_label);
    return plot;
}

void plot_free(struct plot *plot)
{
    g_free(plot->name);
    g_free(plot->title);
    g_string_free(plot->caption, TRUE);
    g_string_free(plot->data, TRUE);
    g_free(plot);
}

void plot_option(struct plot *plot, const char *option, const char *text)
{
    put_row(plot, option, NULL, text);
}

void plot_series(struct plot *plot, const char *name)
{
    plot_series_in(plot, name, 0);
}

void plot_series_in(struct plot *plot, const char *name, int colour)
{
    plot->series = ++plot->series_count;
    put_row(plot, "series", (const double[]){colour ? (double)colour : NAN, NAN, NAN, NAN}, name);
}

void plot_use_colour(struct plot *plot, int colour)
{
    while (plot->series_count < colour)
        plot_series(plot, "");
    plot->series = colour;
}

void plot_point(struct plot *plot, double x, double y, double low, double high)
{
    if (!isfinite(x) || !isfinite(y))
        return;
    plot->point_count++;
    put_row(plot, "point", (const double[]){x, y, isnan(low) ? y : low, isnan(high) ? y : high}, "");
}

void plot_tick(struct plot *plot, double x, const char *text)
{
    put_row(plot, "tick", (const double[]){x, NAN, NAN, NAN}, text);
}

void plot_mark(struct plot *plot, double x, double y, const char *text)
{
    put_row(plot, "mark", (const double[]){x, y, NAN, NAN}, text);
}

void plot_note(struct plot *plot, double x, const char *text)
{
    put_row(plot, "note", (const double[]){x, NAN, NAN, NAN}, text);
}

void plot_limit(struct plot *plot, double x, double y)
{
    put_row(plot, "limit", (const double[]){x, y, NAN, NAN}, "");
}
