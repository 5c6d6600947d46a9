#include "util/kernel_counts.h"

#include "util/units.h"

#include <math.h>
#include <string.h>

char *kernel_counts_read(const char *path)
{
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

double kernel_count(const char *counts, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = counts; at && (at = strstr(at, name)); at += length) {
        bool begins_line = at == counts || at[-1] == '\n';
        if (!begins_line || (at[length] != ':' && at[length] != ' '))
            continue;
        const char *digits = at + length + 1 + strspn(at + length + 1, " \t");
        if (!g_ascii_isdigit(*digits))
            return NAN;
        char *unit;
        double number = (double)g_ascii_strtoull(digits, &unit, 10);
        return g_str_has_prefix(unit, " kB") ? number * KIB : number;
    }
    return NAN;
}
