/* Flags on rows and settings, and what each means for a verdict. flag_table.h has a line for each. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum flag {
#define FLAG(name, ...) FLAG_##name,
#include "protocol/flag_table.h"
#undef FLAG
    FLAG_COUNT /* also stands for no flag */
};

/* What a verdict is for. */
enum purpose {
    FOR_GATE,
    FOR_RANKING,
    FOR_GOAL,
    FOR_HEALTH,
    PURPOSE_COUNT
};

enum weight {
    WEIGHT_NO_BEARING,
    WEIGHT_ON_REQUEST,  /* the row counts only if the user names its metric */
    WEIGHT_NEGLIGIBLE,  /* the row never counts */
    WEIGHT_RESERVATION, /* the verdict stands, and names the flag */
    WEIGHT_TOO_LOW,     /* the time is less than the truth, so it can show a miss and never a pass */
    WEIGHT_DISQUALIFIES /* no good verdict */
};

struct flag_meaning {
    const char *word; /* in the files */
    enum weight weights[PURPOSE_COUNT];
    const char *brief;   /* for a cell of a table: "ended early" */
    const char *finding; /* to follow a subject: "ended before the --duration was over" */
    const char *remedy;
};

const struct flag_meaning *flag_meaning(enum flag flag);

/* A set of flags. All zeroes is the empty set. */
struct flags {
    uint64_t bits;
    const char *foreign_words; /* those of another tool or a later release, interned; or NULL */
};

#define FLAG_BIT(flag) (UINT64_C(1) << (flag))

static inline bool flags_has(struct flags flags, enum flag flag)
{
    return flags.bits & FLAG_BIT(flag);
}

static inline bool flags_any(struct flags flags)
{
    return flags.bits != 0;
}

static inline void flags_add(struct flags *flags, enum flag flag)
{
    flags->bits |= FLAG_BIT(flag);
}

static inline void flags_remove(struct flags *flags, enum flag flag)
{
    flags->bits &= ~FLAG_BIT(flag);
}

void flags_merge(struct flags *flags, struct flags more);

/* Those of the first set that the second lacks. */
struct flags flags_without(struct flags flags, struct flags others);

/* Those that have this weight for the purpose. */
struct flags flags_weighing(struct flags flags, enum purpose purpose, enum weight weight);
bool flags_weigh(struct flags flags, enum purpose purpose, enum weight weight);

/* The first in the table's order, or FLAG_COUNT if the set is empty. */
enum flag flags_first(struct flags flags);

/* From and to the blank-separated words of a file. The text is interned. */
struct flags flags_parse(const char *words);
const char *flags_text(struct flags flags);
