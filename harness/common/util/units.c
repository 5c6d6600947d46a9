#include "util/units.h"

#include "util/clock.h"

#include <glib.h>
#include <math.h>
#include <string.h>

struct suffix {
    const char *name;
    double scale;
};

/* Beyond this a double no longer holds every integer. */
#define LARGEST_EXACT 9e15

/* 1,5 can only be one and a half, but 1,500 may also be fifteen hundred: that is refused. */
static bool read_unsigned(const char **cursor, double *value)
{
    const char *start = *cursor;
    size_t whole = strspn(start, "0123456789");
    bool has_mark = start[whole] == '.' || start[whole] == ',';
    size_t fraction = has_mark ? strspn(start + whole + 1, "0123456789") : 0;
    if (whole + fraction == 0 || (start[whole] == ',' && fraction == 3 && start[0] != '0'))
        return false;
    size_t length = whole + (fraction ? fraction + 1 : 0);
    g_autofree char *digits = g_strdelimit(g_strndup(start, length), ",", '.');
    *value = g_ascii_strtod(digits, NULL);
    *cursor = start + length;
    return true;
}

static bool parse_scaled(const char *text, const struct suffix *suffixes, double *value)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const char *cursor = trimmed;
    if (!read_unsigned(&cursor, value))
        return false;
    cursor += strspn(cursor, " ");
    for (const struct suffix *suffix = suffixes; suffix->name; suffix++) {
        if (g_ascii_strcasecmp(cursor, suffix->name) == 0) {
            *value *= suffix->scale;
            return *value < LARGEST_EXACT;
        }
    }
    return false;
}

bool parse_size(const char *text, uint64_t *bytes)
{
    /* KB, MB and GB are left out: they mean powers of ten to some people and of two to others. */
    static const struct suffix suffixes[] = {{"", 1},      {"B", 1},   {"K", KIB},   {"KiB", KIB}, {"M", MIB},
                                             {"MiB", MIB}, {"G", GIB}, {"GiB", GIB}, {NULL, 0}};
    double value;
    if (!parse_scaled(text, suffixes, &value) || value != floor(value))
        return false;
    *bytes = (uint64_t)value;
    return true;
}

bool parse_size_product(const char *text, uint64_t *bytes)
{
    g_auto(GStrv) factors = g_regex_split_simple("x|X|×", text, G_REGEX_RAW, 0);
    double product = 1;
    for (char **factor = factors; *factor; factor++) {
        uint64_t value;
        if (!parse_size(*factor, &value))
            return false;
        product *= (double)value;
    }
    if (!factors[0] || !(product < LARGEST_EXACT))
        return false;
    *bytes = (uint64_t)product;
    return true;
}

bool parse_duration(const char *text, int64_t *duration_ns)
{
    static const struct suffix suffixes[] = {{"ns", 1},  {"us", 1e3},   {"µs", 1e3},   {"ms", 1e6},
                                             {"s", 1e9}, {"min", 60e9}, {"h", 3600e9}, {NULL, 0}};
    double value;
    if (!parse_scaled(text, suffixes, &value))
        return false;
    *duration_ns = llround(value);
    return true;
}

bool parse_frequency(const char *text, int64_t *frequency_hz)
{
    static const struct suffix suffixes[] = {{"", 1e6},    {"Hz", 1},    {"kHz", 1e3},
                                             {"MHz", 1e6}, {"GHz", 1e9}, {NULL, 0}};
    double value;
    if (!parse_scaled(text, suffixes, &value) || value < 1)
        return false;
    *frequency_hz = llround(value);
    return true;
}

bool parse_percent(const char *text, double *fraction)
{
    static const struct suffix suffixes[] = {{"", 0.01}, {"%", 0.01}, {NULL, 0}};
    return parse_scaled(text, suffixes, fraction);
}

bool parse_decimal(const char *text, double *value)
{
    static const struct suffix suffixes[] = {{"", 1}, {NULL, 0}};
    return parse_scaled(text, suffixes, value);
}

bool parse_rate(const char *text, double *per_s)
{
    static const struct suffix suffixes[] = {{"", 1},   {"fps", 1},      {"Hz", 1}, {"qps", 1},
                                             {"/s", 1}, {"frames/s", 1}, {NULL, 0}};
    return parse_scaled(text, suffixes, per_s);
}

bool parse_watts(const char *text, double *watts)
{
    static const struct suffix suffixes[] = {{"", 1}, {"W", 1}, {NULL, 0}};
    return parse_scaled(text, suffixes, watts);
}

bool parse_integer(const char *text, int64_t min, int64_t max, int64_t *value)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    gint64 parsed;
    if (!g_ascii_string_to_signed(trimmed, 10, min, max, &parsed, NULL))
        return false;
    *value = parsed;
    return true;
}

static struct short_text short_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
static struct short_text short_printf(const char *format, ...)
{
    struct short_text out;
    va_list args;
    va_start(args, format);
    g_vsnprintf(out.text, sizeof out.text, format, args);
    va_end(args);
    return out;
}

static struct short_text exact_text(uint64_t value, const struct suffix *largest_first)
{
    const struct suffix *unit = largest_first;
    while (unit->scale > 1 && (value == 0 || value % (uint64_t)unit->scale != 0))
        unit++;
    return short_printf("%" G_GUINT64_FORMAT "%s", value / (uint64_t)unit->scale, unit->name);
}

