/* Rows compared with their references and judged together. check, compare and advise all go by this. */
#pragma once

#include "analysis/comparability.h"
#include "analysis/difference.h"
#include "store/run.h"

struct change {
    const struct series *before;  /* of several baseline runs, the newest that has it */
    const struct series *after;   /* NULL if the run lacks it */
    double before_figure;         /* the median, of all baseline runs */
    struct difference difference; /* its slowdown is NaN unless both sides are above 0 */
    bool judged;                  /* its unit has a better direction, and both sides have a spread */
    const char *cause;            /* a condition that explains it, or NULL */
    enum flag fault;              /* why its verdict is "failed"; else FLAG_COUNT */
    enum mismatch mismatch;       /* why it is not judged, if it could otherwise be */
};

typedef struct comparison {
    GPtrArray *changes;    /* struct change */
    GHashTable *by_before; /* struct series to struct change */
    guint judged_count;
    guint counts[VERDICT_COUNT];
    double significance; /* that its rows share: SIGNIFICANCE, or less for one board of a rack */
    int rounds;          /* that were planned, if the two sides took turns; else 0 */
    GPtrArray *made;     /* struct series that its changes point to */
    bool drifted;        /* the errors were widened for it */
} Comparison;

struct comparison *comparison_new(void);
void comparison_free(struct comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* Both are ok. `level` is that of several baseline runs, or NULL for that of `before`. */
struct change *comparison_add(struct comparison *comparison, const struct series *before,
                              const struct level *level, const struct series *after, double threshold);

/* A row that fails whatever its figures. `after` may be NULL. */
struct change *comparison_add_failure(struct comparison *comparison, const struct series *before,
                                      const struct series *after, enum flag fault);

/* Takes a change out of one that is judged. */
void comparison_remove(struct comparison *comparison, guint index);

/* The rounds that were planned, if the two are the sides of one `ab`; else 0. */
int comparison_rounds(const struct run *before, const struct run *after);
/* Sets the verdicts, their counts and their causes. */
void comparison_judge(struct comparison *comparison);
/* After verdicts were changed: counts them again, and puts the worst first. */
void comparison_recount(struct comparison *comparison);
/* What the clearest of its rows is held to. */
double comparison_row_significance(const struct comparison *comparison);

/* Every row that is ok in both, judged. */
struct comparison *comparison_of(const struct result *reference, const struct result *result,
                                 double threshold);

/* Orders an array of struct change. */
int change_worst_first(gconstpointer a, gconstpointer b);
