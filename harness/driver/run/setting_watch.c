#include "run/setting_watch.h"

#include "monitor/window.h"
#include "util/interrupt.h"

#include <math.h>

/* In the telemetry, the number for what is read before a setting's first repeat. */
enum {
    NO_REPEAT = 0
};

/* The measurer borrows the monitor and the progress bar's title until stop_watching(). */
static struct monitor *start_watching(struct setting_run *run, const char *title)
{
    struct sweep *sweep = run->sweep;
    struct monitor *monitor =
        monitor_start(run->sensors, sweep->request->config->interval_ns, &sweep->heat_guard);
    sweep->measurer.monitor = monitor;
    sweep->measurer.sensors = run->sensors;
    sweep->measurer.shared_pass = run->shared_pass;
    sweep->measurer.facts = run->record->run->facts;
    sweep->measurer.title = title;
    return monitor;
}

/* Returns the summary of all its readings. */
static struct window stop_watching(struct setting_run *run, struct monitor *monitor)
{
    run->sweep->measurer.monitor = NULL;
    run->sweep->measurer.title = NULL;
    struct window whole = window_between(monitor_stop(monitor), 0, G_MAXINT64);
    run->conditions.temperature_c = fmax(run->conditions.temperature_c, whole.hottest_c);
    return whole;
}

/* Fails, storing nothing, if a signal or the heat guard has interrupted the run. */
static bool store_telemetry(struct setting_run *run, struct monitor *monitor, int repeat, GError **error)
{
    if (!interrupt_check(error))
        return false;
    struct record *record = run->record;
    return telemetry_store(&record->telemetry, record->folder, run->setting.name, repeat,
                           monitor_stop(monitor), error);
}

/* The repeat in hand is lost, but those before it must not pass for a setting that stays cool. */
static void store_overheating(struct setting_run *run)
{
    flags_add(&run->conditions.flags, FLAG_HOT);
    if (run_result(run->record->run, run->setting.name))
        record_store_conditions(run->record, &run->setting, &run->conditions, NULL);
}

struct monitor *setting_watch_idle(struct setting_run *run, int64_t duration_ns, GError **error)
{
    g_autoptr(Monitor) monitor = start_watching(run, NULL);
    bool slept = interrupt_sleep(duration_ns, error);
    stop_watching(run, monitor);
    if (!slept || !store_telemetry(run, monitor, NO_REPEAT, error))
        return NULL;
    return g_steal_pointer(&monitor);
}

struct monitor *setting_watch_probes(struct setting_run *run, GPtrArray *probes, GError **error)
{
    g_autofree char *title = g_strdup_printf("%s  repeat 1", run->setting.name);
    g_autoptr(Monitor) monitor = start_watching(run, title);
    bool measured = workers_run(&run->sweep->measurer, probes, error);
    stop_watching(run, monitor);
    if (!measured || !store_telemetry(run, monitor, NO_REPEAT, error))
        return NULL;
    return g_steal_pointer(&monitor);
}

struct monitor *setting_watch_step(struct setting_run *run, const struct step *step, GPtrArray *tasks,
                                   GError **error)
{
    struct subject *subject = step->subject;
    g_autofree char *title =
        g_strdup_printf("%s  %srepeat %d", run->setting.name, subject->title, step->repeat);
    g_autoptr(Monitor) monitor = start_watching(run, title);
    bool measured = subject->measure(subject, &run->sweep->measurer, tasks, step, error);
    struct window whole = stop_watching(run, monitor);
    if (whole.met_the_heat_guard)
        store_overheating(run);
    if (!measured || !store_telemetry(run, monitor, step->repeat, error))
        return NULL;
    return g_steal_pointer(&monitor);
}
