#include "run/waits.h"

#include "board/sysfs.h"
#include "monitor/load.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/interrupt.h"

#define COOL_WITHIN_C 3.0
#define POLL_NS (200 * NS_PER_MS)
/* Services are still starting for about this long, with quiet moments in between. */
#define BOOT_S 45.0
/* An H100 keeps its clocks up for about 2 s after its last program, at a steady 50 W over its idle watts. */
#define LONGEST_WAKEFULNESS_NS (3 * NS_PER_S)

bool refuse_if_hot(struct heat_guard *guard, GError **error)
{
    g_autoptr(Sensors) sensors = sensors_probe(true, "");
    /* The loop ends, since enough readings without a temperature raise an alarm. */
    for (;;) {
        g_auto(Reading) reading = sensors_read(sensors);
        g_autofree char *alarm = heat_guard_alarm(guard, &reading);
        if (alarm)
            return fail(error, EXIT_INCOMPLETE, "%s", alarm);
        if (guard->blind_count == 0)
            return true;
        if (!interrupt_sleep(POLL_NS, error))
            return false;
    }
}

bool wait_until_cool(const struct config *config, struct sensors *sensors, double start_c, GError **error)
{
    int64_t end_ns = clock_now_ns() + config->cool_ns;
    for (;;) {
        g_auto(Reading) reading = sensors_read(sensors);
        bool is_warm = reading.hottest_c > start_c + COOL_WITHIN_C; /* false if either is unknown */
        if (!is_warm)
            return true;
        if (clock_now_ns() >= end_ns) {
            notice(
                "going on at %.0f °C, though the sweep began at %.0f °C; cool_limit allows no longer a wait",
                reading.hottest_c, start_c);
            return true;
        }
        if (!interrupt_sleep(POLL_NS, error))
            return false;
    }
}

bool card_is_resting(struct sensors *sensors)
{
    g_auto(Reading) reading = sensors_read(sensors);
    return reading.card_is_resting;
}

bool wait_until_card_rests(struct sensors *sensors, GError **error)
{
    int64_t end_ns = clock_now_ns() + LONGEST_WAKEFULNESS_NS;
    while (!card_is_resting(sensors) && clock_now_ns() < end_ns)
        if (!interrupt_sleep(POLL_NS, error))
            return false;
    return true;
}

bool wait_until_settled(const struct config *config, GError **error)
{
    int64_t end_ns = clock_now_ns() + config->settle_ns;
    while (clock_now_ns() < end_ns) {
        g_autofree char *uptime = sysfs_text("/proc/uptime");
        g_autofree char *load = load_look(BUSY_GPU_SHARE);
        bool boot_is_over = !uptime || g_ascii_strtod(uptime, NULL) >= BOOT_S;
        if (!load && boot_is_over)
            break;
        if (!interrupt_sleep(POLL_NS, error))
            return false;
    }
    return true;
}

bool refuse_if_busy(GError **error)
{
    g_autofree char *load = load_look(BUSY_GPU_SHARE);
    if (!load)
        return true;
    return fail(error, EXIT_INCOMPLETE,
                "%s. Changing the mode or clocks would disturb that; stop it, or give --allow-busy", load);
}
