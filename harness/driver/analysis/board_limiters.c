#include "analysis/board_limiters.h"

#include "board/over_current.h"
#include "board/reference.h"
#include "board/remedy.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <string.h>

/* A load adds about this much. */
#define WARM_MARGIN_C 15

void board_limiters_of_firmware(GArray *limiters, const struct facts *facts)
{
    const struct module *module = reference_module(facts_get(facts, FACT_BOARD));
    double plain_hz = module->gpu_mhz_without_super * 1e6;
    if (isnan(plain_hz) || !facts_has(facts, FACT_MODES) || facts_has(facts, FACT_EMULATED_BY))
        return;
    double super_mhz = floor(module->top_gpu_mhz);
    double listed_hz = mode_caps_firmware_top_hz(facts);
    g_autofree char *fix = g_strdup_printf("flash JetPack %s or later with a configuration whose name ends "
                                           "in -super, if the carrier board can feed and cool it",
                                           module->super_since_jetpack);
    bool has_super_modes = strstr(facts_get(facts, FACT_MODES), "SUPER");
    if (has_super_modes && listed_hz < plain_hz / SHORT_OF_CAP)
        limiters_add(
            limiters, LIMITER_FAULT, CAUSE_OLD_FIRMWARE,
            g_strdup_printf("It has the Super modes, but its firmware lists no GPU clock above %.0f MHz. "
                            "Theirs goes up to %.0f.",
                            floor(listed_hz / 1e6), super_mhz),
            g_steal_pointer(&fix));
    else if (!has_super_modes && !(mode_caps_fastest(facts).gpu_hz > plain_hz / SHORT_OF_CAP))
        limiters_add(limiters, LIMITER_CHOICE, CAUSE_NO_SUPER_MODES,
                     g_strdup_printf(
                         "It was flashed without the Super modes, which take the GPU from %.0f to %.0f MHz.",
                         floor(plain_hz / 1e6), super_mhz),
                     g_steal_pointer(&fix));
}

bool board_limiter_is_of_firmware(const struct limiter *limiter)
{
    return limiter->cause == CAUSE_OLD_FIRMWARE || limiter->cause == CAUSE_NO_SUPER_MODES;
}

static void add_others_cap(GArray *limiters, const struct facts *facts, const char *clock, double cap_hz,
                           double modes_hz)
{
    if (cap_hz < SHORT_OF_CAP * modes_hz)
        limiters_add(limiters, LIMITER_FAULT, CAUSE_OTHER_CAP,
                     g_strdup_printf("The %s is held to %.0f MHz, where the mode allows %.0f.", clock,
                                     floor(cap_hz / 1e6), floor(modes_hz / 1e6)),
                     g_strdup(facts_has(facts, FACT_SETTING_DEPLOYED) ? UNDO_SETTING : OTHERS_CAP_FIX));
}

/* Of "gpu612+emc2133"; NaN if that clock is not locked. */
static double locked_hz(const struct facts *facts, const char *domain)
{
    const char *item = strstr(facts_get(facts, FACT_CLOCKS_LOCKED), domain);
    return item ? g_ascii_strtod(item + strlen(domain), NULL) * 1e6 : NAN;
}

void board_limiters_as_found(GArray *limiters, const struct facts *facts, bool is_hot)
{
    struct mode_caps named = mode_caps_of(facts, facts_get(facts, FACT_MODE));
    if (text_equal(facts_get(facts, FACT_MODE_IN_FORCE), "no")) {
        const char *difference = facts_get(facts, FACT_MODE_DIFFERS_IN);
        limiters_add(limiters, LIMITER_FAULT, CAUSE_MODE_NOT_IN_FORCE,
                     g_strdup_printf("Mode %s is named but not in force%s%s. " NOT_IN_FORCE_HINT ".",
                                     facts_get(facts, FACT_MODE), *difference ? ": " : "", difference),
                     mode_caps_command(facts, named));
        return;
    }
    /* Heat lowers the caps too. */
    if (is_hot)
        return;
    double emc_cap_hz =
        facts_number(facts, FACT_PEAK_GB_PER_S) * 4e9 / facts_number(facts, FACT_MEMORY_BUS_BITS);
    add_others_cap(limiters, facts, "GPU", facts_number(facts, FACT_GPU_CAP_HZ), named.gpu_hz);
    add_others_cap(limiters, facts, "memory clock", fmin(emc_cap_hz, locked_hz(facts, "emc")), named.emc_hz);
    add_others_cap(limiters, facts, "CPU", facts_number(facts, FACT_CPU_CAP_HZ),
                   facts_number(facts, FACT_CPU_MODE_CAP_HZ));
}

void board_limiters_of_heat(GArray *limiters, bool is_braking, double celsius, double slowdown_c)
{
    g_autofree char *reading = isnan(celsius) ? g_strdup("") : g_strdup_printf(", at %.0f °C", celsius);
    if (is_braking)
        limiters_add(limiters, LIMITER_FAULT, CAUSE_HEAT,
                     g_strdup_printf("The board lowered its clocks for heat%s.", reading),
                     g_strdup(HEAT_FIX));
    else if (celsius > slowdown_c - WARM_MARGIN_C)
        limiters_add(limiters, LIMITER_WARNING, CAUSE_WARMTH,
                     g_strdup_printf("No clock was lowered%s, but this board slows down from %.0f °C.",
                                     reading, slowdown_c),
                     g_strdup(HEAT_FIX));
}

void board_limiters_of_supply(GArray *limiters, const char *events)
{
    limiters_add(
        limiters, LIMITER_FAULT, CAUSE_UNDER_VOLTAGE,
        g_strdup_printf("The supply's voltage sagged%s, which slows the board without showing in the clocks.",
                        events),
        g_strdup("use a stronger supply, or a shorter and thicker cable"));
}

static char *even_speed_fix(const struct facts *facts, struct mode_caps mode)
{
    struct mode_caps lower = mode_caps_below(facts, mode);
    const char *first = over_current_supply_counter(facts) ? "" : "check the supply and its cable; else ";
    if (!*lower.name)
        return g_strdup_printf("%sfor an even speed, give the board less to do at once", first);
    g_autofree char *command = mode_caps_command(facts, lower);
    return g_strdup_printf("%sfor an even speed take mode %s: %s", first, lower.name, command);
}

bool board_limiters_of_limit(GArray *limiters, const struct facts *facts, struct mode_caps mode,
                             double events_per_s)
{
    if (isnan(events_per_s)) {
        limiters_add(limiters, LIMITER_FAULT, CAUSE_OVER_CURRENT,
                     g_strdup("The board counted over-current events; the run does not say how many, and a "
                              "few are normal."),
                     g_strdup("measure again"));
        return false;
    }
    if (!over_current_is_costly(facts, events_per_s))
        return false;
    const char *event = over_current_supply_counter(facts)
                            ? "The module met its own limit of current"
                            : "The module met its own limit of current, or its supply sagged,";
    /* An event halves the clocks, so no rate costs more than half. */
    double percent = fmin(100 * over_current_cost(facts, events_per_s), 50);
    limiters_add(
        limiters, LIMITER_FAULT, CAUSE_OVER_CURRENT,
        g_strdup_printf(
            "%s %.0f times a second, which may cost %.0f%% of its speed without showing in the clocks.",
            event, events_per_s, percent),
        even_speed_fix(facts, mode));
    return true;
}
