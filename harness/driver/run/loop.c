#include "run/loop.h"

#include "board/remedy.h"
#include "board/snapshot.h"
#include "board/sysfs.h"
#include "monitor/memory_use.h"
#include "monitor/swap.h"
#include "run/fill_guard.h"
#include "run/next_steps.h"
#include "run/record.h"
#include "run/setting_entry.h"
#include "run/setting_step.h"
#include "run/waits.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/text.h"

#include <math.h>

/* The GPU's load shows our own last worker for up to this long. */
#define OWN_LOAD_NS (200 * NS_PER_MS)

static void announce(const struct request *request, const struct route *route)
{
    const struct board *board = request->control->board;
    g_autofree char *distant = route_distant_modes(route, request);
    if (*distant)
        notice("a reboot is needed to reach %s: %d in all, with the way back. %s", distant, route->reboots,
               request->allow_reboot ? "The board will reboot by itself."
                                     : "Without --allow-reboot, the run pauses when it gets there.");
    if (request->plan->fills_memory && !request->allow_busy)
        fill_notice_blindness();
    if (board->not_in_force && !route->changes_board)
        notice("%s.\nThe figures are stored under the mode 'unknown'.", board->not_in_force);
    if (board->is_jetson && heat_sight_stored(request->machine->facts) != HEAT_SEEN_AT_CPU)
        notice(HEAT_GUARD_DOUBT ".");
    if (board->is_jetson && !sysfs_may_change())
        notice("measuring the board as it is. Root would add CUPTI's device times%s:\n  %s",
               remedy_confinement() ? "" : ", the memory clock and sweeps", request->sudo_line);
}

/* A run that is resumed needs all that could be seen when it began, and all that can be seen now. */
static struct heat_guard heat_guard_of(const struct request *request)
{
    enum heat_sight then = heat_sight_stored(request_record(request)->run->facts);
    enum heat_sight now = heat_sight_stored(request->machine->facts);
    return (struct heat_guard){.needed_sight = MAX(then, now)};
}

/* Whatever can be refused is refused here, before there is a folder or a change. */
static bool check_start(const struct request *request, const struct route *route, struct loop_end *end,
                        GError **error)
{
    if (!route_check_means(route, request, error))
        return false;
    bool has_settings = route->settings->len > 0;
    if (request->control->just_booted && has_settings && !wait_until_settled(request->config, error))
        return false;
    bool has_work = has_settings || route->chosen_steps > 0;
    if (has_work && request->plan->fills_memory && !request->allow_busy && !fill_require_idle(error))
        return false;
    if (!route->changes_board || !has_work)
        return true;
    /* What cannot be read now could not be restored afterwards. */
    g_autoptr(Dictionary) snapshot = snapshot_take(request->control->board->modes, NULL, error);
    end->board_failed = !snapshot;
    if (!snapshot)
        return false;
    if (!request->allow_busy && !refuse_if_busy(error))
        return false;
    struct heat_guard guard = heat_guard_of(request);
    return refuse_if_hot(&guard, error);
}

/* How far the run has come. */
struct outcome {
    bool ok;                        /* there has been no error and no signal */
    bool measured_all;              /* the schedule has no more steps */
    const struct mode *reboot_into; /* the mode that is due next, if it needs a reboot; else NULL */
};

/* A program may have started since the run did. */
static bool prepare_to_fill_memory(const struct request *request, const struct step *step, GError **error)
{
    if (!request->allow_busy && !(interrupt_sleep(OWN_LOAD_NS, error) && fill_require_idle(error)))
        return false;
    if (!fill_require_room(error))
        return false;
    struct record *record = step->subject->record;
    return memory_use_store(record->folder, record->run->facts, error);
}

/* Swapping is noted for a program alone, since the built-in cases keep within their budget. */
static bool take_step(struct setting_run *entered, const struct step *step, GError **error)
{
    const struct request *request = entered->sweep->request;
    bool fills_memory = !step->subject->program && request->plan->fills_memory;
    if (fills_memory && !prepare_to_fill_memory(request, step, error))
        return false;
    double swapped_bytes = swap_moved_bytes();
    if (!setting_step(entered, step, error))
        return false;
    if (!step->subject->program || !swap_is_heavy_since(swapped_bytes))
        return true;
    flags_add(&entered->conditions.flags, FLAG_SWAPPED);
    return record_store_conditions(entered->record, &entered->setting, &entered->conditions, error);
}

/* Measures the schedule's steps until there are no more, or the next one's mode needs a reboot. */
static struct outcome follow(struct schedule *schedule, struct sweep *sweep, GError **error)
{
    const struct outcome failed = {.ok = false};
    const struct mode *here = sweep->request->control->board->mode;
    g_autoptr(SettingRun) entered = NULL;
    struct step step;
    while (schedule->next(schedule, &step)) {
        if (!entered || entered->setting.name != step.setting->name) {
            g_clear_pointer(&entered, setting_run_leave);
            if (mode_needs_reboot(here, step.setting->mode))
                return (struct outcome){.ok = true, .reboot_into = step.setting->mode};
            if (!interrupt_check(error))
                return failed;
            entered = setting_enter(sweep, &step, error);
            if (!entered)
                return failed;
        }
        if (!take_step(entered, &step, error))
            return failed;
    }
    return (struct outcome){.ok = true, .measured_all = true};
}

