#include "run/setting_run.h"

#include "board/board.h"
#include "board/limits.h"
#include "board/readback.h"
#include "board/thermal.h"
#include "monitor/load.h"
#include "run/energy.h"
#include "run/waits.h"
#include "store/finished.h"
#include "store/store.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/text.h"

#include <math.h>

/* The GPU's load file goes on showing our own last worker for a moment. */
#define GPU_LOAD_LAG_NS (300 * NS_PER_MS)

/* A Jetson powers its GPU off after 0.5 s of idleness, and its rail's average needs 0.6 s more; NVML's needs
 * 1 s. */
#define RAIL_FALL_NS (1200 * NS_PER_MS)
#define LONGEST_FALL_NS (8 * NS_PER_S)
#define RAIL_FLAT_SHARE 0.02

/* Of a governed clock, two looks under load agree to a step. */
#define SAME_CLOCK_SHARE 0.12

enum {
    MOST_SUSPENDED_TRIES = 3,
    MOST_TRIES_FOR_WATTS = 2
};

static void take_machine(struct conditions *conditions, const struct facts *machine)
{
    conditions->cpu_cores = facts_number(machine, FACT_CPU_CORES_USABLE);
    conditions->gpu_multiprocessors = facts_number(machine, FACT_GPU_MULTIPROCESSORS);
}

static void flag_busy(struct conditions *conditions, bool busy)
{
    if (busy)
        flags_add(&conditions->flags, FLAG_BUSY);
}

static void find_sensors(struct setting_run *run)
{
    const struct request *request = run->sweep->request;
    g_clear_pointer(&run->sensors, sensors_free);
    run->sensors =
        sensors_probe(request->control->board->is_jetson, facts_get(request->machine->facts, FACT_GPU_PCI));
}

static bool apply(struct setting_run *run, GError **error)
{
    struct sweep *sweep = run->sweep;
    const struct request *request = sweep->request;
    g_auto(Reading) now = sensors_read(run->sensors);
    if (isnan(sweep->start_c))
        sweep->start_c = now.hottest_c;
    if (!wait_until_cool(request->config, run->sensors, sweep->start_c, error) || !interrupt_check(error) ||
        (!request->allow_busy && !refuse_if_busy(error)) || !refuse_if_hot(sweep->has_heat_guard, error))
        return false;
    g_autoptr(GString) gaps = g_string_new(NULL);
    if (control_enter(request->control, &run->setting, gaps, &run->refusal) == ENTRY_BROKEN) {
        sweep->setting_failed = true;
        return fail(error, EXIT_INCOMPLETE, "%s", run->refusal ? run->refusal->message : "");
    }
    run->conditions.note = g_intern_string(gaps->str);
    if (gaps->len && run->conditions.note != sweep->last_gaps)
        notice("in %s, %s.", run->setting.name, sweep->last_gaps = run->conditions.note);
    find_sensors(run);
    /* A mode takes cores and multiprocessors away. */
    g_autoptr(Machine) machine = run->refusal ? NULL : machine_probe(request->control->board, error);
    if (machine)
        take_machine(&run->conditions, machine->facts);
    return (machine || run->refusal) && interrupt_check(error);
}

/* The repeat in hand is lost, but those before it must not pass for a setting that stays cool. */
static void store_overheating(struct setting_run *run)
{
    flags_add(&run->conditions.flags, FLAG_HOT);
    if (run_result(run->record->run, run->setting.name))
        record_store_conditions(run->record, &run->setting, &run->conditions, NULL);
}

/* Measures a step's tasks, or the probes, under the eye of the sensors; with no tasks, watches the idle
 * board. */
