#include "analysis/lasting.h"
#include "cli/ambient_option.h"
#include "cli/commands.h"
#include "cli/goal_options.h"
#include "publish/deploy.h"
#include "report/goal_report.h"
#include "report/overview.h"
#include "report/run_report.h"
#include "util/shell.h"
#include "util/text.h"
#include "view/workload.h"

#include <math.h>

static void advise_in_general(struct document *document, const struct run *run, double room_c)
{
    /* A soak's first line is its answer. */
    bool is_soak = facts_has(run->facts, FACT_PROGRAM_SOAKED) || !isnan(room_c);
    if (!is_soak)
        overview_caveats(document, run, false);
    guint before = document->blocks->len;
    const struct series *start_up = workload_start_up_row(run);
    if (start_up) {
        g_autofree char *text = workload_start_up_text(start_up);
        document_text(document, "Nothing is ranked by your program: %s", text);
    }
    run_report_advice(document, run, NULL, room_c);
    if (!document_says_something(document, before))
        document_text(
            document,
            "This run has no figures to advise from; 'jetmark run default' takes them where there is a GPU.");
    if (is_soak)
        overview_caveats(document, run, false);
    if (run->results->len == 1 && facts_has(run->facts, FACT_MODES))
        document_text(
            document,
            "To learn which mode to choose and what locking the clocks buys, run as root on the board: "
            "jetmark run --modes all --clocks dynamic,max");
}

/* NULL if no script is to be touched. A run of tune keeps its own choice. */
static const char *script_folder(const struct invocation *invocation, const struct run *run)
{
    const char *named = invocation_value(invocation, OPTION_OUTPUT);
    bool is_tuned = goal_of_run(run, &(struct goal){0});
    if (named)
        return named;
    return is_tuned ? NULL : run->path;
}

/*
 * Writes the script for that result, or with NULL removes an earlier one. The advice is worth having from a
 * run that cannot be written to, such as an installed baseline.
 */
static void settle_script(struct document *document, const struct invocation *invocation,
                          const struct run *run, const struct result *result, GError **error)
{
    const char *path = script_folder(invocation, run);
    if (!path) {
        document_text(
            document,
            result ? "The run's deploy folder keeps tune's own choice. For a script for this one, add -o DIR."
                   : "The run's deploy folder, if it has one, keeps tune's choice for tune's own goal.");
        return;
    }
    if (!result && !g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Folder) output = folder_open(path, FOLDER_ANY, &cause);
    if (output &&
        (result ? deploy_write(document, result, output, &cause) : deploy_withdraw(document, output, &cause)))
        return;
    if (invocation_has(invocation, OPTION_OUTPUT))
        error_set(error, EXIT_INCOMPLETE, "%s", cause->message);
    else
        notice("%s", cause->message);
}

static enum exit_status recommend(struct document *document, const struct invocation *invocation,
                                  const struct run *run, const struct goal *goal, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Standings) standings = standings_of(run, goal, &cause);
    if (!standings && cause->code == EXIT_BAD_INPUT) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return EXIT_BAD_INPUT;
    }
    const struct standing *best = standings ? standings_recommended(standings) : NULL;
    if (standings) {
        goal_report_verdict(document, standings);
        overview_caveats(document, run, true);
        goal_report_table(document, standings);
    } else {
        document_verdict(document, TONE_BAD, "No setting can be recommended: %s.", cause->message);
    }
    settle_script(document, invocation, run, best ? best->result : NULL, error);
    if (best && !document_is_for_programs(document))
        run_report_advice(document, run, best->result, NAN);
    return best ? EXIT_DONE : EXIT_REGRESSION;
}

/* With no goal, --by can only say that a time which is mostly start-up is to rank the settings after all. */
static bool accept_start_up(struct run *run, const char *metric)
{
    bool was_named = false;
    for (guint i = 0; i < run->series->len; i++) {
        struct series *series = run->series->pdata[i];
        if (flags_has(series->flags, FLAG_START_UP) && text_equal(series->key.metric, metric)) {
            flags_remove(&series->flags, FLAG_START_UP);
            was_named = true;
        }
    }
    return was_named;
}

static bool check_room(const struct run *run, bool has_goal, GError **error)
{
    g_autoptr(Lasting) lasting = lasting_of(run);
    g_autoptr(GString) command = g_string_new("jetmark report");
    shell_append(command, run->path);
    if (has_goal)
        return fail(error, EXIT_BAD_INPUT, "a goal takes no account of the room; ask with --ambient alone");
    if (!lasting->settings->len)
        return fail(error, EXIT_BAD_INPUT,
                    "--ambient needs a soak or a log of tegrastats, and %s is neither; make one with "
                    "'jetmark run soak'",
                    run->path);
    if (isnan(facts_number(run->facts, FACT_AMBIENT_C)))
        return fail(
            error, EXIT_BAD_INPUT,
            "%s does not say how warm its own room was; if that was 22 °C, first run:\n  %s --ambient 22",
            run->path, command->str);
    return true;
}

enum exit_status command_advise(const struct invocation *invocation, GError **error)
{
    struct goal goal = GOAL_NONE;
    double room_c;
    if (!goal_options_read(invocation, &goal, error) || !ambient_option_read(invocation, &room_c, error))
        return EXIT_BAD_INPUT;
    bool has_goal = goal_is_given(&goal);
    g_autoptr(Run) run = run_load(invocation->operands[0], error);
    if (!run || (!isnan(room_c) && !check_room(run, has_goal, error)))
        return EXIT_BAD_INPUT;
    bool has_idle_by = goal.by && !accept_start_up(run, goal.by);
    if (!has_goal && (has_idle_by || invocation_has(invocation, OPTION_OUTPUT))) {
        error_set(error, EXIT_BAD_INPUT,
                  "--by and -o go with a goal; add --deadline, --min-rate or --max-watts");
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Document) document = document_for_stdout(invocation->format);
    enum exit_status status = EXIT_DONE;
    if (has_goal)
        status = recommend(document, invocation, run, &goal, error);
    else
        advise_in_general(document, run, room_c);
    if (status != EXIT_BAD_INPUT)
        document_print(document, error);
    return status;
}
