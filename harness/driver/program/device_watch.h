/*
 * Which devices the program's processes have open. A missing trace alone does not tell a program that never
 * used the GPU from one whose tracer did not load.
 */
#pragma once

#include "monitor/service.h"

#include <stdbool.h>
#include <stdint.h>

/* It starts as all zeroes. */
struct device_watch {
    bool saw_gpu;
    bool saw_gpu_untraced; /* in a process that has no tracer in its environment */
    bool saw_gpu_in_service;
    bool saw_dla;
    bool was_blind; /* a process could not be looked at, or one may have used the GPU between two looks */
    uint64_t processes_checksum; /* at the last look; it changes when one starts or ends */
    int64_t looked_ns;
};

/* Looks, unless it has just done so. Call it at least every 20 ms, from the start to the end. The service
 * may be NULL. */
void device_watch_look(struct device_watch *watch, struct service *service);