static struct monitor *watch(struct setting_run *run, const struct step *step, GPtrArray *tasks,
                             int64_t idle_ns, GError **error)
{
    struct measurer *measurer = &run->sweep->measurer;
    const struct config *config = run->sweep->request->config;
    g_autoptr(Monitor) monitor = monitor_start(run->sensors, config->interval_ns, run->sweep->has_heat_guard);
    g_autofree char *title = g_strdup_printf("%s  %srepeat %d", run->setting.name,
                                             step ? step->subject->title : "", step ? step->repeat : 1);
    measurer->monitor = monitor;
    measurer->sensors = run->sensors;
    measurer->facts = run->record->run->facts;
    measurer->title = title;
    bool ok = step    ? step->subject->measure(step->subject, measurer, tasks, step, error)
              : tasks ? workers_run(measurer, tasks, error)
                      : interrupt_sleep(idle_ns, error);
    measurer->monitor = NULL;
    measurer->title = NULL;
    const GArray *readings = monitor_stop(monitor);
    struct window whole = window_between(readings, 0, G_MAXINT64);
    run->conditions.temperature_c = fmax(run->conditions.temperature_c, whole.hottest_c);
    if (whole.met_the_heat_guard && step)
        store_overheating(run);
    ok = ok && interrupt_check(error) &&
         telemetry_store(&run->record->telemetry, run->record->folder, run->setting.name,
                         step ? step->repeat : 0, readings, error);
    return ok ? g_steal_pointer(&monitor) : NULL;
}

/* The mean over the second half of that time, since a sensor's average still shows what went before. */
static bool read_idle_w(struct setting_run *run, int64_t duration_ns, GError **error)
{
    g_autoptr(Monitor) monitor = watch(run, NULL, NULL, duration_ns, error);
    if (!monitor)
        return false;
    const GArray *readings = monitor_stop(monitor);
    int64_t last_ns = g_array_index(readings, struct reading, readings->len - 1).time_ns;
    run->conditions.idle_w = window_between(readings, last_ns - duration_ns / 2, last_ns).mean_w;
    return true;
}

static bool look_at_idle(struct setting_run *run, GError **error)
{
    int64_t idle_ns = run->sweep->request->config->idle_ns;
    struct cpu_mark mark = load_cpu_mark();
    bool ok = read_idle_w(run, idle_ns ? RAIL_FALL_NS : 0, error);
    for (bool falling = idle_ns > 0; ok && falling;) {
        double before_w = run->conditions.idle_w;
        ok = read_idle_w(run, idle_ns, error);
        falling = run->conditions.idle_w < before_w * (1 - RAIL_FLAT_SHARE);
        /* A figure that was still falling would make every load look cheaper than it is. */
        if (falling && clock_now_ns() - mark.time_ns > LONGEST_FALL_NS + 2 * idle_ns) {
            run->conditions.idle_w = NAN;
            break;
        }
    }
    flag_busy(&run->conditions, ok && (load_cpu_busy_since(mark) || load_gpu_busy(GPU_LOAD_LAG_NS)));
    return ok;
}

static struct window under(const struct task *load, const GArray *readings)
{
    return load->operation_count ? window_between(readings, load->start_ns, load->end_ns)
                                 : (struct window){.hz = {NAN, NAN, NAN}};
}

/* A locked CPU that falls short fails its setting; any other only flags its rows. */
static bool cpu_falls_short(struct setting_run *run)
{
    g_autofree char *shortfall =
        run->sweep->request->control->board->is_jetson ? clocks_cpu_shortfall(run->sensors->clocks) : NULL;
    if (shortfall && (run->setting.clocking == CLOCKS_MAX || run->setting.fixed_hz[DOMAIN_CPU]))
        error_set(&run->refusal, EXIT_INCOMPLETE, "%s; " CPU_SHORTFALL_REMEDY, shortfall);
    if (shortfall)
        flags_add(&run->conditions.flags, FLAG_SLOW_CPU);
    return shortfall != NULL;
}

