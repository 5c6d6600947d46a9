/* The user's own program. It comes from the command line alone. */
#pragma once

#include "monitor/service.h"
#include "plan/config.h"
#include "util/facts.h"
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct program {
    char *path;
    char **argv; /* as typed */
    char *name;  /* of its case */
    int64_t timeout_ns;
    bool trace_as_root;
    char **services;         /* as typed; NULL if there are none */
    struct service *service; /* what they name, or NULL */

    /* From the config. The times are 0 and the rest NULL where not given. */
    char *frame;
    GRegex *frame_line;
    bool finds_frames;
    bool is_soaked; /* it is run once and not traced, and its speed is kept over time */
    char **stages;  /* globs, in order */
    GRegex *ready;
    GPtrArray *metrics; /* struct metric_rule */
    int64_t deadline_ns;
    int64_t duration_ns;
    int64_t skip_ns;
    int64_t max_pause_ns;
} Program;

/* `timeout` is as typed, or NULL. */
struct program *program_new(char *const *argv, const struct config *config, const char *timeout,
                            bool trace_as_root, GError **error);
/* Takes NULL for none. Fails if one is not running. */
bool program_take_services(struct program *program, char **names, GError **error);
void program_free(struct program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* From any source. */
bool program_has_frames(const struct program *program);

/* A window is a part of each execution that alone is measured: it has --ready, --skip or --duration. */
bool program_has_window(const struct program *program);
/* It has a window or frames, and so is run once in a repeat and not back to back. */
bool program_leaves_out_startup(const struct program *program);

/* Whether the user said when start-up is over. */
bool program_start_is_given(const struct program *program);
/* Whether it matters when a line is printed. Its standard output is then a terminal, which few programs
 * buffer. */
bool program_lines_are_timed(const struct program *program);

/* Adds what run.csv says of it. */
void program_facts(const struct program *program, struct facts *facts);

/* "./detector --frames 500", and the options that give this program again, with a blank before them. */
char *program_command(const struct program *program);
char *program_options(const struct program *program);

/* Any text as a variant's name: a slug that no reader takes for a missing value or a size. */
char *program_case_word(const char *text);
