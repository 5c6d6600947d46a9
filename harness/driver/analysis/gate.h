/* Which rows a check judges, and by what threshold: a config's [check] section. */
#pragma once

#include "plan/config.h"
#include "store/run.h"

typedef struct gate {
    char *source; /* the config that it came from; NULL for the defaults */
    char **patterns;
    double threshold;
    GArray *rules; /* a pattern and its threshold; the last that fits counts */
} Gate;

/* From the named config, or else from the first of the NULL-terminated runs that has a config. */
struct gate *gate_load(const char *config_name, const char *const *runs, GError **error);
/* Takes NULL for the defaults. */
struct gate *gate_of_config(const struct config *config);
void gate_free(struct gate *gate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)

/* One threshold for every row, from the command line. Takes NULL. */
bool gate_override(struct gate *gate, const char *percent, GError **error);

/* What the command line says of the gate. Either may be NULL. */
struct gate_choice {
    const char *config_name;
    const char *percent;
};

/* `baselines` is an array of struct run, the oldest first. */
struct gate *gate_for_check(struct gate_choice choice, const GPtrArray *baselines, const struct run *run,
                            GError **error);

/* A high percentile, which is too noisy to gate unless a config asks for it. */
bool gate_is_tail(const struct series *series);
/* Whether the row is of a kind that gates; and whether it also has figures above 0. */
bool gate_selects(const struct gate *gate, const struct series *series);
bool gate_takes(const struct gate *gate, const struct series *series);
double gate_threshold(const struct gate *gate, const struct series *series);
