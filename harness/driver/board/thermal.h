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

/* The PMIC's is a constant. */
bool thermal_zone_is_real(const char *name);
bool thermal_is_believable(double celsius);

/* An array of struct zone: the real ones. */
GPtrArray *thermal_probe(void);

/* NaN while the block is powered off. */
double zone_celsius(const struct zone *zone);

/* That is a sensor that is not ready, unless the chip really is at freezing point. */
bool zone_reads_zero(const struct zone *zone);

/* Paths of the states of the cooling devices that lower a clock. */
GPtrArray *thermal_brake_files(void);

/* Whether one of those is at work, in which case a maximum reads lower than it was set. */
bool thermal_is_braking(void);

/* The path of the fan's drive, from 0 to 255; NULL if the board has no fan. */
char *thermal_fan_file(void);
