/* One row of repeats.csv. */
#pragma once

#include "protocol/flags.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define RUN_FORMAT 1
/* Under this share of the GPU's time, a program's kernel is flagged minor. */
#define MINOR_PERCENT 1.0

/* The note of a row of watts or joules is this and the name of its rail. */
#define RAIL_NOTE "rail "
#define SETTING_FAILED_NOTE "the setting did not hold: "

enum status {
    STATUS_OK,
    STATUS_SKIPPED,
    STATUS_FAILED
};

/* What a figure is of. The strings are interned, so equal names are equal pointers, in any run. */
struct row_key {
    const char *setting;
    const char *benchmark;
    const char *variant;
    uint64_t bytes; /* 0 for a case with no size */
    const char *metric;
    const char *timer;
};

/* Figures are NaN where unknown. */
struct row {
    struct row_key key;
    const char *unit;
    int repeat;
    enum status status;
    double samples;
    double median;
    double min;
    double p99;
    double max;
    double step;
    double gpu_hz; /* that it ran at */
    double emc_hz;
    struct flags flags;
    const char *note;
};

struct row_key row_key_make(const char *setting, const char *benchmark, const char *variant, uint64_t bytes,
                            const char *metric, const char *timer);
guint row_key_hash(gconstpointer key);
gboolean row_key_equal(gconstpointer a, gconstpointer b);

/* A row with no figures yet. */
struct row row_make(struct row_key key, const char *unit, int repeat);

const char *status_name(enum status status);

/* The columns that repeats.csv and summary.csv start with. */
#define ROW_KEY_HEADER "setting,benchmark,variant,bytes,metric,timer,unit"
#define ROW_HEADER \
    ROW_KEY_HEADER ",repeat,status,samples,median,case,min,p99,max,step,gpu_hz,emc_hz,flags,note\n"

void row_put_key(GString *out, const struct row_key *key, const char *unit);
void row_put(GString *out, const struct row *row);
