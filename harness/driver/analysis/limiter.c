#include "analysis/limiter.h"

const char *limiter_cause_words(enum limiter_cause cause)
{
    static const char *const words[] = {
        [CAUSE_OLD_FIRMWARE] = "old firmware",
        [CAUSE_NO_SUPER_MODES] = "the lack of the Super modes",
        [CAUSE_MODE] = "the mode",
        [CAUSE_MODE_NOT_IN_FORCE] = "a mode that is not in force",
        [CAUSE_OTHER_CAP] = "a cap that is not the mode's",
        [CAUSE_UNLOCKED_CLOCKS] = "unlocked clocks",
        [CAUSE_THROTTLING] = "throttling",
        [CAUSE_HEAT] = "heat",
        [CAUSE_WARMTH] = "warmth",
        [CAUSE_UNDER_VOLTAGE] = "under-voltage",
        [CAUSE_OVER_CURRENT] = "over-current",
        [CAUSE_OTHER_LOAD] = "other load",
        [CAUSE_SLOW_CPU] = "a slow CPU",
        [CAUSE_UNKNOWN] = "unknown",
    };
    return words[cause];
}

static void limiter_clear(gpointer data)
{
    struct limiter *limiter = data;
    g_free(limiter->evidence);
    g_free(limiter->fix);
}

GArray *limiters_new(void)
{
    GArray *limiters = g_array_new(FALSE, FALSE, sizeof(struct limiter));
    g_array_set_clear_func(limiters, limiter_clear);
    return limiters;
}

void limiters_add(GArray *limiters, enum limiter_kind kind, enum limiter_cause cause, char *evidence,
                  char *fix)
{
    guint place = 0;
    while (place < limiters->len && limiters_at(limiters, place)->kind <= kind)
        place++;
    g_array_insert_vals(limiters, place, &(struct limiter){kind, cause, evidence, fix}, 1);
}