/* Limits and locks can read right while the clock runs otherwise, and an idle clock says nothing. */
static bool look_under_load(struct setting_run *run, GError **error)
{
    const struct request *request = run->sweep->request;
    g_autoptr(GPtrArray) tasks =
        subject_probe_tasks(request->plan, request->config, !request->machine->no_gpu);
    g_autoptr(Monitor) monitor = watch(run, NULL, tasks, 0, error);
    if (!monitor)
        return false;
    struct window observed = under(tasks->pdata[0], monitor_stop(monitor));
    observed.hz[DOMAIN_EMC] = under(tasks->pdata[tasks->len - 1], monitor_stop(monitor)).hz[DOMAIN_EMC];
    cpu_falls_short(run);
    enum domain off_target = window_clock_off_target(&observed, run->locked_hz);
    if (off_target != DOMAIN_COUNT && run->setting.clocking != CLOCKS_FOUND)
        error_set(&run->refusal, EXIT_INCOMPLETE,
                  "under load the %s clock ran at %.0f MHz, not %d; 'jetmark doctor' checks for heat",
                  DOMAIN_NAMES[off_target], floor(observed.hz[off_target] / 1e6),
                  clocks_mhz(run->locked_hz[off_target]));
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        run->conditions.hz[domain] = observed.hz[domain];
    return true;
}

/*
 * Readings are 100 ms apart and NVML's lag, so for a short case they tell of its neighbours. The worker reads
 * the clock around each case, and flags its own.
 */
static bool was_throttled(const struct setting_run *run, const struct task *task, const GArray *readings,
                          struct window observed)
{
    /* A program's tail shows throttling that its median does not, so any stretch of the window counts. */
    if (task->has_no_worker &&
        (observed.held_share > 0 || window_has_sag(readings, task->start_ns, task->end_ns, run->locked_hz)))
        return true;
    const struct row *row = &g_array_index(task->rows, struct row, 0);
    bool is_long = task->phase == PHASE_LOAD || task->has_no_worker;
    observed.hz[DOMAIN_GPU] = row->gpu_hz;
    observed.hz[DOMAIN_EMC] = row->emc_hz;
    return (observed.held_back && (is_long || !run->sensors->nvml_is_total)) ||
           (observed.at_power_limit && is_long && !task->has_no_worker) ||
           window_clock_off_target(&observed, run->locked_hz) != DOMAIN_COUNT;
}

static void judge_tasks(struct setting_run *run, GPtrArray *tasks, const GArray *readings, bool busy)
{
    g_autofree char *rail = sensors_total_name(run->sensors);
    bool slow_cpu = cpu_falls_short(run);
    for (guint i = 0; i < tasks->len; i++) {
        struct task *task = tasks->pdata[i];
        struct window observed = window_between(readings, task->start_ns, task->end_ns);
        if (!task->rows->len)
            continue;
        if (task->phase == PHASE_LOAD)
            energy_fill(task, &observed, run->conditions.idle_w, rail);
        if (task->has_no_worker || run->sensors->nvml_is_total)
            task_take_clocks(task, task->has_no_worker ? observed.hz[DOMAIN_GPU] : NAN,
                             observed.hz[DOMAIN_EMC]);
        if (task->has_no_worker)
            run->conditions.dla_hz = fmax(run->conditions.dla_hz, observed.dla_hz);
        if (task->operation_count && (slow_cpu || was_throttled(run, task, readings, observed)))
            task_flag(task, FLAG_THROTTLED);
        if (task->operation_count && task->has_no_worker && observed.at_power_limit)
            task_flag(task, FLAG_POWER_LIMITED);
        if (task->operation_count && busy)
            task_flag(task, FLAG_BUSY);
    }
    flag_busy(&run->conditions, busy);
    struct window whole = window_between(readings, 0, G_MAXINT64);
    run->conditions.over_current_per_s = fmax(run->conditions.over_current_per_s, whole.over_current_per_s);
    if (over_current_is_costly(run->sweep->request->machine->facts, whole.over_current_per_s))
        flags_add(&run->conditions.flags, FLAG_OVER_CURRENT);
    if (whole.under_voltage)
        flags_add(&run->conditions.flags, FLAG_UNDER_VOLTAGE);
    if ((whole.held_back || whole.held_share > 0) && !run->sensors->nvml_is_total)
        flags_add(&run->conditions.flags, FLAG_HOT);
    /* A machine that is no Jetson gets no load of its own to read the clocks under. */
    for (enum domain domain = 0; !run->sweep->request->control->board->is_jetson && domain < DOMAIN_COUNT;
         domain++)
        run->conditions.hz[domain] = whole.hz[domain];
}

