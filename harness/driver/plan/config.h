/*
 * A configuration file, checked as far as can be done without the worker. It can name no program and no path,
 * so a stranger's is safe to run.
 */
#pragma once

#include "plan/sizes.h"
#include "plan/threshold_rules.h"

#define CONFIG_DEFAULT_THRESHOLD 0.05

/* A section named after a benchmark. */
struct selection {
    char *benchmark;
    unsigned line;
    char *variants; /* a list of globs; NULL for all */
    unsigned variants_line;
    GArray *sizes;     /* NULL for the benchmark's own */
    int64_t warmup_ns; /* -1 for the run's */
    int64_t sample_ns; /* likewise */
};

typedef struct config {
    char *path;
    /* [run] */
    int64_t repeats;
    char *timer;
    char *gpu;
    double precision; /* 0 if not given */
    int64_t most_repeats;
    int64_t seed;
    int64_t warmup_ns;
    int64_t sample_ns;
    int64_t limit_ns;
    int64_t governor_ns;
    uint64_t memory_bytes; /* 0: a quarter of what is available */
    /* [sweep]; a list is NULL if it is not given */
    char *modes;
    char *clocks;
    int64_t probe_ns;
    int64_t cool_ns;
    int64_t settle_ns;
    /* [power] */
    char *power_cases;
    int64_t load_ns;
    int64_t idle_ns;
    int64_t interval_ns;
    /* [program] */
    int64_t program_warmups;
    char *program_name;
    char *frame;
    char *frame_line;
    char *find_frames; /* "yes", "no" or NULL */
    char *soak;        /* likewise */
    char *stages;      /* globs, separated by commas */
    char *ready;
    GPtrArray *metrics;  /* each NAME:UNIT=REGEX */
    int64_t deadline_ns; /* 0 if not given, like the next three */
    int64_t duration_ns;
    int64_t skip_ns;
    int64_t max_pause_ns;
    /* [check] */
    double threshold;
    char *thresholds;
    char *gate;

    GPtrArray *selections; /* struct selection */
    bool was_named;        /* by the user, to be run; not one that a command or a baseline brings along */
} Config;

/* Takes a path, or the name of a config that ships with jetmark. */
struct config *config_load(const char *name_or_path, GError **error);
/* From decoded text; `path` is for messages. */
struct config *config_parse(const char *path, const char *text, GError **error);
void config_free(struct config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

/* Of any one case: its repeats, or with a precision the bound on them. */
int config_most_repeats(const struct config *config);

/* Sets a key from a command-line option of the same name. */
bool config_override(struct config *config, const char *key, const char *value, GError **error);

/* Adds the sections that are not named after a benchmark, as static strings; some come more than once. */
void config_add_section_names(GPtrArray *names);

/* Appends every section but the selections, with every key spelled out. */
void config_write(const struct config *config, GString *out);
