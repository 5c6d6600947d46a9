/* Small helpers for names, lists and free text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

static inline bool text_equal(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0;
}

static inline bool text_equal_nocase(const char *a, const char *b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}

static inline bool text_empty(const char *text)
{
    return !text || !*text;
}

/* Replaces *slot, which it owns, with a copy of the value. */
void text_assign(char **slot, const char *value);

/* Valid UTF-8 with a blank for each control character. */
char *text_one_line(const char *text);

/* The same with *** for each password: that of a URL, and one that is given as password=... or the like. */
char *text_for_display(const char *text);

/* One line within this many bytes, 12 or more. A text that is cut ends in a checksum, so two stay different.
 */
char *text_shorten(const char *text, size_t most_bytes);

static inline const char *text_plural(double count)
{
    return count == 1 ? "" : "s";
}

guint text_count(const char *text, char letter);

/* Splits at any of the separators, trims each item and drops the empty ones. */
char **text_split(const char *text, const char *separators);

/* Appends an item to a list, after the separator unless it is the first. */
void text_append_item(GString *list, const char *separator, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Joins strings; beyond `most` it says how many more there are. */
char *text_join(const GPtrArray *strings, const char *separator, guint most);

/* Whether a blank-separated list holds the word. */
bool text_has_word(const char *words, const char *word);

/* Whether the text is a name fit for a CSV key: letters, digits and _.+/- */
bool text_is_name(const char *text);

/* Whether pandas or a spreadsheet would take the word for a missing value or a truth value. */
bool text_is_missing_value(const char *word);

/* The text with a dash for each run of characters that a file name should not hold. */
char *text_slug(const char *text);

/* The candidate that the fewest edits turn the word into, or NULL if there are no candidates. */
const char *text_nearest(const char *word, const GPtrArray *candidates);

/* Orders a GPtrArray of strings so that cpu2 comes before cpu10. */
void text_sort(GPtrArray *strings);
