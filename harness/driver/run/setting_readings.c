#include "run/setting_readings.h"

#include "board/clocks.h"
#include "board/over_current.h"
#include "run/energy.h"
#include "util/error.h"

#include <math.h>

/* Flags a CPU that runs below its clock, and returns whether it does. If it is locked, the setting fails. */
static bool flag_slow_cpu(struct setting_run *run)
{
    if (!setting_run_is_on_jetson(run))
        return false;
    g_autofree char *shortfall = clocks_cpu_shortfall(run->sensors->clocks);
    if (!shortfall)
        return false;
    bool is_locked = run->setting.clocking == CLOCKS_MAX || run->setting.fixed_hz[DOMAIN_CPU];
    if (is_locked)
        error_set(&run->refusal, EXIT_INCOMPLETE, "%s; " CPU_SHORTFALL_REMEDY, shortfall);
    flags_add(&run->conditions.flags, FLAG_SLOW_CPU);
    return true;
}

static void take_clocks(struct conditions *conditions, const struct window *observed)
{
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        conditions->hz[domain] = observed->hz[domain];
}

/* A probe that failed leaves the clocks unknown. */
static struct window window_of_probe(const struct task *probe, const GArray *readings)
{
    if (!probe->operation_count)
        return (struct window){.hz = {NAN, NAN, NAN}};
    return window_between(readings, probe->start_ns, probe->end_ns);
}

void setting_readings_of_probes(struct setting_run *run, const GPtrArray *probes, const GArray *readings)
{
    const struct task *compute_probe = probes->pdata[0];
    const struct task *memory_probe = probes->pdata[probes->len - 1];
    struct window observed = window_of_probe(compute_probe, readings);
    observed.hz[DOMAIN_EMC] = window_of_probe(memory_probe, readings).hz[DOMAIN_EMC];
    flag_slow_cpu(run);
    enum domain off_target = window_clock_off_target(&observed, run->locked_hz);
    if (off_target != DOMAIN_COUNT && run->setting.clocking != CLOCKS_FOUND)
        error_set(&run->refusal, EXIT_INCOMPLETE,
                  "under load the %s clock ran at %.0f MHz, not %d; 'jetmark doctor' checks for heat",
                  DOMAIN_NAMES[off_target], floor(observed.hz[off_target] / 1e6),
                  clocks_mhz(run->locked_hz[off_target]));
    take_clocks(&run->conditions, &observed);
}

/* Whether a locked clock missed its frequency. The GPU's and the memory's are those of the task's rows. */
static bool ran_off_target(const struct setting_run *run, const struct task *task,
                           const struct window *observed)
{
    const struct row *row = &g_array_index(task->rows, struct row, 0);
    struct window clocks = *observed;
    clocks.hz[DOMAIN_GPU] = row->gpu_hz;
    clocks.hz[DOMAIN_EMC] = row->emc_hz;
    return window_clock_off_target(&clocks, run->locked_hz) != DOMAIN_COUNT;
}

/* A program's tail shows throttling that its median does not, so any stretch of the window counts. */
static bool program_was_throttled(const struct setting_run *run, const struct task *task,
                                  const GArray *readings, const struct window *observed)
{
    if (observed->held_back || observed->held_share > 0)
        return true;
    if (window_has_sag(readings, task->start_ns, task->end_ns, run->locked_hz))
        return true;
    return ran_off_target(run, task, observed);
}

/*
 * Readings are 100 ms apart and NVML's lag, so for a short case they tell of its neighbours. The worker reads
 * the clock around each case, and flags its own.
 */
static bool case_was_throttled(const struct setting_run *run, const struct task *task,
                               const struct window *observed)
{
    bool is_long = task->phase == PHASE_LOAD;
    bool readings_lag = run->sensors->nvml_is_total;
    if (observed->held_back && (is_long || !readings_lag))
        return true;
    if (observed->at_power_limit && is_long)
        return true;
    return ran_off_target(run, task, observed);
}

/* A program has no worker to read its clocks, so they all come from the sensors. */
static void take_readings_of_program(struct setting_run *run, struct task *task, const GArray *readings,
                                     const struct window *observed)
{
    task_take_clocks(task, observed->hz[DOMAIN_GPU], observed->hz[DOMAIN_EMC]);
    run->conditions.dla_hz = fmax(run->conditions.dla_hz, observed->dla_hz);
    if (!task->operation_count)
        return;
    if (program_was_throttled(run, task, readings, observed))
        task_flag(task, FLAG_THROTTLED);
    if (observed->at_power_limit)
        task_flag(task, FLAG_POWER_LIMITED);
}

/* The worker reads a case's clocks, except for a memory clock that only NVML gives. */
static void take_readings_of_case(const struct setting_run *run, struct task *task,
                                  const struct window *observed)
{
    if (run->sensors->nvml_is_total)
        task_take_clocks(task, NAN, observed->hz[DOMAIN_EMC]);
    if (task->operation_count && case_was_throttled(run, task, observed))
        task_flag(task, FLAG_THROTTLED);
}

static void take_readings_of_task(struct setting_run *run, struct task *task, const GArray *readings)
{
    struct window observed = window_between(readings, task->start_ns, task->end_ns);
    if (task->phase == PHASE_LOAD) {
        g_autofree char *rail = sensors_total_name(run->sensors);
        energy_fill(task, &observed, run->conditions.idle_w, rail);
    }
    if (task->has_no_worker)
        take_readings_of_program(run, task, readings, &observed);
    else
        take_readings_of_case(run, task, &observed);
}

static void update_conditions(struct setting_run *run, const GArray *readings)
{
    struct conditions *conditions = &run->conditions;
    struct window whole = window_between(readings, 0, G_MAXINT64);
    conditions->over_current_per_s = fmax(conditions->over_current_per_s, whole.over_current_per_s);
    if (over_current_is_costly(run->sweep->request->machine->facts, whole.over_current_per_s))
        flags_add(&conditions->flags, FLAG_OVER_CURRENT);
    if (whole.under_voltage)
        flags_add(&conditions->flags, FLAG_UNDER_VOLTAGE);
    bool was_held_back = whole.held_back || whole.held_share > 0;
    if (was_held_back && !run->sensors->nvml_is_total)
        flags_add(&conditions->flags, FLAG_HOT);
    /* Only a Jetson gets probes to read the clocks under. */
    if (!setting_run_is_on_jetson(run))
        take_clocks(conditions, &whole);
}

void setting_readings_of_step(struct setting_run *run, GPtrArray *tasks, const GArray *readings,
                              bool was_busy)
{
    bool cpu_is_slow = flag_slow_cpu(run);
    for (guint i = 0; i < tasks->len; i++) {
        struct task *task = tasks->pdata[i];
        if (!task->rows->len)
            continue;
        take_readings_of_task(run, task, readings);
        bool ended_well = task->operation_count > 0;
        if (ended_well && cpu_is_slow)
            task_flag(task, FLAG_THROTTLED);
        if (ended_well && was_busy)
            task_flag(task, FLAG_BUSY);
    }
    if (was_busy)
        flags_add(&run->conditions.flags, FLAG_BUSY);
    update_conditions(run, readings);
}
