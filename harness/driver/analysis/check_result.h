/* What a check has found. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/gate.h"

/* A row that would gate, and says nothing beside its baseline. */
struct uncompared {
    const struct series *series;
    enum mismatch mismatch;
};

/* A fault of the baseline, which the run may have too. */
struct baseline_fault {
    const struct series *series; /* the baseline's row; for a fault of the whole program, its first */
    enum flag flag;
    bool run_has_one; /* both went wrong, so there is no verdict on these rows */
};

typedef struct check {
    const struct run *newest_baseline; /* of those that were not left out */
    struct comparison *gated;          /* the worst first */
    struct comparison *tails;          /* of the high percentiles, which do not gate; the worst first */
    GArray *uncompared;                /* struct uncompared */
    GArray *baseline_faults;           /* struct baseline_fault */
    GHashTable *faulty_settings; /* where the program went wrong, so its rows are not compared one by one */
    bool is_unfinished;          /* the run is */
    bool is_copy;                /* the run is a copy of a baseline, and so shows nothing */
    bool has_new_rows;           /* they would gate, if the baseline had a figure for them */
    GPtrArray *left_out;         /* baseline runs, each with the reason */
    GPtrArray *conditions;       /* what differs, in phrases */
    GPtrArray *ungated; /* other rows that a reader would expect to be judged, each with the reason */
} Check;
