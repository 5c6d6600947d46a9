#include "program/launch.h"

#include "util/error.h"
#include "util/paths.h"
#include "util/text.h"
#include "util/units.h"
#include "util/user.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

/* The user's home even as root, or Python would lose the user's packages in that execution alone. */
static char **as_user_behind_sudo(char **environment, bool runs_as_root)
{
    struct user user;
    const struct passwd *account = user_behind_sudo(&user) ? getpwuid(user.uid) : NULL;
    if (!account)
        return environment;
    environment = g_environ_setenv(environment, "HOME", account->pw_dir, TRUE);
    environment = g_environ_setenv(environment, "USER", account->pw_name, TRUE);
    environment = g_environ_setenv(environment, "LOGNAME", account->pw_name, TRUE);
    /* Root's compiled files would lie among the user's, where the user could not replace them. */
    if (runs_as_root)
        environment = g_environ_setenv(environment, "PYTHONDONTWRITEBYTECODE", "1", TRUE);
    return environment;
}

static char **environment_of(const struct watch *watch)
{
    const struct execution_spec *spec = watch->spec;
    char **environment = as_user_behind_sudo(g_get_environ(), spec->as_root);
    /* A launcher may put a pipe between the program and the terminal. */
    if (program_lines_are_timed(spec->program))
        environment = g_environ_setenv(environment, "PYTHONUNBUFFERED", "1", TRUE);
    for (guint i = 0; i < watch->frame_sources->len; i++) {
        struct frame_source *source = watch->frame_sources->pdata[i];
        if (source->extend_environment)
            environment = source->extend_environment(source, environment);
    }
    for (const char *const *variable = spec->variables; variable && *variable; variable += 2)
        environment = g_environ_setenv(environment, variable[0], variable[1], TRUE);
    return environment;
}

static struct process_result *run_supervisor(struct watch *watch, struct supervisor_report *report,
                                             GError **error)
{
    const struct program *program = watch->spec->program;
    int report_fds[2];
    if (pipe2(report_fds, O_CLOEXEC | O_NONBLOCK) != 0) {
        error_set(error, EXIT_INCOMPLETE, "%s", g_strerror(errno));
        return NULL;
    }
    g_autofree char *self = paths_self();
    struct short_text fd = number_text(report_fds[1]);
    const char *words[] = {self,
                           SUPERVISOR_COMMAND,
                           fd.text,
                           watch->spec->as_root ? "as-is" : "as-user",
                           program->duration_ns ? "until-stopped" : "until-exit",
                           program->path};
    g_autoptr(GArray) argv =
        g_array_append_vals(g_array_new(TRUE, FALSE, sizeof(char *)), words, G_N_ELEMENTS(words));
    g_array_append_vals(argv, program->argv, g_strv_length(program->argv));
    g_auto(GStrv) environment = environment_of(watch);
    int64_t allowed_ns = program->timeout_ns + program->skip_ns + program->duration_ns;
    watch->give_up_ns = clock_now_ns() + allowed_ns;
    const struct process_spec spec = {.argv = (const char *const *)(void *)argv->data,
                                      .environment = environment,
                                      .kept_fd = report_fds[1],
                                      .timeout_ns =
                                          allowed_ns + (program->duration_ns ? SUPERVISOR_GRACE_NS : 0),
                                      .interruptible = true,
                                      .on_output = watch_take_output,
                                      .on_tick = watch_take_tick,
                                      .terminal = program_lines_are_timed(program),
                                      .grace_ns = SUPERVISOR_GRACE_NS,
                                      .context = watch};
    struct process_result *result = process_run(&spec, error);
    if (read(report_fds[0], report, sizeof *report) != sizeof *report)
        *report = (struct supervisor_report){0};
    close(report_fds[0]);
    close(report_fds[1]);
    return result;
}

static struct execution not_started(const GError *error)
{
    return (struct execution){.failure = g_strdup_printf("was not started: %s", error->message)};
}

struct execution execution_run(const struct execution_spec *spec)
{
    g_autoptr(GError) error = NULL;
    struct watch watch;
    if (!watch_begin(&watch, spec, &error))
        return not_started(error);
    struct supervisor_report report;
    g_autoptr(ProcessResult) result = run_supervisor(&watch, &report, &error);
    watch_take_last_lines(&watch);
    struct execution execution = result ? execution_conclude(&watch, result, &report) : not_started(error);
    watch_end(&watch, execution.failure != NULL);
    return execution;
}
