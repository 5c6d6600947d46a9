/* Sensors of a discrete GPU or of Thor. The library is optional, and only its read calls are looked up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Each figure is NaN where NVML does not answer. */
struct nvml_reading {
    double watts;
    double celsius;
    double gpu_hz;
    double memory_hz;
    bool held_back; /* heat or the supply lowers the clocks */
    bool at_power_limit;
    bool is_resting; /* it has no work, and its clocks are on their way down */
};

/* False if there is no NVML or it does not know the GPU at this PCI address. */
bool nvml_open(const char *pci_address);

struct nvml_reading nvml_read(void);

/* How many processes hold a compute context, and the GPU's load from 0 to 1; NaN if unknown. */
double nvml_process_count(void);
double nvml_load(void);

/* NVML's own layout. */
struct nvml_process {
    unsigned pid;
    uint64_t used_bytes;
    unsigned gpu_instance;
    unsigned compute_instance;
};

#define NVML_UNKNOWN_BYTES UINT64_MAX

enum {
    NVML_MOST_PROCESSES = 128
};

/* Fills in those that hold a compute context, and returns how many; -1 if unknown. */
int nvml_processes(struct nvml_process processes[NVML_MOST_PROCESSES]);
