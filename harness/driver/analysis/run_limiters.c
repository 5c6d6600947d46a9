#include "analysis/run_limiters.h"

#include "analysis/assessment.h"
#include "analysis/board_limiters.h"
#include "analysis/health.h"
#include "board/clocks.h"
#include "board/reference.h"
#include "util/text.h"

#include <math.h>

#define LOCKING_FIX "to measure with locked clocks: sudo jetmark health --clocks max"

static bool has_fault(const GArray *limiters)
{
    return limiters->len && limiters_at(limiters, 0)->kind == LIMITER_FAULT;
}

/* A setting's mode is CAUSE_UNKNOWN where the one that was named was not in force. */
static struct mode_caps own_mode(const struct result *result)
{
    return mode_caps_of(result->run->facts, result->mode);
}

/* Returns whether the module meets its own limit of current, where a faster mode is no remedy. */
static bool add_disturbances(GArray *limiters, const struct result *result, struct flags flags)
{
    const struct facts *facts = result->run->facts;
    const struct conditions *seen = &result->conditions;
    if (flags_has(flags, FLAG_BUSY))
        limiters_add(limiters, LIMITER_FAULT, CAUSE_OTHER_LOAD,
                     g_strdup("Other programs were using the GPU or the CPU."),
                     g_strdup(flag_meaning(FLAG_BUSY)->remedy));
    board_limiters_of_heat(limiters, flags_has(flags, FLAG_HOT), seen->temperature_c,
                           facts_number(facts, FACT_SLOWDOWN_C));
    if (flags_has(flags, FLAG_SLOW_CPU))
        limiters_add(limiters, LIMITER_FAULT, CAUSE_SLOW_CPU,
                     g_strdup("The CPU ran far below the clock that it was asked for."),
                     g_strdup(CPU_SHORTFALL_REMEDY));
    if (flags_has(flags, FLAG_UNDER_VOLTAGE))
        board_limiters_of_supply(limiters, " while it was measured");
    return flags_has(flags, FLAG_OVER_CURRENT) &&
           board_limiters_of_limit(limiters, facts, own_mode(result), seen->over_current_per_s);
}

/* A clock that fell short under load, although no cap or disturbance was seen. */
static void add_shortfall(GArray *limiters, const struct result *result)
{
    static const char *const names[] = {"GPU", "memory"};
    struct mode_caps mode = own_mode(result);
    const double modes_hz[] = {mode.gpu_hz, mode.emc_hz};
    for (enum domain domain = DOMAIN_GPU; domain <= DOMAIN_EMC && result->clocking != CLOCKS_FIXED;
         domain++) {
        double hz = result->conditions.hz[domain];
        if (!(hz < SHORT_OF_CAP * modes_hz[domain]))
            continue;
        bool is_unlocked = result_is_unlocked(result);
        limiters_add(limiters, LIMITER_FAULT, is_unlocked ? CAUSE_UNLOCKED_CLOCKS : CAUSE_OTHER_CAP,
                     g_strdup_printf("Under load the %s reached only %.0f of the mode's %.0f MHz.",
                                     names[domain], floor(hz / 1e6), floor(modes_hz[domain] / 1e6)),
                     g_strdup(is_unlocked ? LOCKING_FIX : OTHERS_CAP_FIX));
        return;
    }
}

/* A discrete card is often at its power limit, which counts only if a figure is low. */
static void add_last_resort(GArray *limiters, const struct result *result, struct flags flags)
{
    bool is_low = health_of(result) == HEALTH_LOW;
    if (flags_has(flags, FLAG_THROTTLED) && (is_low || *result->mode))
        limiters_add(limiters, LIMITER_FAULT, CAUSE_THROTTLING,
                     g_strdup("The clocks fell while it was measured."),
                     g_strdup(flag_meaning(FLAG_THROTTLED)->remedy));
    else if (is_low && result_is_unlocked(result))
        limiters_add(limiters, LIMITER_FAULT, CAUSE_UNLOCKED_CLOCKS,
                     g_strdup("The governor may have lowered the clocks meanwhile."), g_strdup(LOCKING_FIX));
    else if (is_low)
        limiters_add(limiters, LIMITER_FAULT, CAUSE_UNKNOWN,
                     g_strdup("Nothing that was recorded explains it."),
                     g_strdup("reboot, run 'sudo jetmark doctor', and measure again; if it stays low, "
                              "suspect the supply or the module"));
}

