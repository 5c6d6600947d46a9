#include "run/setting_entry.h"

#include "board/limits.h"
#include "board/readback.h"
#include "board/thermal.h"
#include "monitor/load.h"
#include "monitor/window.h"
#include "run/setting_readings.h"
#include "run/setting_watch.h"
#include "run/waits.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/interrupt.h"

#include <math.h>

/*
 * A Jetson powers its GPU off after 0.5 s of idleness, and its rail's average needs 0.6 s more; NVML's needs
 * 1 s. This is the longer of the two, and a margin.
 */
#define RAIL_FALL_NS (1200 * NS_PER_MS)
/* NVML renews its figure every 100 ms, so a fall shows between any two looks of this length. */
#define TELLING_LOOK_NS (400 * NS_PER_MS)
/* Watts that are still falling after this, and two looks, are given up. */
#define LONGEST_FALL_NS (8 * NS_PER_S)
/* Idle watts that drop by less than this share from one look to the next have stopped falling. */
#define RAIL_FLAT_SHARE 0.02

/* Under load, two readings of a governed clock may differ by one step, which is about this share. */
#define SAME_CLOCK_SHARE 0.12

static void take_core_counts(struct conditions *conditions, const struct facts *machine)
{
    conditions->cpu_cores = facts_number(machine, FACT_CPU_CORES_USABLE);
    conditions->gpu_multiprocessors = facts_number(machine, FACT_GPU_MULTIPROCESSORS);
}

static void find_sensors(struct setting_run *run)
{
    const char *gpu_pci = facts_get(run->sweep->request->machine->facts, FACT_GPU_PCI);
    g_clear_pointer(&run->sensors, sensors_free);
    run->sensors = sensors_probe(setting_run_is_on_jetson(run), gpu_pci);
}

/* Lets the board cool, and then fails if it is busy or too hot to be changed. */
static bool wait_until_ready(struct setting_run *run, GError **error)
{
    struct sweep *sweep = run->sweep;
    const struct request *request = sweep->request;
    g_auto(Reading) now = sensors_read(run->sensors);
    if (isnan(sweep->start_c))
        sweep->start_c = now.hottest_c;
    if (!wait_until_cool(request->config, run->sensors, sweep->start_c, error) || !interrupt_check(error))
        return false;
    if (!request->allow_busy && !refuse_if_busy(error))
        return false;
    return refuse_if_hot(&sweep->heat_guard, error);
}

/* Gaps are what the setting does without on this board. The same ones are not announced twice in a row. */
static void note_gaps(struct setting_run *run, const GString *gaps)
{
    const char *note = g_intern_string(gaps->str);
    run->conditions.note = note;
    /* Both are interned. */
    if (gaps->len && note != run->sweep->last_gaps) {
        run->sweep->last_gaps = note;
        notice("in %s, %s.", run->setting.name, note);
    }
}

static bool apply(struct setting_run *run, GError **error)
{
    struct control *control = run->sweep->request->control;
    if (!wait_until_ready(run, error))
        return false;
    g_autoptr(GString) gaps = g_string_new(NULL);
    enum entry entry = control_enter(control, &run->setting, gaps, &run->refusal);
    /* A setting that is refused fails alone. A broken entry puts the way back in doubt, and ends the run. */
    if (entry == ENTRY_BROKEN) {
        run->sweep->setting_failed = true;
        return fail(error, EXIT_INCOMPLETE, "%s", run->refusal ? run->refusal->message : "");
    }
    note_gaps(run, gaps);
    /* A mode switches cores and engines on and off, and their files with them. */
    find_sensors(run);
    if (!run->refusal) {
        /* A mode takes cores and multiprocessors away. */
        g_autoptr(Machine) machine =
            machine_probe(control->board, run->sweep->request->plan->fills_memory, error);
        if (!machine)
            return false;
        take_core_counts(&run->conditions, machine->facts);
    }
    return interrupt_check(error);
}

/* While heat holds the board back, its limits are not those of the setting, and are left unknown. */
static void read_locks_and_limits(struct setting_run *run)
{
    readback_locked_hz(run->locked_hz);
    g_autofree char *limits = thermal_is_braking() ? NULL : limits_now(run->setting.mode);
    run->conditions.limits = g_intern_string(limits ? limits : "");
}

/* The mean over the second half of that time, since a sensor's average still shows what went before. */
static bool read_idle_w(struct setting_run *run, int64_t duration_ns, GError **error)
{
    g_autoptr(Monitor) monitor = setting_watch_idle(run, duration_ns, error);
    if (!monitor)
        return false;
    const GArray *readings = monitor_stop(monitor);
    int64_t last_ns = g_array_index(readings, struct reading, readings->len - 1).time_ns;
    run->conditions.idle_w = window_between(readings, last_ns - duration_ns / 2, last_ns).mean_w;
    return true;
}

/* Watts that keep falling are left unknown, since they would make every load look cheaper than it is. */
static bool read_idle_w_until_flat(struct setting_run *run, int64_t start_ns, GError **error)
{
    int64_t idle_ns = run->sweep->request->config->idle_ns;
    int64_t longest_wait_ns = LONGEST_FALL_NS + 2 * idle_ns;
    for (;;) {
        double before_w = run->conditions.idle_w;
        if (!read_idle_w(run, idle_ns, error))
            return false;
        bool is_falling = run->conditions.idle_w < before_w * (1 - RAIL_FLAT_SHARE);
        if (!is_falling)
            return true;
        if (clock_now_ns() - start_ns > longest_wait_ns) {
            run->conditions.idle_w = NAN;
            return true;
        }
    }
}

