/*
 * The t test and the interval of one difference.
 *
 * A very slow repeat adds more to the error than to the mean, so in a plain t test it would hide a slowdown.
 * But a run is at least as slow as the same run with its slow repeats capped. So the test is made at
 * whichever cap gives the strongest evidence, and making a repeat slower can never weaken it.
 */
#pragma once

#include "analysis/difference.h"

/* The one-sided p for "it has moved in that direction by more than the threshold". */
double difference_p(const struct difference *difference, enum direction direction);

/* Whether two one-sided tests show that it has moved by less than the threshold. */
bool difference_is_within_margin(const struct difference *difference, double significance);

/* The ends of its 95% interval; NaN if it has none. */
double difference_lower_bound(const struct difference *difference);
double difference_upper_bound(const struct difference *difference);
