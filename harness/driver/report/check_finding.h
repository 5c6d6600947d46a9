/* Changes in a sentence: "launch/null-kernel call is 12.0% slower; also slower: memcpy/d2d/1MiB bandwidth".
 */
#pragma once

#include "analysis/comparison.h"

/* The first line and the tables are made to fit in this many. */
#define CHECK_COLUMNS 100

/* A difference of levels as a percentage, to a tenth. */
double check_percent(double log_slowdown);

/* Whether its figure is joules, which are "more" where a time or a rate is "slower". */
bool check_is_energy(const struct series *series);

/* "OPENING NAME PREDICATE." The row's name gives way, so that this stays on one line. */
char *finding_line(const char *opening, const struct series *series, enum flag fault, const char *predicate);

/*
 * The same of the first of an array of struct change, which have failed or are worse or better. `where`
 * follows its predicate, and then the others are named as far as the line has room.
 */
char *finding_of_changes(const char *opening, const GPtrArray *changes, const char *where);
