#include "analysis/causes.h"

#include "board/reference.h"
#include "program/llm_pairs.h"
#include "store/lookup.h"
#include "store/method_changes.h"
#include "store/same_board.h"
#include "util/text.h"
#include "view/view.h"

#include <math.h>
#include <string.h>

#define LEAST_CLOCK_CHANGE 0.025
#define TEMPERATURE_TOLERANCE_C 8.0

static const struct resource_field {
    enum resource resource;
    const char *words;
    size_t offset;
    double scale;
    const char *unit;
} RESOURCES[] = {
    {MEMORY_CLOCK, "the memory clock was", offsetof(struct conditions, hz[DOMAIN_EMC]), 1e6, " MHz"},
    {GPU_CLOCK, "the GPU clock was", offsetof(struct conditions, hz[DOMAIN_GPU]), 1e6, " MHz"},
    {CPU_CLOCK, "the CPU clock was", offsetof(struct conditions, hz[DOMAIN_CPU]), 1e6, " MHz"},
    {DLA_CLOCK, "the DLA clock was", offsetof(struct conditions, dla_hz), 1e6, " MHz"},
    {MULTIPROCESSORS, "the GPU had", offsetof(struct conditions, gpu_multiprocessors), 1, " multiprocessors"},
    {CPU_CORES, "the CPU had", offsetof(struct conditions, cpu_cores), 1, " cores"},
    {0},
};

static double amount(const struct result *result, const struct resource_field *field)
{
    return G_STRUCT_MEMBER(double, &result->conditions, field->offset) / field->scale;
}

/* Above 0 if there was less of it afterwards; NaN if either side is unknown. */
static double loss(const struct result *before, const struct result *after,
                   const struct resource_field *field)
{
    return log(amount(before, field) / amount(after, field));
}

static char *phrase(const struct result *before, const struct result *after,
                    const struct resource_field *field)
{
    return g_strdup_printf("%s %.0f%s, not %.0f", field->words, floor(amount(after, field)), field->unit,
                           floor(amount(before, field)));
}

static const char *or_unstated(const char *value)
{
    return *value ? value : "unstated";
}

static void add_other_command(GPtrArray *phrases, const struct facts *before, const struct facts *after)
{
    const char *old = facts_get(before, FACT_PROGRAM_ARGUMENTS);
    const char *new = facts_get(after, FACT_PROGRAM_ARGUMENTS);
    /* A published run has no arguments, and the sides of an `ab` are meant to differ in them. */
    if (!*old || !*new || text_equal(old, new) || facts_has(after, FACT_PAIR))
        return;
    /* Passwords are hidden before the text is cut, since half of one would not be recognised. */
    g_autofree char *old_shown = text_for_display(old);
    g_autofree char *new_shown = text_for_display(new);
    g_ptr_array_add(phrases, g_strdup_printf("the command was %.300s, not %.300s", new_shown, old_shown));
}

void causes_in_facts(GPtrArray *phrases, const struct facts *before, const struct facts *after)
{
    static const struct {
        enum fact fact;
        const char *name;
    } compared[] = {
        {FACT_L4T, "L4T"},
        {FACT_CUDA, "CUDA"},
        {FACT_CUDA_DRIVER, "driver for CUDA"},
        {FACT_CUDNN, "cuDNN"},
        {FACT_CUDA_VARIABLES, "CUDA variables"},
        {FACT_LINUX, "Linux"},
        {FACT_CPU_NAME, "CPU"},
        {FACT_VERSION, "jetmark"},
        {FACT_TIMER, "device timer"},
        {FACT_SYSROOT, "sysroot"},
        {FACT_PROGRAM_SERVICES, "number of services"},
        {FACT_LABEL, "label"},
    };
    method_changes_between(phrases, before, after);
    char *other_board = board_difference(before, after);
    if (other_board)
        g_ptr_array_add(phrases, other_board);
    for (size_t i = 0; i < G_N_ELEMENTS(compared); i++) {
        const char *old = facts_get(before, compared[i].fact);
        const char *new = facts_get(after, compared[i].fact);
        if (!text_equal(old, new))
            g_ptr_array_add(phrases, g_strdup_printf("%s %s, not %s", compared[i].name, or_unstated(new),
                                                     or_unstated(old)));
    }
    llm_pairs_add_changes(phrases, before, after);
    add_other_command(phrases, before, after);
}

const char *causes_rail(const struct result *result)
{
    const struct facts *facts = result->run->facts;
    const struct series *power = result_find(result, "*:power:sensor");
    const char *covers = reference_module(facts_get(facts, FACT_BOARD))->total_power_covers;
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
    for (const struct resource_field *field = RESOURCES; field->words; field++)
        if (fabs(loss(before, after, field)) > LEAST_CLOCK_CHANGE)
            g_ptr_array_add(phrases, phrase(before, after, field));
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

/* Interned; NULL unless the rows are of language models that differ, or were run in other ways.
 * causes_in_facts() has the details. */
static const char *other_model(const struct series *before, const struct series *after)
{
    struct llm_setup old;
    struct llm_setup new;
    if (!llm_setup_of(before, &old) || !llm_setup_of(after, &new))
        return NULL;
    if (llm_is_same_setup(&old, &new))
        return NULL;
    if (!llm_is_same_model(&old, &new))
        return g_intern_static_string("another model");
    return g_intern_static_string(llm_is_same_placement(&old, &new) ? "other options"
                                                                    : "another backend or -ngl");
}

const char *causes_explain(const struct series *before, const struct series *after, double log_slowdown)
{
    const char *model_change = other_model(before, after);
    if (model_change)
        return model_change;
    /* Between boards everything differs, and no one clock is the cause. */
    g_autofree char *other_board = board_difference(before->result->run->facts, after->result->run->facts);
    for (const struct resource_field *field = RESOURCES; !other_board && field->words; field++) {
        double lost = loss(before->result, after->result, field);
        /* A figure cannot change by much more than the clock that it waits for. */
        if (fabs(lost) > LEAST_CLOCK_CHANGE && lost / log_slowdown > 0.7 &&
            view_resources(after) & field->resource) {
            g_autofree char *text = phrase(before->result, after->result, field);
            return g_intern_string(text);
        }
    }
    if (log_slowdown > 0 && flags_has(after->flags, FLAG_THROTTLED))
        return g_intern_static_string("the board was throttling");
    bool load_is_new = flags_has(after->flags, FLAG_BUSY) && !flags_has(before->flags, FLAG_BUSY);
    return log_slowdown > 0 && load_is_new ? g_intern_static_string("other programs were loading the board")
                                           : NULL;
}
