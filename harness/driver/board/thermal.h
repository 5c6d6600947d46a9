/* Temperatures, and the signs that the board is holding itself back. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* jetmark stops this far below a critical trip point, at which the board would shut down. */
#define THERMAL_MARGIN_C 5.0

struct zone {
    const char *name; /* interned */
    char *folder;
    bool always_on;    /* the CPU's, or the whole chip's */
    double critical_c; /* NaN if it has no such trip point, like the next */
    double slowdown_c; /* where the kernel begins to lower the clocks */
};

/* An array of struct zone, without the PMIC's, which is a constant. */
GPtrArray *thermal_probe(void);

/* NaN while the block is powered off. */
double zone_celsius(const struct zone *zone);

/* Paths of the states of the cooling devices that lower a clock. */
GPtrArray *thermal_brake_files(void);

/* Whether one of those is at work, in which case a maximum reads lower than it was set. */
bool thermal_is_braking(void);
