/* Errors travel upward as a GError whose code is the exit status they call for. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum exit_status {
    EXIT_DONE = 0,
    EXIT_REGRESSION = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_INCOMPLETE = 3,
    EXIT_INCONCLUSIVE = 4,
    EXIT_PAUSED = 5,
};

/* Sets *error unless it already holds the first cause. The message gives a cause and a remedy. */
void error_set(GError **error, enum exit_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* error_set() as an expression that is false, for `return fail(...)`. */
#define fail(error, status, ...) (error_set(error, status, __VA_ARGS__), false)

/* Of a message of the form "cause; remedy", the cause alone, for showing beside another remedy. */
char *error_cause_of(const char *message);

/* Sets *error, or adds a line to it: for work that goes on after a failure. */
void error_add(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a paragraph to an error that is set. */
void error_add_advice(GError **error, const char *advice);

/* One line on standard error, after any status line has been wiped. */
void notice(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A line on a terminal's standard error that the next status or notice replaces. "" wipes it. */
void status_line(const char *text);
