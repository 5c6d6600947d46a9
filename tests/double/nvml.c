/*
 * The double as libnvidia-ml.so.1. With nvml=MILLIWATTS in the script it answers; nvml-held=MASK throttles.
 * With nvml-awake-ms=N it draws twice as much for that long, as a card does after its last program.
 */
#include "double.h"

#include <glib.h>

enum {
    NOT_SUPPORTED = 3,
    IDLE_REASON = 0x1
};

static int64_t awake_until_us;

static bool is_awake(void)
{
    return g_get_monotonic_time() < awake_until_us;
}

int nvmlInit_v2(void);
int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **device);
int nvmlDeviceGetPowerUsage(void *device, unsigned *milliwatts);
int nvmlDeviceGetClockInfo(void *device, int which, unsigned *mhz);
int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *mask);

int nvmlInit_v2(void)
{
    awake_until_us = g_get_monotonic_time() + 1000 * (int64_t)script_number("nvml-awake-ms");
    return script_value("nvml") ? 0 : NOT_SUPPORTED;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **device)
{
    static int handle;
    *device = &handle;
    return 0;
}

int nvmlDeviceGetPowerUsage(void *device, unsigned *milliwatts)
{
    *milliwatts = (unsigned)script_number("nvml") * (is_awake() ? 2 : 1);
    return *milliwatts ? 0 : NOT_SUPPORTED;
}

int nvmlDeviceGetClockInfo(void *device, int which, unsigned *mhz)
{
    *mhz = 1000 * (unsigned)which;
    return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *mask)
{
    *mask = script_number("nvml-held") | (is_awake() ? 0 : IDLE_REASON);
    return 0;
}
