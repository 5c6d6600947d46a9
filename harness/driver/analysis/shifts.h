/* Finds the steps, slow drifts and spikes in one row's history. docs/statistics.md has the method. */
#pragma once

#include "analysis/level.h"
#include "analysis/shift.h"

/*
 * An array of struct shift, in order, none smaller than `least_size`. `levels` has one entry for each run.
 * `row_count` rows are being searched, which share one chance of a false alarm.
 */
GArray *shifts_find(const struct level *levels, guint count, guint row_count, double least_size);
