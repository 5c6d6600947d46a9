#include "monitor/nvml.h"

#include <dlfcn.h>
#include <math.h>
#include <stddef.h>

/* NVML's constants, which are part of its ABI. Its header is not on every board. */
enum {
    NVML_SUCCESS = 0,
    NVML_ERROR_INSUFFICIENT_SIZE = 7,
    NVML_TEMPERATURE_GPU = 0,
    NVML_CLOCK_SM = 1,
    NVML_CLOCK_MEM = 2,
    IDLE_REASON = 0x1,
    POWER_CAP_REASON = 0x4,
    /* Hardware slowdown, software and hardware heat, power brake. */
    HELD_BACK_REASONS = 0x8 | 0x20 | 0x40 | 0x80,
};

static struct {
    void *device;
    int (*power)(void *device, unsigned *milliwatts);
    int (*temperature)(void *device, int sensor, unsigned *celsius);
    int (*clock)(void *device, int which, unsigned *mhz);
    int (*reasons)(void *device, unsigned long long *mask);
    int (*processes)(void *device, unsigned *count, void *details);
    int (*utilization)(void *device, unsigned percent[2]);
} nvml;

#define LOOK_UP(library, slot, name) (*(void **)&(slot) = dlsym(library, name))

bool nvml_open(const char *pci_address)
{
    int (*init)(void);
    int (*find)(const char *address, void **device);
    void *library = nvml.device || !*pci_address ? NULL : dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (!library)
        return nvml.device != NULL;
    if (!LOOK_UP(library, init, "nvmlInit_v2") ||
        !LOOK_UP(library, find, "nvmlDeviceGetHandleByPciBusId_v2") || init() != NVML_SUCCESS ||
        find(pci_address, &nvml.device) != NVML_SUCCESS) {
        nvml.device = NULL;
        return false;
    }
    LOOK_UP(library, nvml.power, "nvmlDeviceGetPowerUsage");
    LOOK_UP(library, nvml.temperature, "nvmlDeviceGetTemperature");
    LOOK_UP(library, nvml.clock, "nvmlDeviceGetClockInfo");
    LOOK_UP(library, nvml.reasons, "nvmlDeviceGetCurrentClocksThrottleReasons");
    LOOK_UP(library, nvml.processes, "nvmlDeviceGetComputeRunningProcesses_v3");
    LOOK_UP(library, nvml.utilization, "nvmlDeviceGetUtilizationRates");
    return true;
}

static double read_one(int (*call)(void *, int, unsigned *), int which)
{
    unsigned value;
    return call && call(nvml.device, which, &value) == NVML_SUCCESS && value ? (double)value : NAN;
}

struct nvml_reading nvml_read(void)
{
    struct nvml_reading reading = {NAN, read_one(nvml.temperature, NVML_TEMPERATURE_GPU),
                                   read_one(nvml.clock, NVML_CLOCK_SM) * 1e6,
                                   read_one(nvml.clock, NVML_CLOCK_MEM) * 1e6};
    unsigned milliwatts;
    unsigned long long reasons;
    if (nvml.power && nvml.power(nvml.device, &milliwatts) == NVML_SUCCESS && milliwatts)
        reading.watts = milliwatts / 1000.0;
    if (nvml.reasons && nvml.reasons(nvml.device, &reasons) == NVML_SUCCESS) {
        reading.held_back = reasons & HELD_BACK_REASONS;
        reading.at_power_limit = reasons & POWER_CAP_REASON;
        reading.is_resting = reasons & IDLE_REASON;
    }
    return reading;
}

double nvml_process_count(void)
{
    unsigned count = 0;
    int status = nvml.processes ? nvml.processes(nvml.device, &count, NULL) : -1;
    return status == NVML_SUCCESS || status == NVML_ERROR_INSUFFICIENT_SIZE ? (double)count : NAN;
}

int nvml_processes(struct nvml_process processes[NVML_MOST_PROCESSES])
{
    unsigned count = NVML_MOST_PROCESSES;
    if (!nvml.processes || nvml.processes(nvml.device, &count, processes) != NVML_SUCCESS)
        return -1;
    return (int)count;
}

double nvml_load(void)
{
    unsigned percent[2];
    return nvml.utilization && nvml.utilization(nvml.device, percent) == NVML_SUCCESS ? percent[0] / 100.0
                                                                                      : NAN;
}
