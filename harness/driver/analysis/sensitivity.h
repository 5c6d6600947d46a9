/* The power of the test: what slowdown it would catch, and how many repeats it would take. */
#pragma once

#include "analysis/difference.h"

/* The slowdown, as a fraction, that would be caught four times in five at that significance. */
double difference_detectable(const struct difference *difference, double row_significance);

/* The repeats a side that would settle it if the medians stayed as they are; infinite if no number would. */
double difference_repeats_needed(const struct difference *difference, double row_significance);
