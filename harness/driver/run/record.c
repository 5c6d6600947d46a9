#include "run/record.h"

#include "plan/config.h"
#include "store/finished.h"
#include "store/store.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* A longer note, such as a kernel's full name, is stored with a series' first repeat alone. */
enum {
    LONG_NOTE_BYTES = 100,
    SHORTEST_NOTE_BYTES = 24,
    LONGEST_NOTE_BYTES = 4000
};

char *record_identity(const char *run)
{
    char *real = realpath(run, NULL);
    return real ? real : g_strdup(run);
}

struct record *record_new(const char *path)
{
    struct record *record = g_new(struct record, 1);
    *record = (struct record){
        .path = g_strdup(path), .run = run_new(path, facts_new()), .finished = finished_new()};
    return record;
}

struct record *record_take_up(const char *path, bool only_a_look, GError **error)
{
    g_autoptr(Record) record = record_new(path);
    record->is_resumed = true;
    if (run_exists(path) && (!(record->folder = folder_open(path, FOLDER_EXISTING, error)) ||
                             (!only_a_look && !folder_lock(record->folder, error))))
        return NULL;
    g_autoptr(Facts) stored = run_load_facts(path, error);
    if (stored)
        facts_merge(record->run->facts, stored);
    return stored ? g_steal_pointer(&record) : NULL;
}

void record_free(struct record *record)
{
    g_free(record->path);
    folder_close(record->folder);
    run_free(record->run);
    g_hash_table_unref(record->finished);
    g_free(record);
}

static bool go_on(struct record *record, GError **error)
{
    facts_set(record->run->facts, FACT_STATE, "running");
    struct run *run =
        finished_drop_the_rest(record->folder, record->finished, error) && record_store_facts(record, error)
            ? run_load(record->path, error)
            : NULL;
    if (run) {
        run_free(record->run);
        record->run = run;
    }
    return run != NULL;
}

bool record_begin(struct record *record, const GString *config, GError **error)
{
    if (record->is_resumed)
        return go_on(record, error);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, config->str, -1);
    facts_set(record->run->facts, FACT_CONFIG_SHA256, checksum);
    g_autoptr(Folder) folder = folder_open(record->path, FOLDER_FRESH, error);
    /* Two runs that start together both find it empty. */
    if (!folder || !folder_lock(folder, error) ||
        (run_exists(record->path) &&
         !fail(error, EXIT_BAD_INPUT, "%s already exists; name a new folder with -o", record->path)))
        return false;
    record->folder = g_steal_pointer(&folder);
    return store_begin(record->folder, record->run->facts, config, error);
}

bool record_store_facts(struct record *record, GError **error)
{
    return store_facts(record->folder, record->run->facts, error);
}

bool record_store_rows(struct record *record, GArray *rows, const GString *samples, GError **error)
{
    bool is_tight = store_size_bytes(record->folder, "repeats.csv") > LIMIT_CSV_BYTES / 4;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++) {
        struct row *row = &g_array_index(rows, struct row, i);
        g_autofree char *note = text_shorten(row->note, is_tight ? SHORTEST_NOTE_BYTES : LONGEST_NOTE_BYTES);
        const struct series *known = run_series(record->run, row->key);
        bool is_said = known && known->status >= row->status && strlen(row->note) > LONG_NOTE_BYTES &&
                       row->status == STATUS_OK;
        row->note = is_said ? "" : g_intern_string(note);
        struct series *series = run_add_row(record->run, row, error);
        if (!series)
            return false;
        series_summarise(series);
        row_put(lines, row);
    }
    return store_append_optional(record->folder, "samples.csv", samples, error) &&
           store_append(record->folder, "repeats.csv", lines, error);
}

bool record_store_conditions(struct record *record, const struct setting *setting,
                             const struct conditions *conditions, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    conditions_put(line, setting, conditions);
    struct result *result = run_result(record->run, setting->name);
    if (result)
        result->conditions = *conditions;
    return store_setting(record->folder, setting->name, line, error);
}
