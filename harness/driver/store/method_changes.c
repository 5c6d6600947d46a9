#include "store/method_changes.h"

#include <string.h>

static bool had_unlocked_gpu(const struct facts *facts)
{
    const char *settings = facts_get(facts, FACT_SETTINGS);
    bool was_found_locked = strstr(facts_get(facts, FACT_CLOCKS_LOCKED), "gpu");
    return strstr(settings, "/dynamic") || (strstr(settings, "/found") && !was_found_locked);
}

static const struct method_change {
    const char *since;    /* the first version with the new method */
    const char *previous; /* the release before that */
    bool (*bears_on)(const struct facts *run);
    const char *method;
} CHANGES[] = {
    {"0.2.0", "0.1", had_unlocked_gpu,
     "an unlocked GPU's clock is raised before copies, bandwidth and compute, and left to fall before single "
     "launches and loops"},
};

static bool has_new_method(const struct facts *facts, const struct method_change *change)
{
    return strverscmp(facts_get(facts, FACT_VERSION), change->since) >= 0;
}

void method_changes_between(GPtrArray *phrases, const struct facts *before, const struct facts *after)
{
    if (!facts_has(before, FACT_VERSION) || !facts_has(after, FACT_VERSION))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(CHANGES); i++) {
        const struct method_change *change = &CHANGES[i];
        if (has_new_method(before, change) != has_new_method(after, change) && change->bears_on(before))
            g_ptr_array_add(
                phrases,
                g_strdup_printf("since jetmark %s %s, so those figures differ from %s's; make a new baseline",
                                change->since, change->method, change->previous));
    }
}
