#include "monitor/unit_cgroup.h"

#include "board/sysfs.h"
#include "util/folder.h"
#include "util/text.h"

#include <stdlib.h>

/* An array of paths. Links are passed over, so that none leads out of the sysroot or round in a circle. */
static GPtrArray *cgroups_in(const char *folder)
{
    GPtrArray *cgroups = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = folder_list(folder);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            g_ptr_array_add(cgroups, g_steal_pointer(&path));
    }
    return cgroups;
}

/* The nearest to the top, so that the system's unit goes before a user's of the same name. */
static char *find_below(const char *top, const char *unit)
{
    g_autoptr(GPtrArray) queue = cgroups_in(top);
    for (guint i = 0; i < queue->len; i++) {
        g_autofree char *name = g_path_get_basename(queue->pdata[i]);
        if (text_equal(name, unit))
            return g_strdup(queue->pdata[i]);
        g_autoptr(GPtrArray) inner = cgroups_in(queue->pdata[i]);
        for (guint k = 0; k < inner->len; k++)
            g_ptr_array_add(queue, g_strdup(inner->pdata[k]));
    }
    return NULL;
}

char *unit_cgroup_find(const char *name)
{
    /* With cgroup v1, systemd has a hierarchy of its own, and the others need not follow its units. */
    const char *v1 = "/sys/fs/cgroup/systemd";
    g_autofree char *top = sysfs_path(sysfs_exists(v1) ? v1 : "/sys/fs/cgroup");
    bool has_type = g_regex_match_simple("\\.(service|scope|slice)$", name, 0, 0);
    g_autofree char *unit = g_strconcat(name, has_type ? "" : ".service", NULL);
    return find_below(top, unit);
}

void unit_cgroup_add_pids(const char *folder, GHashTable *pids)
{
    g_autofree char *path = g_build_filename(folder, "cgroup.procs", NULL);
    g_autofree char *content = NULL;
    if (!g_file_get_contents(path, &content, NULL, NULL))
        return;
    g_auto(GStrv) lines = text_split(content, "\n");
    for (char **line = lines; *line; line++)
        g_hash_table_add(pids, GINT_TO_POINTER(strtol(*line, NULL, 10)));
    g_autoptr(GPtrArray) inner = cgroups_in(folder);
    for (guint i = 0; i < inner->len; i++)
        unit_cgroup_add_pids(inner->pdata[i], pids);
}
