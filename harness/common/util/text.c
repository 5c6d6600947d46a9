#include "util/text.h"

#include <string.h>

void text_assign(char **slot, const char *value)
{
    char *copy = g_strdup(value);
    g_free(*slot);
    *slot = copy;
}

char *text_one_line(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    GString *line = g_string_sized_new(strlen(valid));
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar letter = g_utf8_get_char(c);
        /* U+FFFE and U+FFFF are valid UTF-8 but not valid XML. */
        bool unprintable = g_unichar_iscntrl(letter) || letter == 0xFFFE || letter == 0xFFFF;
        g_string_append_unichar(line, unprintable ? ' ' : letter);
    }
    return g_strstrip(g_string_free(line, FALSE));
}

/* SCHEME://USER: before anything up to the last @ of the word, unless that is a port and a path. */
#define URL_PASSWORD "(://[^/\\s:]*:)(?![0-9]+/)\\S*(?=@)"
#define NAMED_PASSWORD                                                                                       \
    "((?<![a-z])(?:password|passwd|pwd|user-pw|proxy-pw|passphrase)=|[?&](?:pass|token|key)=)[^\\s&]*[^\\s&" \
    "']"

char *text_for_display(const char *text)
{
    static GRegex *passwords;
    if (g_once_init_enter(&passwords))
        g_once_init_leave(&passwords,
                          g_regex_new(URL_PASSWORD "|" NAMED_PASSWORD, G_REGEX_CASELESS, 0, NULL));
    g_autofree char *line = text_one_line(text);
    if (!strpbrk(line, "@="))
        return g_steal_pointer(&line);
    return g_regex_replace(passwords, line, -1, 0, "\\1\\2***", 0, NULL);
}

char *text_shorten(const char *text, size_t most_bytes)
{
    char *line = text_one_line(text);
    if (strlen(line) <= most_bytes)
        return line;
    g_autofree char *whole = line;
    g_autofree char *mark = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
    const char *end = g_utf8_find_prev_char(whole, whole + most_bytes - sizeof "…123456" + 2);
    return g_strdup_printf("%.*s…%.6s", (int)(end - whole), whole, mark);
}

char **text_split(const char *text, const char *separators)
{
    char **items = g_strsplit_set(text ? text : "", separators, -1);
    size_t kept = 0;
    for (char **item = items; *item; item++) {
        if (*g_strstrip(*item))
            items[kept++] = *item;
        else
            g_free(*item);
    }
    items[kept] = NULL;
    return items;
}

void text_append_item(GString *list, const char *separator, const char *format, ...)
{
    if (list->len)
        g_string_append(list, separator);
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(list, format, args);
    va_end(args);
}

char *text_join(const GPtrArray *strings, const char *separator, guint most)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(strings->len, most); i++)
        text_append_item(list, separator, "%s", (const char *)strings->pdata[i]);
    if (strings->len > most)
        g_string_append_printf(list, " and %u more", strings->len - most);
    return g_string_free(list, FALSE);
}

bool text_has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; length && at && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

bool text_is_name(const char *text)
{
    for (const char *c = text; *c; c++)
        if (!g_ascii_isalnum(*c) && !strchr("_.+/-", *c))
            return false;
    return *text != '\0';
}

char *text_slug(const char *text)
{
    GString *slug = g_string_new(NULL);
    for (const char *c = text; *c && slug->len < 120; c++) {
        if (g_ascii_isalnum(*c) || (slug->len && (*c == '_' || *c == '.')))
            g_string_append_c(slug, *c);
        else if (slug->len && slug->str[slug->len - 1] != '-')
            g_string_append_c(slug, '-');
    }
    if (slug->len && slug->str[slug->len - 1] == '-')
        g_string_truncate(slug, slug->len - 1);
    if (!slug->len)
        g_string_append(slug, "unnamed");
    return g_string_free(slug, FALSE);
}

/* Only this much of each name is compared, which keeps a hint cheap whatever was typed. */
enum {
    COMPARED_BYTES = 96
};

static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, COMPARED_BYTES);
    size_t b_length = strnlen(b, COMPARED_BYTES);
    size_t row[COMPARED_BYTES + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replace = diagonal + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

const char *text_nearest(const char *word, const GPtrArray *candidates)
{
    const char *nearest = NULL;
    size_t least = G_MAXSIZE;
    for (guint i = 0; i < candidates->len; i++) {
        const char *candidate = candidates->pdata[i];
        /* A word cut short is nearer than its missing letters suggest. */
        bool cut_short = strlen(word) > 2 && g_str_has_prefix(candidate, word);
        size_t distance = cut_short ? 1 : edit_distance(word, candidate);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

static int compare_naturally(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

void text_sort(GPtrArray *strings)
{
    g_ptr_array_sort(strings, compare_naturally);
}

guint text_count(const char *text, char letter)
{
    guint count = 0;
    for (; *text; text++)
        count += *text == letter;
    return count;
}

bool text_is_missing_value(const char *word)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    return text_has_word("null na n/a nan none inf true false", lower);
}
