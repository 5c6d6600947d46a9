/* Takes out of free text what could name a person or a machine. */
#pragma once

#include "util/facts.h"

#include <stdbool.h>

typedef struct scrubber Scrubber;

/* Learns names from this machine, the owner of a path and some facts. */
struct scrubber *scrubber_new(const char *path, const struct facts *facts);
void scrubber_free(struct scrubber *scrubber);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scrubber, scrubber_free)

char *scrub(const struct scrubber *scrubber, const char *text);

/* For a glob or a regular expression, which then still matches: the wildcard takes the place of what is
 * private. */
char *scrub_pattern(const struct scrubber *scrubber, const char *pattern, const char *wildcard);

/* For a name in a row's key. The same name always gives the same, and is interned. */
const char *scrub_name(const struct scrubber *scrubber, const char *name);

/* Whether a fact is private by its very key. */
bool scrub_drops_key(const char *key);
