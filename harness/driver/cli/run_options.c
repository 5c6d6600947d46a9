#include "cli/run_options.h"

#include "board/remedy.h"
#include "store/collection.h"
#include "util/clock.h"
#include "util/folder.h"
#include "util/paths.h"
#include "util/shell.h"
#include "util/text.h"

#include <string.h>

#define USUAL_SOAK_NS (15 * (60 * NS_PER_S))

/* Each sets the config's key of the same name. */
static const enum option_id OVERRIDES[] = {OPTION_REPEATS,   OPTION_TIMER,     OPTION_MODES, OPTION_CLOCKS,
                                           OPTION_PRECISION, OPTION_NAME,      OPTION_FRAME, OPTION_METRIC,
                                           OPTION_DEADLINE,  OPTION_DURATION,  OPTION_SKIP,  OPTION_READY,
                                           OPTION_MAX_PAUSE, OPTION_FRAME_LINE};

bool run_options_check(const struct invocation *invocation, GError **error)
{
    static const enum option_id settled[] = {OPTION_OUTPUT,    OPTION_ONLY,   OPTION_REPEATS, OPTION_TIMER,
                                             OPTION_MODES,     OPTION_CLOCKS, OPTION_LABEL,   OPTION_LIKE,
                                             OPTION_PRECISION, OPTION_AMBIENT};
    if (invocation->program && invocation_has(invocation, OPTION_ALLOW_REBOOT))
        return fail(
            error, EXIT_BAD_INPUT,
            "a program is never started unattended; leave out --allow-reboot, and take the printed steps");
    for (enum option_id id = OPTION_NAME; !invocation->program && id <= OPTION_TRACE_AS_ROOT; id++)
        if (invocation_has(invocation, id))
            return fail(error, EXIT_BAD_INPUT,
                        "--%s is for a program; put two dashes before it, as in: -- ./node.sh",
                        OPTIONS[id].name);
    if (invocation_has(invocation, OPTION_LIKE) && invocation->operands[0])
        return fail(error, EXIT_BAD_INPUT, "--like takes the config from the baseline; leave out '%s'",
                    invocation->operands[0]);
    if (!invocation_has(invocation, OPTION_RESUME))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(settled); i++)
        if (invocation_has(invocation, settled[i]))
            return fail(error, EXIT_BAD_INPUT,
                        "--%s cannot change a run that has begun; leave it out, or start a new run",
                        OPTIONS[settled[i]].name);
    return !invocation->operands[0] ||
           fail(error, EXIT_BAD_INPUT, "--resume takes the config from the run; leave out '%s'",
                invocation->operands[0]);
}

char *run_options_model(const struct invocation *invocation, GError **error)
{
    const char *named = invocation_value(invocation, OPTION_LIKE);
    g_autoptr(GPtrArray) paths = named ? collection_paths((const char *[]){named, NULL}, NULL, error) : NULL;
    return paths ? g_strdup(paths->pdata[paths->len - 1]) : NULL;
}

static struct config *config_like(const struct invocation *invocation, GError **error)
{
    g_autofree char *model = run_options_model(invocation, error);
    g_autofree char *path = model ? g_build_filename(model, "config.ini", NULL) : NULL;
    struct config *config = path ? config_load(path, error) : NULL;
    /* How much memory can be spared is this board's affair. */
    if (config)
        config->memory_bytes = 0;
    return config;
}

static bool override(const struct invocation *invocation, struct config *config, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OVERRIDES); i++)
        for (char **value = invocation->values[OVERRIDES[i]]; value && *value; value++)
            if (!config_override(config, OPTIONS[OVERRIDES[i]].name, *value, error))
                return false;
    if (invocation_has(invocation, OPTION_FIND_FRAMES) &&
        !config_override(config, "find-frames", "yes", error))
        return false;
    if (!invocation_has(invocation, OPTION_STAGE))
        return true;
    g_autofree char *stages = g_strjoinv(", ", invocation->values[OPTION_STAGE]);
    return config_override(config, "stages", stages, error);
}

/* In a soak a program takes the place of the config's cases. `ab` and `tune` need their repeats. */
static bool settle_soak(const struct invocation *invocation, struct config *config, GError **error)
{
    if (!invocation->program || !text_equal(invocation->command->name, "run"))
        g_clear_pointer(&config->soak, g_free);
    if (!text_equal(config->soak, "yes"))
        return true;
    static const enum option_id unfit[] = {OPTION_REPEATS, OPTION_PRECISION, OPTION_ONLY};
    for (size_t i = 0; i < G_N_ELEMENTS(unfit); i++)
        if (invocation_has(invocation, unfit[i]))
            return fail(
                error, EXIT_BAD_INPUT,
                "a soak runs the program once and alone; leave out --%s, and give its length with --duration",
                OPTIONS[unfit[i]].name);
    g_ptr_array_set_size(config->selections, 0);
    g_clear_pointer(&config->power_cases, g_free);
    config->repeats = 1;
    config->precision = 0;
    if (!config->duration_ns)
        config->duration_ns = USUAL_SOAK_NS;
    return true;
}

