/*
 * Binary segmentation by least squares: a sequence is split at its best step, and each half again, for as
 * long as a split removes more squared error than a penalty. One even ramp competes with the steps.
 */
#pragma once

#include "analysis/shift.h"

/* Appends the steps and drifts of the values to an array of struct shift, in order. */
void segmentation_find(const double *values, guint count, double penalty, GArray *shifts);
