/* Sizes, durations and frequencies as people write them, and figures as people read them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define KIB (UINT64_C(1) << 10)
#define MIB (UINT64_C(1) << 20)
#define GIB (UINT64_C(1) << 30)

/* Short text returned by value, so that it can sit in a printf argument list: size_text(n).text */
struct short_text {
    char text[48];
};

/* Each parser takes the whole string or returns false. Letter case and a blank before the unit are free. */
bool parse_size(const char *text, uint64_t *bytes);            /* 64M, 64 MiB, 67108864 */
bool parse_size_product(const char *text, uint64_t *bytes);    /* those, and 1920x1080x3 */
bool parse_duration(const char *text, int64_t *duration_ns);   /* 20ms, 1.5 s, 2min */
bool parse_frequency(const char *text, int64_t *frequency_hz); /* 612, 612MHz, 0.612 GHz */
bool parse_percent(const char *text, double *fraction);        /* 5, 5%, 2.5 % */
bool parse_watts(const char *text, double *watts);             /* 15, 7.5W */
bool parse_rate(const char *text, double *per_s);              /* 30, 29.97fps, 10 Hz */
bool parse_decimal(const char *text, double *value);
bool parse_integer(const char *text, int64_t min, int64_t max, int64_t *value);

/* A figure divided by `factor` is in `unit`. */
struct scale {
    const char *unit;
    double factor;
};

/* The unit in which a stored figure of this size reads best. */
struct scale unit_for_reading(const char *stored_unit, double value);

/* The unit that a run stores for one that a user wrote: ns for ms, J for mJ, frames/s for fps. */
struct scale unit_for_storing(const char *unit);

/* Whether a stored unit is frames, or the like, a second. Bytes and tokens are not. */
bool unit_counts_frames(const char *stored_unit);

struct short_text size_text(uint64_t bytes);          /* 64MiB; exact */
struct short_text duration_text(int64_t duration_ns); /* 20ms; exact */
struct short_text number_text(double value);          /* for files: seven digits, and "" for NaN */
struct short_text digits_text(double value);          /* for people: three or four digits, no exponent */
struct short_text figure_text(double value, const char *unit); /* 4.85 µs, 46.2 GB/s; "" for NaN */
struct short_text time_left_text(int64_t duration_ns);         /* 42 s, 3 min 10 s, 2 h 5 min */
