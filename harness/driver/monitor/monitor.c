#include "monitor/monitor.h"

#include "monitor/condense.h"
#include "util/clock.h"
#include "util/interrupt.h"
#include "util/text.h"

#include <pthread.h>
#include <sched.h>

struct monitor {
    struct sensors *sensors;
    struct heat_guard *guard; /* the thread's alone while it runs */
    int64_t interval_ns;
    GArray *readings;      /* under the mutex while the thread runs */
    guint condensed_count; /* the first so many are left as they are */
    pthread_t thread;
    bool running;
    GMutex mutex;
    GCond wake;
    bool stopping;
};

static void take_reading(struct monitor *monitor)
{
    struct reading reading = sensors_read(monitor->sensors);
    g_autofree char *alarm = heat_guard_alarm(monitor->guard, &reading);
    if (alarm)
        interrupt_with("%s", alarm);
    g_mutex_lock(&monitor->mutex);
    g_array_append_val(monitor->readings, reading);
    g_mutex_unlock(&monitor->mutex);
}

/* False once it is told to stop. */
static bool wait_interval(struct monitor *monitor)
{
    gint64 until_us = g_get_monotonic_time() + monitor->interval_ns / NS_PER_US;
    g_mutex_lock(&monitor->mutex);
    while (!monitor->stopping && g_cond_wait_until(&monitor->wake, &monitor->mutex, until_us)) {
    }
    bool stopping = monitor->stopping;
    g_mutex_unlock(&monitor->mutex);
    return !stopping;
}

static void *watch(void *monitor)
{
    while (wait_interval(monitor))
        take_reading(monitor);
    return NULL;
}

struct monitor *monitor_start(struct sensors *sensors, int64_t interval_ns, struct heat_guard *guard)
{
    struct monitor *monitor = g_new0(struct monitor, 1);
    monitor->sensors = sensors;
    monitor->guard = guard;
    monitor->interval_ns = interval_ns;
    monitor->readings = g_array_new(FALSE, FALSE, sizeof(struct reading));
    g_array_set_clear_func(monitor->readings, (GDestroyNotify)reading_clear);
    g_mutex_init(&monitor->mutex);
    g_cond_init(&monitor->wake);
    take_reading(monitor);
    monitor->running = pthread_create(&monitor->thread, NULL, watch, monitor) == 0;
    if (!monitor->running)
        interrupt_with("stopped: cannot start the thread that watches the temperature; free some memory");
    return monitor;
}

void monitor_avoid(struct monitor *monitor, const char *cpus)
{
    cpu_set_t others;
    if (!monitor->running || sched_getaffinity(0, sizeof others, &others) != 0)
        return;
    g_auto(GStrv) numbers = text_split(cpus, " ");
    for (char **number = numbers; *number; number++)
        CPU_CLR(g_ascii_strtoull(*number, NULL, 10), &others);
    if (CPU_COUNT(&others))
        pthread_setaffinity_np(monitor->thread, sizeof others, &others);
}

bool monitor_condense(struct monitor *monitor, struct reading *condensed)
{
    g_mutex_lock(&monitor->mutex);
    GArray *readings = monitor->readings;
    /* The very first reading stays, since the counters are counted from it. */
    guint first = MAX(monitor->condensed_count, 1);
    bool has_new = readings->len > first;
    if (has_new) {
        *condensed =
            readings_condense(&g_array_index(readings, struct reading, first), readings->len - first);
        g_array_set_size(readings, first);
        g_array_append_vals(readings, condensed, 1);
        monitor->condensed_count = readings->len;
    }
    g_mutex_unlock(&monitor->mutex);
    return has_new;
}

const GArray *monitor_stop(struct monitor *monitor)
{
    if (monitor->running) {
        g_mutex_lock(&monitor->mutex);
        monitor->stopping = true;
        g_cond_signal(&monitor->wake);
        g_mutex_unlock(&monitor->mutex);
        pthread_join(monitor->thread, NULL);
        monitor->running = false;
        take_reading(monitor);
    }
    return monitor->readings;
}

void monitor_free(struct monitor *monitor)
{
    monitor_stop(monitor);
    g_array_unref(monitor->readings);
    g_mutex_clear(&monitor->mutex);
    g_cond_clear(&monitor->wake);
    g_free(monitor);
}
