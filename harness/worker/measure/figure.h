/* Reduces a case's samples to the figures of one metric. */
#pragma once

#include "measure/samples.h"

struct figure {
    double value; /* the metric's statistic; NaN if there are too few samples for it */
    double min;
    double p99;
    double max;
    double step;           /* what one step of the timer is worth, in the metric's unit */
    size_t samples_needed; /* for the statistic to mean something */
};

/* One sample in the metric's unit. */
double figure_sample(const struct metric *metric, const struct trial *trial, const struct samples *samples,
                     size_t index);

struct figure figure_reduce(const struct metric *metric, const struct trial *trial,
                            const struct samples *samples, double timer_step_ns);
