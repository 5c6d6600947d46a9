/* What a search has to work with: its goal, its budget and the settings that it may measure. */
#pragma once

#include "analysis/goal.h"
#include "run/request.h"

typedef struct tuner {
    struct goal goal;
    int budget; /* the most candidates to try */
    /*
     * struct setting. First the references, which are each mode's own dynamic and max. Then the candidates,
     * which are each mode's combinations of fixed clocks, ending with its highest.
     */
    GArray *settings;
    guint reference_count;
} Tuner;

struct tuner *tuner_new(const struct request *request, struct goal goal, int budget, GError **error);
void tuner_free(struct tuner *tuner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tuner, tuner_free)

const struct setting *tuner_setting_at(const struct tuner *tuner, guint index);

/* Takes an interned name. NULL if the tuner has no such setting. */
const struct setting *tuner_setting_named(const struct tuner *tuner, const char *name);
