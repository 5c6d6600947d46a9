#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/present.h"
#include "report/health_report.h"
#include "report/overview.h"
#include "report/run_report.h"

static enum exit_status judge(const struct invocation *invocation, const struct run *run,
                              const struct folder *output, GError **error)
{
    g_autoptr(Document) document = document_for_stdout(invocation->format);
    enum health health = health_report_all(document, run);
    if (output || run_count(run, STATUS_FAILED))
        overview_problems(document, run, 2);
    struct page_options options = present_page_options(invocation, output);
    if (output && run_report_page(run, &options, error))
        present_page_path(document, output);
    document_print(document, error);
    if (output && health != HEALTH_LOW)
        present_failures(run, error);
    return health == HEALTH_LOW ? EXIT_REGRESSION : EXIT_DONE;
}

static enum exit_status judge_stored(const struct invocation *invocation, GError **error)
{
    for (enum option_id id = 0; id < OPTION_FORMAT; id++)
        if (invocation_has(invocation, id))
            error_set(error, EXIT_BAD_INPUT, "--%s is for measuring; leave out either that or '%s'",
                      OPTIONS[id].name, invocation->operands[0]);
    g_autoptr(Run) run = *error ? NULL : run_load(invocation->operands[0], error);
    return run ? judge(invocation, run, NULL, error) : EXIT_BAD_INPUT;
}

enum exit_status command_health(const struct invocation *invocation, GError **error)
{
    if (invocation->operands[0])
        return judge_stored(invocation, error);
    struct measuring *measuring = measuring_open(invocation, "health", error);
    bool measured = measuring && measuring_plan(measuring, error) &&
                    measuring_follow(measuring, schedule_next_of_sweep, NULL, error);
    g_autoptr(Run) run = measured && !*error ? run_load(measuring->output, error) : NULL;
    enum exit_status status =
        run ? judge(invocation, run, request_record(&measuring->request)->folder, error) : EXIT_INCOMPLETE;
    measuring_close(measuring, error);
    return status;
}
