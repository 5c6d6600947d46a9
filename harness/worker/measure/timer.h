/* A way of timing work on the device. */
#pragma once

#include "measure/bench.h"

struct device_timer {
    const char *name;
    double step_ns;
    /* Forgets everything before now; called after the warm-up. */
    void (*begin)(struct trial *trial, enum span span);
    /* Called inside each sampled operation, at the metric's two marks. */
    void (*open)(struct trial *trial);
    void (*close)(struct trial *trial);
    /* Called after each sampled operation, even one that failed. Optional. */
    void (*settle)(struct trial *trial);
    /* One duration for each of the trial's samples so far, or a failed trial. */
    void (*collect)(struct trial *trial, double *durations_ns);
    /* After collect: the calls and records that it traced for each sample. NULL for a timer that changes the
     * operation. */
    double (*traced_events)(const struct trial *trial);
};

/* Tracing keeps a record per kernel, so the device timers stop at fewer samples than the host's. */
enum {
    DEVICE_SAMPLE_LIMIT = 2000
};
