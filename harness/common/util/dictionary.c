#include "util/dictionary.h"

#include "util/bounds.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>

struct dictionary *dictionary_new(void)
{
    struct dictionary *dictionary = g_new(struct dictionary, 1);
    dictionary->keys = g_ptr_array_new_with_free_func(g_free);
    dictionary->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return dictionary;
}

void dictionary_free(struct dictionary *dictionary)
{
    if (!dictionary)
        return;
    g_ptr_array_unref(dictionary->keys);
    g_hash_table_unref(dictionary->values);
    g_free(dictionary);
}

void dictionary_set(struct dictionary *dictionary, const char *key, const char *value)
{
    if (g_hash_table_insert(dictionary->values, g_strdup(key), text_shorten(value, LIMIT_CELL_BYTES)))
        g_ptr_array_add(dictionary->keys, g_strdup(key));
}

void dictionary_remove(struct dictionary *dictionary, const char *key)
{
    guint index;
    g_hash_table_remove(dictionary->values, key);
    if (g_ptr_array_find_with_equal_func(dictionary->keys, key, g_str_equal, &index))
        g_ptr_array_remove_index(dictionary->keys, index);
}

void dictionary_merge(struct dictionary *dictionary, const struct dictionary *more)
{
    for (guint i = 0; i < more->keys->len; i++)
        dictionary_set(dictionary, more->keys->pdata[i], dictionary_get(more, more->keys->pdata[i]));
}

bool dictionary_contains(const struct dictionary *dictionary, const char *key)
{
    return g_hash_table_contains(dictionary->values, key);
}

const char *dictionary_get(const struct dictionary *dictionary, const char *key)
{
    const char *value = g_hash_table_lookup(dictionary->values, key);
    return value ? value : "";
}

double dictionary_number(const struct dictionary *dictionary, const char *key)
{
    double value;
    return parse_decimal(dictionary_get(dictionary, key), &value) ? value : NAN;
}
