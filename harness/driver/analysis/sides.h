/* The settings of one run, or of several, lined up for comparing. */
#pragma once

#include "store/run.h"

typedef struct sides {
    GPtrArray *runs;    /* struct run */
    GPtrArray *results; /* struct result; the first is the reference */
    bool took_fastest;  /* some run is there with only its fastest setting */
    double max_watts;
    bool is_rack; /* the user says that the runs should be alike, whatever their settings */
} Sides;

/* Each of the NULL-terminated operands that were given is [NAME=]RUN[:GLOB], or a folder of runs. `max_watts`
 * is NaN for no limit. */
struct sides *sides_make(char *const *given, double max_watts, GError **error);
void sides_free(struct sides *sides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sides, sides_free)
