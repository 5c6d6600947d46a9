/* NAME:UNIT[:AGGREGATE]=REGEX: a figure that the user's program prints. */
#pragma once

#include "util/units.h"

#include <glib.h>

/* How an execution's matches become one figure. */
enum aggregate {
    AGGREGATE_MEDIAN,
    AGGREGATE_MAX,
    AGGREGATE_SUM,
    AGGREGATE_LAST,
    AGGREGATE_COUNT
};

typedef struct metric_rule {
    const char *name;    /* interned */
    struct scale stored; /* a printed figure divided by the factor is in this unit, which is interned */
    GRegex *regex;       /* its first group is the figure */
    enum aggregate aggregate;
} MetricRule;

struct metric_rule *metric_rule_parse(const char *text, GError **error);
void metric_rule_free(struct metric_rule *rule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MetricRule, metric_rule_free)

/* For lines of valid UTF-8. */
GRegex *line_regex_parse(const char *text, GError **error);
