#include "monitor/sensors.h"

#include "board/fan.h"
#include "board/sysfs.h"
#include "board/thermal.h"
#include "monitor/nvml.h"
#include "monitor/rails.h"
#include "store/course.h"
#include "util/clock.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* Its watts are the mean over a second, renewed every tenth. */
#define NVML_LAG_NS (1100 * NS_PER_MS)
#define READ_TIMEOUT_US (3 * G_USEC_PER_SEC)
/* If the other zones are under this, one that reads 0 °C is believed to be working. */
#define NEAR_FREEZING_C 10.0

struct job {
    const struct sensors *sensors;
    struct reading reading;
    GAsyncQueue *done;
};

struct sensors *sensors_probe(bool is_jetson, const char *gpu_pci)
{
    struct sensors *sensors = g_new(struct sensors, 1);
    bool has_nvml = !sysfs_root() && nvml_open(gpu_pci);
    *sensors = (struct sensors){.clocks = clocks_probe(),
                                .rails = rails_probe(),
                                .zones = thermal_probe(),
                                .over_current_counters = over_current_probe(),
                                .brake_files = thermal_brake_files(),
                                .dla_folders = sysfs_glob("/sys/kernel/debug/clk/dla*_core"),
                                .fan_file = thermal_fan_file(),
                                .has_nvml = has_nvml,
                                .nvml_is_total = has_nvml && !is_jetson && !isnan(nvml_read().watts)};
    return sensors;
}

void sensors_free(struct sensors *sensors)
{
    if (sensors->blocked)
        return;
    clocks_free(sensors->clocks);
    g_ptr_array_unref(sensors->rails);
    g_ptr_array_unref(sensors->zones);
    g_ptr_array_unref(sensors->over_current_counters);
    g_ptr_array_unref(sensors->brake_files);
    g_ptr_array_unref(sensors->dla_folders);
    g_free(sensors->fan_file);
    g_free(sensors);
}

int64_t sensors_total_lag_ns(const struct sensors *sensors)
{
    if (sensors->nvml_is_total)
        return NVML_LAG_NS;
    int64_t lag_ns = 0;
    for (guint i = 0; i < sensors->rails->len; i++) {
        const struct rail *rail = sensors->rails->pdata[i];
        if (rail->in_total)
            lag_ns = MAX(lag_ns, rail->lag_ns);
    }
    return lag_ns;
}

char *sensors_total_name(const struct sensors *sensors)
{
    return sensors->nvml_is_total ? g_strdup("NVML") : rails_total_name(sensors->rails);
}

double sensors_slowdown_c(const struct sensors *sensors)
{
    double celsius = NAN;
    for (guint i = 0; i < sensors->zones->len; i++) {
        const struct zone *zone = sensors->zones->pdata[i];
        celsius = zone->always_on ? fmin(celsius, zone->slowdown_c) : celsius;
    }
    return celsius;
}

char *sensors_trips_text(const struct sensors *sensors)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < sensors->zones->len; i++) {
        const struct zone *zone = sensors->zones->pdata[i];
        if (!isnan(zone->slowdown_c))
            text_append_item(text, " ", "%s:%s", zone->name, number_text(zone->slowdown_c).text);
    }
    return g_string_free(text, FALSE);
}

static double record(struct reading *reading, const char *kind, const char *name, const char *unit,
                     double value)
{
    struct channel channel = {kind, name, unit, value};
    if (!isnan(value))
        g_array_append_val(reading->channels, channel);
    return value;
}

static void read_rails(const struct sensors *sensors, struct reading *reading)
{
    double total_w = 0;
    for (guint i = 0; i < sensors->rails->len; i++) {
        const struct rail *rail = sensors->rails->pdata[i];
        double watts = record(reading, KIND_POWER, rail->name, "W", rail_watts(rail));
        total_w += rail->in_total ? watts : 0;
    }
    /* A board that runs this code draws something. */
    reading->total_w = total_w > 0 ? total_w : NAN;
}

static bool has_guarding_cpu_zone(const struct sensors *sensors)
{
    for (guint i = 0; i < sensors->zones->len; i++) {
        const struct zone *zone = sensors->zones->pdata[i];
        if (zone->always_on && !isnan(zone->critical_c))
            return true;
    }
    return false;
}

/* A cool corner of the chip that still answers is no guard for the CPU. */
static enum heat_sight sight_through(const struct sensors *sensors, const struct zone *zone)
{
    if (isnan(zone->critical_c))
        return HEAT_UNSEEN;
    if (zone->always_on)
        return HEAT_SEEN_AT_CPU;
    return has_guarding_cpu_zone(sensors) ? HEAT_UNSEEN : HEAT_SEEN_ELSEWHERE;
}

static void see_zones_at_freezing_point(const struct sensors *sensors, struct reading *reading)
{
    for (guint i = 0; i < sensors->zones->len; i++) {
        const struct zone *zone = sensors->zones->pdata[i];
        enum heat_sight sight = zone_reads_zero(zone) ? sight_through(sensors, zone) : HEAT_UNSEEN;
        reading->heat_sight = MAX(reading->heat_sight, sight);
    }
}

