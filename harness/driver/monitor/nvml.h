/* Sensors of a discrete GPU or of Thor. The library is optional, and only its read calls are looked up. */
#pragma once

#include <stdbool.h>

/* Each figure is NaN where NVML does not answer. */
struct nvml_reading {
    double watts;
    double celsius;
    double gpu_hz;
    double memory_hz;
    bool held_back; /* heat or the supply lowers the clocks */
    bool at_power_limit;
};

/* False if there is no NVML or it does not know the GPU at this PCI address. */
bool nvml_open(const char *pci_address);

struct nvml_reading nvml_read(void);

/* How many processes hold a compute context, and the GPU's load from 0 to 1; NaN if unknown. */
double nvml_process_count(void);
double nvml_load(void);
