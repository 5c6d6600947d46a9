#include "store/store.h"

#include "files/csv.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/text.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static bool store_text(const struct folder *folder, const char *name, const char *text, GError **error)
{
    g_autoptr(GString) content = g_string_new(text);
    return folder_write(folder, name, content, error);
}

bool store_facts(const struct folder *folder, const struct facts *facts, GError **error)
{
    g_autoptr(GString) out = g_string_new("key,value\n");
    for (guint i = 0; i < facts->by_key->keys->len; i++) {
        csv_put_text(out, facts->by_key->keys->pdata[i]);
        csv_put_text(out, dictionary_get(facts->by_key, facts->by_key->keys->pdata[i]));
        csv_end_row(out);
    }
    return folder_write(folder, "run.csv", out, error);
}

/* run.csv comes last: a folder that has one has the rest. */
bool store_begin(const struct folder *folder, const struct facts *facts, const GString *config,
                 GError **error)
{
    return folder_write(folder, "config.ini", config, error) &&
           store_text(folder, "repeats.csv", ROW_HEADER, error) &&
           store_text(folder, "settings.csv", SETTINGS_HEADER, error) &&
           store_text(folder, "telemetry.csv", TELEMETRY_HEADER, error) &&
           store_text(folder, "samples.csv", SAMPLES_HEADER, error) &&
           store_text(folder, "finished.csv", FINISHED_HEADER, error) && store_facts(folder, facts, error);
}

uint64_t store_size_bytes(const struct folder *folder, const char *name)
{
    struct stat info;
    return fstatat(folder->fd, name, &info, AT_SYMLINK_NOFOLLOW) == 0 ? (uint64_t)info.st_size : 0;
}

bool store_append(const struct folder *folder, const char *name, const GString *lines, GError **error)
{
    if (store_size_bytes(folder, name) + lines->len > LIMIT_CSV_BYTES)
        return fail(error, EXIT_INCOMPLETE, "%s/%s is full at %d MiB; measure the rest as a new run",
                    folder->path, name, LIMIT_CSV_BYTES >> 20);
    return folder_append(folder, name, lines, error);
}

bool store_append_optional(const struct folder *folder, const char *name, const GString *lines,
                           GError **error)
{
    /* Even of the shortest lines, this is fewer than a reader takes. */
    const uint64_t most_bytes = (uint64_t)LIMIT_LINES * 30;
    return !lines->len || store_size_bytes(folder, name) + lines->len > most_bytes ||
           folder_append(folder, name, lines, error);
}

/* A file that an earlier version began gets the columns that were added since, empty. */
static void add_new_columns(GString *content, const char *header)
{
    static const struct {
        const char *header;
        const char *added;
    } additions[] = {{ROW_HEADER, "gpu_hz,emc_hz,"},
                     {SETTINGS_HEADER, "dla_hz,over_current_per_s,limits,"},
                     {SETTINGS_HEADER, "over_current_per_s,limits,"}};
    for (size_t i = 0; i < G_N_ELEMENTS(additions); i++) {
        g_auto(GStrv) ends = g_strsplit(additions[i].header, additions[i].added, 2);
        g_autofree char *old_header = g_strjoinv("", ends);
        if (!text_equal(header, additions[i].header) || !g_str_has_prefix(content->str, old_header))
            continue;
        g_autofree char *pattern = g_strdup_printf("^(?:[^,\\n]*,){%u}", text_count(ends[0], ','));
        g_autofree char *replacement =
            g_strdup_printf("\\0%.*s", (int)text_count(additions[i].added, ','), ",,,,");
        g_autoptr(GRegex) place = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
        g_autofree char *rows =
            g_regex_replace(place, content->str + strlen(old_header), -1, 0, replacement, 0, NULL);
        g_string_append(g_string_assign(content, header), rows);
    }
}

GString *store_read_own(const struct folder *folder, const char *name, const char *header, GError **error)
{
    g_autoptr(GString) content = folder_read(folder, name, LIMIT_CSV_BYTES, error);
    if (content)
        add_new_columns(content, header);
    if (content && !g_str_has_prefix(content->str, header)) {
        error_set(error, EXIT_BAD_INPUT,
                  "%s/%s was saved by another program, so jetmark cannot add to it; start a new run",
                  folder->path, name);
        return NULL;
    }
    /* A power cut can leave half a line, or a tail of NULs. */
    if (content)
        g_string_truncate(content, (gsize)(strrchr(content->str, '\n') + 1 - content->str));
    return g_steal_pointer(&content);
}

bool store_setting(const struct folder *folder, const char *setting, const GString *row, GError **error)
{
    g_autoptr(GString) content = store_read_own(folder, "settings.csv", SETTINGS_HEADER, error);
    if (!content)
        return false;
    g_autofree char *start = g_strconcat("\n", setting, ",", NULL);
    const char *old = strstr(content->str, start);
    if (old)
        g_string_erase(content, old - content->str, strchr(old + 1, '\n') - old);
    return folder_write(folder, "settings.csv", g_string_append(content, row->str), error);
}
