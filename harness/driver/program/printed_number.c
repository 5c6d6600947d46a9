#include "program/printed_number.h"
#include "util/clock.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* Digits with the marks between them, and an exponent: one number, or a list of them. */
#define RUN_OF_DIGITS "(?:(?<![\\w.])-)?(?:(?<![\\w.])\\.)?[0-9]+(?:[.,'][0-9]+)*(?:[eE][-+]?[0-9]+)?"

/* 12,64 or 1,234.5 or 1.234,5 or 1'234 */
#define ONE_NUMBER_WITH_COMMAS                                                                         \
    "^-?(?:[0-9]+,[0-9]+|[0-9]{1,3}(?:[,'][0-9]{3})+(?:\\.[0-9]+)?|[0-9]{1,3}(?:\\.[0-9]{3})+,[0-9]+)" \
    "(?:[eE][-+]?[0-9]+)?$"

struct span {
    int start;
    int end;
};

bool printed_number_parse(const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    /* A pattern such as [0-9.]+ takes the full stop of a sentence along. */
    bool is_plain = end != text && strspn(end, " .") == strlen(end) && isfinite(*value);
    return is_plain || parse_decimal(text, value);
}

/* The group, widened to every run of digits that it reaches into. */
static struct span widen_to_digits(const char *line, struct span group)
{
    static GRegex *runs;
    if (!runs)
        runs = g_regex_new(RUN_OF_DIGITS, G_REGEX_OPTIMIZE, 0, NULL);
    /* No number holds a blank, so the search can start at the last one before the group. */
    int from = group.start;
    while (from > 0 && line[from - 1] != ' ')
        from--;
    struct span whole = group;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(runs, line, -1, from, 0, &match, NULL); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        struct span run;
        g_match_info_fetch_pos(match, 0, &run.start, &run.end);
        if (run.start >= group.end)
            break;
        if (run.end > group.start)
            whole = (struct span){MIN(whole.start, run.start), MAX(whole.end, run.end)};
    }
    return whole;
}

/* The part of the run between the commas on either side of the group. */
static struct span field_round(const char *line, struct span run, struct span group)
{
    struct span field = group;
    while (field.start > run.start && line[field.start - 1] != ',')
        field.start--;
    while (field.end < run.end && line[field.end] != ',')
        field.end++;
    return field;
}

/* A comma that the user's pattern spells out is a separator, unless the line separates by a comma and a
 * blank. */
static bool pattern_takes_a_comma(const struct metric_rule *rule, const char *line, struct span run,
                                  struct span field, struct span matched)
{
    bool matched_one_before = field.start > run.start && matched.start < field.start;
    bool matched_one_after = field.end < run.end && matched.end > field.end;
    return (matched_one_before || matched_one_after) && strchr(g_regex_get_pattern(rule->regex), ',') &&
           !g_str_has_prefix(line + run.end, ", ");
}

/* As in 1:10.00 or 1m10.0s. A pattern that reaches over the minutes has said what they are. */
static bool follows_minutes(const struct metric_rule *rule, const char *line, struct span run,
                            struct span matched)
{
    bool is_in_seconds = text_equal(rule->stored.unit, "ns") && rule->stored.factor * NS_PER_S < 2;
    g_autofree char *before =
        is_in_seconds && matched.start >= run.start ? g_strndup(line, (gsize)run.start) : NULL;
    return before && g_regex_match_simple("(?<![\\w.])[0-9]+[:m]$", before, 0, 0);
}

static char *text_of(const char *line, struct span span)
{
    return g_strndup(line + span.start, (gsize)(span.end - span.start));
}

char *printed_number_at(const struct metric_rule *rule, const GMatchInfo *match, double *value)
{
    const char *line = g_match_info_get_string(match);
    struct span matched;
    struct span group;
    g_match_info_fetch_pos(match, 0, &matched.start, &matched.end);
    g_match_info_fetch_pos(match, 1, &group.start, &group.end);
    struct span run = widen_to_digits(line, group);
    /* A dash that the pattern has outside its brackets is no sign. */
    bool pattern_takes_the_dash = run.start < group.start && matched.start <= run.start &&
                                  line[run.start] == '-' && strstr(g_regex_get_pattern(rule->regex), "-(");
    run.start += pattern_takes_the_dash;
    if (follows_minutes(rule, line, run, matched))
        return g_strdup("matched only the seconds of a time with minutes; have it printed in one unit");
    struct span field = field_round(line, run, group);
    g_autofree char *run_text = text_of(line, run);
    g_autofree char *field_text = text_of(line, field);
    bool is_cut_at_a_comma = field.start != run.start || field.end != run.end;
    if (is_cut_at_a_comma && g_regex_match_simple(ONE_NUMBER_WITH_COMMAS, run_text, 0, 0) &&
        !pattern_takes_a_comma(rule, line, run, field, matched))
        return g_strdup_printf(
            "matched '%.40s' of '%.40s'; for a decimal comma write ([0-9.,]+), and for a comma "
            "between two figures put it in the pattern, outside the brackets",
            field_text, run_text);
    if (printed_number_parse(field_text, value))
        return NULL;
    bool may_have_thousands = g_regex_match_simple(ONE_NUMBER_WITH_COMMAS, field_text, 0, 0);
    return g_strdup_printf("matched '%.40s', which is no figure; %s", field_text,
                           may_have_thousands ? "have it printed with a decimal point and no other mark"
                                              : "put the brackets round the number alone");
}
