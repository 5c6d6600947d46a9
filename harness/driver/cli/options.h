/* The commands and their options: one table each, from which parsing and help are both made. */
#pragma once

#include "render/document.h"
#include "util/error.h"

enum option_id {
    OPTION_OUTPUT,
    OPTION_ONLY,
    OPTION_REPEATS,
    OPTION_TIMER,
    OPTION_MODES,
    OPTION_CLOCKS,
    OPTION_LABEL,
    OPTION_DRY_RUN,
    OPTION_ALLOW_REBOOT,
    OPTION_ALLOW_BUSY,
    OPTION_RESUME,
    OPTION_LIKE,
    OPTION_PRECISION,
    /* From here to OPTION_TRACE_AS_ROOT: those that need a program. */
    OPTION_NAME,
    OPTION_FRAME,
    OPTION_FRAME_LINE,
    OPTION_FIND_FRAMES,
    OPTION_STAGE,
    OPTION_SERVICE,
    OPTION_METRIC,
    OPTION_DEADLINE,
    OPTION_READY,
    OPTION_SKIP,
    OPTION_DURATION,
    OPTION_MAX_PAUSE,
    OPTION_TIMEOUT,
    OPTION_TRACE_AS_ROOT,
    OPTION_PLOT,
    OPTION_PNG,
    OPTION_THRESHOLD,
    OPTION_CONFIG,
    OPTION_ROUNDS,
    OPTION_TO,
    OPTION_JUNIT,
    OPTION_STRICT,
    OPTION_ALL,
    OPTION_MAX_WATTS,
    OPTION_MIN_RATE,
    OPTION_BY,
    OPTION_BUDGET,
    OPTION_AMBIENT,
    OPTION_FORMAT,
    OPTION_SYSROOT,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

struct option_spec {
    const char *name;
    char letter;
    const char *value_name; /* NULL for a switch */
    const char *commands;   /* blank-separated; NULL for all */
    const char *help;
    bool repeatable;
};

struct invocation;

struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    guint fewest_operands;
    guint most_operands;
    enum exit_status (*run)(const struct invocation *invocation, GError **error);
    const char *summary;
    const char *details;
};

extern const struct option_spec OPTIONS[OPTION_COUNT];
extern const struct command COMMANDS[]; /* ends with an entry that has no name */

typedef struct invocation {
    char **argv; /* as typed */
    const struct command *command;
    char **operands;
    char **program; /* what follows --; NULL if that is absent */
    char **values[OPTION_COUNT];
    gboolean switches[OPTION_COUNT];
    enum format format;
} Invocation;

/* The command is NULL only with --help or --version, or when there are no arguments at all. */
struct invocation *invocation_parse(char **argv, GError **error);
void invocation_free(struct invocation *invocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invocation, invocation_free)

/* NULL if the option was not given. */
const char *invocation_value(const struct invocation *invocation, enum option_id id);
bool invocation_has(const struct invocation *invocation, enum option_id id);

bool option_applies(const struct option_spec *option, const struct command *command);
