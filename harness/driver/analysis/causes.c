#include "analysis/causes.h"

#include "board/reference.h"
#include "protocol/names.h"
#include "store/lookup.h"
#include "store/same_board.h"
#include "util/text.h"
#include "view/view.h"

#include <math.h>
#include <string.h>

#define LEAST_CLOCK_CHANGE 0.025
#define TEMPERATURE_TOLERANCE_C 8.0

static const struct supply {
    enum resource resource;
    const char *words;
    size_t offset;
    double scale;
    const char *unit;
} SUPPLIES[] = {
    {MEMORY_CLOCK, "the memory clock was", offsetof(struct conditions, hz[DOMAIN_EMC]), 1e6, " MHz"},
    {GPU_CLOCK, "the GPU clock was", offsetof(struct conditions, hz[DOMAIN_GPU]), 1e6, " MHz"},
    {CPU_CLOCK, "the CPU clock was", offsetof(struct conditions, hz[DOMAIN_CPU]), 1e6, " MHz"},
    {DLA_CLOCK, "the DLA clock was", offsetof(struct conditions, dla_hz), 1e6, " MHz"},
    {MULTIPROCESSORS, "the GPU had", offsetof(struct conditions, gpu_multiprocessors), 1, " multiprocessors"},
    {CPU_CORES, "the CPU had", offsetof(struct conditions, cpu_cores), 1, " cores"},
    {0},
};

static double amount(const struct result *result, const struct supply *supply)
{
    return G_STRUCT_MEMBER(double, &result->conditions, supply->offset) / supply->scale;
}

/* Above 0 if there was less of it afterwards; NaN if either side is unknown. */
static double loss(const struct result *before, const struct result *after, const struct supply *supply)
{
    return log(amount(before, supply) / amount(after, supply));
}

static char *phrase(const struct result *before, const struct result *after, const struct supply *supply)
{
    return g_strdup_printf("%s %.0f%s, not %.0f", supply->words, floor(amount(after, supply)), supply->unit,
                           floor(amount(before, supply)));
}

void causes_in_facts(GPtrArray *phrases, const struct facts *before, const struct facts *after)
{
    static const char *const keys[][2] = {{"l4t", "L4T"},
                                          {"cuda", "CUDA"},
                                          {"cuda_driver", "driver for CUDA"},
                                          {"cudnn", "cuDNN"},
                                          {"cuda_variables", "CUDA variables"},
                                          {FACT_LINUX, "Linux"},
                                          {"cpu_name", "CPU"},
                                          {"version", "jetmark"},
                                          {"timer", "device timer"},
                                          {"sysroot", "sysroot"},
                                          {"label", "label"}};
    /* Where a governor moved the clock, 0.1 measured at whatever clock the cases before had left. */
    bool straddles = g_str_has_prefix(facts_get(before, "version"), "0.1.") !=
                     g_str_has_prefix(facts_get(after, "version"), "0.1.");
    bool was_unlocked = strstr(facts_get(before, "settings"), "/dynamic") ||
                        (strstr(facts_get(before, "settings"), "/found") &&
                         !strstr(facts_get(before, "clocks_locked"), "gpu"));
    if (straddles && was_unlocked && *facts_get(before, "version") && *facts_get(after, "version"))
        g_ptr_array_add(
            phrases,
            g_strdup("since jetmark 0.2.0 an unlocked GPU's clock is raised before copies, bandwidth and "
                     "compute, and left to fall before "
                     "single launches and loops, so those figures differ from 0.1's; make a new baseline"));
    char *other_board = board_difference(before, after);
    if (other_board)
        g_ptr_array_add(phrases, other_board);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *old = facts_get(before, keys[i][0]);
        const char *new = facts_get(after, keys[i][0]);
        if (!text_equal(old, new))
            g_ptr_array_add(phrases, g_strdup_printf("%s %s, not %s", keys[i][1], *new ? new : "unstated",
                                                     *old ? old : "unstated"));
    }
    /* A published run has no arguments, and the sides of an `ab` are meant to differ in them. */
    const char *old = facts_get(before, "program_arguments");
    const char *new = facts_get(after, "program_arguments");
    /* A password that is cut in two could no longer be told. */
    g_autofree char *old_shown = text_for_display(old);
    g_autofree char *new_shown = text_for_display(new);
    if (*old && *new && !text_equal(old, new) && !*facts_get(after, "pair"))
        g_ptr_array_add(phrases, g_strdup_printf("the command was %.300s, not %.300s", new_shown, old_shown));
}

