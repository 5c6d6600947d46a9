#include "run/loop.h"

#include "board/remedy.h"
#include "board/snapshot.h"
#include "board/sysfs.h"
#include "run/next_steps.h"
#include "run/record.h"
#include "run/setting_entry.h"
#include "run/setting_step.h"
#include "run/waits.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/text.h"

#include <math.h>

static void announce(const struct request *request, const struct route *route)
{
    const struct board *board = request->control->board;
    g_autofree char *distant = route_distant_modes(route, request);
    if (*distant)
        notice("a reboot is needed to reach %s: %d in all, with the way back. %s", distant, route->reboots,
               request->allow_reboot ? "The board will reboot by itself."
                                     : "Without --allow-reboot, the run pauses when it gets there.");
    if (board->not_in_force && !route->changes_board)
        notice("%s.\nThe figures are stored under the mode 'unknown'.", board->not_in_force);
    if (route->changes_board && !facts_has(request->machine->facts, FACT_HEAT_GUARD))
        notice("no temperature with a critical trip point can be read, so jetmark cannot stop for heat.");
    if (board->is_jetson && !sysfs_may_change())
        notice("measuring the board as it is. Root would add CUPTI's device times%s:\n  %s",
               remedy_confinement() ? "" : ", the memory clock and sweeps", request->sudo_line);
}

/* Whatever can be refused is refused here, before there is a folder or a change. */
static bool check_start(const struct request *request, const struct route *route, struct loop_end *end,
                        GError **error)
{
    if (!route_check_means(route, request, error) || (request->control->just_booted && route->settings->len &&
                                                      !wait_until_settled(request->config, error)))
        return false;
    if (!route->changes_board || !(route->settings->len + route->chosen_steps))
        return true;
    g_autoptr(Dictionary) readable = snapshot_take(request->control->board->modes, NULL, error);
    end->board_failed = !readable;
    return readable && (request->allow_busy || refuse_if_busy(error)) && refuse_if_hot(false, error);
}

/* *next is the mode that needs a reboot, if the work stopped at one. */
static bool follow(struct schedule *schedule, struct sweep *sweep, const struct mode **next, GError **error)
{
    const struct mode *here = sweep->request->control->board->mode;
    g_autoptr(SettingRun) entered = NULL;
    for (struct step step; schedule->next(schedule, &step);) {
        if (!entered || entered->setting.name != step.setting->name) {
            g_clear_pointer(&entered, setting_run_leave);
            if (mode_needs_reboot(here, step.setting->mode)) {
                *next = step.setting->mode;
                break;
            }
            if (!interrupt_check(error) || !(entered = setting_enter(sweep, &step, error)))
                return false;
        }
        if (!setting_step(entered, &step, error))
            return false;
    }
    return true;
}

static bool store_state(const struct request *request, const char *state, GError **error)
{
    bool ok = true;
    for (guint i = 0; i < request->records->len; i++) {
        struct record *record = request->records->pdata[i];
        facts_set(record->run->facts, FACT_STATE, state);
        ok &= record_store_facts(record, error);
    }
    return ok;
}

static bool reboot(const struct sweep *sweep, const struct mode *mode, GError **error)
{
    const struct request *request = sweep->request;
    g_autofree char *run = record_identity(request->output);

    const char *arguments[] = {
        "run", "--resume", run, "--allow-reboot", request->allow_busy ? "--allow-busy" : NULL, NULL};

    return (request->allow_busy || refuse_if_busy(error)) && refuse_if_hot(sweep->has_heat_guard, error) &&
           store_state(request, "paused", error) &&
           control_reboot(request->control, mode, sweep->route->reboots, arguments, request->config_text,
                          error);
}

static bool measure_and_restore(struct schedule *schedule, struct sweep *sweep, struct loop_end *end,
                                GError **error)
{
    const struct request *request = sweep->request;
    const struct route *route = sweep->route;
    struct control *control = request->control;
    g_autofree char *run = record_identity(request->output);
    const struct mode *next = NULL;
    bool ok = (!route->changes_board || control_begin(control, run, route->home, error)) &&
              follow(schedule, sweep, &next, error);
    progress_finish(&sweep->measurer.progress);
    bool measured_all = ok && !next;
    if (measured_all && route->changes_board && mode_needs_reboot(control->board->mode, route->home))
        next = route->home;
    if (ok && next && request->allow_reboot && (ok = reboot(sweep, next, error)))
        return end->rebooting = true;
    g_autoptr(GError) restore_error = NULL;
    enum restore_result restored =
        route->changes_board ? control_restore(control, ok && next, &restore_error) : RESTORED;
    if (restored == RESTORE_NEEDS_REBOOT && !next)
        next = route->home;
    end->board_failed = sweep->setting_failed || restore_error;
    if (restore_error)
        notice("%s", restore_error->message);
    ok = ok && (!restore_error || fail(error, EXIT_INCOMPLETE, "the board could not be restored"));
    end->paused = ok && next;
    if (end->paused)
        end->next_steps = next_steps_past_reboot(request, next, measured_all);
    else if (!measured_all)
        end->next_steps = next_steps_after_error(request);
    struct facts *facts = request_record(request)->run->facts;
    if (end->paused || facts_has(facts, FACT_RETURN_TO_MODE))
        facts_set(facts, FACT_RETURN_TO_MODE, end->paused ? route->home->name : NULL);
    return store_state(request, measured_all && !end->paused ? "complete" : "paused", error) && ok;
}

bool loop_run(struct schedule *schedule, struct loop_end *end, GError **error)
{
    const struct request *request = schedule->request;
    const struct route *route = schedule->route;
    const struct config *config = request->config;
    double total_ns = route_total_ns(route, request);
    if (!check_start(request, route, end, error))
        return false;
    for (guint i = 0; i < request->records->len; i++) {
        struct record *record = request->records->pdata[i];
        if (!record_begin(record, request->config_text, error))
            return false;
        record->telemetry = telemetry_begin(record->run->facts, total_ns);
    }
    end->began = true;
    announce(request, route);
    g_autofree char *no_gpu =
        request->machine->no_gpu ? g_strconcat("no GPU: ", request->machine->no_gpu, NULL) : NULL;
    struct sweep sweep = {.request = request,
                          .route = route,
                          .measurer = {.config = config,
                                       .no_gpu = no_gpu,
                                       .sudo_line = request->sudo_line,
                                       .budget_bytes = config->memory_bytes ? config->memory_bytes
                                                                            : machine_memory_budget_bytes()},
                          .has_heat_guard = route->changes_board &&
                                            facts_has(request_record(request)->run->facts, FACT_HEAT_GUARD),
                          .start_c = NAN};
    progress_start(&sweep.measurer.progress, total_ns);
    return measure_and_restore(schedule, &sweep, end, error);
}
