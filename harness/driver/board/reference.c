#include "board/reference.h"

#include "files/csv_number.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/text.h"
#include "util/units.h"
#include <math.h>

static const struct shape {
    const char *name;
    const char *columns;
    const char *numbers; /* further columns */
} SHAPES[] = {{"modules.csv", "board name family super_since_jetpack total_power_covers source",
               "multiprocessors fewest_multiprocessors gated_up_to_mhz fp32_per_clock tensor_fp16_per_clock "
               "bus_bits top_gpu_mhz gpu_mhz_without_super top_emc_mhz"},
              {"expected.csv", "family figure basis source",
               "share_of_peak least_share_of_peak bytes_per_bus_bit_and_gpu_clock microseconds"},
              {"published.csv", "board mode figure unit method source", "value"}};

static bool read_table(const struct shape *shape, GPtrArray *lines, GError **error)
{
    g_autofree char *folder = paths_data("reference");
    g_autofree char *path = g_build_filename(folder, shape->name, NULL);
    g_autofree char *all = g_strjoin(" ", shape->columns, shape->numbers, NULL);
    g_auto(GStrv) columns = text_split(all, " ");
    g_auto(GStrv) numeric = text_split(shape->numbers, " ");
    g_autoptr(Csv) csv = csv_read(path, (const char *const *)columns, error);
    struct csv_numbers numbers;
    if (!csv || !csv_numbers_open(&numbers, csv, (const char *const *)numeric, error))
        return false;
    for (guint row = 0; row < csv->row_count; row++) {
        /* A spreadsheet's total would otherwise pass for somebody's figure. */
        if (!*csv_cell(csv, row, csv_column(csv, "source")))
            return fail(error, EXIT_BAD_INPUT, "%s:%u: the source is empty; fill it in, or remove the line",
                        path, csv_line(csv, row));
        g_ptr_array_add(lines, facts_new());
        for (char **name = columns; *name; name++) {
            bool is_number = text_has_word(shape->numbers, *name);
            double value = NAN;
            if (is_number && !csv_number(&numbers, row, csv_column(csv, *name), &value, error))
                return false;
            facts_set(lines->pdata[row], *name,
                      is_number ? number_text(value).text : csv_text(csv, row, csv_column(csv, *name)));
        }
    }
    return true;
}

const GPtrArray *reference_table(const char *name)
{
    static GPtrArray *tables[G_N_ELEMENTS(SHAPES)];
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(SHAPES) && !text_equal(SHAPES[i].name, name))
        i++;
    g_autoptr(GError) error = NULL;
    if (!tables[i] &&
        !read_table(&SHAPES[i], tables[i] = g_ptr_array_new_with_free_func((GDestroyNotify)facts_free),
                    &error)) {
        notice("%s (going on without that table; mend it, or install jetmark again)", error->message);
        g_ptr_array_set_size(tables[i], 0);
    }
    return tables[i];
}

const struct facts *reference_module(const char *board)
{
    static struct facts *none;
    const GPtrArray *modules = reference_table("modules.csv");
    for (guint i = 0; i < modules->len; i++)
        if (*facts_get(modules->pdata[i], "board") &&
            g_str_has_prefix(board, facts_get(modules->pdata[i], "board")))
            return modules->pdata[i];
    return none ? none : (none = facts_new());
}
