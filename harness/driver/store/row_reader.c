#include "store/row_reader.h"

#include "files/textfile.h"
#include "store/case_name.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <string.h>

enum column {
    SETTING,
    BENCHMARK,
    VARIANT,
    BYTES,
    METRIC,
    TIMER,
    UNIT,
    REPEAT,
    STATUS,
    SAMPLES,
    MEDIAN,
    CASE,
    LEAST,
    P99,
    MOST,
    STEP,
    GPU_HZ,
    EMC_HZ,
    FLAGS,
    NOTE,
    COLUMN_COUNT
};

static const char *const NAMES[] = {"setting", "benchmark", "variant", "bytes",  "metric", "timer", "unit",
                                    "repeat",  "status",    "samples", "median", "case",   "min",   "p99",
                                    "max",     "step",      "gpu_hz",  "emc_hz", "flags",  "note"};

struct reader {
    const struct csv *csv;
    struct csv_numbers numbers;
    int columns[COLUMN_COUNT];
    guint index;
    const char *previous[COLUMN_COUNT]; /* names mostly repeat from row to row, which saves checking them */
    struct scale stored;                /* for the previous unit */
    GError **error;
};

static const char *cell(const struct reader *reader, enum column column)
{
    return csv_cell(reader->csv, reader->index, reader->columns[column]);
}

static bool refuse(const struct reader *reader, enum column column, const char *why)
{
    return fail(reader->error, EXIT_BAD_INPUT, "%s:%u: %s '%.60s' %s", reader->csv->path,
                csv_line(reader->csv, reader->index), NAMES[column], cell(reader, column), why);
}

static bool read_name(struct reader *reader, enum column column, const char **name)
{
    const char *text = csv_text(reader->csv, reader->index, reader->columns[column]);
    if (!text_equal(text, reader->previous[column])) {
        if (!*text)
            return refuse(reader, column, "is empty; fill it in");
        /* Another tool's units, such as %, are shown as they are. */
        if (column != UNIT && !text_is_name(text))
            return refuse(reader, column, "is not a name; use only letters, digits and _.+/-");
        reader->previous[column] = g_intern_string(text);
        if (column == UNIT) {
            reader->stored = unit_for_storing(text);
            reader->stored.unit = g_intern_string(reader->stored.unit);
        }
    }
    *name = column == UNIT ? reader->stored.unit : reader->previous[column];
    return true;
}

static bool read_number(const struct reader *reader, enum column column, double *value)
{
    return csv_number(&reader->numbers, reader->index, reader->columns[column], value, reader->error);
}

/* A spreadsheet may have rounded the size to 6.71E+07, but it leaves the case's name alone. */
static bool read_bytes(const struct reader *reader, uint64_t *bytes)
{
    const char *text = cell(reader, BYTES);
    uint64_t named = case_name_bytes(cell(reader, CASE));
    double value = 0;
    if (*text && g_ascii_isalpha(text[strlen(text) - 1]) && parse_size(text, bytes))
        value = (double)*bytes;
    else if (*text && !read_number(reader, BYTES, &value))
        return false;
    bool rounded = strpbrk(text, "eE") != NULL;
    if (named && *text) {
        *bytes = named;
        return fabs(value / (double)named - 1) < (rounded ? 0.05 : 0.005) ||
               refuse(reader, BYTES, "is not the size in the 'case' column; correct one of the two");
    }
    if (rounded)
        return refuse(reader, BYTES,
                      "may have been rounded and no 'case' column has the size; write it in full");
    if (value < 0 || value > 9e15 || value != floor(value))
        return refuse(reader, BYTES, "is not a size; write it as 67108864 or 64MiB");
    *bytes = (uint64_t)value;
    return true;
}

static bool read_status(const struct reader *reader, enum status *status)
{
    for (*status = STATUS_OK; *status <= STATUS_FAILED; ++*status)
        if (text_equal_nocase(cell(reader, STATUS), status_name(*status)))
            return true;
    return refuse(reader, STATUS, "is unknown; use ok, skipped or failed");
}

