/* Whether a program's speed changed while `tune` searched: in one setting, between its first repeats and
 * later ones. */
#pragma once

#include "store/run.h"

struct drift {
    const struct series *figure; /* the row that moved most; NULL if none clearly did */
    double first;                /* its median then, and later */
    double later;
};

/* There is none in a run that is not of `tune`. */
struct drift drift_of(const struct run *run);
