/*
 * Whether figures are valid, and with what reservations. Every verdict starts here, and what each flag weighs
 * is in protocol/flag_table.h.
 */
#pragma once

#include "view/workload.h"

struct assessment {
    struct flags faults; /* with any of these there is no good verdict */
    struct flags reservations;
};

/* Weighs flags that the caller has gathered, and adds them. */
void assessment_add(struct assessment *assessment, struct flags flags, enum purpose purpose);
void assessment_add_flag(struct assessment *assessment, enum flag flag, enum purpose purpose);

/* A setting: what happened to the board, and to the workload if there is one. */
struct assessment assess_setting(const struct result *result, enum purpose purpose);

/* Adds a row that the verdict rests on, whatever its status. NULL stands for one that the setting lacks. */
void assess_row(struct assessment *assessment, const struct series *series, enum purpose purpose);

/* Whether it is missing from repeats that should have it. */
bool series_lacks_repeats(const struct series *series);
