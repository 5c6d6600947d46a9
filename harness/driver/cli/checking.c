#include "cli/checking.h"

#include "report/check_report.h"
#include "report/check_verdict.h"
#include "report/junit.h"
#include "report/overview.h"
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

enum exit_status checking_judge(const struct invocation *invocation, const GPtrArray *baselines,
                                const struct run *run, GError **error)
{
    /* The baseline comes first, so that a run cannot loosen its own gate. */
    const char *sources[] = {((const struct run *)baselines->pdata[baselines->len - 1])->path, run->path,
                             NULL};
    g_autoptr(Gate) gate = gate_load(invocation_value(invocation, OPTION_CONFIG), sources, error);
    bool ready = gate && gate_override(gate, invocation_value(invocation, OPTION_THRESHOLD), error);
    g_autoptr(Check) check = ready ? check_make(baselines, run, gate, error) : NULL;
    if (!check) {
        checking_give_up(invocation, error);
        return EXIT_BAD_INPUT;
    }
    const struct check_style style = {invocation_has(invocation, OPTION_STRICT),
                                      invocation_has(invocation, OPTION_ALL)};
    g_autoptr(GString) junit = junit_of_check(check, facts_get(run->facts, FACT_BOARD), style.strict);
    write_junit(invocation, junit, error);
    g_autoptr(Document) document = document_for_stdout(invocation->format);
    check_verdict(document, check, style.strict);
    for (guint i = 0; i < baselines->len && !check->gated->rounds; i++)
        overview_caveats(document, baselines->pdata[i], true);
    overview_caveats(document, run, true);
    check_report(document, check, gate, style);
    document_print(document, error);
    return status_of(check_outcome(check, style.strict), style.strict);
}

bool checking_begin(const struct invocation *invocation, GError **error)
{
    const char *path = invocation_value(invocation, OPTION_JUNIT);
    struct stat info;
    return !path || lstat(path, &info) != 0 || S_ISREG(info.st_mode) ||
           fail(error, EXIT_BAD_INPUT, "--junit: %s is not a plain file; name one, such as junit.xml", path);
}

void checking_give_up(const struct invocation *invocation, GError **error)
{
    g_autoptr(GString) junit = junit_of_error((*error)->message);
    write_junit(invocation, junit, error);
}
