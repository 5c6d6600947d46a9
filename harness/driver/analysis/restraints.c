#include "analysis/restraints.h"

#include "analysis/assessment.h"
#include "analysis/health.h"
#include "board/reference.h"
#include "protocol/names.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* A cap may lie this far above the step that it allows. */
#define SHORT_SHARE 0.9
/* Jetsons start to throttle between 95 and 100 °C. */
#define HOT_C 95

struct caps {
    char mode[64];
    double hz[2]; /* of the GPU and the memory; NaN if unknown */
};

static void restraint_clear(gpointer data)
{
    g_free(((struct restraint *)data)->text);
}

static void add(GArray *restraints, const char *cause, bool is_fault, char *text)
{
    g_array_append_vals(restraints, &(struct restraint){cause, text, is_fault}, 1);
}

/* Those of the result's mode, and of the board's fastest; a run that does not say gets its module's top
 * clocks. */
static void find_caps(const struct result *result, struct caps *own, struct caps *fastest)
{
    const struct facts *facts = result->run->facts;
    const struct facts *module = reference_module(facts_get(facts, "board"));
    const char *mode = text_equal(result->mode, "unknown") ? facts_get(facts, "mode") : result->mode;
    *own = *fastest = (struct caps){"", {NAN, NAN}};
    g_auto(GStrv) modes = text_split(facts_get(facts, "mode_caps_mhz"), " ");
    for (char **item = modes; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, ":", 3);
        struct caps caps = {"", {NAN, NAN}};
        g_strlcpy(caps.mode, parts[0], sizeof caps.mode);
        for (int i = 0; i < 2 && parts[1 + i]; i++)
            caps.hz[i] =
                g_ascii_strtod(parts[1 + i], NULL) > 0 ? g_ascii_strtod(parts[1 + i], NULL) * 1e6 : NAN;
        *own = text_equal(caps.mode, mode) ? caps : *own;
        if (!(caps.hz[0] <= fastest->hz[0]) ||
            (caps.hz[0] == fastest->hz[0] && (caps.hz[1] > fastest->hz[1] || strstr(caps.mode, "MAXN"))))
            *fastest = caps;
    }
    if (!*modes)
        *fastest = (struct caps){
            "", {facts_number(module, "top_gpu_mhz") * 1e6, facts_number(module, "top_emc_mhz") * 1e6}};
    if (!*modes && g_str_has_prefix(mode, "MAXN") &&
        (strstr(mode, "SUPER") || !g_str_has_prefix(facts_get(module, "board"), "p3767")))
        *own = *fastest;
}

static void add_disturbances(GArray *restraints, const struct result *result)
{
    const struct conditions *seen = &result->conditions;
    struct flags disturbances = assess_setting(result, FOR_HEALTH).reservations;
    if (flags_has(disturbances, FLAG_BUSY))
        add(restraints, "other load", true,
            g_strdup("Other programs were using the GPU or the CPU. 'jetmark doctor' names them; stop them "
                     "and measure again."));
    if (flags_has(disturbances, FLAG_HOT) || seen->temperature_c >= HOT_C)
        add(restraints, "heat", true,
            g_strdup_printf("The board lowered its clocks for heat, at %.0f °C. Check the fan and the heat "
                            "sink, and let it cool.",
                            seen->temperature_c));
    if (flags_has(disturbances, FLAG_OVER_CURRENT))
        add(restraints, "over-current", true,
            g_strdup("The board counted over-current events, each of which slows it without showing in the "
                     "clocks. Use a stronger supply or a lower mode."));
    if (!restraints->len && flags_has(disturbances, FLAG_THROTTLED) && health_of(result) == HEALTH_LOW)
        add(restraints, "throttling", true,
            g_strdup("The clocks fell while it was measured, as they do for heat or over-current. 'jetmark "
                     "doctor' checks for both."));
}

