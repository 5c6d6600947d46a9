/*
 * The tables in reference/: what each module is, what to expect of it, and what others have published. A
 * field is named as its column is. An empty cell is "" or NaN. Each table is read once and kept; one that
 * cannot be read is empty, with a warning.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct module {
    const char *board; /* how a run's `board` begins */
    const char *name;
    const char *family;
    const char *super_since_jetpack;
    const char *total_power_covers;
    const char *source;
    double multiprocessors;
    double fewest_multiprocessors;
    double gated_up_to_mhz; /* up to this GPU clock, a mode may have switched multiprocessors off */
    double fp32_per_clock;
    double tensor_fp16_per_clock;
    double bus_bits;
    double top_gpu_mhz;
    double gpu_mhz_without_super;
    double top_emc_mhz;
};

struct expectation {
    const char *family; /* a glob */
    const char *figure;
    const char *basis;
    const char *source;
    double share_of_peak;
    double least_share_of_peak;
    double bytes_per_bus_bit_and_gpu_clock;
    double microseconds;
    double at_most_microseconds; /* in its place, where the source measured more than jetmark does */
};

struct published_figure {
    const char *board;
    const char *mode;
    const char *figure;
    const char *unit;
    const char *method;
    const char *source;
    double value;
};

/* How fast llama.cpp generates with a dense model on a chip. The shares are of what the rule gives. */
struct token_rule {
    const char *family; /* a glob */
    const char *source;
    double bytes_per_multiprocessor_and_clock;
    double clocks_per_token; /* that a token takes whatever the model's size */
    double least_share;      /* the range of healthy boards */
    double most_share;
    double low_share;
};

/* Arrays of pointers to those. */
const GPtrArray *reference_modules(void);
const GPtrArray *reference_expectations(void);
const GPtrArray *reference_published(void);
const GPtrArray *reference_token_rules(void);

/* The module of a run's `board`; an empty one if the table has none. */
const struct module *reference_module(const char *board);

bool module_is_jetson(const struct module *module);
