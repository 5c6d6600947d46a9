/* A run in memory, read once. run.csv and repeats.csv are all that it needs. */
#pragma once

#include "store/conditions.h"
#include "store/series.h"
#include "util/facts.h"

typedef struct run {
    char *path;
    char *name; /* the folder's */
    struct facts *facts;
    GPtrArray *results; /* struct result, in the order of first appearance */
    GPtrArray *series;  /* struct series, likewise */
    GHashTable *by_key; /* struct row_key to struct series */
} Run;

/* One setting of one run: what a plot draws, and one side of a comparison. The strings are interned. */
struct result {
    const struct run *run;
    const char *setting;
    const char *mode; /* "" on a machine that has none */
    enum clocking clocking;
    const char *label; /* the setting's name, unless a comparison needs more to tell its sides apart */
    struct conditions conditions;
    GPtrArray *series;
    const char *run_label; /* in a comparison of several runs, the part of its label that names its run */
};

bool run_exists(const char *path);
struct run *run_load(const char *path, GError **error);
/* run.csv alone. */
struct facts *run_load_facts(const char *path, GError **error);
void run_free(struct run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* For a run that is being measured. It takes over the facts. */
struct run *run_new(const char *path, struct facts *facts);
/* The row's series, not yet summarised; NULL if the row does not fit the run. */
struct series *run_add_row(struct run *run, const struct row *row, GError **error);

/* Frees the figures and keeps the facts and conditions, for a long history. */
void run_drop_series(struct run *run);

/* Takes an interned name. NULL if the run has no such setting. */
struct result *run_result(const struct run *run, const char *setting);

/* What happened to the board in this setting, or during any of its rows: heat, other load and the like. */
struct flags result_disturbances(const struct result *result);

/* The rail that a row's watts or joules are of; "" if the run does not say. */
const char *series_rail(const struct series *series);

/* Whether a governor moved the GPU's clock. */
bool result_is_unlocked(const struct result *result);

bool result_used_a_dla(const struct result *result);

/* Whatever its status; NULL if the run lacks it. */
const struct series *run_series(const struct run *run, struct row_key key);

/* The fact `made_by` of a run that was made of a log. */
#define MADE_BY_REPORT "report"
bool run_is_of_a_log(const struct run *run);

/* Another tool's run, which has no state, counts as finished. */
bool run_is_unfinished(const struct run *run);

/* How many of the run's series have this status. */
guint run_count(const struct run *run, enum status status);