static bool run_tasks(struct setting_run *run, const struct step *step, GPtrArray *tasks, GError **error)
{
    g_autofree char *rail = sensors_total_name(run->sensors);
    for (guint i = 0; !*rail && i < tasks->len; i++)
        if (((struct task *)tasks->pdata[i])->phase == PHASE_LOAD)
            measurer_finish_task(
                &run->sweep->measurer, tasks->pdata[i], STATUS_SKIPPED,
                "no total power: this machine's rails are missing, unreadable or of an unknown layout");
    bool busy = load_gpu_busy(GPU_LOAD_LAG_NS);
    struct cpu_mark mark = load_cpu_mark();
    g_autoptr(Monitor) monitor = watch(run, step, tasks, 0, error);
    if (!monitor)
        return false;
    judge_tasks(run, tasks, monitor_stop(monitor), busy || load_cpu_busy_since(mark));
    control_check(run->sweep->request->control, &run->setting, &run->refusal);
    return true;
}

static bool lost_only_its_watts(const GPtrArray *tasks)
{
    bool lost_watts = false;
    for (guint i = 0; i < tasks->len; i++) {
        const struct task *task = tasks->pdata[i];
        bool has_failed = task->rows->len && g_array_index(task->rows, struct row, 0).status == STATUS_FAILED;
        if (has_failed && task->phase == PHASE_HOST)
            return false;
        lost_watts |= has_failed && task->phase == PHASE_LOAD;
    }
    return lost_watts;
}

/* Whether a measurement can be taken again without hiding anything that it showed of the subject. */
static bool showed_no_fault(const GPtrArray *tasks)
{
    const struct task *first = tasks->pdata[0];
    return !flags_weigh(g_array_index(first->rows, struct row, 0).flags, FOR_GOAL, WEIGHT_DISQUALIFIES);
}

static GPtrArray *measure_step(struct setting_run *run, const struct step *step, GError **error)
{
    int suspended_tries = 0;
    int tries_without_watts = 0;
    for (;;) {
        g_autoptr(GPtrArray) tasks =
            step->subject->tasks(step->subject, run->setting.name, step->repeat, step->cases);
        int resumptions = interrupt_resumptions();
        if (!run->refusal && !run_tasks(run, step, tasks, error))
            return NULL;
        /* While jetmark is suspended no sensor is read, and a program that prints must wait for it. */
        if (resumptions != interrupt_resumptions()) {
            if (++suspended_tries == MOST_SUSPENDED_TRIES) {
                error_set(error, EXIT_INCOMPLETE,
                          "stopped: jetmark keeps being suspended, which spoils what it measures");
                return NULL;
            }
            notice("jetmark was suspended, so repeat %d is measured again.", step->repeat);
            continue;
        }
        bool wants_watts = step->needs_watts && lost_only_its_watts(tasks) && showed_no_fault(tasks);
        if (!wants_watts || ++tries_without_watts == MOST_TRIES_FOR_WATTS)
            return g_steal_pointer(&tasks);
        notice("the watts of %s had a gap, so repeat %d is measured again.", run->setting.name, step->repeat);
    }
}

bool setting_run_step(struct setting_run *run, const struct step *step, GError **error)
{
    struct measurer *measurer = &run->sweep->measurer;
    struct record *record = run->record = step->subject->record;
    measurer->facts = record->run->facts;
    g_autoptr(GPtrArray) tasks = measure_step(run, step, error);
    if (!tasks)
        return false;
    g_autofree char *note =
        run->refusal ? g_strconcat(SETTING_FAILED_NOTE, run->refusal->message, NULL) : NULL;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    g_autoptr(GString) samples = g_string_new(NULL);
    measurer_name_timer(measurer, tasks);
    for (guint i = 0; i < tasks->len; i++) {
        if (note)
            measurer_finish_task(measurer, tasks->pdata[i], STATUS_FAILED, note);
        task_deliver(tasks->pdata[i], rows, samples);
    }
    run->conditions.failed = note != NULL;
    run->conditions.note = note ? g_intern_string(run->refusal->message) : run->conditions.note;
    run->conditions.peak_gb_per_s = board_peak_gb_per_s(record->run->facts, run->conditions.hz[DOMAIN_EMC]);
    telemetry_note_time(&record->telemetry, record->run->facts);
    return record_store_facts(record, error) && record_store_rows(record, rows, samples, error) &&
           record_store_conditions(record, &run->setting, &run->conditions, error) &&
           finished_add(record->finished, record->folder, run->setting.name, step->subject->name,
                        step->repeat, !note, error);
}

