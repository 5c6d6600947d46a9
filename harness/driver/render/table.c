#include "render/table.h"

#include "util/text.h"
#include "util/units.h"
#include <math.h>

struct table *table_new(void)
{
    struct table *table = g_new(struct table, 1);
    *table = (struct table){0, g_array_new(FALSE, FALSE, sizeof(struct cell)),
                            g_array_new(FALSE, FALSE, sizeof(bool)), g_string_chunk_new(4096)};
    return table;
}

void table_free(struct table *table)
{
    g_array_unref(table->cells);
    g_array_unref(table->right);
    g_string_chunk_free(table->texts);
    g_free(table);
}

void table_column(struct table *table, const char *heading, bool right)
{
    table->column_count++;
    g_array_append_val(table->right, right);
    table_text(table, heading);
}

static struct cell *add_cell(struct table *table, const char *line, bool is_number, double value)
{
    struct cell cell = {g_string_chunk_insert(table->texts, line), is_number, is_number, value};
    g_array_append_val(table->cells, cell);
    return &g_array_index(table->cells, struct cell, table->cells->len - 1);
}

struct cell *table_text(struct table *table, const char *text)
{
    g_autofree char *line = text_for_display(text);
    return add_cell(table, line, false, 0);
}

struct cell *table_printf(struct table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return table_text(table, text);
}

struct cell *table_number(struct table *table, double value)
{
    return add_cell(table, number_text(value).text, true, value);
}

struct cell *table_figure(struct table *table, double value, const char *unit)
{
    g_autofree char *line = text_one_line(figure_text(value, unit).text);
    return add_cell(table, line, true, value);
}

struct cell *table_seconds(struct table *table, double seconds)
{
    struct cell *cell =
        add_cell(table, isnan(seconds) ? "" : time_left_text((int64_t)(seconds * 1e9)).text, false, seconds);
    cell->is_number_in_json = true;
    return cell;
}

struct cell *table_link(struct table *table, const char *text, const char *target)
{
    struct cell *cell = table_text(table, text);
    cell->link = g_string_chunk_insert(table->texts, target);
    return cell;
}

guint table_row_count(const struct table *table)
{
    return table->column_count ? table->cells->len / table->column_count - 1 : 0;
}

const struct cell *table_at(const struct table *table, guint row, guint column)
{
    return &g_array_index(table->cells, struct cell, row * table->column_count + column);
}

bool table_is_right(const struct table *table, guint column)
{
    return g_array_index(table->right, bool, column);
}