/* The first look, which later ones are held against, waits out any time for which high watts can be flat. */
static bool read_first_idle_w(struct setting_run *run, GError **error)
{
    int64_t idle_ns = run->sweep->request->config->idle_ns;
    bool is_card = run->sensors->nvml_is_total;
    bool was_at_rest = is_card && idle_ns >= TELLING_LOOK_NS && card_is_resting(run->sensors);
    if (!idle_ns || was_at_rest)
        return read_idle_w(run, 0, error);
    if (is_card && !wait_until_card_rests(run->sensors, error))
        return false;
    return read_idle_w(run, RAIL_FALL_NS, error);
}

static bool observe_idle(struct setting_run *run, GError **error)
{
    int64_t idle_ns = run->sweep->request->config->idle_ns;
    const struct program *program = run->sweep->request->program;
    struct service *service = program ? program->service : NULL;
    struct cpu_mark mark = load_cpu_mark(service);
    if (!read_first_idle_w(run, error))
        return false;
    if (idle_ns > 0 && !read_idle_w_until_flat(run, mark.time_ns, error))
        return false;
    if (load_cpu_busy_since(mark) || load_gpu_busy(GPU_LOAD_LAG_NS, service))
        flags_add(&run->conditions.flags, FLAG_BUSY);
    return true;
}

/*
 * Limits and locks can read right while the clock runs otherwise, and an idle clock says nothing. So short
 * loads, the probes, are run to read the clocks under. A lock that does not hold sets the refusal.
 */
static bool observe_under_load(struct setting_run *run, GError **error)
{
    const struct request *request = run->sweep->request;
    bool has_gpu = !request->machine->no_gpu;
    g_autoptr(GPtrArray) probes = subject_probe_tasks(request->plan, request->config, has_gpu);
    g_autoptr(Monitor) monitor = setting_watch_probes(run, probes, error);
    if (!monitor)
        return false;
    setting_readings_of_probes(run, probes, monitor_stop(monitor));
    return true;
}

/* Fails if the clocks or the cores differ from those of the stored repeats. An unknown figure passes. */
static bool check_same_conditions(const struct setting_run *run, const struct conditions *then,
                                  GError **error)
{
    const struct conditions *now = &run->conditions;
    /* Without a load to read it under, a governed clock may be anywhere. A locked GPU is taken for a locked
     * board. */
    bool clocks_are_comparable = run->sweep->request->config->probe_ns || run->locked_hz[DOMAIN_GPU];
    double tolerance = clocks_are_comparable ? SAME_CLOCK_SHARE : INFINITY;
    const struct {
        const char *what;
        double then;
        double now;
        double tolerance;
    } figures[] = {{"MHz on the GPU", then->hz[DOMAIN_GPU] / 1e6, now->hz[DOMAIN_GPU] / 1e6, tolerance},
                   {"MHz on the memory", then->hz[DOMAIN_EMC] / 1e6, now->hz[DOMAIN_EMC] / 1e6, tolerance},
                   {"CPU cores", then->cpu_cores, now->cpu_cores, 0},
                   {"multiprocessors", then->gpu_multiprocessors, now->gpu_multiprocessors, 0}};
    /* If jetmark set the board, the setting has failed. If not, the user has changed it since. */
    enum exit_status status = run->sweep->route->changes_board ? EXIT_INCOMPLETE : EXIT_BAD_INPUT;
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        double relative_change = fabs(figures[i].now / figures[i].then - 1);
        if (relative_change > figures[i].tolerance)
            return fail(error, status,
                        "the stored repeats of %s had %.0f %s, and now there are %.0f; put the board as it "
                        "was then, or start a new run",
                        run->setting.name, floor(figures[i].then), figures[i].what, floor(figures[i].now));
    }
    return true;
}

/* Earlier repeats share the setting's row of settings.csv, so that row must still be true of them. */
static bool join_earlier_repeats(struct setting_run *run, GError **error)
{
    const struct result *stored = run_result(run->record->run, run->setting.name);
    if (!stored || run->refusal)
        return true;
    const struct conditions *then = &stored->conditions;
    if (!check_same_conditions(run, then, error))
        return false;
    struct conditions *now = &run->conditions;
    now->temperature_c = fmax(now->temperature_c, then->temperature_c);
    /* This entry has measured nothing yet. */
    now->over_current_per_s = then->over_current_per_s;
    flags_merge(&now->flags, then->flags);
    return true;
}

static bool observe_conditions(struct setting_run *run, GError **error)
{
    bool is_jetson = setting_run_is_on_jetson(run);
    if (is_jetson)
        read_locks_and_limits(run);
    if (setting_run_has_watts(run) && !observe_idle(run, error))
        return false;
    if (is_jetson && !observe_under_load(run, error))
        return false;
    return join_earlier_repeats(run, error);
}

struct setting_run *setting_enter(struct sweep *sweep, const struct step *step, GError **error)
{
    g_autoptr(SettingRun) run = setting_run_new(sweep, step);
    find_sensors(run);
    take_core_counts(&run->conditions, sweep->request->machine->facts);
    if (sweep->route->changes_board && !apply(run, error))
        return NULL;
    if (!run->refusal && !observe_conditions(run, error))
        return NULL;
    return g_steal_pointer(&run);
}
