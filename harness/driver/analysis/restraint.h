/* Something that keeps a board from its fastest. health and doctor both give these, in the same words. */
#pragma once

#include <glib.h>

/* The gravest first. */
enum restraint_kind {
    RESTRAINT_FAULT,
    RESTRAINT_CHOICE, /* the owner's, such as a low mode */
    RESTRAINT_WARNING /* nothing is held back yet */
};

struct restraint {
    enum restraint_kind kind;
    const char *cause; /* a few words: "the mode", "heat" */
    char *evidence;    /* sentences */
    char *fix;         /* a phrase or a command, with no full stop */
};

/* An empty array that owns its struct restraint. */
GArray *restraints_new(void);

/* It takes over the two texts. */
void restraints_add(GArray *restraints, enum restraint_kind kind, const char *cause, char *evidence,
                    char *fix);

static inline const struct restraint *restraints_at(const GArray *restraints, guint index)
{
    return &g_array_index(restraints, struct restraint, index);
}