/* Journals the board before the first change. */
static struct outcome measure(struct schedule *schedule, struct sweep *sweep, GError **error)
{
    const struct route *route = sweep->route;
    struct control *control = sweep->request->control;
    g_autofree char *run = record_identity(sweep->request->output);
    if (route->changes_board && !control_begin(control, run, route->home, error))
        return (struct outcome){.ok = false};
    struct outcome outcome = follow(schedule, sweep, error);
    if (outcome.measured_all && route->changes_board && mode_needs_reboot(control->board->mode, route->home))
        outcome.reboot_into = route->home;
    return outcome;
}

/* Tries every record, even after one has failed. */
static bool store_state(const struct request *request, const char *state, GError **error)
{
    bool ok = true;
    for (guint i = 0; i < request->records->len; i++) {
        struct record *record = request->records->pdata[i];
        facts_set(record->run->facts, FACT_STATE, state);
        if (!record_store_facts(record, error))
            ok = false;
    }
    return ok;
}

/* Reboots into that mode, and has the run resumed after the boot. */
static bool reboot(struct sweep *sweep, const struct mode *mode, GError **error)
{
    const struct request *request = sweep->request;
    g_autofree char *run = record_identity(request->output);
    if (!request->allow_busy && !refuse_if_busy(error))
        return false;
    if (!refuse_if_hot(&sweep->heat_guard, error) || !store_state(request, "paused", error))
        return false;
    const char *busy_option = request->allow_busy ? "--allow-busy" : NULL;
    const char *arguments[] = {"run", "--resume", run, "--allow-reboot", busy_option, NULL};
    return control_reboot(request->control, mode, sweep->route->reboots, arguments, request->config_text,
                          error);
}

/* Puts the board back as far as it can without a reboot. Fails the outcome if that goes wrong. */
static void restore(const struct sweep *sweep, struct outcome *outcome, struct loop_end *end, GError **error)
{
    end->board_failed = sweep->setting_failed;
    if (!sweep->route->changes_board)
        return;
    bool will_pause = outcome->ok && outcome->reboot_into;
    g_autoptr(GError) restore_error = NULL;
    enum restore_result restored = control_restore(sweep->request->control, will_pause, &restore_error);
    if (restored == RESTORE_NEEDS_REBOOT && !outcome->reboot_into)
        outcome->reboot_into = sweep->route->home;
    if (!restore_error)
        return;
    end->board_failed = true;
    notice("%s", restore_error->message);
    if (outcome->ok)
        error_set(error, EXIT_INCOMPLETE, "the board could not be restored");
    outcome->ok = false;
}

/* Stores whether the run is complete, and if it is not, says how to go on. */
static bool store_end(const struct sweep *sweep, const struct outcome *outcome, struct loop_end *end,
                      GError **error)
{
    const struct request *request = sweep->request;
    struct facts *facts = request_record(request)->run->facts;
    end->paused = outcome->ok && outcome->reboot_into;
    if (end->paused) {
        end->next_steps = next_steps_past_reboot(request, outcome->reboot_into, outcome->measured_all);
        facts_set(facts, FACT_RETURN_TO_MODE, sweep->route->home->name);
        return store_state(request, "paused", error);
    }
    if (!outcome->measured_all && !request_record(request)->cannot_be_resumed)
        end->next_steps = next_steps_after_error(request);
    if (facts_has(facts, FACT_RETURN_TO_MODE))
        facts_set(facts, FACT_RETURN_TO_MODE, NULL);
    return store_state(request, outcome->measured_all ? "complete" : "paused", error);
}

/* Every way out restores the board, except a reboot, after which the resumed run does. */
static bool measure_and_restore(struct schedule *schedule, struct sweep *sweep, struct loop_end *end,
                                GError **error)
{
    struct outcome outcome = measure(schedule, sweep, error);
    progress_finish(&sweep->measurer.progress);
    if (outcome.reboot_into && sweep->request->allow_reboot) {
        if (reboot(sweep, outcome.reboot_into, error)) {
            end->rebooting = true;
            return true;
        }
        outcome.ok = false;
    }
    restore(sweep, &outcome, end, error);
    bool is_stored = store_end(sweep, &outcome, end, error);
    return outcome.ok && is_stored;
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
    uint64_t budget_bytes = config->memory_bytes ? config->memory_bytes : machine_memory_budget_bytes();
    struct sweep sweep = {.request = request,
                          .route = route,
                          .measurer = {.config = config,
                                       .no_gpu = no_gpu,
                                       .sudo_line = request->sudo_line,
                                       .budget_bytes = budget_bytes,
                                       .gpu_shares_ram = request->control->board->is_jetson,
                                       .is_expendable = request->plan->fills_memory},
                          .heat_guard = heat_guard_of(request),
                          .start_c = NAN};
    progress_start(&sweep.measurer.progress, total_ns);
    return measure_and_restore(schedule, &sweep, end, error);
}
