#include "program/execution.h"

#include "program/death_notice.h"
#include "program/frame_channel.h"
#include "program/known_tools.h"
#include "program/log.h"
#include "program/printed.h"
#include "program/printed_stall.h"
#include "program/supervisor.h"
#include "protocol/frame_file.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/process.h"
#include "util/text.h"
#include "util/user.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* For the tracer to fetch the window's last records before Ctrl-C comes. */
#define TRACER_WAIT_NS (300 * NS_PER_MS)
/* A line that the program printed as it ended may be read this much later. */
#define OUTPUT_LAG_NS (100 * NS_PER_MS)

struct watch {
    const struct execution_spec *spec;
    struct log log;
    struct frame_channel *channel; /* NULL if there is none */
    int64_t give_up_ns;
    bool timed_out;
    int64_t read_ns; /* when the output in hand came */

    int64_t from_ns; /* FRAME_NEVER until the program is ready */
    int64_t until_ns;
    bool sent_ctrl_c;
    enum death_notice death; /* the gravest */
    int64_t memory_deaths_before;
    GString *lines[2]; /* what each output has of its next line */
    struct tool_reader tools[2];
};

static void open_window(struct watch *watch)
{
    const struct program *program = watch->spec->program;
    watch->from_ns = clock_now_ns() + program->skip_ns;
    watch->until_ns = program->duration_ns ? watch->from_ns + program->duration_ns : FRAME_NEVER;
    if (watch->channel)
        frame_channel_set_window(watch->channel, watch->from_ns, watch->until_ns);
}

