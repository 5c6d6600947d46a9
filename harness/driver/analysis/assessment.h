/*
 * Whether figures are valid, and with what reservations. Every verdict starts here, and what each flag weighs
 * is in protocol/flag_table.h.
 */
#pragma once

#include "store/run.h"

struct assessment {
    struct flags faults; /* with any of these there is no good verdict */
    struct flags reservations;
};

/* Weighs flags that the caller has gathered, and adds them. */
void assessment_add(struct assessment *assessment, struct flags flags, enum purpose purpose);
void assessment_add_flag(struct assessment *assessment, enum flag flag, enum purpose purpose);

/* A setting: what happened to the board, and to the user's program if there is one. */
struct assessment assess_setting(const struct result *result, enum purpose purpose);

/* Adds a row that the verdict rests on, whatever its status. NULL stands for one that the setting lacks. */
void assess_row(struct assessment *assessment, const struct series *series, enum purpose purpose);

/* What went wrong with the user's program in this setting. */
struct flags assess_program(const struct result *result);

/* The same, for the program of a later run: there a loss of the GPU, or of all output but a line, shows too.
 */
struct flags assess_program_against(const struct result *before, const struct result *after);

/* Whether the row is one that the program's faults spoil: its own, or one of its kernels'. */
bool assessment_follows_program(const struct series *series);

/* The program's first row, whatever its status; NULL if the setting has no program. */
const struct series *assessment_program_row(const struct result *result);

bool series_has_zero_rate(const struct series *series);

/* Whether a program's row came in some of its repeats only. */
bool series_lacks_repeats(const struct series *series);

/* Whether it is a time or a rate of one of several names or printed columns, as rate.cam1 and speed.2 are. */
bool series_is_of_one_camera(const struct series *series);
