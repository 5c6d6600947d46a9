/*
 * A workload is what a setting is chosen for, as against the benchmarks that probe the board. Its view
 * declares `speeds`. These are the questions that verdicts put to the views; each has an answer for any row.
 */
#pragma once

#include "view/view.h"

/* The workload's first speed; or failing that its first row, whatever the status. NULL if the setting has
 * none. */
const struct series *workload_row(const struct result *result);

/* The times and rates that rank an array of struct result, each from some result that has it. */
GPtrArray *workload_speeds(const GPtrArray *results);

/* Whether a speed ranks nothing unless it is named, as that of a language model's prompt. */
bool workload_is_secondary(const struct series *series);
/* Such a speed to show beside this one, or NULL. Takes NULL. */
const struct series *workload_shown_beside(const struct series *series);

/* What went wrong with it in this setting. Beside a baseline's result, more may show; `before` may be NULL.
 */
struct flags workload_faults(const struct result *result, const struct result *before);

/* Whether those faults make this row invalid. */
bool workload_faults_reach(const struct series *series);

/* Whether the row is a time or a rate of the whole workload, or its watts. Its traced rows are not. */
bool workload_is_timed(const struct series *series);

/* A row of the run that would rank it if it were not mostly start-up; NULL if there is none. */
const struct series *workload_start_up_row(const struct run *run);

/* Says why that row ranks nothing, and what to do. */
char *workload_start_up_text(const struct series *series);

/* Never NULL; a view that declares none gets an empty one. */
const struct judging *judging_of(const struct series *series);
