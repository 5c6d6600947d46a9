#include "monitor/tegrastats.h"

#include "board/thermal.h"
#include "store/course.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

#define HZ_PER_MHZ 1e6
#define MOST_MILLIWATTS 1e6
#define BLANKS " \t"

enum {
    STAMP_LENGTH = sizeof "08-02-2026 10:46:21" - 1,
    LONGEST_NAME_BYTES = 32,
    S_PER_DAY = 86400
};

static void add(struct tegrastats_line *line, const char *kind, const char *name, const char *unit,
                double value)
{
    if (line->channel_count < TEGRASTATS_MOST_CHANNELS && isfinite(value))
        line->channels[line->channel_count++] = (struct channel){kind, name, unit, value};
}

static bool is_sensors_name(const char *word)
{
    return g_ascii_isalpha(*word) && strlen(word) <= LONGEST_NAME_BYTES && text_is_name(word);
}

/* The last one, since a line that a power cut broke off runs on into the next. NULL if there is none. */
static char *start_of_figures(char *text)
{
    char *start = NULL;
    for (char *found = strstr(text, "RAM "); found; found = strstr(found + 1, "RAM "))
        if (found == text || !g_ascii_isalpha(found[-1]))
            start = found;
    return start;
}

static int digits_at(const char *text, int count)
{
    int value = 0;
    for (int i = 0; i < count; i++) {
        if (!g_ascii_isdigit(text[i]))
            return -1;
        value = 10 * value + g_ascii_digit_value(text[i]);
    }
    return value;
}

/* Its own "08-02-2026 10:46:21", month first, or the "2026-08-02 10:46:21" that owners add on JetPack 4. */
static double stamp_s_at(const char *stamp)
{
    bool year_is_first = stamp[4] == '-';
    int year = digits_at(year_is_first ? stamp : stamp + 6, 4);
    int month = digits_at(year_is_first ? stamp + 5 : stamp, 2);
    int day = digits_at(year_is_first ? stamp + 8 : stamp + 3, 2);
    int hour = digits_at(stamp + 11, 2);
    int minute = digits_at(stamp + 14, 2);
    int second = digits_at(stamp + 17, 2);
    bool has_digits = year >= 0 && month >= 0 && day >= 0 && hour >= 0 && minute >= 0 && second >= 0;
    if (!has_digits || !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return NAN;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    return (double)g_date_get_julian(&date) * S_PER_DAY + (hour * 60 + minute) * 60 + second;
}

/* The stamp nearest before the figures; NaN if there is none. */
static double stamp_s_before(const char *text, const char *figures)
{
    for (size_t end = (size_t)(figures - text); end >= STAMP_LENGTH; end--) {
        const char *stamp = text + end - STAMP_LENGTH;
        double stamp_s = stamp[13] == ':' && stamp[16] == ':' ? stamp_s_at(stamp) : NAN;
        if (!isnan(stamp_s))
            return stamp_s;
    }
    return NAN;
}

/* "1411/7546MB" */
static void take_memory(struct tegrastats_line *line, const char *word)
{
    char *end;
    double used_mib = g_ascii_strtod(word, &end);
    double total_mib = *end == '/' ? g_ascii_strtod(end + 1, &end) : NAN;
    if (!text_equal(end, "MB") || !(used_mib >= 0 && total_mib >= used_mib))
        return;
    add(line, KIND_MEMORY, SENSOR_USED, "bytes", used_mib * MIB);
    add(line, KIND_MEMORY, SENSOR_AVAILABLE, "bytes", (total_mib - used_mib) * MIB);
}

/* The highest clock in "[4%@2035,off,1%@345]", "91%@[1000]" or "0%@76". A block that is off shows 0. */
static void take_clock(struct tegrastats_line *line, enum domain domain, const char *word)
{
    double highest_mhz = 0;
    for (const char *at = strchr(word, '@'); at; at = strchr(at + 1, '@'))
        highest_mhz = fmax(highest_mhz, g_ascii_strtod(at[1] == '[' ? at + 2 : at + 1, NULL));
    if (highest_mhz > 0)
        add(line, KIND_CLOCK, DOMAIN_NAMES[domain], "Hz", highest_mhz * HZ_PER_MHZ);
}

/* "cpu@50.6C", or from L4T 39 "cpu@50.6C/63.8C" with the highest so far. Returns whether it is one. */
static bool take_temperature(struct tegrastats_line *line, char *word)
{
    char *at = strchr(word, '@');
    char *end = NULL;
    double celsius = at ? g_ascii_strtod(at + 1, &end) : NAN;
    if (!at || end == at + 1 || *end != 'C')
        return false;
    *at = '\0';
    if (is_sensors_name(word) && thermal_zone_is_real(word) && thermal_is_believable(celsius))
        add(line, KIND_TEMPERATURE, word, "C", celsius);
    return true;
}

struct rail_counts {
    guint all;
    guint at_their_average;
};

/* "4520/4680" or "2399mW/2399mW", perhaps with a third: now, the average, and the highest. */
static void take_rail(struct tegrastats_line *line, const char *name, const char *word,
                      struct rail_counts *counts)
{
    char *end;
    double now_mw = g_ascii_strtod(word, &end);
    if (end == word || !(now_mw >= 0 && now_mw < MOST_MILLIWATTS) || !is_sensors_name(name) ||
        text_equal(name, "NC"))
        return;
    const char *slash = g_str_has_prefix(end, "mW") ? end + strlen("mW") : end;
    if (*slash != '/')
        return;
    add(line, KIND_POWER, name, "W", now_mw / 1000);
    counts->all++;
    if (g_ascii_strtod(slash + 1, NULL) == now_mw)
        counts->at_their_average++;
}

bool tegrastats_parse(char *text, struct tegrastats_line *line)
{
    char *figures = start_of_figures(text);
    if (!figures)
        return false;
    line->stamp_s = stamp_s_before(text, figures);
    line->channel_count = 0;
    struct rail_counts rails = {0};
    bool is_past_a_temperature = false;
    const char *label = "";
    char *rest;
    for (char *word = strtok_r(figures, BLANKS, &rest); word; word = strtok_r(NULL, BLANKS, &rest)) {
        if (take_temperature(line, word))
            is_past_a_temperature = true;
        else if (is_past_a_temperature)
            take_rail(line, label, word, &rails);
        else if (text_equal(label, "RAM"))
            take_memory(line, word);
        else if (text_equal(label, "CPU"))
            take_clock(line, DOMAIN_CPU, word);
        else if (text_equal(label, "EMC_FREQ"))
            take_clock(line, DOMAIN_EMC, word);
        else if (text_equal(label, "GR3D_FREQ"))
            take_clock(line, DOMAIN_GPU, word);
        label = word;
    }
    line->starts_afresh = rails.all > 0 && rails.at_their_average == rails.all;
    return is_past_a_temperature;
}
