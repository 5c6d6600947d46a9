#include "cli/checking.h"

#include "cli/present.h"
#include "report/check_page.h"
#include "report/check_verdict.h"
#include "report/junit.h"
#include "report/rack_report.h"
#include "report/rack_verdict.h"
#include "util/folder.h"

#include <sys/stat.h>

static bool write_junit(const struct invocation *invocation, const GString *content, GError **error)
{
    const char *path = invocation_value(invocation, OPTION_JUNIT);
    if (!path)
        return true;
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(Folder) folder = folder_open(parent, FOLDER_ANY, error);
    return folder && folder_write_derived(folder, name, content, error);
}

static enum exit_status status_of(enum check_outcome outcome, bool strict)
{
    switch (outcome) {
    case CHECK_FAILS:
        return EXIT_REGRESSION;
    case CHECK_HAS_NO_VERDICT:
        return EXIT_INCOMPLETE;
    case CHECK_IS_INCONCLUSIVE:
        return strict ? EXIT_INCONCLUSIVE : EXIT_DONE;
    case CHECK_PASSES:
        break;
    }
    return EXIT_DONE;
}

/* As for one board, it is bad input if the two sides have nothing to compare. */
static enum exit_status status_of_rack(const struct rack *rack, bool strict)
{
    bool lacks_runs = rack_count(rack, BOARD_MISSING) || rack_count(rack, BOARD_UNFINISHED);
    if (!rack->checked->len && !lacks_runs)
        return EXIT_BAD_INPUT;
    return status_of(rack_outcome(rack, strict), strict);
}

static struct gate_choice gate_choice_of(const struct invocation *invocation)
{
    return (struct gate_choice){invocation_value(invocation, OPTION_CONFIG),
                                invocation_value(invocation, OPTION_THRESHOLD)};
}

static struct check_style style_of(const struct invocation *invocation)
{
    return (struct check_style){invocation_has(invocation, OPTION_STRICT),
                                invocation_has(invocation, OPTION_ALL)};
}

enum exit_status checking_judge(const struct invocation *invocation, const GPtrArray *baselines,
                                const struct run *run, const char *page_path, GError **error)
{
    g_autoptr(Gate) gate = gate_for_check(gate_choice_of(invocation), baselines, run, error);
    g_autoptr(Check) check = gate ? check_make(baselines, run, gate, error) : NULL;
    if (!check) {
        checking_give_up(invocation, page_path, error);
        return EXIT_BAD_INPUT;
    }
    const struct check_style style = style_of(invocation);
    g_autoptr(GString) junit = junit_of_check(check, facts_get(run->facts, FACT_BOARD), style.strict);
    write_junit(invocation, junit, error);
    g_autoptr(Document) document = document_for_stdout(invocation->format);
    check_verdict(document, check, style.strict);
    check_report_caveats(document, check, baselines, run);
    check_report(document, check, gate, style);
    g_autoptr(Folder) output = page_path ? folder_open(page_path, FOLDER_ANY, error) : NULL;
    struct page_options options = present_page_options(invocation, output);
    if (output && check_page(check, baselines, run, gate, style, &options, error))
        present_page_path(document, output);
    document_print(document, error);
    return status_of(check_outcome(check, style.strict), style.strict);
}

enum exit_status checking_judge_rack(const struct invocation *invocation, const char *before,
                                     const char *after, const char *page_path, GError **error)
{
    g_autoptr(Rack) rack = rack_load(before, after, gate_choice_of(invocation), error);
    if (!rack) {
        checking_give_up(invocation, page_path, error);
        return EXIT_BAD_INPUT;
    }
    const struct check_style style = style_of(invocation);
    g_autoptr(GString) junit = junit_of_rack(rack, style.strict);
    write_junit(invocation, junit, error);
    g_autoptr(Document) document = document_for_stdout(invocation->format);
    rack_verdict(document, rack, style.strict);
    rack_report(document, rack, style);
    g_autoptr(Folder) output = page_path ? folder_open(page_path, FOLDER_ANY, error) : NULL;
    struct page_options options = present_page_options(invocation, output);
    if (output && check_page_of_rack(rack, style, &options, error))
        present_page_path(document, output);
    document_print(document, error);
    return status_of_rack(rack, style.strict);
}

bool checking_begin(const struct invocation *invocation, GError **error)
{
    const char *path = invocation_value(invocation, OPTION_JUNIT);
    struct stat info;
    return !path || lstat(path, &info) != 0 || S_ISREG(info.st_mode) ||
           fail(error, EXIT_BAD_INPUT, "--junit: %s is not a plain file; name one, such as junit.xml", path);
}

void checking_give_up(const struct invocation *invocation, const char *page_path, GError **error)
{
    g_autoptr(GString) junit = junit_of_error((*error)->message);
    write_junit(invocation, junit, error);
    g_autofree char *older_page = page_path ? g_build_filename(page_path, "report.html", NULL) : NULL;
    if (!older_page || !g_file_test(older_page, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(Folder) output = folder_open(page_path, FOLDER_EXISTING, error);
    if (output)
        check_page_of_error((*error)->message, output);
}
