#include "cli/commands.h"
#include "publish/export.h"
#include "store/collection.h"
#include "util/folder.h"
#include "util/text.h"

#include <errno.h>
#include <stdio.h>

static const struct target {
    const char *format;
    const char *file;
    void (*append)(const struct run *run, GString *out);
} TARGETS[] = {{"csv", "history.csv", export_csv},
               {"bencher", "bencher.json", export_bencher},
               {"github", "smaller-is-better.json", export_github_smaller},
               {"github", "bigger-is-better.json", export_github_bigger},
               {"prometheus", "jetmark.prom", export_prometheus}};

static GString *content_of(const struct target *target, const GPtrArray *paths, GError **error)
{
    bool is_history = target->append == export_csv;
    g_autoptr(GString) out = g_string_new(is_history ? EXPORT_CSV_HEADER : "");
    for (guint i = is_history ? 0 : paths->len - 1; i < paths->len; i++) {
        g_autoptr(Run) run = run_load(paths->pdata[i], error);
        if (!run)
            return NULL;
        if (!is_history && target->append != export_github_bigger && export_count_invalid(run))
            notice("%u rows of %s are left out, since they are not valid; 'jetmark report' says why",
                   export_count_invalid(run), run->path);
        target->append(run, out);
    }
    return g_steal_pointer(&out);
}

enum exit_status command_export(const struct invocation *invocation, GError **error)
{
    const char *format = invocation_value(invocation, OPTION_TO);
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    for (size_t i = 0; format && i < G_N_ELEMENTS(TARGETS); i++)
        if (text_equal_nocase(format, TARGETS[i].format))
            g_ptr_array_add(targets, (gpointer)&TARGETS[i]);
    if (!targets->len)
        error_set(error, EXIT_BAD_INPUT, "say what to export to: --to csv, bencher, github or prometheus");
    g_autoptr(GPtrArray) paths =
        *error ? NULL : collection_paths((const char *const *)invocation->operands, NULL, error);
    if (!paths)
        return EXIT_BAD_INPUT;
    if (paths->len > 1 && !text_equal_nocase(format, "csv"))
        notice("that format holds one run, so this is the newest, %s", (char *)paths->pdata[paths->len - 1]);
    const char *named = invocation_value(invocation, OPTION_OUTPUT);
    g_autofree char *path = named ? g_strdup(named) : targets->len > 1 ? folder_fresh_path("export") : NULL;
    for (guint i = 0; i < targets->len && !*error; i++) {
        const struct target *target = targets->pdata[i];
        g_autoptr(GString) content = content_of(target, paths, error);
        g_autoptr(Folder) folder = content && path ? folder_open(path, FOLDER_ANY, error) : NULL;
        if (folder && folder_write_derived(folder, target->file, content, error))
            printf("%s/%s\n", path, target->file);
        else if (content && !path && (fputs(content->str, stdout) < 0 || fflush(stdout) != 0))
            error_set(error, EXIT_INCOMPLETE, "cannot write to standard output: %s", g_strerror(errno));
    }
    return EXIT_DONE;
}
