/* finished.csv: which repeats of a run are whole, for resuming it. A repeat's line is written after its rows.
 */
#pragma once

#include "protocol/names.h"
#include "util/folder.h"

/* What a repeat measures. */
#define SUBJECT_CASES "cases"
#define SUBJECT_PROGRAM PROGRAM_BENCHMARK

GHashTable *finished_new(void);
/*
 * With `retry`, a repeat whose setting did not hold is not finished. A run that is older than finished.csv
 * has only its rows to go by: there a repeat is whole if it has `rows_per_repeat` of them.
 */
GHashTable *finished_read(const struct folder *folder, bool retry, guint rows_per_repeat, GError **error);
bool finished_has(GHashTable *finished, const char *setting, const char *subject, int repeat);
bool finished_add(GHashTable *finished, const struct folder *folder, const char *setting, const char *subject,
                  int repeat, bool setting_held, GError **error);

/* Removes every line of an unfinished repeat from the files that grow, so that nothing is stored twice. */
bool finished_drop_the_rest(const struct folder *folder, GHashTable *finished, GError **error);

/* The subject whose repeats store the rows of that benchmark. */
const char *finished_subject_of(const char *benchmark);
