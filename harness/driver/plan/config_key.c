#include "plan/config_key.h"

#include "plan/metric_rule.h"
#include "plan/sizes.h"
#include "plan/threshold_rules.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"
#include <string.h>

static bool set_word(const struct config_key *key, char **field, const char *value, GError **error)
{
    g_auto(GStrv) words = text_split(key->words, ",");
    for (char **word = words; *word; word++) {
        if (text_equal_nocase(*word, value)) {
            text_assign(field, *word);
            return true;
        }
    }
    return fail(error, EXIT_BAD_INPUT, "'%s' is not a choice; use one of %s", value, key->words);
}

static bool set_list(char **field, const char *value, GError **error)
{
    g_auto(GStrv) items = text_split(value, ",;");
    if (!*items)
        return fail(error, EXIT_BAD_INPUT, "the list is empty; name something or leave it out");
    g_free(*field);
    *field = g_strjoinv(", ", items);
    return true;
}

static bool set_thresholds(char **field, const char *value, GError **error)
{
    g_autoptr(GArray) rules = set_list(field, value, error) ? threshold_rules_parse(*field, error) : NULL;
    return rules != NULL;
}

static bool set_duration(const struct config_key *key, int64_t *field, const char *value, GError **error)
{
    if (text_equal(value, "0"))
        value = "0s";
    return (parse_duration(value, field) && *field >= key->min && *field <= key->max) ||
           fail(error, EXIT_BAD_INPUT,
                "'%s' is not a time from %s to %s; write it with a unit, as in 20ms or 3s", value,
                duration_text(key->min).text, duration_text(key->max).text);
}

enum {
    LONGEST_TEXT_BYTES = 1000
};

static bool set_text(const struct config_key *key, char **field, const char *value, GError **error)
{
    if (!*value || strlen(value) > (size_t)(key->max ? key->max : LONGEST_TEXT_BYTES) ||
        !g_utf8_validate(value, -1, NULL) || strpbrk(value, "\r\n"))
        return fail(error, EXIT_BAD_INPUT, "give one line of UTF-8, of at most %d bytes",
                    (int)(key->max ? key->max : LONGEST_TEXT_BYTES));
    if (strchr(value, '"') && strchr(value, '\''))
        return fail(error, EXIT_BAD_INPUT,
                    "a config cannot hold both kinds of quote; in a regular expression, write ' as \\x27");
    g_autoptr(GRegex) regex = key->type == KEY_REGEX ? line_regex_parse(value, error) : NULL;
    g_autoptr(MetricRule) rule = key->type == KEY_METRIC ? metric_rule_parse(value, error) : NULL;
    text_assign(field, value);
    return key->type == KEY_TEXT || regex || rule;
}

char *config_quote(const char *text)
{
    const char *quote = text && strchr(text, '\'') ? "\"" : "'";
    return text ? g_strconcat(quote, text, quote, NULL) : NULL;
}

bool config_key_set(const struct config_key *key, void *holder, const char *value, GError **error)
{
    void *field = (char *)holder + key->offset;
    switch (key->type) {
    case KEY_INTEGER:
        return parse_integer(value, key->min, key->max, field) ||
               fail(error, EXIT_BAD_INPUT,
                    "'%s' is not a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, value,
                    key->min, key->max);
    case KEY_DURATION:
        return set_duration(key, field, value, error);
    case KEY_SIZE:
        return (parse_size(value, field) && *(uint64_t *)field >= MIB) ||
               fail(error, EXIT_BAD_INPUT, "'%s' is not a size of 1MiB or more; write it as 512MiB or 512M",
                    value);
    case KEY_SIZES:
        g_clear_pointer((GArray **)field, g_array_unref);
        *(GArray **)field = sizes_parse(value, error);
        return *(GArray **)field != NULL;
    case KEY_PERCENT:
        return (parse_percent(value, field) && *(double *)field > 0 && *(double *)field <= 10) ||
               fail(error, EXIT_BAD_INPUT, "'%s' is not a percentage above 0 and up to 1000; write it as 5%%",
                    value);
    case KEY_WORD:
        return set_word(key, field, value, error);
    case KEY_TEXT:
    case KEY_REGEX:
    case KEY_METRIC:
        return set_text(key, field, value, error);
    case KEY_LIST:
        return set_list(field, value, error);
    case KEY_THRESHOLDS:
        return set_thresholds(field, value, error);
    }
    return false;
}

char *config_key_text(const struct config_key *key, const void *holder)
{
    const void *field = (const char *)holder + key->offset;
    switch (key->type) {
    case KEY_INTEGER:
        return key->initial || *(const int64_t *)field
                   ? g_strdup_printf("%" G_GINT64_FORMAT, *(const int64_t *)field)
                   : NULL;
    case KEY_DURATION:
        return key->initial || *(const int64_t *)field > 0
                   ? g_strdup(duration_text(*(const int64_t *)field).text)
                   : NULL;
    case KEY_SIZE:
        return *(const uint64_t *)field ? g_strdup(size_text(*(const uint64_t *)field).text) : NULL;
    case KEY_SIZES:
        return *(GArray *const *)field ? sizes_text(*(GArray *const *)field) : NULL;
    case KEY_PERCENT:
        return *(const double *)field > 0
                   ? g_strdup_printf("%s%%", number_text(*(const double *)field * 100).text)
                   : NULL;
    case KEY_TEXT:
    case KEY_REGEX:
    case KEY_METRIC:
        return config_quote(*(char *const *)field);
    case KEY_WORD:
    case KEY_LIST:
    case KEY_THRESHOLDS:
        return g_strdup(*(char *const *)field);
    }
    return NULL;
}
