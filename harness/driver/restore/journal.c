#include "restore/journal.h"

#include "board/remedy.h"
#include "board/snapshot.h"
#include "board/sysfs.h"
#include "util/error.h"
#include "util/shell.h"
#include "util/text.h"

#include <sys/stat.h>
#include <unistd.h>

#define HEAD "journal"
#define FIELD(name)                           \
    {                                         \
#name, offsetof(struct journal, name) \
    }

struct field {
    const char *key;
    size_t offset;
};

static const struct field TEXTS[] = {FIELD(run), FIELD(program), FIELD(user), FIELD(boot_id)};
static const struct field NUMBERS[] = {FIELD(home_mode), FIELD(boots), FIELD(most_boots),
                                       FIELD(reboot_announced)};

static char *boot_id(void)
{
    char *id = sysfs_text("/proc/sys/kernel/random/boot_id");
    return id ? id : g_strdup("");
}

/* With no id to go by, an announced reboot is taken to have happened: counting one too many is safe. */
bool journal_is_from_earlier_boot(const struct journal *journal)
{
    g_autofree char *id = boot_id();
    return *id ? !text_equal(id, journal->boot_id) : journal->reboot_announced;
}

struct journal *journal_new(void)
{
    struct journal *journal = g_new0(struct journal, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTS); i++)
        G_STRUCT_MEMBER(char *, journal, TEXTS[i].offset) = g_strdup("");
    return journal;
}

void journal_free(struct journal *journal)
{
    if (!journal)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTS); i++)
        g_free(G_STRUCT_MEMBER(char *, journal, TEXTS[i].offset));
    dictionary_free(journal->found);
    dictionary_free(journal->step);
    g_free(journal);
}

static bool check_trust(const char *path, GError **error)
{
    struct stat info;
    g_autoptr(GString) quoted = g_string_new(NULL);
    shell_append(quoted, path);
    if (lstat(path, &info) == 0 && S_ISLNK(info.st_mode))
        return fail(error, EXIT_INCOMPLETE, "%s is a link, so it is not trusted; remove it", path);
    return (lstat(path, &info) == 0 && (info.st_uid == 0 || info.st_uid == geteuid()) &&
            !(info.st_mode & (S_IWGRP | S_IWOTH))) ||
           fail(error, EXIT_INCOMPLETE,
                "others can write to %s, so it is not trusted. Look it over, then:\n"
                "  %schown root %s && %schmod go-w %s",
                path, remedy_sudo(), quoted->str, remedy_sudo(), quoted->str);
}

struct folder *journal_folder(GError **error)
{
    g_autofree char *path = sysfs_path(STATE_FOLDER);
    g_autoptr(Folder) folder = folder_open(path, FOLDER_STATE, error);
    return folder && check_trust(path, error) ? g_steal_pointer(&folder) : NULL;
}

static struct dictionary *read_snapshot(GKeyFile *file, const char *group, bool *sound)
{
    g_auto(GStrv) paths = g_key_file_get_keys(file, group, NULL, NULL);
    struct dictionary *snapshot = paths ? dictionary_new() : NULL;
    for (char **path = paths; path && *path; path++) {
        g_autofree char *value = g_key_file_get_value(file, group, *path, NULL);
        *sound &= snapshot_may_hold(*path, value);
        dictionary_set(snapshot, *path, value);
    }
    if (snapshot)
        snapshot_upgrade(snapshot);
    return snapshot;
}

static struct journal *parse(GKeyFile *file)
{
    g_autoptr(Journal) journal = journal_new();
    bool sound = g_key_file_has_group(file, "end");
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTS); i++) {
        g_autofree char *escaped = g_key_file_get_value(file, HEAD, TEXTS[i].key, NULL);
        g_autofree char *text = escaped ? g_uri_unescape_string(escaped, NULL) : NULL;
        text_assign(G_STRUCT_MEMBER_P(journal, TEXTS[i].offset), text);
        sound &= text != NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(NUMBERS); i++) {
        g_autoptr(GError) cause = NULL;
        G_STRUCT_MEMBER(int64_t, journal, NUMBERS[i].offset) =
            g_key_file_get_int64(file, HEAD, NUMBERS[i].key, &cause);
        sound &= !cause;
    }
    journal->found = read_snapshot(file, "found", &sound);
    journal->step = read_snapshot(file, "step", &sound);
    return sound && journal->found ? g_steal_pointer(&journal) : NULL;
}

struct journal *journal_load(const char *file, GError **error)
{
    g_autofree char *folder = sysfs_path(STATE_FOLDER);
    g_autofree char *path = g_build_filename(folder, file, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) || !check_trust(folder, error) || !check_trust(path, error))
        return NULL;
    g_autoptr(GKeyFile) content = g_key_file_new();
    struct journal *journal =
        g_key_file_load_from_file(content, path, G_KEY_FILE_NONE, NULL) ? parse(content) : NULL;
    if (!journal)
        error_set(
            error, EXIT_INCOMPLETE,
            "%s is damaged; set the mode with nvpmodel, reboot to free the clocks, and remove that file",
            path);
    return journal;
}

static void put_snapshot(GString *out, const char *group, const struct dictionary *snapshot)
{
    if (snapshot)
        g_string_append_printf(out, "\n[%s]\n", group);
    for (guint i = 0; snapshot && i < snapshot->keys->len; i++)
        g_string_append_printf(out, "%s=%s\n", (char *)snapshot->keys->pdata[i],
                               dictionary_get(snapshot, snapshot->keys->pdata[i]));
}

bool journal_save(struct journal *journal, const char *file, GError **error)
{
    g_free(journal->boot_id);
    journal->boot_id = boot_id();
    g_autoptr(GString) out =
        g_string_new("# 'sudo jetmark restore' goes back to home_mode and [found].\n[" HEAD "]\n");
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTS); i++) {
        g_autofree char *escaped =
            g_uri_escape_string(G_STRUCT_MEMBER(char *, journal, TEXTS[i].offset), "/", FALSE);
        g_string_append_printf(out, "%s=%s\n", TEXTS[i].key, escaped);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(NUMBERS); i++)
        g_string_append_printf(out, "%s=%" G_GINT64_FORMAT "\n", NUMBERS[i].key,
                               G_STRUCT_MEMBER(int64_t, journal, NUMBERS[i].offset));
    put_snapshot(out, "found", journal->found);
    put_snapshot(out, "step", journal->step);
    g_string_append(out, "\n[end]\n");
    g_autoptr(Folder) folder = journal_folder(error);
    return folder && folder_write(folder, file, out, error);
}

bool journal_remove(const char *file, GError **error)
{
    g_autoptr(Folder) folder = journal_folder(error);
    return folder && folder_remove(folder, file, error);
}