/* Adds what the one mode gives to the first list, and what the other does to the second. */
static void compare_cap(GString *const lists[2], const char *before, const char *unit, double own,
                        double fastest)
{
    if (!(own < SHORT_OF_CAP * fastest))
        return;
    text_append_item(lists[0], " and ", "%s to %.0f %s", before, floor(own), unit);
    text_append_item(lists[1], " and ", "%.0f %s", floor(fastest), unit);
}

static void add_expectation(GString *text, const struct run *run, struct hardware hardware)
{
    double gb_per_s = health_expect(run, VITAL_BANDWIDTH, hardware);
    double gflops = health_expect(run, VITAL_FP32, hardware);
    if (gb_per_s > 0 && gflops > 0)
        g_string_append_printf(text, "; that should give about %s and %s in FP32",
                               figure_text(gb_per_s, "GB/s").text, figure_text(gflops, "GFLOP/s").text);
}

static void add_mode(GArray *limiters, const struct result *result, bool lacks_firmware)
{
    const struct facts *facts = result->run->facts;
    struct mode_caps own = own_mode(result);
    struct mode_caps fastest = mode_caps_fastest(facts);
    /* A kernel may round a cap up to the next step. */
    if (result->clocking != CLOCKS_FIXED && !isnan(own.gpu_hz))
        own.gpu_hz = fmax(own.gpu_hz, result->conditions.hz[DOMAIN_GPU]);
    g_autoptr(GString) held = g_string_new(NULL);
    g_autoptr(GString) allowed = g_string_new(NULL);
    GString *const lists[] = {held, allowed};
    compare_cap(lists, "the GPU", "MHz", own.gpu_hz / 1e6, fastest.gpu_hz / 1e6);
    compare_cap(lists, "the memory", "MHz", own.emc_hz / 1e6, fastest.emc_hz / 1e6);
    bool holds_a_clock = held->len;
    compare_cap(lists, "the CPU", "cores", own.cpu_cores, fastest.cpu_cores);
    /* Other firmware brings other modes, so the least of the reasons for a switch can wait. */
    if (!held->len && !lacks_firmware)
        compare_cap(lists, "the CPU", "MHz", own.cpu_hz / 1e6, fastest.cpu_hz / 1e6);
    if (!held->len)
        return;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Mode %s holds %s. %s allows %s", own.name, held->str, fastest.name, allowed->str);
    double multiprocessors = reference_module(facts_get(facts, FACT_BOARD))->multiprocessors;
    if (holds_a_clock)
        add_expectation(text, result->run,
                        (struct hardware){fastest.gpu_hz, fastest.emc_hz, multiprocessors});
    g_string_append_c(text, '.');
    limiters_add(limiters, LIMITER_CHOICE, CAUSE_MODE, g_string_free(text, FALSE),
                 mode_caps_command(facts, fastest));
}

/* In a container the modes cannot be read, but the GPU's clock can. */
static void add_unknown_mode(GArray *limiters, const struct result *result)
{
    const struct facts *facts = result->run->facts;
    const struct module *module = reference_module(facts_get(facts, FACT_BOARD));
    double top_hz = 1e6 * fmin(module->gpu_mhz_without_super, module->top_gpu_mhz);
    top_hz = isnan(mode_caps_firmware_top_hz(facts)) ? top_hz : mode_caps_firmware_top_hz(facts);
    double hz = result->conditions.hz[DOMAIN_GPU];
    if (*result->mode && result->clocking != CLOCKS_FIXED && hz < SHORT_OF_CAP * top_hz)
        limiters_add(limiters, LIMITER_CHOICE, CAUSE_MODE,
                     g_strdup_printf("The GPU ran at %.0f MHz, and this board can do %.0f.", floor(hz / 1e6),
                                     floor(top_hz / 1e6)),
                     g_strdup("'jetmark info' on the board itself lists the modes"));
}

GArray *limiters_of(const struct result *result)
{
    const struct facts *facts = result->run->facts;
    GArray *limiters = limiters_new();
    struct flags flags = assess_setting(result, FOR_HEALTH).reservations;
    bool is_at_limit = add_disturbances(limiters, result, flags);
    if (result->clocking == CLOCKS_FOUND)
        board_limiters_as_found(limiters, facts, flags_has(flags, FLAG_HOT));
    if (!has_fault(limiters))
        add_shortfall(limiters, result);
    if (!has_fault(limiters))
        add_last_resort(limiters, result, flags);
    g_autoptr(GArray) firmware = limiters_new();
    board_limiters_of_firmware(firmware, facts);
    if (!facts_has(facts, FACT_MODE_CAPS_MHZ))
        add_unknown_mode(limiters, result);
    else if (!is_at_limit)
        add_mode(limiters, result, firmware->len);
    board_limiters_of_firmware(limiters, facts);
    return limiters;
}
