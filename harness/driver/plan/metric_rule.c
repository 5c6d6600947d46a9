#include "plan/metric_rule.h"

#include "util/error.h"
#include "util/text.h"

#include <string.h>

#define EXAMPLE "'speed:fps=([0-9.]+) FPS'"

GRegex *line_regex_parse(const char *text, GError **error)
{
    g_autoptr(GError) cause = NULL;
    GRegex *regex = g_regex_new(text, 0, 0, &cause);
    if (!regex)
        error_set(error, EXIT_BAD_INPUT,
                  "%s; put a backslash before any of ()[]{}*+?|. that stands for itself", cause->message);
    return regex;
}

static bool check_name(const char *name, GError **error)
{
    g_autofree char *slug = text_slug(name);
    if (text_equal(slug, name) && !text_is_missing_value(slug))
        return true;
    return fail(error, EXIT_BAD_INPUT,
                "'%s' cannot name a metric; use letters, digits and _, as in frame_time", name);
}

static bool check_unit(const char *unit, GError **error)
{
    if (g_regex_match_simple("^[\\w%][\\w%/°.-]{0,23}$", unit, 0, 0) && !text_is_missing_value(unit))
        return true;
    return fail(error, EXIT_BAD_INPUT, "'%s' is not a unit; use one such as ms, fps, tokens/s or count",
                unit);
}

/* `word` is NULL if none was given. The median of a count of dropped frames is 0 until half are dropped. */
static bool read_aggregate(const char *word, const char *unit, enum aggregate *aggregate, GError **error)
{
    static const char *const words[AGGREGATE_COUNT] = {"median", "max", "sum", "last"};
    if (!word) {
        *aggregate = text_equal_nocase(unit, "count") ? AGGREGATE_MAX : AGGREGATE_MEDIAN;
        return true;
    }
    for (*aggregate = 0; *aggregate < AGGREGATE_COUNT; ++*aggregate)
        if (text_equal_nocase(word, words[*aggregate]))
            return true;
    return fail(error, EXIT_BAD_INPUT, "'%s' is not a way to combine matches; use median, max, sum or last",
                word);
}

struct metric_rule *metric_rule_parse(const char *text, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    g_auto(GStrv) head = text_split(sides[0], ":");
    if (g_strv_length(head) < 2 || g_strv_length(head) > 3 || !sides[1]) {
        error_set(error, EXIT_BAD_INPUT, "'%s' is not NAME:UNIT=REGEX; write it as " EXAMPLE, text);
        return NULL;
    }
    const char *name = head[0];
    const char *unit = head[1];
    enum aggregate aggregate;
    if (!check_name(name, error) || !check_unit(unit, error) ||
        !read_aggregate(head[2], unit, &aggregate, error))
        return NULL;
    g_autoptr(GRegex) regex = line_regex_parse(sides[1], error);
    if (!regex)
        return NULL;
    if (g_regex_get_capture_count(regex) == 0) {
        error_set(error, EXIT_BAD_INPUT,
                  "'%s' does not show where the figure is; put brackets round it, as in " EXAMPLE, sides[1]);
        return NULL;
    }
    struct metric_rule *rule = g_new(struct metric_rule, 1);
    *rule = (struct metric_rule){g_intern_string(name), unit_for_storing(unit), g_steal_pointer(&regex),
                                 aggregate};
    rule->stored.unit = g_intern_string(rule->stored.unit);
    return rule;
}

void metric_rule_free(struct metric_rule *rule)
{
    g_regex_unref(rule->regex);
    g_free(rule);
}
