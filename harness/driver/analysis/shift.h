/* A change point in one row's history. */
#pragma once

#include <glib.h>

enum shift_kind {
    SHIFT_STEP,  /* a new level from one run on */
    SHIFT_DRIFT, /* an even rise or fall over several runs */
    SHIFT_SPIKE  /* one run, after which the level was back */
};

struct shift {
    enum shift_kind kind;
    guint first;         /* a step's first run at the new level, a spike's run, or where a drift sets out */
    guint last;          /* where a drift has got to; otherwise the same as `first` */
    double log_slowdown; /* in levels, so above 0 is worse */
};
