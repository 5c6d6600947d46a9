#include "store/finished.h"

#include "files/csv.h"
#include "store/row_reader.h"
#include "store/store.h"
#include "util/error.h"
#include "util/text.h"

#include <string.h>

/* Maps the start of each line of finished.csv to its status. */
GHashTable *finished_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static char *key_of(const char *setting, const char *subject, int repeat)
{
    g_autoptr(GString) key = g_string_new(NULL);
    csv_put_text(key, setting);
    return g_strdup_printf("%s%s,%d,", key->str, subject, repeat);
}

bool finished_has(GHashTable *finished, const char *setting, const char *subject, int repeat)
{
    g_autofree char *key = key_of(setting, subject, repeat);
    return g_hash_table_contains(finished, key);
}

bool finished_add(GHashTable *finished, const struct folder *folder, const char *setting, const char *subject,
                  int repeat, bool setting_held, GError **error)
{
    char *key = key_of(setting, subject, repeat);
    const char *status = status_name(setting_held ? STATUS_OK : STATUS_FAILED);
    g_autoptr(GString) line = g_string_new(key);
    g_string_append_printf(line, "%s\n", status);
    g_hash_table_insert(finished, key, (gpointer)status);
    return store_append(folder, "finished.csv", line, error);
}

const char *finished_subject_of(const char *benchmark)
{
    bool is_programs = text_has_word(
        PROGRAM_BENCHMARK " " STAGE_BENCHMARK " " FRAME_BENCHMARK " " KERNEL_BENCHMARK, benchmark);
    return is_programs ? SUBJECT_PROGRAM : SUBJECT_CASES;
}

struct counting {
    GHashTable *counts; /* a key for each subject that has rows, and under no subject the repeat's count */
    GHashTable *finished;
    guint rows_per_repeat;
    bool retry;
};

static bool count_row(const struct row *row, const char *path, unsigned line, void *context, GError **error)
{
    (void)path, (void)line, (void)error;
    const struct counting *counting = context;
    bool held = !g_str_has_prefix(row->note, SETTING_FAILED_NOTE);
    /* A program's kernels were stored first, so a repeat that has all its other rows has them too. */
    if (text_equal(row->key.benchmark, KERNEL_BENCHMARK) || (counting->retry && !held))
        return true;
    const char *subject = finished_subject_of(row->key.benchmark);
    g_hash_table_insert(counting->counts, key_of(row->key.setting, subject, row->repeat), NULL);
    char *key = key_of(row->key.setting, "", row->repeat);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counting->counts, key)) + 1;
    g_hash_table_insert(counting->counts, key, GUINT_TO_POINTER(count));
    for (int i = 0; i < 2 && count == counting->rows_per_repeat; i++) {
        subject = i ? SUBJECT_PROGRAM : SUBJECT_CASES;
        if (finished_has(counting->counts, row->key.setting, subject, row->repeat))
            g_hash_table_insert(counting->finished, key_of(row->key.setting, subject, row->repeat),
                                (gpointer)status_name(held ? STATUS_OK : STATUS_FAILED));
    }
    return true;
}

GHashTable *finished_read(const struct folder *folder, bool retry, guint rows_per_repeat, GError **error)
{
    g_autoptr(GHashTable) finished = finished_new();
    g_autoptr(GString) rows = store_read_own(folder, "repeats.csv", ROW_HEADER, error);
    if (!rows)
        return NULL;
    if (!store_size_bytes(folder, "finished.csv")) {
        g_autoptr(GHashTable) counts = finished_new();
        g_autofree char *path = g_build_filename(folder->path, "repeats.csv", NULL);
        struct counting counting = {counts, finished, rows_per_repeat, retry};
        return rows_parse(path, g_strdup(rows->str), count_row, &counting, error) ? g_steal_pointer(&finished)
                                                                                  : NULL;
    }
    g_autoptr(GString) content = store_read_own(folder, "finished.csv", FINISHED_HEADER, error);
    g_auto(GStrv) lines = text_split(content ? content->str + strlen(FINISHED_HEADER) : NULL, "\n");
    for (char **line = lines; *line; line++) {
        const char *comma = strrchr(*line, ',');
        bool held = comma && text_equal(comma + 1, status_name(STATUS_OK));
        if (comma && (held || !retry))
            g_hash_table_insert(finished, g_strndup(*line, (gsize)(comma + 1 - *line)),
                                (gpointer)status_name(held ? STATUS_OK : STATUS_FAILED));
    }
    return content ? g_steal_pointer(&finished) : NULL;
}

static bool keep_finished(const struct folder *folder, const char *name, const char *header,
                          GHashTable *finished, GError **error)
{
    g_autoptr(GString) content = store_read_own(folder, name, header, error);
    if (!content)
        return false;
    bool has_benchmark = g_str_has_prefix(header, ROW_KEY_HEADER);
    guint repeat_column = has_benchmark ? text_count(ROW_KEY_HEADER, ',') + 1 : 1;
    g_autoptr(GString) kept = g_string_new(header);
    g_auto(GStrv) lines = g_strsplit(content->str + kept->len, "\n", -1);
    for (char **line = lines; *line; line++) {
        /* Only the last column can hold a comma. */
        g_auto(GStrv) cells = g_strsplit(*line, ",", (gint)repeat_column + 2);
        if (g_strv_length(cells) <= repeat_column)
            continue;
        int repeat = (int)MAX(g_ascii_strtoll(cells[repeat_column], NULL, 10), 1);
        /* Telemetry does not say whose it is, and stays if either subject is finished. */
        const char *subject = has_benchmark ? finished_subject_of(cells[1]) : SUBJECT_CASES;
        if (finished_has(finished, cells[0], subject, repeat) ||
            (!has_benchmark && finished_has(finished, cells[0], SUBJECT_PROGRAM, repeat)))
            g_string_append_printf(kept, "%s\n", *line);
    }
    return folder_write(folder, name, kept, error);
}

bool finished_drop_the_rest(const struct folder *folder, GHashTable *finished, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, finished);
    for (gpointer key, status; g_hash_table_iter_next(&iterator, &key, &status);)
        g_ptr_array_add(lines, g_strconcat(key, status, "\n", NULL));
    text_sort(lines);
    g_autofree char *joined = text_join(lines, "", G_MAXUINT);
    g_autoptr(GString) content = g_string_append(g_string_new(FINISHED_HEADER), joined);
    /* This file first, so that it never names a repeat whose rows are gone. */
    return folder_write(folder, "finished.csv", content, error) &&
           keep_finished(folder, "repeats.csv", ROW_HEADER, finished, error) &&
           keep_finished(folder, "samples.csv", SAMPLES_HEADER, finished, error) &&
           keep_finished(folder, "telemetry.csv", TELEMETRY_HEADER, finished, error);
}