/* Repeats that were stored earlier share the setting's row of settings.csv, so it must still be true of them.
 */
static bool match_earlier_repeats(struct setting_run *run, GError **error)
{
    const struct result *stored = run_result(run->record->run, run->setting.name);
    if (!stored || run->refusal)
        return true;
    const struct conditions *then = &stored->conditions;
    struct conditions *now = &run->conditions;
    /* Without a load to read it under, a governed clock may be anywhere. */
    double slack =
        run->sweep->request->config->probe_ns || run->locked_hz[DOMAIN_GPU] ? SAME_CLOCK_SHARE : INFINITY;
    const struct {
        const char *what;
        double then;
        double now;
        double slack;
    } figures[] = {{"MHz on the GPU", then->hz[DOMAIN_GPU] / 1e6, now->hz[DOMAIN_GPU] / 1e6, slack},
                   {"MHz on the memory", then->hz[DOMAIN_EMC] / 1e6, now->hz[DOMAIN_EMC] / 1e6, slack},
                   {"CPU cores", then->cpu_cores, now->cpu_cores, 0},
                   {"multiprocessors", then->gpu_multiprocessors, now->gpu_multiprocessors, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        if (fabs(figures[i].now / figures[i].then - 1) > figures[i].slack)
            return fail(error, run->sweep->route->changes_board ? EXIT_INCOMPLETE : EXIT_BAD_INPUT,
                        "the stored repeats of %s had %.0f %s, and now there are %.0f; put the board as it "
                        "was then, or start a new run",
                        run->setting.name, floor(figures[i].then), figures[i].what, floor(figures[i].now));
    now->temperature_c = fmax(now->temperature_c, then->temperature_c);
    now->over_current_per_s = then->over_current_per_s;
    flags_merge(&now->flags, then->flags);
    return true;
}

struct setting_run *setting_run_enter(struct sweep *sweep, const struct step *step, GError **error)
{
    const struct request *request = sweep->request;
    g_autoptr(SettingRun) run = g_new(struct setting_run, 1);
    *run = (struct setting_run){sweep, *step->setting, step->subject->record,
                                .conditions = conditions_unknown()};
    find_sensors(run);
    take_machine(&run->conditions, request->machine->facts);
    if (sweep->route->changes_board && !apply(run, error))
        return NULL;
    if (run->refusal)
        return g_steal_pointer(&run);
    bool is_jetson = request->control->board->is_jetson;
    if (is_jetson) {
        readback_locked_hz(run->locked_hz);
        g_autofree char *limits = thermal_is_braking() ? NULL : limits_now(run->setting.mode);
        run->conditions.limits = g_intern_string(limits ? limits : "");
    }
    g_autofree char *rail = sensors_total_name(run->sensors);
    bool ok = (!*rail || look_at_idle(run, error)) && (!is_jetson || look_under_load(run, error)) &&
              match_earlier_repeats(run, error);
    return ok ? g_steal_pointer(&run) : NULL;
}

void setting_run_leave(struct setting_run *run)
{
    run->sweep->setting_failed |= run->refusal && run->sweep->route->changes_board;
    if (run->conditions.failed && run->refusal)
        notice("%s failed: %s", run->setting.name, run->refusal->message);
    g_clear_error(&run->refusal);
    sensors_free(run->sensors);
    g_free(run);
}
