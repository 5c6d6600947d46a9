/* All that a soak or a log says of how a load lasts, for each of its settings. */
#pragma once

#include "analysis/endurance.h"
#include "analysis/memory_growth.h"

enum soak_kind {
    SOAK_NONE,
    SOAK_OF_CASES,
    SOAK_OF_A_PROGRAM,
    SOAK_IN_A_LOG
};

/* Whether a program's soak may be believed to its end. */
enum soak_end {
    SOAK_FINISHED,
    SOAK_INTERRUPTED,
    SOAK_WENT_WRONG
};

struct lasting_setting {
    const struct course *course;
    enum soak_end end;
    bool misses_deadline; /* at the 99th percentile of the whole soak */
    struct heat heat;
    struct endurance endurance;
    struct memory_growth growth;
};

typedef struct lasting {
    enum soak_kind kind;
    GPtrArray *courses;
    GArray *settings; /* struct lasting_setting; empty for SOAK_NONE */
} Lasting;

struct lasting *lasting_of(const struct run *run);
void lasting_free(struct lasting *lasting);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lasting, lasting_free)

static inline const struct lasting_setting *lasting_at(const struct lasting *lasting, guint index)
{
    return &g_array_index(lasting->settings, struct lasting_setting, index);
}

/* The leads of the built-in cases that were repeated for long, each time as a steady load. */
GPtrArray *lasting_cases(const struct result *result);
