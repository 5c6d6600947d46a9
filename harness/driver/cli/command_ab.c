#include "analysis/assessment.h"
#include "cli/checking.h"
#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/present.h"
#include "report/run_report.h"
#include "run/schedule_turns.h"
#include "util/bounds.h"
#include "util/units.h"

enum {
    USUAL_ROUNDS = 30
};

static bool prepare(struct measuring *measuring, GError **error)
{
    struct config *config = measuring->config;
    if (!config_override(config, "threshold", invocation_value(measuring->invocation, OPTION_THRESHOLD),
                         error))
        return false;
    const char *rounds = invocation_value(measuring->invocation, OPTION_ROUNDS);
    if ((rounds && !parse_integer(rounds, 0, LIMIT_REPEATS, &config->repeats)) ||
        (rounds && config->repeats < 2))
        return fail(error, EXIT_BAD_INPUT, "--rounds: '%s' is not a whole number from 2 to %d", rounds,
                    LIMIT_REPEATS);
    /* A config's repeats are meant for `run`, and are usually too few as a limit on rounds. */
    if (!rounds)
        config->repeats = MAX(config->repeats, USUAL_ROUNDS);
    if (invocation_has(measuring->invocation, OPTION_THRESHOLD))
        g_clear_pointer(&config->thresholds, g_free);
    /* The built-in cases would measure the same thing on both sides. */
    g_ptr_array_set_size(config->selections, 0);
    config->precision = 0;
    if (!measuring_plan(measuring, error))
        return false;
    if (measuring->route->settings->len != 1 || measuring->route->reboots)
        return fail(error, EXIT_BAD_INPUT,
                    "ab compares in one setting that needs no reboot; name at most one mode and one choice "
                    "of clocks");
    g_autoptr(GPtrArray) names = folder_list(measuring->output);
    if (names->len)
        return fail(error, EXIT_BAD_INPUT,
                    "%s already exists and is never overwritten; name a new folder with -o",
                    measuring->output);
    g_autofree char *pair = g_uuid_string_random();
    for (guint i = 0; i < measuring->request.records->len; i++) {
        struct facts *facts = ((struct record *)measuring->request.records->pdata[i])->run->facts;
        facts_set(facts, FACT_PAIR, pair);
        facts_set(facts, FACT_SIDE, i ? "new" : "old");
        facts_printf(facts, FACT_ROUNDS, "%d", (int)config->repeats);
    }
    return true;
}

static enum exit_status judge(const struct measuring *measuring, int rounds, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    for (guint i = 0; i < measuring->request.records->len; i++) {
        const struct record *record = measuring->request.records->pdata[i];
        struct run *run = run_load(record->path, error);
        if (!run)
            return EXIT_INCOMPLETE;
        g_ptr_array_add(runs, run);
        run_report_page(run, &(struct page_options){record->folder}, error);
    }
    const struct run *old = runs->pdata[0];
    const struct result *old_result = old->results->len ? old->results->pdata[0] : NULL;
    if (old_result && flags_has(workload_faults(old_result, NULL), FLAG_NO_FIGURE))
        error_set(error, EXIT_INCOMPLETE, "the old side, in %s, has no figure to compare with: %s", old->path,
                  workload_row(old_result)->note);
    if (*error) {
        checking_give_up(measuring->invocation, NULL, error);
        return EXIT_INCOMPLETE;
    }
    g_autoptr(GPtrArray) baselines = g_ptr_array_new();
    g_ptr_array_add(baselines, (gpointer)old);
    enum exit_status status =
        checking_judge(measuring->invocation, baselines, runs->pdata[1], measuring->output, error);
    notice("%d of at most %d rounds; both runs are in %s", rounds, (int)measuring->config->repeats,
           measuring->output);
    return status;
}

enum exit_status command_ab(const struct invocation *invocation, GError **error)
{
    if (!checking_begin(invocation, error))
        return EXIT_BAD_INPUT;
    struct measuring *measuring = measuring_open(invocation, "ab", error);
    g_autoptr(Gate) gate = measuring && prepare(measuring, error) ? gate_of_config(measuring->config) : NULL;
    struct turns turns = {gate};
    enum exit_status status = EXIT_DONE;
    if (gate && measuring_follow(measuring, schedule_next_turn, &turns, error))
        status = judge(measuring, turns.round, error);
    else if (*error)
        checking_give_up(invocation, NULL, error);
    measuring_close(measuring, error);
    return status;
}