struct config *run_options_config(const struct invocation *invocation, const char *usual, GError **error)
{
    g_autoptr(Config) config =
        invocation_has(invocation, OPTION_LIKE)
            ? config_like(invocation, error)
            : config_load(invocation->operands[0] ? invocation->operands[0] : usual, error);
    bool is_settled = config && override(invocation, config, error) && settle_soak(invocation, config, error);
    return is_settled ? g_steal_pointer(&config) : NULL;
}

bool run_options_agree(const struct invocation *invocation, struct config *stored, GError **error)
{
    g_autoptr(GString) before = g_string_new(NULL);
    g_autoptr(GString) after = g_string_new(NULL);
    config_write(stored, before);
    if (!override(invocation, stored, error))
        return false;
    config_write(stored, after);
    return g_string_equal(before, after) || fail(error, EXIT_BAD_INPUT,
                                                 "the run was begun with other program options, which its "
                                                 "config.ini has; leave them out, or start a new run");
}

char *run_options_as_typed(const struct invocation *invocation)
{
    GString *line = g_string_new("jetmark");
    for (char **word = invocation->argv + 1; *word; word++)
        shell_append(line, *word);
    return g_string_free(line, FALSE);
}

/* sudo has a PATH of its own, hence the full path; and -o would name a folder that by then exists. */
char *run_options_with_sudo(const struct invocation *invocation, bool same_output)
{
    GString *line = g_string_new(NULL);
    g_autofree char *self = paths_self();
    shell_append(line, self);
    bool keeps_all = false;
    for (char **word = invocation->argv + 1; *word; word++) {
        keeps_all |= same_output || text_equal(*word, "--");
        if (!keeps_all && (text_equal(*word, "-o") || text_equal(*word, "--output")) && word[1])
            word++;
        else if (keeps_all || !g_str_has_prefix(*word, "--output="))
            shell_append(line, *word);
    }
    return g_string_free(g_string_prepend(line, remedy_sudo()), FALSE);
}

char *run_options_output(const struct invocation *invocation, const struct config *config)
{
    const char *named = invocation_value(
        invocation, invocation_has(invocation, OPTION_RESUME) ? OPTION_RESUME : OPTION_OUTPUT);
    g_autofree char *file = g_path_get_basename(config->path);
    file[strcspn(file, ".")] = '\0';
    return named ? g_strdup(named)
                 : folder_fresh_path(invocation_has(invocation, OPTION_LIKE) ? "like"
                                     : text_equal(invocation->command->name, "run")
                                         ? file
                                         : invocation->command->name);
}

static bool add_program(const struct invocation *invocation, char *const *argv, const struct config *config,
                        GPtrArray *programs, GError **error)
{
    struct program *program = program_new(argv, config, invocation_value(invocation, OPTION_TIMEOUT),
                                          invocation_has(invocation, OPTION_TRACE_AS_ROOT), error);
    if (!program)
        return false;
    g_ptr_array_add(programs, program);
    return program_take_services(program, invocation->values[OPTION_SERVICE], error);
}

bool run_options_programs(const struct invocation *invocation, const struct config *config,
                          GPtrArray *programs, GError **error)
{
    if (!text_equal(invocation->command->name, "ab"))
        return !invocation->program || add_program(invocation, invocation->program, config, programs, error);
    g_autoptr(GPtrArray) old = g_ptr_array_new();
    char **word = invocation->program;
    while (word && *word && !text_equal(*word, "--vs"))
        g_ptr_array_add(old, *word++);
    if (!word || !old->len || !*word || !word[1])
        return fail(error, EXIT_BAD_INPUT,
                    "ab needs two programs, as in: jetmark ab -- ./old ARGS --vs ./new ARGS");
    g_ptr_array_add(old, NULL);
    if (!add_program(invocation, (char **)old->pdata, config, programs, error) ||
        !add_program(invocation, word + 1, config, programs, error))
        return false;
    /* Their rows must share a case. */
    text_assign(&((struct program *)programs->pdata[0])->name, ((struct program *)programs->pdata[1])->name);
    return true;
}
