#include "store/run.h"

#include "store/row_reader.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool run_exists(const char *path)
{
    g_autofree char *file = g_build_filename(path, "run.csv", NULL);
    return g_file_test(file, G_FILE_TEST_EXISTS);
}

static bool check_facts(const struct facts *facts, const char *file, GError **error)
{
    double format = facts_number(facts, FACT_FORMAT);
    if (format > RUN_FORMAT)
        return fail(error, EXIT_BAD_INPUT,
                    "%s: format %s is newer than this jetmark, which reads %d; update jetmark", file,
                    facts_get(facts, FACT_FORMAT), RUN_FORMAT);
    if (format != RUN_FORMAT)
        return fail(error, EXIT_BAD_INPUT, "%s: the format is '%s'; it needs a row 'format,%d'", file,
                    facts_get(facts, FACT_FORMAT), RUN_FORMAT);
    return facts_has(facts, FACT_BOARD) ||
           fail(error, EXIT_BAD_INPUT, "%s: no board is named; add a row such as 'board,p3767-0005'", file);
}

struct facts *run_load_facts(const char *path, GError **error)
{
    if (!run_exists(path)) {
        error_set(error, EXIT_BAD_INPUT,
                  "%s is not a run: it has no run.csv; name a folder that 'jetmark run' wrote", path);
        return NULL;
    }
    g_autofree char *file = g_build_filename(path, "run.csv", NULL);
    g_autoptr(Csv) csv = csv_read(file, (const char *[]){"key", "value", NULL}, error);
    if (!csv)
        return NULL;
    g_autoptr(Facts) facts = facts_new();
    int key_column = csv_column(csv, "key");
    int value_column = csv_column(csv, "value");
    for (guint row = 0; row < csv->row_count; row++) {
        g_autofree char *key = g_ascii_strdown(csv_text(csv, row, key_column), -1);
        if (*key && dictionary_contains(facts->by_key, key)) {
            error_set(error, EXIT_BAD_INPUT, "%s:%u: duplicate key '%s'; keep one of the two", file,
                      csv_line(csv, row), key);
            return NULL;
        }
        /* A row with no key says nothing that can be asked for. */
        if (*key)
            dictionary_set(facts->by_key, key, csv_text(csv, row, value_column));
    }
    return check_facts(facts, file, error) ? g_steal_pointer(&facts) : NULL;
}

static void result_free(gpointer data)
{
    g_ptr_array_unref(((struct result *)data)->series);
    g_free(data);
}

/* The format defines a setting's name as MODE/CLOCKS. This is the one place where it is taken apart. */
static struct result *result_new(const struct run *run, const char *setting)
{
    const char *slash = strrchr(setting, '/');
    g_autofree char *mode = g_strndup(setting, slash ? (gsize)(slash - setting) : 0);
    enum clocking clocking = CLOCKS_FOUND;
    while (slash && clocking < CLOCKS_FIXED && !text_equal(slash + 1, CLOCKING_WORDS[clocking]))
        clocking++;
    struct result *result = g_new(struct result, 1);
    *result = (struct result){
        run, setting, g_intern_string(mode), clocking, setting, conditions_unknown(), g_ptr_array_new()};
    return result;
}

struct result *run_result(const struct run *run, const char *setting)
{
    for (guint i = run->results->len; i-- > 0;)
        if (((struct result *)run->results->pdata[i])->setting == setting)
            return run->results->pdata[i];
    return NULL;
}

const char *series_rail(const struct series *series)
{
    if (g_str_has_prefix(series->note, RAIL_NOTE))
        return series->note + strlen(RAIL_NOTE);
    return facts_get(series->result->run->facts, FACT_POWER_TOTAL);
}

bool result_is_unlocked(const struct result *result)
{
    const char *found_locked = facts_get(result->run->facts, FACT_CLOCKS_LOCKED);
    return result->clocking == CLOCKS_DYNAMIC ||
           (result->clocking == CLOCKS_FOUND && *found_locked && !strstr(found_locked, "gpu"));
}

const struct series *run_series(const struct run *run, struct row_key key)
{
    return g_hash_table_lookup(run->by_key, &key);
}

static struct series *series_for(struct run *run, const struct row *row)
{
    struct series *series = g_hash_table_lookup(run->by_key, &row->key);
    if (series)
        return series;
    struct result *result = run_result(run, row->key.setting);
    if (!result)
        g_ptr_array_add(run->results, result = result_new(run, row->key.setting));
    series = series_new(row);
    series->result = result;
    series->stopped_by_data = facts_number(run->facts, FACT_PRECISION) > 0;
    g_ptr_array_add(result->series, series);
    g_ptr_array_add(run->series, series);
    g_hash_table_add(run->by_key, series);
    return series;
}

