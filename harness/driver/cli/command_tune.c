#include "cli/commands.h"
#include "cli/goal_options.h"
#include "cli/measuring.h"
#include "cli/present.h"
#include "publish/deploy.h"
#include "report/goal_report.h"
#include "report/goal_search.h"
#include "report/overview.h"
#include "report/run_report.h"
#include "run/schedule_tune.h"
#include "util/bounds.h"
#include "util/clock.h"
#include "util/text.h"

#include <math.h>

enum {
    USUAL_BUDGET = 15,
    MOST_BUDGET = 200
};

/* The goal is kept with the run, so that --resume need not be told again. */
static bool settle_goal(const struct invocation *invocation, struct record *record, struct goal *goal,
                        int64_t *budget, GError **error)
{
    struct facts *facts = record->run->facts;
    const char *asked = invocation_value(invocation, OPTION_BUDGET);
    goal_of_run(record->run, goal);
    *budget = record->is_resumed ? (int64_t)fmin(fmax(facts_number(facts, FACT_GOAL_BUDGET), 1), MOST_BUDGET)
                                 : USUAL_BUDGET;
    if (asked && !parse_integer(asked, 1, MOST_BUDGET, budget))
        return fail(error, EXIT_BAD_INPUT, "--budget: '%s' is not a number of settings from 1 to %d", asked,
                    MOST_BUDGET);
    if (!goal_options_read(invocation, goal, error))
        return false;
    if (!goal_is_given(goal))
        return fail(error, EXIT_BAD_INPUT, "tune needs a goal; give --deadline, --min-rate or --max-watts");
    goal->by = g_intern_string(goal->by);
    goal_store(goal, facts);
    /* Until this search has ended, an earlier one's choice is no answer. */
    facts_set(facts, FACT_RECOMMENDED, NULL);
    facts_printf(facts, FACT_GOAL_BUDGET, "%d", (int)*budget);
    return true;
}

static struct tuner *prepare(struct measuring *measuring, GError **error)
{
    const struct invocation *invocation = measuring->invocation;
    struct config *config = measuring->config;
    text_assign(&config->clocks, "dynamic, max");
    g_ptr_array_set_size(config->selections, 0);
    config->precision = 0;
    struct goal goal;
    int64_t budget;
    if (!invocation->program)
        error_set(error, EXIT_BAD_INPUT, "tune needs your program; name it after --");
    else if (config->repeats < 2 || config->repeats > LIMIT_REPEATS / 2)
        error_set(error, EXIT_BAD_INPUT, "a goal is met by an interval, so tune needs from 2 to %d repeats",
                  LIMIT_REPEATS / 2);
    else if (config->deadline_ns && config->frame_line && !config->stages && !config->metrics->len)
        error_set(error, EXIT_BAD_INPUT,
                  "with --frame-line " PERIOD_IS_NO_LATENCY "; in place of --deadline, give --min-rate %s",
                  digits_text((double)NS_PER_S / (double)config->deadline_ns).text);
    if (*error || !measuring_plan(measuring, error) ||
        !settle_goal(invocation, request_record(&measuring->request), &goal, &budget, error))
        return NULL;
    g_autofree char *distant = route_distant_modes(measuring->route, &measuring->request);
    if (*distant)
        error_set(error, EXIT_BAD_INPUT,
                  "%s cannot be reached without a reboot; give --modes the others that 'jetmark info' lists, "
                  "or boot into it and tune again",
                  distant);
    else if (!facts_has(measuring->machine->facts, FACT_POWER_TOTAL) && !measuring->request.is_dry)
        error_set(error, EXIT_INCOMPLETE,
                  "tune needs the board's watts, and no rail gives them; 'sudo jetmark doctor' says why");
    facts_printf(request_record(&measuring->request)->run->facts, FACT_FULL_REPEATS, "%d",
                 (int)config->repeats);
    struct tuner *tuner = *error ? NULL : tuner_new(&measuring->request, goal, (int)budget, error);
    if (tuner)
        measuring->route->chosen_steps = (guint)tuner_most_repeats(tuner, config);
    return tuner;
}

/* Returns the setting to recommend, or NULL. */
static const struct result *report_search(struct document *document, const struct run *run,
                                          const struct goal *goal, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Standings) standings = standings_of(run, goal, &cause);
    if (!standings || !standings_have_watts(standings)) {
        overview_problems(document, run, 3);
        bool is_explained = !cause || run_count(run, STATUS_FAILED);
        error_set(error, EXIT_INCOMPLETE, "there is nothing to tune by: %s",
                  is_explained ? "the program gave no figure or no watts, for the reason above"
                               : cause->message);
        return NULL;
    }
    goal_report_verdict(document, standings);
    overview_caveats(document, run, true);
    goal_report_search(document, standings);
    goal_report_table(document, standings);
    if (run_count(run, STATUS_FAILED))
        overview_problems(document, run, 3);
    const struct standing *best = standings_recommended(standings);
    return best ? best->result : NULL;
}

static enum exit_status recommend(const struct measuring *measuring, const struct goal *goal, GError **error)
{
    struct record *record = request_record(&measuring->request);
    g_autoptr(Run) run = run_load(record->path, error);
    g_autoptr(Document) document = document_for_stdout(measuring->invocation->format);
    const struct result *best = run ? report_search(document, run, goal, error) : NULL;
    facts_set(record->run->facts, FACT_RECOMMENDED, best ? best->setting : NULL);
    bool is_stored = record_store_facts(record, error);
    if (!best || !is_stored)
        deploy_withdraw(document, record->folder, error);
    else if (deploy_write(document, best, record->folder, error))
        deploy_write_mode(document, best, measuring->control->board->modes, record->folder, error);
    if (run)
        facts_set(run->facts, FACT_RECOMMENDED, facts_get(record->run->facts, FACT_RECOMMENDED));
    struct page_options options = present_page_options(measuring->invocation, record->folder);
    if (run && run_report_page(run, &options, error))
        present_page_path(document, record->folder);
    document_print(document, error);
    return best ? EXIT_DONE : EXIT_REGRESSION;
}

enum exit_status command_tune(const struct invocation *invocation, GError **error)
{
    struct measuring *measuring = measuring_open(invocation, "tune", error);
    g_autoptr(Tuner) tuner = measuring ? prepare(measuring, error) : NULL;
    bool searched = tuner && measuring_follow(measuring, schedule_next_of_tuner, tuner, error) && !*error;
    enum exit_status status = searched ? recommend(measuring, &tuner->goal, error) : EXIT_DONE;
    if (tuner && !searched && measuring->end.began)
        deploy_withdraw(NULL, request_record(&measuring->request)->folder, error);
    /* A setting that does not hold is just one that is not recommended. */
    if (searched && !*error)
        measuring->end.board_failed = false;
    measuring_close(measuring, error);
    return status;
}
