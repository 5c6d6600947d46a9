#include "cli/checking.h"
#include "cli/commands.h"
#include "cli/present.h"
#include "store/collection.h"
#include "store/rack_folders.h"

enum exit_status command_check(const struct invocation *invocation, GError **error)
{
    if (!checking_begin(invocation, error))
        return EXIT_BAD_INPUT;
    const char *before = invocation->operands[0];
    const char *after = invocation->operands[1];
    const char *page_path = invocation_value(invocation, OPTION_OUTPUT);
    if (page_path && !present_require_no_run(page_path, error)) {
        checking_give_up(invocation, NULL, error);
        return EXIT_BAD_INPUT;
    }
    if (rack_folder_exists(after))
        return checking_judge_rack(invocation, before, after, page_path, error);
    g_autoptr(Run) run = run_load(after, error);
    g_autoptr(GPtrArray) baselines = run ? collection_load_baselines(before, run, error) : NULL;
    if (baselines)
        return checking_judge(invocation, baselines, run, page_path, error);
    checking_give_up(invocation, page_path, error);
    return EXIT_BAD_INPUT;
}
