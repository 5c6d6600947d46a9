#include "store/case_name.h"

#include "util/text.h"
#include "util/units.h"

#include <fnmatch.h>
#include <glib.h>
#include <string.h>

char *case_name(const char *benchmark, const char *variant, uint64_t bytes)
{
    return g_strjoin("/", benchmark, variant, bytes ? size_text(bytes).text : NULL, NULL);
}

uint64_t case_name_bytes(const char *name)
{
    const char *slash = strrchr(name, '/');
    uint64_t bytes;
    return slash && g_ascii_isdigit(slash[1]) && parse_size(slash + 1, &bytes) ? bytes : 0;
}

uint64_t case_pattern_bytes(const char *pattern)
{
    const char *slash = strrchr(pattern, '/');
    uint64_t bytes;
    return slash && g_ascii_isdigit(slash[1]) && parse_size_product(slash + 1, &bytes) ? bytes : 0;
}

bool case_matches(const char *pattern, const char *name)
{
    const int flags = FNM_CASEFOLD | FNM_LEADING_DIR;
    if (fnmatch(pattern, name, flags) == 0)
        return true;
    uint64_t bytes = case_pattern_bytes(pattern);
    if (!bytes && !g_str_has_suffix(pattern, "/"))
        return false;
    int stem_length = (int)(strrchr(pattern, '/') - pattern);
    g_autofree char *plain =
        g_strdup_printf("%.*s/%s", stem_length, pattern, bytes ? size_text(bytes).text : "*");
    return fnmatch(plain, name, flags) == 0;
}

bool case_matches_any(const char *patterns, const char *name)
{
    g_auto(GStrv) each = text_split(patterns, ",");
    for (char **pattern = each; *pattern; pattern++)
        if (case_matches(*pattern, name))
            return true;
    return false;
}
