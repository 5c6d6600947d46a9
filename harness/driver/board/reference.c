#include "board/reference.h"

#include "files/csv_number.h"
#include "util/error.h"
#include "util/paths.h"

#include <math.h>

struct column {
    const char *name;
    size_t offset;
    bool is_number;
};

#define TEXT(type, field)                           \
    {                                               \
#field, offsetof(struct type, field), false \
    }
#define NUMBER(type, field)                        \
    {                                              \
#field, offsetof(struct type, field), true \
    }

struct reference_table {
    const char *file;
    size_t line_bytes;
    const struct column *columns; /* ends with an empty one */
    GPtrArray *lines;             /* NULL until it is read */
};

static const struct column MODULE_COLUMNS[] = {
    TEXT(module, board),
    TEXT(module, name),
    TEXT(module, family),
    TEXT(module, super_since_jetpack),
    TEXT(module, total_power_covers),
    TEXT(module, source),
    NUMBER(module, multiprocessors),
    NUMBER(module, fewest_multiprocessors),
    NUMBER(module, gated_up_to_mhz),
    NUMBER(module, fp32_per_clock),
    NUMBER(module, tensor_fp16_per_clock),
    NUMBER(module, bus_bits),
    NUMBER(module, top_gpu_mhz),
    NUMBER(module, gpu_mhz_without_super),
    NUMBER(module, top_emc_mhz),
    {0},
};

static const struct column EXPECTATION_COLUMNS[] = {
    TEXT(expectation, family),
    TEXT(expectation, figure),
    TEXT(expectation, basis),
    TEXT(expectation, source),
    NUMBER(expectation, share_of_peak),
    NUMBER(expectation, least_share_of_peak),
    NUMBER(expectation, bytes_per_bus_bit_and_gpu_clock),
    NUMBER(expectation, microseconds),
    NUMBER(expectation, at_most_microseconds),
    {0},
};

static const struct column PUBLISHED_COLUMNS[] = {
    TEXT(published_figure, board),   TEXT(published_figure, mode),
    TEXT(published_figure, figure),  TEXT(published_figure, unit),
    TEXT(published_figure, method),  TEXT(published_figure, source),
    NUMBER(published_figure, value), {0},
};

static const struct column TOKEN_RULE_COLUMNS[] = {
    TEXT(token_rule, family),
    TEXT(token_rule, source),
    NUMBER(token_rule, bytes_per_multiprocessor_and_clock),
    NUMBER(token_rule, clocks_per_token),
    NUMBER(token_rule, least_share),
    NUMBER(token_rule, most_share),
    NUMBER(token_rule, low_share),
    {0},
};

static struct reference_table token_rules = {"tokens.csv", sizeof(struct token_rule), TOKEN_RULE_COLUMNS,
                                             NULL};
static struct reference_table modules = {"modules.csv", sizeof(struct module), MODULE_COLUMNS, NULL};
static struct reference_table expectations = {"expected.csv", sizeof(struct expectation), EXPECTATION_COLUMNS,
                                              NULL};
static struct reference_table published = {"published.csv", sizeof(struct published_figure),
                                           PUBLISHED_COLUMNS, NULL};

static void *empty_line(const struct reference_table *table)
{
    void *line = g_malloc0(table->line_bytes);
    for (const struct column *column = table->columns; column->name; column++) {
        if (column->is_number)
            G_STRUCT_MEMBER(double, line, column->offset) = NAN;
        else
            G_STRUCT_MEMBER(const char *, line, column->offset) = "";
    }
    return line;
}

/* A NULL-terminated list. */
static GPtrArray *column_names(const struct reference_table *table, bool only_numbers)
{
    GPtrArray *names = g_ptr_array_new();
    for (const struct column *column = table->columns; column->name; column++)
        if (column->is_number || !only_numbers)
            g_ptr_array_add(names, (gpointer)column->name);
    g_ptr_array_add(names, NULL);
    return names;
}

static bool read_lines(struct reference_table *table, GError **error)
{
    g_autofree char *folder = paths_data("reference");
    g_autofree char *path = g_build_filename(folder, table->file, NULL);
    g_autoptr(GPtrArray) required = column_names(table, false);
    g_autoptr(GPtrArray) numeric = column_names(table, true);
    g_autoptr(Csv) csv = csv_read(path, (const char *const *)required->pdata, error);
    struct csv_numbers numbers;
    if (!csv || !csv_numbers_open(&numbers, csv, (const char *const *)numeric->pdata, error))
        return false;
    for (guint row = 0; row < csv->row_count; row++) {
        /* A spreadsheet's total would otherwise pass for somebody's figure. */
        if (!*csv_cell(csv, row, csv_column(csv, "source")))
            return fail(error, EXIT_BAD_INPUT, "%s:%u: the source is empty; fill it in, or remove the line",
                        path, csv_line(csv, row));
        void *line = empty_line(table);
        g_ptr_array_add(table->lines, line);
        for (const struct column *column = table->columns; column->name; column++) {
            int place = csv_column(csv, column->name);
            void *field = G_STRUCT_MEMBER_P(line, column->offset);
            if (!column->is_number)
                *(const char **)field = g_intern_string(csv_text(csv, row, place));
            else if (!csv_number(&numbers, row, place, field, error))
                return false;
        }
    }
    return true;
}

static const GPtrArray *lines_of(struct reference_table *table)
{
    if (table->lines)
        return table->lines;
    table->lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    if (!read_lines(table, &error)) {
        notice("%s (going on without that table; mend it, or install jetmark again)", error->message);
        g_ptr_array_set_size(table->lines, 0);
    }
    return table->lines;
}

const GPtrArray *reference_modules(void)
{
    return lines_of(&modules);
}

const GPtrArray *reference_expectations(void)
{
    return lines_of(&expectations);
}

const GPtrArray *reference_published(void)
{
    return lines_of(&published);
}

const GPtrArray *reference_token_rules(void)
{
    return lines_of(&token_rules);
}

const struct module *reference_module(const char *board)
{
    const GPtrArray *all = reference_modules();
    for (guint i = 0; i < all->len; i++) {
        const struct module *module = all->pdata[i];
        if (*module->board && g_str_has_prefix(board, module->board))
            return module;
    }
    static const struct module *unknown;
    if (!unknown)
        unknown = empty_line(&modules);
    return unknown;
}

bool module_is_jetson(const struct module *module)
{
    return g_str_has_prefix(module->family, "tegra");
}