struct short_text size_text(uint64_t bytes)
{
    static const struct suffix units[] = {{"GiB", GIB}, {"MiB", MIB}, {"KiB", KIB}, {"B", 1}};
    return exact_text(bytes, units);
}

struct short_text duration_text(int64_t duration_ns)
{
    static const struct suffix units[] = {{"s", 1e9}, {"ms", 1e6}, {"us", 1e3}, {"ns", 1}};
    return exact_text((uint64_t)duration_ns, units);
}

/* jetmark never calls setlocale(), so printf writes a decimal point whatever the user's locale. */
struct short_text number_text(double value)
{
    if (!isfinite(value))
        return (struct short_text){""};
    bool whole = value == floor(value) && fabs(value) < LARGEST_EXACT;
    return short_printf(whole ? "%.0f" : "%.7g", value);
}

struct short_text digits_text(double value)
{
    if (!isfinite(value))
        return (struct short_text){""};
    double size = fabs(value);
    if (size >= 1e12 || (size > 0 && size < 1e-4))
        return short_printf("%.3g", value);
    int decimals = size == 0 ? 0 : 2 - (int)floor(log10(size * 1.0005));
    return short_printf("%.*f", MAX(decimals, 0), value);
}

/* Each stored unit's multiples, the largest first; then other spellings. */
static const struct multiple {
    const char *stored;
    const char *name;
    double factor;
    bool is_spelling;
} MULTIPLES[] = {
    {"ns", "s", 1e9},
    {"ns", "ms", 1e6},
    {"ns", "µs", 1e3},
    {"ns", "ns", 1},
    {"J", "J", 1},
    {"J", "mJ", 1e-3},
    {"J", "µJ", 1e-6},
    {"J", "nJ", 1e-9},
    {"GFLOP/s", "TFLOP/s", 1e3},
    {"GFLOP/s", "GFLOP/s", 1},
    {"GOP/s", "TOPS", 1e3},
    {"GOP/s", "GOPS", 1},
    {"ns", "us", 1e3, true},
    {"ns", "μs", 1e3, true}, /* the Greek letter, not the micro sign */
    {"ns", "usec", 1e3, true},
    {"ns", "msec", 1e6, true},
    {"ns", "sec", 1e9, true},
    {"ns", "min", 60e9, true},
    {"J", "uJ", 1e-6, true},
    {"W", "mW", 1e-3, true},
    {"frames/s", "fps", 1, true},
    {"queries/s", "qps", 1, true},
    {"cycles/s", "Hz", 1, true},
    {0},
};

/* These are not among the multiples, since a printed figure in MiB is stored as it is. */
static struct scale bytes_for_reading(double bytes)
{
    static const struct scale scales[] = {{"GiB", GIB}, {"MiB", MIB}, {"KiB", KIB}};
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++)
        if (fabs(bytes) >= scales[i].factor)
            return scales[i];
    return (struct scale){"bytes", 1};
}

struct scale unit_for_reading(const char *stored_unit, double value)
{
    if (strcmp(stored_unit, "bytes") == 0)
        return bytes_for_reading(value);
    struct scale scale = {stored_unit, 1};
    for (const struct multiple *multiple = MULTIPLES; multiple->name; multiple++) {
        if (multiple->is_spelling || strcmp(multiple->stored, stored_unit) != 0)
            continue;
        scale = (struct scale){multiple->name, multiple->factor};
        if (fabs(value) >= multiple->factor * 0.9995)
            break;
    }
    return scale;
}

struct scale unit_for_storing(const char *unit)
{
    /* Letter case tells milli from mega, so only words may differ in it. A rate with /s is gated as it is. */
    for (const struct multiple *multiple = MULTIPLES; multiple->name && !g_str_has_suffix(unit, "/s");
         multiple++)
        if ((strlen(unit) > 2 ? g_ascii_strcasecmp : strcmp)(multiple->name, unit) == 0)
            return (struct scale){multiple->stored, 1 / multiple->factor};
    return (struct scale){unit, 1};
}

bool unit_counts_frames(const char *stored_unit)
{
    static const char *const units[] = {"frames/s",   "frame/s",      "queries/s", "cycles/s",
                                        "images/s",   "img/s",        "it/s",      "samples/s",
                                        "requests/s", "inferences/s", "infer/s",   NULL};
    for (const char *const *unit = units; *unit; unit++)
        if (g_ascii_strcasecmp(*unit, stored_unit) == 0)
            return true;
    return false;
}

struct short_text figure_text(double value, const char *unit)
{
    if (!isfinite(value) || strcmp(unit, "count") == 0)
        return number_text(value);
    struct scale scale = unit_for_reading(unit, value);
    return short_printf("%s%s%.24s", digits_text(value / scale.factor).text,
                        *unit == '%' || !*unit ? "" : " ", scale.unit);
}

struct short_text time_left_text(int64_t duration_ns)
{
    long seconds = (long)((duration_ns + NS_PER_S - 1) / NS_PER_S);
    if (seconds < 100)
        return short_printf("%ld s", seconds);
    if (seconds < 3600)
        return short_printf("%ld min %ld s", seconds / 60, seconds % 60);
    return short_printf("%ld h %ld min", seconds / 3600, seconds % 3600 / 60);
}
