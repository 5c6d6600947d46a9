#include "plan/sizes.h"

#include "util/bounds.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"

#include <string.h>

enum {
    RANGE_STEP = 4
};

GArray *sizes_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(uint64_t));
}

void sizes_add(GArray *sizes, uint64_t bytes)
{
    guint place = 0;
    while (place < sizes->len && g_array_index(sizes, uint64_t, place) < bytes)
        place++;
    if (place == sizes->len || g_array_index(sizes, uint64_t, place) != bytes)
        g_array_insert_val(sizes, place, bytes);
}

bool sizes_equal(const GArray *a, const GArray *b)
{
    if (a->len != b->len)
        return false;
    return a->len == 0 || memcmp(a->data, b->data, a->len * sizeof(uint64_t)) == 0;
}

bool sizes_parse_one(const char *text, uint64_t *bytes, GError **error)
{
    if (!parse_size_product(text, bytes) || *bytes > LIMIT_SIZE_BYTES)
        return fail(error, EXIT_BAD_INPUT,
                    "'%s' is not a size, which is a whole number of bytes up to %s; write it as 64MiB, "
                    "777780 or 1920x1080x3",
                    text, size_text(LIMIT_SIZE_BYTES).text);
    if (*bytes == 0)
        return fail(error, EXIT_BAD_INPUT, "'%s' is no bytes at all; give a size of 1 or more", text);
    return true;
}

static bool add_item(GArray *sizes, const char *item, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(item, "..", 2);
    uint64_t first;
    uint64_t last;
    if (!sizes_parse_one(ends[0], &first, error) ||
        !sizes_parse_one(ends[1] ? ends[1] : ends[0], &last, error))
        return false;
    if (first > last)
        return fail(error, EXIT_BAD_INPUT, "the range '%s' runs backwards; put the smaller size first", item);
    for (uint64_t bytes = first; bytes < last; bytes *= RANGE_STEP)
        sizes_add(sizes, bytes);
    sizes_add(sizes, last);
    if (sizes->len > LIMIT_SIZES)
        return fail(error, EXIT_BAD_INPUT, "there are more than %d sizes; give fewer", LIMIT_SIZES);
    return true;
}

/* 6,220,800 and 1,5MiB would pass for lists of small sizes, and 100.000 for a hundred bytes. */
static bool has_mark_within_number(const char *text)
{
    const char *comma_in_number = "(^|[\\s,;]|\\.\\.)\\d{1,3},\\d";
    const char *point_between_thousands = "(^|[\\s,;]|\\.\\.)\\d{1,3}\\.000\\s*B?\\s*($|[,;]|\\.\\.)";
    return g_regex_match_simple(comma_in_number, text, G_REGEX_RAW, 0) ||
           g_regex_match_simple(point_between_thousands, text, G_REGEX_RAW, 0);
}

GArray *sizes_parse(const char *text, GError **error)
{
    if (has_mark_within_number(text)) {
        error_set(error, EXIT_BAD_INPUT,
                  "'%.100s' can be read in two ways; write no marks between thousands, as in 6220800, a "
                  "point for a "
                  "fraction, as in 1.5MiB, and a blank after each comma of a list",
                  text);
        return NULL;
    }
    g_autoptr(GArray) sizes = sizes_new();
    g_auto(GStrv) items = text_split(text, ",;");
    for (char **item = items; *item; item++)
        if (!add_item(sizes, *item, error))
            return NULL;
    if (!sizes->len) {
        error_set(error, EXIT_BAD_INPUT, "no size is given; write for example 4KiB..64MiB");
        return NULL;
    }
    return g_steal_pointer(&sizes);
}

char *sizes_text(const GArray *sizes)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < sizes->len; i++)
        text_append_item(text, ", ", "%s", size_text(g_array_index(sizes, uint64_t, i)).text);
    return g_string_free(text, FALSE);
}
