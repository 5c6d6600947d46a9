#include "run/record.h"

#include "plan/config.h"
#include "store/finished.h"
#include "store/store.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONG_NOTE_BYTES = 100, /* a longer one, such as a kernel's full name, is stored once for its series */
    LONGEST_NOTE_BYTES = 4000,
    LONGEST_TIGHT_NOTE_BYTES = 24 /* once repeats.csv is on its way to the size that can be read back */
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
    if (run_exists(path)) {
        record->folder = folder_open(path, FOLDER_EXISTING, error);
        if (!record->folder)
            return NULL;
        if (!only_a_look && !folder_lock(record->folder, error))
            return NULL;
    }
    g_autoptr(Facts) stored = run_load_facts(path, error);
    if (!stored)
        return NULL;
    facts_merge(record->run->facts, stored);
    return g_steal_pointer(&record);
}

void record_free(struct record *record)
{
    g_free(record->path);
    folder_close(record->folder);
    run_free(record->run);
    g_hash_table_unref(record->finished);
    g_free(record);
}

/* Drops the unfinished repeats from the folder, and loads the rest. */
static bool begin_resumed(struct record *record, GError **error)
{
    facts_set(record->run->facts, FACT_STATE, "running");
    if (!finished_drop_the_rest(record->folder, record->finished, error) ||
        !record_store_facts(record, error))
        return false;
    struct run *run = run_load(record->path, error);
    if (!run)
        return false;
    run_free(record->run);
    record->run = run;
    return true;
}

static bool begin_new(struct record *record, const GString *config, GError **error)
{
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, config->str, -1);
    facts_set(record->run->facts, FACT_CONFIG_SHA256, checksum);
    g_autoptr(Folder) folder = folder_open(record->path, FOLDER_FRESH, error);
    if (!folder || !folder_lock(folder, error))
        return false;
    /* Two runs that start together both find the folder empty, so it is looked at again under the lock. */
    if (run_exists(record->path))
        return fail(error, EXIT_BAD_INPUT, "%s already exists; name a new folder with -o", record->path);
    record->folder = g_steal_pointer(&folder);
    return store_begin(record->folder, record->run->facts, config, error);
}

bool record_begin(struct record *record, const GString *config, GError **error)
{
    return record->is_resumed ? begin_resumed(record, error) : begin_new(record, config, error);
}

bool record_store_facts(struct record *record, GError **error)
{
    return store_facts(record->folder, record->run->facts, error);
}

/* A good row leaves out a long note if its series has had an earlier repeat to carry it. */
static const char *note_to_store(const struct record *record, const struct row *row, size_t most_bytes)
{
    const struct series *earlier = run_series(record->run, row->key);
    bool is_long = strlen(row->note) > LONG_NOTE_BYTES;
    if (is_long && row->status == STATUS_OK && earlier && earlier->status >= row->status)
        return "";
    g_autofree char *note = text_shorten(row->note, most_bytes);
    return g_intern_string(note);
}

bool record_store_rows(struct record *record, GArray *rows, const GString *samples, GError **error)
{
    bool is_tight = store_size_bytes(record->folder, "repeats.csv") > LIMIT_CSV_BYTES / 4;
    size_t most_note_bytes = is_tight ? LONGEST_TIGHT_NOTE_BYTES : LONGEST_NOTE_BYTES;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++) {
        struct row *row = &g_array_index(rows, struct row, i);
        row->note = note_to_store(record, row, most_note_bytes);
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
