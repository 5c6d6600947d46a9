#include "store/rack_folders.h"

#include "store/run.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/text.h"

enum {
    /* How far under a board's folder a run is looked for. It also ends a circle of links. */
    DEEPEST_RUN = 3
};

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool has_part_of_run(const char *path)
{
    return run_exists(path) || has_file(path, "repeats.csv") || has_file(path, "config.ini");
}

/* Whether a folder at most that many levels under this one passes the test. */
static bool holds(const char *path, bool (*test)(const char *path), int levels)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(path));
    for (int level = 0; level < levels; level++) {
        guint parent_count = folders->len;
        for (guint p = 0; p < parent_count; p++) {
            g_autoptr(GPtrArray) names = folder_list(folders->pdata[p]);
            for (guint i = 0; i < names->len; i++) {
                char *inner = g_build_filename(folders->pdata[p], names->pdata[i], NULL);
                g_ptr_array_add(folders, inner);
                if (test(inner))
                    return true;
            }
        }
        g_ptr_array_remove_range(folders, 0, parent_count);
    }
    return false;
}

/* Folders that programs make for themselves, and that may well be empty or closed to the user. */
static bool is_housekeeping(const char *folder, const char *name)
{
    bool is_of_page = text_equal(name, "plots") && has_file(folder, "report.html");
    return name[0] == '.' || is_of_page || text_has_word("lost+found __MACOSX", name);
}

enum rack_entry rack_entry_at(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (run_exists(path))
        return ENTRY_RUN;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? ENTRY_BROKEN : ENTRY_NONE;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return ENTRY_NONE;
    if (holds(path, run_exists, 1))
        return ENTRY_RUNS;
    if (is_housekeeping(folder, name))
        return ENTRY_NONE;
    /* A folder that cannot be read lists as empty, and may hold a run too. */
    g_autoptr(GPtrArray) names = folder_list(path);
    bool is_broken = !names->len || has_part_of_run(path) || holds(path, has_part_of_run, DEEPEST_RUN);
    return is_broken ? ENTRY_BROKEN : ENTRY_OTHER;
}

static GPtrArray *boards_in(const char *folder)
{
    GPtrArray *names = folder_list(folder);
    for (guint i = names->len; i-- > 0;) {
        enum rack_entry entry = rack_entry_at(folder, names->pdata[i]);
        if (entry == ENTRY_NONE || entry == ENTRY_OTHER)
            g_ptr_array_remove_index(names, i);
    }
    return names;
}

bool rack_folder_exists(const char *path)
{
    if (run_exists(path) || has_file(path, "repeats.csv"))
        return false;
    g_autoptr(GPtrArray) names = boards_in(path);
    return names->len > 0;
}

static bool require_folder_of_baselines(const char *before, const char *after, GError **error)
{
    if (run_exists(before))
        return fail(error, EXIT_BAD_INPUT,
                    "%s is one run and %s a folder of runs; name one of those runs, or for a rack a folder "
                    "that has a baseline under each board's name",
                    before, after);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) folder = g_dir_open(before, 0, &cause);
    return folder || fail(error, EXIT_BAD_INPUT,
                          "%s; name a folder that has a baseline under each board's name, or with no "
                          "baselines use 'jetmark compare %s'",
                          cause->message, after);
}

static bool require_within_limit(const GPtrArray *names, GError **error)
{
    return names->len <= LIMIT_RUNS ||
           fail(error, EXIT_BAD_INPUT, "more than the limit of %d boards; split the rack", LIMIT_RUNS);
}

GPtrArray *rack_board_names(const char *before, const char *after, GError **error)
{
    if (!require_folder_of_baselines(before, after, error))
        return NULL;
    g_autoptr(GPtrArray) names = boards_in(before);
    g_autoptr(GPtrArray) new_names = boards_in(after);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < names->len; i++)
        g_hash_table_add(known, names->pdata[i]);
    for (guint i = 0; i < new_names->len; i++)
        if (!g_hash_table_contains(known, new_names->pdata[i]))
            g_ptr_array_add(names, g_strdup(new_names->pdata[i]));
    if (!require_within_limit(names, error))
        return NULL;
    text_sort(names);
    return g_steal_pointer(&names);
}

GPtrArray *rack_run_paths(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = boards_in(folder);
    if (!require_within_limit(names, error))
        return NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++) {
        char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_ptr_array_add(paths, path);
        if (!run_exists(path)) {
            error_set(error, EXIT_BAD_INPUT, "%s is not a run; put one there, or name the runs one by one",
                      path);
            return NULL;
        }
    }
    return g_steal_pointer(&paths);
}
