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

struct limiter {
    enum limiter_kind kind;
    const char *cause; /* a few words: "the mode", "heat" */
    char *evidence;    /* sentences */
    char *fix;         /* a phrase or a command, with no full stop */
};

/* An empty array that owns its struct limiter. */
GArray *limiters_new(void);

/* It takes over the two texts. */
void limiters_add(GArray *limiters, enum limiter_kind kind, const char *cause, char *evidence, char *fix);

static inline const struct limiter *limiters_at(const GArray *limiters, guint index)
{
    return &g_array_index(limiters, struct limiter, index);
}
