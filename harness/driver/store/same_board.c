#include "store/same_board.h"

#include "util/text.h"

#include <math.h>

/* Memory that firmware keeps for itself changes with the release, but sizes of modules are twofold apart. */
#define SAME_MEMORY_RATIO 1.4

static const char *modules_of(const struct facts *facts)
{
    if (facts_has(facts, FACT_MODULES))
        return facts_get(facts, FACT_MODULES);
    /* Runs without that fact name only the first module, and JetPack 5 lists these two together. */
    bool is_pair = text_equal(facts_get(facts, FACT_BOARD), "p3767-0003") &&
                   g_str_has_prefix(facts_get(facts, FACT_L4T), "35.");
    return is_pair ? "p3767-0003 p3767-0005" : "";
}

static bool share_a_module(const struct facts *a, const struct facts *b)
{
    g_auto(GStrv) modules = text_split(modules_of(a), " ");
    for (char **module = modules; *module; module++)
        if (text_has_word(modules_of(b), *module) || text_equal(facts_get(b, FACT_BOARD), *module))
            return true;
    return false;
}

static bool differ_in(const struct facts *a, const struct facts *b, enum fact fact)
{
    if (!facts_has(a, fact) || !facts_has(b, fact))
        return false;
    if (fact != FACT_MEMORY_BYTES)
        return !text_equal(facts_get(a, fact), facts_get(b, fact));
    double ratio = facts_number(a, fact) / facts_number(b, fact);
    return fabs(log(ratio)) > log(SAME_MEMORY_RATIO);
}

/* With the device tree hidden, every Orin is called Orin. These tell modules apart in any mode. */
static char *hardware_difference(const struct facts *a, const struct facts *b)
{
    static const enum fact compared[] = {FACT_CPU_CORES_FITTED, FACT_GPU_L2_BYTES, FACT_POWER_TOTAL,
                                         FACT_MEMORY_BYTES};
    for (size_t i = 0; i < G_N_ELEMENTS(compared); i++)
        if (differ_in(a, b, compared[i]))
            return g_strdup_printf("another kind of board '%s', with %s %s, not %s", facts_get(b, FACT_BOARD),
                                   fact_key(compared[i]), facts_get(b, compared[i]),
                                   facts_get(a, compared[i]));
    return NULL;
}

char *board_difference(const struct facts *a, const struct facts *b)
{
    if (share_a_module(a, b) || share_a_module(b, a))
        return NULL;
    if (!text_equal(facts_get(a, FACT_BOARD), facts_get(b, FACT_BOARD)))
        return g_strdup_printf("board '%s', not '%s'", facts_get(b, FACT_BOARD), facts_get(a, FACT_BOARD));
    /* Only a Jetson's run has this key, be it empty. */
    bool is_unnamed_jetson = facts_has_key(a, FACT_MODULE) && !facts_has(a, FACT_MODULE);
    return is_unnamed_jetson ? hardware_difference(a, b) : NULL;
}