static void add_shortfall(GArray *restraints, const struct result *result, const struct caps *own)
{
    static const char *const names[] = {"GPU", EMC_WORD};
    const struct facts *facts = result->run->facts;
    bool was_found = result->clocking == CLOCKS_FOUND;
    for (enum domain domain = DOMAIN_GPU; domain <= DOMAIN_EMC && result->clocking != CLOCKS_FIXED;
         domain++) {
        double hz = result->conditions.hz[domain];
        double cap_hz = domain == DOMAIN_GPU ? facts_number(facts, "gpu_cap_hz")
                                             : facts_number(facts, "peak_gb_per_s") * 4e9 /
                                                   facts_number(facts, "memory_bus_bits");
        bool is_capped = was_found && (cap_hz < SHORT_SHARE * own->hz[domain] ||
                                       strstr(facts_get(facts, "clocks_locked"), DOMAIN_NAMES[domain]));
        if (!(hz < SHORT_SHARE * own->hz[domain]) || flags_has(result->conditions.flags, FLAG_HOT))
            continue;
        if (is_capped || !result_is_unlocked(result))
            add(restraints, "a cap that is not the mode's", true,
                g_strdup_printf("The %s ran at %.0f MHz, where the mode allows %.0f. Find what sets it, such "
                                "as jtop, a boot script or jetmark-setting, take that out and reboot.",
                                names[domain], floor(hz / 1e6), floor(own->hz[domain] / 1e6)));
        else
            add(restraints, "unlocked clocks", true,
                g_strdup_printf("Under load the %s reached only %.0f of the mode's %.0f MHz. To measure with "
                                "locked clocks: sudo jetmark health --clocks max",
                                names[domain], floor(hz / 1e6), floor(own->hz[domain] / 1e6)));
        return;
    }
}

static void add_mode(GArray *restraints, const struct result *result, const struct caps *own,
                     const struct caps *fastest)
{
    const struct facts *module = reference_module(facts_get(result->run->facts, "board"));
    double gpu_hz = isnan(own->hz[0]) ? result->conditions.hz[DOMAIN_GPU] : own->hz[0];
    double emc_hz = isnan(own->hz[1]) ? result->conditions.hz[DOMAIN_EMC] : own->hz[1];
    if (!*result->mode || !(gpu_hz < SHORT_SHARE * fastest->hz[0] || emc_hz < SHORT_SHARE * fastest->hz[1]))
        return;
    struct means means = {fastest->hz[0], fastest->hz[1], facts_number(module, "multiprocessors")};
    GString *text = g_string_new(NULL);
    bool is_cap = !isnan(own->hz[0]) || result->clocking == CLOCKS_MAX;
    g_string_printf(text,
                    is_cap ? "Mode %s holds the GPU to %.0f MHz. " : "In mode %s the GPU ran at %.0f MHz. ",
                    *own->mode ? own->mode : result->mode, floor(gpu_hz / 1e6));
    g_string_append_printf(text, "%s allows %.0f",
                           *fastest->mode ? fastest->mode : "The module's fastest mode",
                           floor(fastest->hz[0] / 1e6));
    if (fastest->hz[1] > emc_hz)
        g_string_append_printf(text, ", and the memory %.0f MHz in place of %.0f",
                               floor(fastest->hz[1] / 1e6), floor(emc_hz / 1e6));
    if (health_expect(result->run, VITAL_BANDWIDTH, means) > 0 &&
        health_expect(result->run, VITAL_FP32, means) > 0)
        g_string_append_printf(text, "; that should give about %s and %s in FP32",
                               figure_text(health_expect(result->run, VITAL_BANDWIDTH, means), "GB/s").text,
                               figure_text(health_expect(result->run, VITAL_FP32, means), "GFLOP/s").text);
    g_auto(GStrv) modes = text_split(facts_get(result->run->facts, "modes"), ",");
    char **mode = modes;
    while (*mode && !(strchr(*mode, ' ') && text_equal(strchr(*mode, ' ') + 1, fastest->mode)))
        mode++;
    if (*mode)
        g_string_append_printf(text, ". To switch: sudo nvpmodel -m %d",
                               (int)g_ascii_strtoll(*mode, NULL, 10));
    else
        g_string_append(text, ". 'jetmark info' lists the modes.");
    add(restraints, "the mode", false, g_string_free(text, FALSE));
}

GArray *restraints_of(const struct result *result)
{
    GArray *restraints = g_array_new(FALSE, FALSE, sizeof(struct restraint));
    g_array_set_clear_func(restraints, restraint_clear);
    struct caps own;
    struct caps fastest;
    find_caps(result, &own, &fastest);
    add_disturbances(restraints, result);
    add_shortfall(restraints, result, &own);
    bool is_low = health_of(result) == HEALTH_LOW;
    if (is_low && !restraints->len && result_is_unlocked(result))
        add(restraints, "unlocked clocks", true,
            g_strdup("The governor may have lowered the clocks meanwhile. To measure with locked clocks: "
                     "sudo jetmark health --clocks max"));
    if (is_low && !restraints->len)
        add(restraints, "unknown", true,
            g_strdup("Nothing that was recorded explains it. Reboot, run 'sudo jetmark doctor', and measure "
                     "again; if it stays low, suspect the supply or the module."));
    add_mode(restraints, result, &own, &fastest);
    return restraints;
}