static char *without_colours(const GString *raw)
{
    static GRegex *escapes;
    escapes = escapes ? escapes : g_regex_new("\\e\\[[0-9;?]*[A-Za-z]", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(raw->str, (gssize)raw->len);
    return strchr(valid, '\033') ? g_regex_replace_literal(escapes, valid, -1, 0, "", 0, NULL)
                                 : g_steal_pointer(&valid);
}

static bool start_is_given(const struct program *program)
{
    return program->ready || program->skip_ns;
}

/* Then its standard output is a terminal, which few programs buffer. */
static bool lines_must_come_at_once(const struct program *program)
{
    return program->ready || program->metrics->len;
}

static void match_metrics(struct watch *watch, const char *text)
{
    const struct program *program = watch->spec->program;
    struct printed_line line = {text, watch->read_ns, IN_WINDOW, !start_is_given(program)};
    if (line.at_ns < watch->from_ns)
        line.moment = BEFORE_WINDOW;
    else if (line.at_ns > watch->until_ns)
        line.moment = AFTER_WINDOW;
    for (guint i = 0; i < program->metrics->len; i++)
        printed_match(watch->spec->printed, program->metrics->pdata[i], line);
}

static void take_line(struct watch *watch, int stream)
{
    GPtrArray *printed = watch->spec->printed;
    g_autofree char *line = watch->lines[stream]->len ? without_colours(watch->lines[stream]) : NULL;
    g_string_truncate(watch->lines[stream], 0);
    if (!line)
        return;
    if (!watch->sent_ctrl_c)
        watch->death = MAX(watch->death, death_notice_in(line));
    if (printed) {
        match_metrics(watch, line);
        tool_reader_take(&watch->tools[stream], line, printed);
    }
    if (watch->from_ns == FRAME_NEVER && g_regex_match(watch->spec->program->ready, line, 0, NULL)) {
        open_window(watch);
        /* What follows in the same piece of output was printed after that line. */
        watch->read_ns = clock_now_ns();
    }
}

static void take_output(int stream, const char *bytes, size_t size_bytes, void *context)
{
    struct watch *watch = context;
    watch->read_ns = clock_now_ns();
    log_add(&watch->log, bytes, size_bytes);
    for (size_t i = 0; i < size_bytes; i++) {
        /* A progress bar ends its lines with a carriage return. */
        if (bytes[i] == '\n' || bytes[i] == '\r')
            take_line(watch, stream);
        else if (watch->lines[stream]->len < LIMIT_LINE_BYTES)
            g_string_append_c(watch->lines[stream], bytes[i]);
    }
}

/* Returns the signal that is due to the supervisor, or 0. */
static int take_tick(void *context)
{
    struct watch *watch = context;
    if (watch->spec->devices)
        device_watch_look(watch->spec->devices);
    if (watch->sent_ctrl_c || watch->timed_out)
        return 0;
    int64_t now_ns = clock_now_ns();
    int64_t wait_ns = watch->spec->variables ? TRACER_WAIT_NS : 0;
    if (now_ns - wait_ns >= watch->until_ns) {
        watch->sent_ctrl_c = true;
        return SIGINT;
    }
    /* The process's own time-out leaves room to stop it after its window, which one never opened has no need
     * of. */
    watch->timed_out = watch->from_ns == FRAME_NEVER && now_ns > watch->give_up_ns;
    return watch->timed_out ? SIGTERM : 0;
}

/* The user's home even as root, or Python would lose the user's packages in that execution alone. */
static char **environment_of(const struct watch *watch)
{
    char **environment = g_get_environ();
    struct user user;
    const struct passwd *account = user_behind_sudo(&user) ? getpwuid(user.uid) : NULL;
    g_autofree char *library = watch->spec->program->frame ? paths_helper(FRAME_LIBRARY) : NULL;
    const char *const own[][2] = {
        {"HOME", account ? account->pw_dir : NULL},
        {"USER", account ? account->pw_name : NULL},
        {"LOGNAME", account ? account->pw_name : NULL},
        /* Root's would lie among the user's files, where the user could not replace them. */
        {"PYTHONDONTWRITEBYTECODE", account && watch->spec->as_root ? "1" : NULL},
        /* A launcher may put a pipe between the program and the terminal. */
        {"PYTHONUNBUFFERED", lines_must_come_at_once(watch->spec->program) ? "1" : NULL},
        {FRAME_LIBRARY_VARIABLE, library},
        {FRAME_FILE_VARIABLE, watch->channel ? frame_channel_path(watch->channel) : NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        environment = own[i][1] ? g_environ_setenv(environment, own[i][0], own[i][1], TRUE) : environment;
    for (const char *const *variable = watch->spec->variables; variable && *variable; variable += 2)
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
                                      .on_output = take_output,
                                      .on_tick = take_tick,
                                      .terminal = lines_must_come_at_once(program),
                                      .grace_ns = SUPERVISOR_GRACE_NS,
                                      .context = watch};
    struct process_result *result = process_run(&spec, error);
    if (read(report_fds[0], report, sizeof *report) != sizeof *report)
        *report = (struct supervisor_report){0};
    close(report_fds[0]);
    close(report_fds[1]);
    return result;
}

static char *failure_of(const struct watch *watch, const struct process_result *result,
                        const struct supervisor_report *report)
{
    const struct program *program = watch->spec->program;
    const char *unready = watch->from_ns == FRAME_NEVER ? ", and no line had matched --ready" : "";
    if (result->end >= PROCESS_TIMED_OUT || watch->timed_out)
        return g_strdup_printf(
            "was stopped at the --timeout of %s%s", duration_text(program->timeout_ns).text,
            *unready || program->duration_ns ? unready
                                             : "; for one that runs until it is stopped, give --duration");
    if (!report->start_ns)
        return g_strdup("could not be started, or the process that keeps it was killed");
    /* Programs answer Ctrl-C with any status. */
    if (watch->sent_ctrl_c && report->was_stopped)
        return NULL;
    if (WIFSIGNALED(report->wait_status))
        return g_strdup_printf("was ended by a signal (%s)", g_strsignal(WTERMSIG(report->wait_status)));
    if (report->wait_status)
        return g_strdup_printf("exited with status %d", WEXITSTATUS(report->wait_status));
    return program_has_window(program) && report->end_ns <= watch->from_ns
               ? g_strdup_printf("ended before the time to be measured began%s",
                                 *unready           ? unready
                                 : program->skip_ns ? "; give a shorter --skip"
                                                    : "; give --ready an earlier line")
               : NULL;
}

static struct due_time due_time_of(const struct watch *watch, const struct execution *execution)
{
    const struct program *program = watch->spec->program;
    bool ran_to_the_end = program->duration_ns && !flags_has(execution->flags, FLAG_SHORT);
    return (struct due_time){.from_ns = start_is_given(program) ? execution->from_ns : 0,
                             .until_ns = ran_to_the_end ? execution->until_ns : 0,
                             .max_pause_ns = program->max_pause_ns};
}

/* When a time or a rate was last printed; 0 if none was. */
static int64_t last_figure_ns(const GPtrArray *printed)
{
    int64_t last_ns = 0;
    for (guint i = 0; printed && i < printed->len; i++)
        last_ns = MAX(last_ns, ((const struct printed_figure *)printed->pdata[i])->printing.cadence.last_ns);
    return last_ns;
}

/* A leftover that is idle, such as ROS's daemon, takes nothing from frames or printed figures. */
static bool left_work_behind(const struct watch *watch, const struct execution *execution,
                             const struct supervisor_report *report)
{
    if (!report->left_processes)
        return false;
    const GPtrArray *printed = watch->spec->printed;
    bool has_own_figures = watch->spec->program->frame || (printed && printed->len);
    return !has_own_figures || report->leftovers_used_cpu ||
           execution->frames.latest_end_ns > report->end_ns ||
           last_figure_ns(printed) > report->end_ns + OUTPUT_LAG_NS;
}

static void take_printed(const struct watch *watch, struct execution *execution, struct due_time due)
{
    struct printing_time time = {due, execution->start_ns, execution->frames.from_ns,
                                 execution->frames.last_end_ns};
    struct printed_stall found = printed_find_stall(watch->spec->printed, time);
    if (found.is_lone)
        flags_add(&execution->flags, FLAG_LONE_FIGURE);
    if (found.is_buffered && !execution->frames.kinds)
        flags_add(&execution->flags, FLAG_BUFFERED);
    if (found.stall && !execution->stall)
        execution->stall = g_steal_pointer(&found.stall);
    g_free(found.stall);
    printed_end_execution(watch->spec->printed, execution->from_ns, execution->until_ns);
}

static bool launcher_told_of_a_crash(const struct watch *watch)
{
    if (watch->death != DEATH_KILLED)
        return watch->death == DEATH_CRASHED;
    /* A script that ends by itself often kills its helpers. */
    bool had_memory =
        watch->memory_deaths_before >= 0 && deaths_for_lack_of_memory() == watch->memory_deaths_before;
    return watch->spec->program->duration_ns || !had_memory;
}

static struct execution conclude(struct watch *watch, const struct process_result *result,
                                 const struct supervisor_report *report)
{
    struct execution execution = {.start_ns = report->start_ns,
                                  .end_ns = report->end_ns,
                                  .from_ns = MAX(watch->from_ns, report->start_ns),
                                  .until_ns = MIN(watch->until_ns, report->end_ns),
                                  .failure = failure_of(watch, result, report),
                                  .was_stopped = result->end >= PROCESS_TIMED_OUT || watch->timed_out};
    if (watch->spec->program->duration_ns && report->end_ns < watch->until_ns)
        flags_add(&execution.flags, FLAG_SHORT);
    if (report->orphan_crashed || launcher_told_of_a_crash(watch))
        flags_add(&execution.flags, FLAG_CRASHED);
    struct due_time due = due_time_of(watch, &execution);
    if (watch->channel)
        execution.frames = frame_channel_close(g_steal_pointer(&watch->channel), due);
    execution.stall = g_strdup(execution.frames.stall);
    if (left_work_behind(watch, &execution, report))
        flags_add(&execution.flags, FLAG_BACKGROUND);
    if (watch->spec->printed)
        take_printed(watch, &execution, due);
    bool knows_the_tool = watch->tools[0].knows_the_tool || watch->tools[1].knows_the_tool;
    if (knows_the_tool && watch->spec->printed && !watch->spec->printed->len && !watch->spec->program->frame)
        flags_add(&execution.flags, FLAG_UNREAD);
    if (execution.stall)
        flags_add(&execution.flags, FLAG_STALLED);
    /* Of a program that failed or was cut off, how it ended is all that there is to say. */
    if (execution.failure) {
        bool has_crashed = !execution.was_stopped && WIFSIGNALED(report->wait_status);
        execution.flags = (struct flags){has_crashed ? FLAG_BIT(FLAG_CRASHED) : 0};
    }
    if (execution.frames.kinds) {
        execution.from_ns = execution.frames.from_ns;
        execution.until_ns = execution.frames.until_ns;
    }
    return execution;
}

struct execution execution_run(const struct execution_spec *spec)
{
    g_autoptr(GError) error = NULL;
    struct watch watch = {spec, .from_ns = FRAME_NEVER, .until_ns = FRAME_NEVER};
    watch.memory_deaths_before = deaths_for_lack_of_memory();
    if (!log_open(&watch.log, spec->folder, spec->heading, &error))
        return (struct execution){.failure = g_strdup_printf("was not started: %s", error->message)};
    g_autoptr(GString) output = watch.lines[0] = g_string_new(NULL);
    g_autoptr(GString) errors = watch.lines[1] = g_string_new(NULL);
    watch.tools[0].rules = watch.tools[1].rules = spec->program->metrics;
    if (program_leaves_out_startup(spec->program))
        watch.channel = frame_channel_open(spec->program, &error);
    if (!spec->program->ready)
        open_window(&watch);
    struct supervisor_report report;
    g_autoptr(ProcessResult) result = error ? NULL : run_supervisor(&watch, &report, &error);
    for (int stream = 0; stream < 2; stream++) {
        take_line(&watch, stream);
        tool_reader_clear(&watch.tools[stream]);
    }
    struct execution execution =
        result ? conclude(&watch, result, &report)
               : (struct execution){.failure = g_strdup_printf("was not started: %s", error->message)};
    if (watch.channel)
        execution.frames = frame_channel_close(watch.channel, (struct due_time){0});
    log_close(&watch.log, execution.failure != NULL);
    return execution;
}

void execution_clear(struct execution *execution)
{
    g_clear_pointer(&execution->failure, g_free);
    g_clear_pointer(&execution->stall, g_free);
    frames_clear(&execution->frames);
}