static void read_heat(const struct sensors *sensors, struct reading *reading)
{
    for (guint i = 0; i < sensors->zones->len; i++) {
        const struct zone *zone = sensors->zones->pdata[i];
        double celsius = record(reading, KIND_TEMPERATURE, zone->name, "C", zone_celsius(zone));
        reading->hottest_c = fmax(reading->hottest_c, celsius);
        enum heat_sight sight = isnan(celsius) ? HEAT_UNSEEN : sight_through(sensors, zone);
        reading->heat_sight = MAX(reading->heat_sight, sight);
        if (celsius >= zone->critical_c - THERMAL_MARGIN_C)
            reading->too_hot = zone->name;
    }
    if (reading->hottest_c < NEAR_FREEZING_C)
        see_zones_at_freezing_point(sensors, reading);
    for (guint i = 0; i < sensors->brake_files->len; i++)
        reading->held_back |= sysfs_number("%s", (char *)sensors->brake_files->pdata[i]) > 0;
}

static void read_over_current(const struct sensors *sensors, struct reading *reading)
{
    for (guint i = 0; i < sensors->over_current_counters->len; i++) {
        const struct over_current_counter *counter = sensors->over_current_counters->pdata[i];
        double count = record(reading, KIND_OVER_CURRENT, counter->name, "count", over_current_read(counter));
        double *sum = counter->is_of_supply ? &reading->over_current.supply : &reading->over_current.limit;
        *sum = isnan(*sum) ? count : *sum + count;
    }
}

static void read_nvml(const struct sensors *sensors, struct reading *reading)
{
    struct nvml_reading gpu = nvml_read();
    record(reading, KIND_POWER, "NVML", "W", gpu.watts);
    reading->hottest_c =
        fmax(reading->hottest_c, record(reading, KIND_TEMPERATURE, "NVML", "C", gpu.celsius));
    reading->held_back |= gpu.held_back;
    reading->at_power_limit = gpu.at_power_limit;
    if (!sensors->nvml_is_total)
        return;
    reading->total_w = gpu.watts;
    reading->card_is_resting = gpu.is_resting;
    reading->hz[DOMAIN_GPU] = gpu.gpu_hz;
    reading->hz[DOMAIN_EMC] = gpu.memory_hz;
}

static void read_dla(const struct sensors *sensors, struct reading *reading)
{
    for (guint i = 0; i < sensors->dla_folders->len; i++) {
        const char *folder = sensors->dla_folders->pdata[i];
        /* A clock that is off still shows its last rate. */
        int64_t hz =
            sysfs_number("%s/clk_enable_count", folder) > 0 ? sysfs_number("%s/clk_rate", folder) : 0;
        reading->dla_hz = fmax(reading->dla_hz, hz > 0 ? (double)hz : NAN);
    }
    record(reading, KIND_CLOCK, "dla", "Hz", reading->dla_hz);
}

static void read_fan(const struct sensors *sensors, struct reading *reading)
{
    int64_t pwm = sensors->fan_file ? sysfs_number("%s", sensors->fan_file) : -1;
    if (pwm >= 0)
        record(reading, KIND_FAN, SENSOR_FAN, "%", round(100.0 * (double)pwm / FAN_FULL_SPEED));
}

static void record_limits(const struct sensors *sensors, struct reading *reading)
{
    if (sensors->brake_files->len || sensors->has_nvml)
        record(reading, KIND_LIMIT, SENSOR_HEAT, "share", reading->held_back);
    if (sensors->has_nvml)
        record(reading, KIND_LIMIT, SENSOR_POWER_LIMIT, "share", reading->at_power_limit);
}

static struct reading reading_unknown(void)
{
    return (struct reading){.time_ns = clock_now_ns(),
                            .total_w = NAN,
                            .hz = {NAN, NAN, NAN},
                            .dla_hz = NAN,
                            .hottest_c = NAN,
                            .over_current = {NAN, NAN},
                            .channels = g_array_new(FALSE, FALSE, sizeof(struct channel))};
}

static void *read_all(void *data)
{
    const struct sensors *sensors = ((struct job *)data)->sensors;
    struct reading *reading = &((struct job *)data)->reading;
    read_rails(sensors, reading);
    read_heat(sensors, reading);
    read_over_current(sensors, reading);
    read_dla(sensors, reading);
    read_fan(sensors, reading);
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        int64_t hz = clocks_current_hz(sensors->clocks, domain);
        reading->hz[domain] = hz ? (double)hz : NAN;
    }
    if (sensors->has_nvml)
        read_nvml(sensors, reading);
    record_limits(sensors, reading);
    record(reading, KIND_POWER, SENSOR_TOTAL, "W", reading->total_w);
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        record(reading, KIND_CLOCK, DOMAIN_NAMES[domain], "Hz", reading->hz[domain]);
    g_async_queue_push(((struct job *)data)->done, data);
    return NULL;
}

/* A read that waits on a hung bus cannot be interrupted, so a thread makes it, and is abandoned if need be.
 */
struct reading sensors_read(struct sensors *sensors)
{
    struct job *job = sensors->blocked ? NULL : g_new(struct job, 1);
    if (job) {
        *job = (struct job){sensors, reading_unknown(), g_async_queue_new()};
        GThread *thread = g_thread_new("sensors", read_all, job);
        sensors->blocked = !g_async_queue_timeout_pop(job->done, READ_TIMEOUT_US);
        if (sensors->blocked)
            g_thread_unref(thread);
        else
            g_thread_join(thread);
    }
    struct reading reading = job && !sensors->blocked ? job->reading : reading_unknown();
    reading.blocked = sensors->blocked;
    if (job && !sensors->blocked) {
        g_async_queue_unref(job->done);
        g_free(job);
    }
    return reading;
}

void reading_clear(struct reading *reading)
{
    g_clear_pointer(&reading->channels, g_array_unref);
}
