/* What the sensors read while some work ran. */
#pragma once

#include "monitor/sensors.h"

/* Each figure is NaN where unknown. */
struct window {
    double mean_w;
    double peak_w; /* the highest reading, which is itself the sensor's average */
    guint power_readings;
    bool power_has_gaps;     /* the readings do not cover the whole window */
    double hz[DOMAIN_COUNT]; /* medians */
    double dla_hz;           /* the highest */
    double hottest_c;
    bool under_voltage;        /* within the window, or between it and the readings on either side */
    double over_current_per_s; /* of the module's own limits */
    bool held_back;            /* for heat or by the supply, for most of the window */
    bool at_power_limit;       /* likewise */
    double held_share;         /* of the readings that say so; 0 for a single one, which may be a blip */
    bool met_the_heat_guard;
};

/* Watts come from the readings inside the window alone; the rest also from its neighbours if it holds none.
 */
struct window window_between(const GArray *readings, int64_t start_ns, int64_t end_ns);

/* The first locked clock that did not run at its frequency, or DOMAIN_COUNT. */
enum domain window_clock_off_target(const struct window *observed, const int64_t locked_hz[DOMAIN_COUNT]);

/* Whether a locked clock of the GPU or the memory was below its frequency for a stretch of the window. */
bool window_has_sag(const GArray *readings, int64_t start_ns, int64_t end_ns,
                    const int64_t locked_hz[DOMAIN_COUNT]);
