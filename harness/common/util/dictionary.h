/* Texts by name, in the order in which the names were first set. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct dictionary {
    GPtrArray *keys;
    GHashTable *values;
} Dictionary;

struct dictionary *dictionary_new(void);
void dictionary_free(struct dictionary *dictionary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dictionary, dictionary_free)

/* Adds or replaces. NULL is stored as "", and a value too long to read back from a CSV file is shortened. */
void dictionary_set(struct dictionary *dictionary, const char *key, const char *value);
void dictionary_remove(struct dictionary *dictionary, const char *key);
void dictionary_merge(struct dictionary *dictionary, const struct dictionary *more);

/* True also where the value is "". */
bool dictionary_contains(const struct dictionary *dictionary, const char *key);
/* "" for a key that is absent. */
const char *dictionary_get(const struct dictionary *dictionary, const char *key);
/* NaN for a key that is absent or whose value is no number. */
double dictionary_number(const struct dictionary *dictionary, const char *key);