const char *causes_rail(const struct result *result)
{
    const struct facts *facts = result->run->facts;
    const struct series *power = result_find(result, "*:power:sensor");
    const char *covers = facts_get(reference_module(facts_get(facts, "board")), "total_power_covers");
    const char *name = power ? series_rail(power) : "";
    g_autofree char *text = g_strdup_printf("%s%s%s%s", *name ? name : "an unnamed rail", *covers ? " (" : "",
                                            covers, *covers ? ")" : "");
    return g_intern_string(power ? text : "");
}

void causes_in_conditions(GPtrArray *phrases, const struct result *before, const struct result *after)
{
    const struct conditions *old = &before->conditions;
    const struct conditions *new = &after->conditions;
    if (before->setting != after->setting)
        g_ptr_array_add(phrases, g_strdup_printf("setting %s, not %s", after->setting, before->setting));
    for (const struct supply *supply = SUPPLIES; supply->words; supply++)
        if (fabs(loss(before, after, supply)) > LEAST_CLOCK_CHANGE)
            g_ptr_array_add(phrases, phrase(before, after, supply));
    if (fabs(new->temperature_c - old->temperature_c) > TEMPERATURE_TOLERANCE_C)
        g_ptr_array_add(phrases, g_strdup_printf("the temperature reached %.0f °C, not %.0f",
                                                 new->temperature_c, old->temperature_c));
    if (*causes_rail(before) && *causes_rail(after) && causes_rail(before) != causes_rail(after))
        g_ptr_array_add(phrases, g_strdup_printf("watts and joules are of %s, not of %s", causes_rail(after),
                                                 causes_rail(before)));
    const char *old_flags = flags_text(result_disturbances(before));
    const char *new_flags = flags_text(result_disturbances(after));
    bool are_alike = old_flags == new_flags;
    if (*new_flags)
        g_ptr_array_add(phrases,
                        g_strdup_printf("%s flagged %s", are_alike ? "both are" : "it is", new_flags));
    if (*old_flags && !are_alike)
        g_ptr_array_add(phrases, g_strdup_printf("the other is flagged %s", old_flags));
}

GPtrArray *causes_between(const struct result *before, const struct result *after)
{
    GPtrArray *phrases = g_ptr_array_new_with_free_func(g_free);
    causes_in_facts(phrases, before->run->facts, after->run->facts);
    causes_in_conditions(phrases, before, after);
    return phrases;
}

const char *causes_explain(const struct series *before, const struct series *after, double d)
{
    /* Between boards everything differs, and no one clock is the cause. */
    g_autofree char *other_board = board_difference(before->result->run->facts, after->result->run->facts);
    for (const struct supply *supply = SUPPLIES; !other_board && supply->words; supply++) {
        double lost = loss(before->result, after->result, supply);
        /* A figure cannot change by much more than the clock that it waits for. */
        if (fabs(lost) > LEAST_CLOCK_CHANGE && lost / d > 0.7 && view_resources(after) & supply->resource) {
            g_autofree char *text = phrase(before->result, after->result, supply);
            return g_intern_string(text);
        }
    }
    if (d > 0 && flags_has(after->flags, FLAG_THROTTLED))
        return g_intern_static_string("the board was throttling");
    return d > 0 && flags_has(after->flags, FLAG_BUSY)
               ? g_intern_static_string("other programs were loading the board")
               : NULL;
}
