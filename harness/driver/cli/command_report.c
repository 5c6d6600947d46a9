#include "cli/commands.h"

#include "cli/ambient_option.h"
#include "cli/present.h"
#include "run/log_run.h"
#include "store/store.h"

#include <math.h>

static enum exit_status present(const struct invocation *invocation, const struct run *run,
                                const struct folder *output, GError **error)
{
    g_autoptr(Document) document = document_for_stdout(invocation->format);
    present_run(document, run, output, invocation, error);
    document_print(document, error);
    return EXIT_DONE;
}

static enum exit_status report_log(const struct invocation *invocation, double ambient_c, GError **error)
{
    const char *named = invocation_value(invocation, OPTION_OUTPUT);
    g_autofree char *path = named ? g_strdup(named) : folder_fresh_path("tegrastats");
    g_autoptr(Folder) folder = log_run_make(invocation->operands[0], path, ambient_c, error);
    g_autoptr(Run) run = folder ? run_load(path, error) : NULL;
    return run ? present(invocation, run, folder, error) : EXIT_BAD_INPUT;
}

static enum exit_status report_run(const struct invocation *invocation, double ambient_c, GError **error)
{
    const char *path = invocation->operands[0];
    const char *elsewhere = invocation_value(invocation, OPTION_OUTPUT);
    bool is_in_place = !elsewhere || folder_is_same(elsewhere, path);
    g_autoptr(Run) run = run_load(path, error);
    if (!run)
        return EXIT_BAD_INPUT;
    g_autoptr(Folder) output =
        is_in_place ? folder_open(path, FOLDER_EXISTING, error) : present_page_folder(invocation, "", error);
    if (!output || !folder_lock(output, error))
        return EXIT_BAD_INPUT;
    if (!isnan(ambient_c))
        facts_set_number(run->facts, FACT_AMBIENT_C, ambient_c);
    if (!isnan(ambient_c) && is_in_place && !store_facts(output, run->facts, error))
        return EXIT_INCOMPLETE;
    return present(invocation, run, output, error);
}

/* One of a run's own files is named by mistake, and loading it as a run says so. */
static bool is_a_log(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    bool is_runs_own = run_exists(folder) && g_str_has_suffix(path, ".csv");
    return g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_DIR) && !is_runs_own;
}

enum exit_status command_report(const struct invocation *invocation, GError **error)
{
    double ambient_c;
    if (!ambient_option_read(invocation, &ambient_c, error))
        return EXIT_BAD_INPUT;
    if (invocation->operands[1] && (!isnan(ambient_c) || is_a_log(invocation->operands[0]))) {
        error_set(
            error, EXIT_BAD_INPUT,
            "--ambient and logs are for one run at a time; report each by itself, or join logs with cat");
        return EXIT_BAD_INPUT;
    }
    if (invocation->operands[1])
        return command_compare(invocation, error);
    if (is_a_log(invocation->operands[0]))
        return report_log(invocation, ambient_c, error);
    return report_run(invocation, ambient_c, error);
}
