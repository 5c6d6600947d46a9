/* A performance limiter: what keeps a board from its fastest. health and doctor give them in the same words.
 */
#pragma once

#include <glib.h>

/* The gravest first. */
enum limiter_kind {
    LIMITER_FAULT,
    LIMITER_CHOICE, /* the owner's, such as a low mode */
    LIMITER_WARNING /* nothing is held back yet */
};

enum limiter_cause {
    CAUSE_OLD_FIRMWARE,
    CAUSE_NO_SUPER_MODES,
    CAUSE_MODE,
    CAUSE_MODE_NOT_IN_FORCE,
    CAUSE_OTHER_CAP,
    CAUSE_UNLOCKED_CLOCKS,
    CAUSE_THROTTLING,
    CAUSE_HEAT,
    CAUSE_WARMTH,
    CAUSE_UNDER_VOLTAGE,
    CAUSE_OVER_CURRENT,
    CAUSE_OTHER_LOAD,
    CAUSE_SLOW_CPU,
    CAUSE_UNKNOWN
};

/* A few words that can follow "held back by". */
const char *limiter_cause_words(enum limiter_cause cause);

struct limiter {
    enum limiter_kind kind;
    enum limiter_cause cause;
    char *evidence; /* sentences */
    char *fix;      /* a phrase or a command, with no full stop */
};

/* An empty array that owns its struct limiter. */
GArray *limiters_new(void);

/* It takes over the two texts. */
void limiters_add(GArray *limiters, enum limiter_kind kind, enum limiter_cause cause, char *evidence,
                  char *fix);

static inline const struct limiter *limiters_at(const GArray *limiters, guint index)
{
    return &g_array_index(limiters, struct limiter, index);
}
