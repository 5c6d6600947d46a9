#include "cli/ambient_option.h"

#include "util/units.h"

#include <math.h>

#define COLDEST_C (-50)
#define HOTTEST_C 90

bool ambient_option_read(const struct invocation *invocation, double *celsius, GError **error)
{
    const char *text = invocation_value(invocation, OPTION_AMBIENT);
    *celsius = NAN;
    if (!text)
        return true;
    g_autoptr(GRegex) unit = g_regex_new(" *°? *[Cc]?$", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *number = g_regex_replace_literal(unit, valid, -1, 0, "", 0, NULL);
    bool is_negative = *number == '-';
    bool is_number = parse_decimal(is_negative ? number + 1 : number, celsius);
    if (is_negative)
        *celsius = -*celsius;
    if (is_number && *celsius >= COLDEST_C && *celsius <= HOTTEST_C)
        return true;
    return fail(error, EXIT_BAD_INPUT,
                "--ambient: '%s' is not a room's temperature; give it in °C, from %d to %d", text, COLDEST_C,
                HOTTEST_C);
}
