/* A number in a line that a program printed: read whole, or refused. */
#pragma once

#include "plan/metric_rule.h"

#include <stdbool.h>

/* Text that should be one number. It may have a decimal comma, if that cannot separate thousands. */
bool printed_number_parse(const char *text, double *value);

/*
 * The number that the first group of a match lies in, be the group only a part of it. Returns NULL, or else
 * why it is refused, with the remedy, to follow the metric's name.
 */
char *printed_number_at(const struct metric_rule *rule, const GMatchInfo *match, double *value);
