#include "program/kernel_name.h"

#include "program/program.h"
#include "protocol/trace_file.h"
#include "util/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

char *kernel_name_demangle(const char *symbol)
{
    static char *(*demangle)(const char *, char *, size_t *, int *);
    void *library = demangle ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY);
    if (library)
        *(void **)&demangle = dlsym(library, "__cxa_demangle");
    int status;
    char *demangled =
        demangle && g_str_has_prefix(symbol, "_Z") ? demangle(symbol, NULL, NULL, &status) : NULL;
    char *name = g_strdup(demangled ? demangled : symbol);
    free(demangled);
    return name;
}

static char *function_of(const char *full_name, bool *has_scope)
{
    g_autoptr(GString) outer = g_string_new(NULL);
    int depth = 0;
    for (const char *c = full_name; *c; c++) {
        depth += *c == '<' || *c == '(';
        if (!depth)
            g_string_append_c(outer, *c);
        depth -= depth && (*c == '>' || *c == ')');
    }
    const char *start = outer->str + outer->len;
    /* Only a C++ name has a return type or a namespace to drop. */
    while (start > outer->str && !(strchr(full_name, '(') && strchr(": ", start[-1])))
        start--;
    *has_scope = strstr(outer->str, "::") != NULL;
    return program_case_word(start);
}

char *kernel_name_short(const char *full_name, bool is_overloaded)
{
    bool has_scope;
    g_autofree char *word = function_of(full_name, &has_scope);
    g_autofree char *mark = g_compute_checksum_for_string(G_CHECKSUM_SHA256, full_name, -1);
    bool needs_mark = is_overloaded || strchr(full_name, '<') || has_scope || strlen(word) > 60;
    return needs_mark ? g_strdup_printf("%.60s.%.6s", word, mark) : g_strdup(word);
}

/* The longest word of its template's arguments that the fewest of the others have; or NULL. */
static char *distinguishing_word(const char *full_name, const GPtrArray *namesakes)
{
    g_auto(GStrv) words = text_split(strchr(full_name, '<'), "<>(){}[],:*&# ");
    const char *best = NULL;
    guint fewest = G_MAXUINT;
    for (char **word = words; *word; word++) {
        g_autofree char *escaped = g_regex_escape_string(*word, -1);
        g_autofree char *pattern = g_strdup_printf("\\b%s\\b", escaped);
        guint sharers = 0;
        for (guint i = 0; i < namesakes->len; i++)
            sharers += strstr(namesakes->pdata[i], *word) &&
                       (strlen(*word) > 8 || g_regex_match_simple(pattern, namesakes->pdata[i], 0, 0));
        if (!best || sharers < fewest || (sharers == fewest && strlen(*word) > strlen(best))) {
            best = *word;
            fewest = sharers;
        }
    }
    return g_strdup(best);
}

GPtrArray *kernel_name_labels(const GPtrArray *full_names)
{
    enum {
        WHOLE_BYTES = 44,
        LONGEST_BYTES = 60
    };
    g_autoptr(GPtrArray) functions = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < full_names->len; i++)
        g_ptr_array_add(functions, function_of(full_names->pdata[i], &(bool){false}));
    GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < full_names->len; i++) {
        const char *name = full_names->pdata[i];
        const char *function = functions->pdata[i];
        g_autoptr(GPtrArray) namesakes = g_ptr_array_new();
        for (guint j = 0; j < full_names->len; j++)
            if (j != i && text_equal(functions->pdata[j], function))
                g_ptr_array_add(namesakes, full_names->pdata[j]);
        g_autofree char *word = strlen(name) > WHOLE_BYTES ? distinguishing_word(name, namesakes) : NULL;
        /* CUTLASS starts every kernel through one of these. */
        g_autofree char *label = strlen(name) <= WHOLE_BYTES
                                     ? g_strdup(text_equal(name, TRACE_FILL) ? "memset" : name)
                                 : !word ? g_strdup(function)
                                 : text_has_word("Kernel Kernel2 device_kernel", function)
                                     ? g_strdup(word)
                                     : g_strdup_printf("%s<%s>", function, word);
        g_ptr_array_add(labels, text_shorten(label, LONGEST_BYTES));
    }
    return labels;
}