static bool read_repeat(const struct reader *reader, int *repeat)
{
    double value;
    if (!read_number(reader, REPEAT, &value))
        return false;
    if (!(value >= 0 && value <= LIMIT_REPEATS) || value != floor(value))
        return refuse(reader, REPEAT,
                      "is not a whole number up to the limit of " G_STRINGIFY(
                          LIMIT_REPEATS) "; number the repeats from 1");
    *repeat = (int)value;
    return true;
}

static bool read_figures(const struct reader *reader, struct row *row)
{
    const struct {
        enum column column;
        double *value;
    } figures[] = {{SAMPLES, &row->samples}, {MEDIAN, &row->median}, {LEAST, &row->min},
                   {P99, &row->p99},         {MOST, &row->max},      {STEP, &row->step},
                   {GPU_HZ, &row->gpu_hz},   {EMC_HZ, &row->emc_hz}};
    bool is_time = text_equal(row->unit, "ns");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        if (!read_number(reader, figures[i].column, figures[i].value))
            return false;
        if (figures[i].column >= MEDIAN && figures[i].column <= STEP)
            *figures[i].value /= reader->stored.factor;
        if (*figures[i].value < 0 && (is_time || figures[i].column == SAMPLES))
            return refuse(reader, figures[i].column, "is negative; correct it or mark the row failed");
    }
    return !isnan(row->median) ||
           refuse(reader, MEDIAN, "is empty in an ok row; fill it in or mark the row failed");
}

static const char *read_text(const struct reader *reader, enum column column)
{
    const char *text = csv_text(reader->csv, reader->index, reader->columns[column]);
    return *text ? g_intern_string(text) : "";
}

static bool read_row(struct reader *reader, struct row *row)
{
    *row = row_make((struct row_key){0}, NULL, 0);
    struct row_key *key = &row->key;
    row->flags = flags_parse(read_text(reader, FLAGS));
    row->note = read_text(reader, NOTE);
    return read_name(reader, SETTING, &key->setting) && read_name(reader, BENCHMARK, &key->benchmark) &&
           read_name(reader, VARIANT, &key->variant) && read_name(reader, METRIC, &key->metric) &&
           read_name(reader, TIMER, &key->timer) && read_name(reader, UNIT, &row->unit) &&
           read_bytes(reader, &key->bytes) && read_repeat(reader, &row->repeat) &&
           read_status(reader, &row->status) && (row->status != STATUS_OK || read_figures(reader, row));
}

bool rows_parse(const char *path, char *text, row_visitor *visit, void *context, GError **error)
{
    const char *required[MEDIAN + 2] = {NULL};
    memcpy(required, NAMES, (MEDIAN + 1) * sizeof *NAMES);
    g_autoptr(Csv) csv = csv_parse(path, text, required, error);
    struct reader reader = {.csv = csv, .error = error};
    static const char *const numeric[] = {"median", "min",    "p99",   "max",     "step",
                                          "gpu_hz", "emc_hz", "bytes", "samples", NULL};
    if (!csv || !csv_numbers_open(&reader.numbers, csv, numeric, error))
        return false;
    if (csv->torn_line)
        notice("%s:%u: the last row was cut off while it was being written, and is left out", path,
               csv->torn_line);
    for (int column = 0; column < COLUMN_COUNT; column++)
        reader.columns[column] = csv_column(csv, NAMES[column]);
    for (; reader.index < csv->row_count; reader.index++) {
        struct row row;
        if (!read_row(&reader, &row) || !visit(&row, path, csv_line(csv, reader.index), context, error))
            return false;
    }
    return true;
}

bool rows_read(const char *path, row_visitor *visit, void *context, GError **error)
{
    char *text = textfile_read(path, LIMIT_CSV_BYTES, error);
    return text && rows_parse(path, text, visit, context, error);
}
