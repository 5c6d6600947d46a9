#include "cli/commands.h"

#include "publish/baseline.h"
#include "publish/index.h"
#include "report/run_report.h"
#include "util/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* The page holds them all, and `jetmark report` draws them again. */
static void drop_loose_plots(const struct folder *folder)
{
    g_autoptr(Folder) plots = folder_open_inside(folder, "plots", NULL);
    g_autoptr(GPtrArray) names = plots ? folder_list(plots->path) : g_ptr_array_new();
    for (guint i = 0; plots && i < names->len; i++)
        unlinkat(plots->fd, names->pdata[i], 0);
    unlinkat(folder->fd, "plots", AT_REMOVEDIR);
}

enum exit_status command_publish(const struct invocation *invocation, GError **error)
{
    g_autoptr(Run) run = run_load(invocation->operands[0], error);
    if (!run || !baseline_check_fit(run, error))
        return EXIT_BAD_INPUT;
    const char *named = invocation_value(invocation, OPTION_OUTPUT);
    g_autofree char *name = baseline_name(run);
    g_autofree char *named_base = named ? g_path_get_basename(named) : NULL;
    bool names_collection = !named || text_equal(named_base, "baselines");
    g_autofree char *path = names_collection
                                ? g_build_filename(named ? named : "results/baselines", name, NULL)
                                : g_strdup(named);
    g_autoptr(Folder) folder = folder_open(path, FOLDER_FRESH, error);
    g_autoptr(Run) baseline = folder && baseline_write(run, folder, error) ? run_load(path, error) : NULL;
    if (!baseline || !run_report_page(baseline, &(struct page_options){folder}, error))
        return EXIT_INCOMPLETE;
    drop_loose_plots(folder);
    g_autoptr(Document) summary = document_new(FORMAT_MARKDOWN);
    index_summary(summary, baseline);
    g_autoptr(GString) markdown = document_render(summary);
    if (!folder_write(folder, "summary.md", markdown, error))
        return EXIT_INCOMPLETE;
    g_autoptr(Document) document = document_for_stdout(FORMAT_TEXT);
    document_text(document, "Published as %s. Read its run.csv once before you share it.", path);
    if (facts_has(baseline->facts, FACT_MARKS))
        document_text(document, "It is marked: %s.", facts_get(baseline->facts, FACT_MARKS));
    g_autofree char *real_path = realpath(path, NULL);
    g_autofree char *parent = g_path_get_dirname(real_path);
    if (g_str_has_suffix(parent, "/baselines"))
        index_redraw(parent, path, document, error);
    document_text(document, "%s/summary.md has a few lines to paste in a forum.", path);
    document_print(document, error);
    return EXIT_DONE;
}