struct series *run_add_row(struct run *run, const struct row *row, GError **error)
{
    struct series *series = series_for(run, row);
    if (run->results->len > LIMIT_SETTINGS)
        error_set(error, EXIT_BAD_INPUT, "more than the limit of %d settings; split the run", LIMIT_SETTINGS);
    else if (series->unit != row->unit)
        error_set(error, EXIT_BAD_INPUT, "%s %s is in '%s' here and '%s' above; use one unit",
                  series->case_name, row->key.metric, row->unit, series->unit);
    else if (!series_add(series, row))
        error_set(error, EXIT_BAD_INPUT, "duplicate row for repeat %d of %s %s (%s); keep one of the two",
                  row->repeat, series->case_name, row->key.metric, row->key.timer);
    else
        return series;
    return NULL;
}

static bool take_row(const struct row *row, const char *path, unsigned line, void *run, GError **error)
{
    if (run_add_row(run, row, error))
        return true;
    g_prefix_error(error, "%s:%u: ", path, line);
    return false;
}

/* A flag of any repeat flags the series, but a kernel is minor only if it is so in most. */
static void settle_minor(const struct run *run, struct series *series)
{
    if (!flags_has(series->flags, FLAG_MINOR))
        return;
    struct row_key key = series->key;
    key.metric = g_intern_static_string("share");
    const struct series *share = run_series(run, key);
    if (share && share->median >= MINOR_PERCENT)
        flags_remove(&series->flags, FLAG_MINOR);
}

static void load_conditions(struct run *run)
{
    g_autoptr(SideFile) file = conditions_file(run->path);
    for (guint row = 0; file && row < file->csv->row_count; row++) {
        struct result *result = run_result(run, g_intern_string(side_file_text(file, row, "setting")));
        if (result)
            result->conditions = conditions_read(file, row);
    }
}

struct flags result_disturbances(const struct result *result)
{
    struct flags flags = result->conditions.flags;
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *series = result->series->pdata[i];
        flags_merge(&flags, flags_weighing(series->flags, FOR_HEALTH, WEIGHT_RESERVATION));
    }
    return flags;
}

struct run *run_new(const char *path, struct facts *facts)
{
    g_autofree char *real_path = realpath(path, NULL);
    struct run *run = g_new(struct run, 1);
    *run = (struct run){.path = g_strdup(path),
                        .name = g_path_get_basename(real_path ? real_path : path),
                        .facts = facts,
                        .results = g_ptr_array_new_with_free_func(result_free),
                        .series = g_ptr_array_new_with_free_func(series_free),
                        .by_key = g_hash_table_new(row_key_hash, row_key_equal)};
    return run;
}

struct run *run_load(const char *path, GError **error)
{
    g_autoptr(Run) run = run_new(path, run_load_facts(path, error));
    g_autofree char *file = g_build_filename(path, "repeats.csv", NULL);
    if (!run->facts || !rows_read(file, take_row, run, error))
        return NULL;
    for (guint i = 0; i < run->series->len; i++)
        series_summarise(run->series->pdata[i]);
    for (guint i = 0; i < run->series->len; i++)
        settle_minor(run, run->series->pdata[i]);
    load_conditions(run);
    return g_steal_pointer(&run);
}

void run_drop_series(struct run *run)
{
    for (guint i = 0; i < run->results->len; i++) {
        struct result *result = run->results->pdata[i];
        result->conditions.flags = result_disturbances(result);
        g_ptr_array_set_size(result->series, 0);
    }
    g_hash_table_remove_all(run->by_key);
    g_ptr_array_set_size(run->series, 0);
}

void run_free(struct run *run)
{
    if (!run)
        return;
    g_free(run->path);
    g_free(run->name);
    facts_free(run->facts);
    g_hash_table_unref(run->by_key);
    g_ptr_array_unref(run->series);
    g_ptr_array_unref(run->results);
    g_free(run);
}

bool run_is_unfinished(const struct run *run)
{
    const char *state = facts_get(run->facts, FACT_STATE);
    return *state && !text_equal_nocase(state, "complete");
}

guint run_count(const struct run *run, enum status status)
{
    guint count = 0;
    for (guint i = 0; i < run->series->len; i++)
        count += ((const struct series *)run->series->pdata[i])->status == status;
    return count;
}

bool result_used_a_dla(const struct result *result)
{
    return result->conditions.dla_hz > 0;
}

bool run_is_of_a_log(const struct run *run)
{
    return text_equal(facts_get(run->facts, FACT_MADE_BY), MADE_BY_REPORT);
}
