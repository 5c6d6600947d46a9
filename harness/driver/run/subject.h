/* What a repeat measures: the built-in cases, or a user's program. */
#pragma once

#include "program/program.h"
#include "run/record.h"
#include "run/workers.h"

struct subject;

/* One repeat of one subject in one setting. */
struct step {
    const struct setting *setting;
    struct subject *subject;
    int repeat;
    GHashTable *cases; /* the interned names of those to measure; NULL for all */
    bool untraced;     /* a program's kernels are not wanted of this repeat */
};

typedef struct subject {
    const char *name;      /* in finished.csv */
    const char *title;     /* for the progress bar */
    struct record *record; /* where its rows go */
    const struct config *config;
    /* The step's tasks in the order that their rows are stored in, with the rows that they owe whatever
     * happens. */
    GPtrArray *(*tasks)(const struct subject *subject, const char *setting, int repeat, GHashTable *cases);
    /* Finishes every task. False only if the run cannot go on; what fails is a row, not an error. */
    bool (*measure)(struct subject *subject, struct measurer *measurer, GPtrArray *tasks,
                    const struct step *step, GError **error);
    /* A gap in its watts is worth another execution. Such a subject's tasks are indexed by their phase. */
    bool retries_for_watts;

    const struct plan *plan; /* of the built-in cases; a program takes its prices from the catalogue */

    const struct program *program;
    const char *warm_setting;      /* interned: the last one that it has been warmed up in */
    const char *timed_out_setting; /* interned: the last one in which it was stopped at its time-out */
    const char *timeline_setting;  /* interned: the last one that a timeline was stored of, */
    int64_t timeline_slowest_ns;   /* and the slowest frame in that */
    const char *untraceable;       /* interned: why tracing is not tried again */
    int blind_traces;              /* that showed neither a use of the GPU nor its absence */
    int looks_for_a_service;       /* behind other load */
    bool has_remarked;
    bool has_missed_a_trace;
} Subject;

/* Each is freed with g_free(). */
struct subject *subject_of_cases(const struct plan *plan, const struct config *config, struct record *record);
struct subject *subject_of_program(const struct program *program, const struct plan *plan,
                                   const struct config *config, struct record *record);

/* Loads to read the clocks by: the first keeps the GPU and the CPU busy, and the last the memory. */
GPtrArray *subject_probe_tasks(const struct plan *plan, const struct config *config, bool has_gpu);
