/*
 * Brings the GPU's clock to a known state before a case, and watches it while the case is sampled. An
 * unlocked Jetson's governor steps every 50 ms and remembers seconds, so a case of a few milliseconds would
 * otherwise run at whatever clock the cases before it left.
 */
#pragma once

#include "measure/bench.h"

#include <glib.h>

struct gpu_clock_source {
    const char *devfreq_folder; /* a Jetson's; NULL elsewhere */
    const char *emc_file;       /* NULL if the memory clock cannot be read */

    int64_t limit_ns;                        /* for each wait */
    void (*load)(struct trial *trial);       /* keeps the GPU and the memory busy for some milliseconds */
    double (*count_hz)(struct trial *trial); /* counts the clock where no file shows it; NaN if it cannot */
};

void gpu_clock_use(const struct gpu_clock_source *given);

/* Whether a governor is free to move the clock. */
bool gpu_clock_is_governed(void);

/* Before the warm-up: lets the clock fall to rest for a sparse variant, and raises it for any other. */
void gpu_clock_prepare(struct trial *trial);

/* Whether a sparse variant's own load is still moving the clock, so that the warm-up must go on. */
bool gpu_clock_is_moving(const struct trial *trial);

/* Around the sampling, and between its operations. The end sets the trial's clocks and returns whether they
 * held. */
void gpu_clock_begin(struct trial *trial);
void gpu_clock_poll(struct trial *trial, bool is_past_halfway);
bool gpu_clock_end(struct trial *trial);

/* Flags the trial for what the last sampling showed. */
void gpu_clock_flag(struct trial *trial);
