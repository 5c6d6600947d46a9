#include "analysis/mode_caps.h"

#include "board/remedy.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* The facts give whole MHz. */
#define SAME_HZ 1e6

static const struct mode_caps NO_MODE = {"", NAN, NAN, NAN, NAN, NAN};

/* Of "15W:612:2133 MAXN:1020:3199", the figure at that place after the name. */
static double field_of(const char *list, const char *name, guint place)
{
    g_auto(GStrv) items = text_split(list, " ");
    for (char **item = items; *item; item++) {
        g_auto(GStrv) fields = g_strsplit(*item, ":", -1);
        double value = g_strv_length(fields) > place ? g_ascii_strtod(fields[place], NULL) : 0;
        if (text_equal(fields[0], name))
            return value > 0 ? value : NAN;
    }
    return NAN;
}

static double id_of(const struct facts *facts, const char *name)
{
    g_auto(GStrv) modes = text_split(facts_get(facts, FACT_MODES), ",");
    for (char **mode = modes; *mode; mode++)
        if (strchr(*mode, ' ') && text_equal(strchr(*mode, ' ') + 1, name))
            return g_ascii_strtod(*mode, NULL);
    return NAN;
}

/* The highest listed step at or under the frequency; NaN if there is none. */
static double gpu_step_hz(const struct facts *facts, double most_hz)
{
    g_auto(GStrv) steps = text_split(facts_get(facts, FACT_GPU_STEPS_MHZ), " ");
    double found_hz = NAN;
    for (char **step = steps; *step; step++)
        if (g_ascii_strtod(*step, NULL) * 1e6 < most_hz + SAME_HZ)
            found_hz = fmax(found_hz, g_ascii_strtod(*step, NULL) * 1e6);
    return found_hz;
}

double mode_caps_firmware_top_hz(const struct facts *facts)
{
    double top_hz = gpu_step_hz(facts, INFINITY);
    double cap_hz = field_of(facts_get(facts, FACT_MODE_CAPS_MHZ), facts_get(facts, FACT_MODE), 1) * 1e6;
    bool is_uncapped = g_str_has_prefix(facts_get(facts, FACT_MODE), "MAXN");
    /* Whether a kernel lists the steps above the present cap is not confirmed. A cap is at most a step up. */
    bool may_end_at_cap = !is_uncapped && top_hz < cap_hz + SAME_HZ && top_hz > 0.8 * cap_hz;
    return may_end_at_cap ? NAN : top_hz;
}

struct mode_caps mode_caps_of(const struct facts *facts, const char *name)
{
    const char *list = facts_get(facts, FACT_MODE_CAPS_MHZ);
    double cap_hz = field_of(list, name, 1) * 1e6;
    if (isnan(cap_hz))
        return NO_MODE;
    bool is_listed = cap_hz < gpu_step_hz(facts, INFINITY) || !isnan(mode_caps_firmware_top_hz(facts)) ||
                     text_equal(name, facts_get(facts, FACT_MODE));
    double step_hz = is_listed ? gpu_step_hz(facts, cap_hz) : NAN;
    return (struct mode_caps){g_intern_string(name),
                              id_of(facts, name),
                              isnan(step_hz) ? cap_hz : step_hz,
                              field_of(list, name, 2) * 1e6,
                              field_of(facts_get(facts, FACT_MODE_CPU_CORES), name, 1),
                              field_of(list, name, 3) * 1e6};
}

static bool is_faster(struct mode_caps a, struct mode_caps b)
{
    const double leads[] = {a.gpu_hz - b.gpu_hz, a.emc_hz - b.emc_hz, a.cpu_cores - b.cpu_cores,
                            a.cpu_hz - b.cpu_hz};
    for (size_t i = 0; i < G_N_ELEMENTS(leads); i++)
        if (leads[i] > 0 || leads[i] < 0)
            return leads[i] > 0;
    return g_str_has_prefix(a.name, "MAXN");
}

/* An array of struct mode_caps. */
static GArray *all_modes(const struct facts *facts)
{
    GArray *modes = g_array_new(FALSE, FALSE, sizeof(struct mode_caps));
    g_auto(GStrv) items = text_split(facts_get(facts, FACT_MODE_CAPS_MHZ), " ");
    for (char **item = items; *item; item++) {
        g_autofree char *name = g_strndup(*item, strcspn(*item, ":"));
        struct mode_caps mode = mode_caps_of(facts, name);
        if (*mode.name)
            g_array_append_val(modes, mode);
    }
    return modes;
}

struct mode_caps mode_caps_fastest(const struct facts *facts)
{
    struct mode_caps fastest = NO_MODE;
    g_autoptr(GArray) modes = all_modes(facts);
    for (guint i = 0; i < modes->len; i++) {
        struct mode_caps mode = g_array_index(modes, struct mode_caps, i);
        if (!*fastest.name || is_faster(mode, fastest))
            fastest = mode;
    }
    return fastest;
}

/* By its name: 15 for MODE_15W_2CORE, and no limit for MAXN. NaN where the name does not say, as on a TX2. */
static double named_watts(struct mode_caps mode)
{
    if (g_str_has_prefix(mode.name, "MAXN"))
        return INFINITY;
    char *unit = NULL;
    double watts = g_ascii_strtod(mode.name + strcspn(mode.name, "0123456789"), &unit);
    return *unit == 'W' ? watts : NAN;
}

static bool draws_less(struct mode_caps a, struct mode_caps b)
{
    if (isnan(named_watts(a)) || isnan(named_watts(b)))
        return a.gpu_hz < b.gpu_hz;
    return named_watts(a) < named_watts(b);
}

struct mode_caps mode_caps_below(const struct facts *facts, struct mode_caps own)
{
    struct mode_caps best = NO_MODE;
    g_autoptr(GArray) modes = all_modes(facts);
    for (guint i = 0; i < modes->len; i++) {
        struct mode_caps mode = g_array_index(modes, struct mode_caps, i);
        if (!*own.name || !draws_less(mode, own) || draws_less(mode, best))
            continue;
        if (!*best.name || draws_less(best, mode) || is_faster(mode, best))
            best = mode;
    }
    return best;
}

char *mode_caps_command(const struct facts *facts, struct mode_caps mode)
{
    if (isnan(mode.id))
        return g_strdup("'jetmark info' lists the modes");
    bool is_locked = strstr(facts_get(facts, FACT_CLOCKS_LOCKED), "emc");
    return g_strdup_printf("%ssudo nvpmodel -m %.0f",
                           remedy_before_switch(facts_has(facts, FACT_SETTING_DEPLOYED), is_locked), mode.id);
}
