#include "util/error.h"

#include <stdio.h>
#include <string.h>

static bool status_showing;

void error_set(GError **error, enum exit_status status, const char *format, ...)
{
    if (!error || *error)
        return;
    va_list args;
    va_start(args, format);
    *error = g_error_new_valist(g_quark_from_static_string("jetmark"), (int)status, format, args);
    va_end(args);
}

void error_add_advice(GError **error, const char *advice)
{
    if (!error || !*error)
        return;
    char *longer = g_strdup_printf("%s\n%s", (*error)->message, advice);
    g_free((*error)->message);
    (*error)->message = longer;
}

void error_add(GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *line = g_strdup_vprintf(format, args);
    va_end(args);
    if (error && *error && !strstr((*error)->message, line))
        error_add_advice(error, line);
    error_set(error, EXIT_INCOMPLETE, "%s", line);
}

void status_line(const char *text)
{
    if (status_showing || *text)
        fprintf(stderr, "\r\033[K%s", text);
    status_showing = *text != '\0';
}

void notice(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    /* Messages quote files written by strangers, whose escape sequences must not reach the terminal. */
    for (char *c = message; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n')
            *c = ' ';
    status_line("");
    fprintf(stderr, "jetmark: %s\n", message);
}

char *error_cause_of(const char *message)
{
    return g_strndup(message, strcspn(message, ";"));
}
