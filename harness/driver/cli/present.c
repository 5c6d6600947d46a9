#include "cli/present.h"

#include "report/run_report.h"
#include "util/error.h"

struct page_options present_page_options(const struct invocation *invocation, const struct folder *output)
{
    return (struct page_options){output, invocation->values[OPTION_PLOT],
                                 invocation_has(invocation, OPTION_PNG)};
}

bool present_run(struct document *document, const struct run *run, const struct folder *output,
                 const struct invocation *invocation, GError **error)
{
    struct page_options options = present_page_options(invocation, output);
    bool written = run_report_page(run, &options, error);
    run_report_summary(document, run);
    if (written)
        present_page_path(document, output);
    return written;
}

bool present_require_no_run(const char *page_path, GError **error)
{
    return !run_exists(page_path) ||
           fail(error, EXIT_BAD_INPUT,
                "%s is a run, whose own report would be overwritten; name another folder with -o", page_path);
}

struct folder *present_page_folder(const struct invocation *invocation, const char *name, GError **error)
{
    const char *named = invocation_value(invocation, OPTION_OUTPUT);
    g_autofree char *path = named ? g_strdup(named) : folder_fresh_path(name);
    return present_require_no_run(path, error) ? folder_open(path, FOLDER_ANY, error) : NULL;
}

void present_page_path(struct document *document, const struct folder *output)
{
    g_autofree char *page = g_build_filename(output->path, "report.html", NULL);
    document_text(document, "Report: %s", page);
}

void present_failures(const struct run *run, GError **error)
{
    if (run_count(run, STATUS_FAILED))
        error_set(error, EXIT_INCOMPLETE, "%u of %u rows failed; their notes in %s/summary.csv say why",
                  run_count(run, STATUS_FAILED), run->series->len, run->path);
    else if (!run_count(run, STATUS_OK))
        error_set(error, EXIT_INCOMPLETE, "every case was skipped; the notes in %s/summary.csv say why",
                  run->path);
}
