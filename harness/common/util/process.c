#include "util/process.h"

#include "util/clock.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum {
    KEPT_ERROR_BYTES = 4096,
    KEPT_OUTPUT_BYTES = 64 << 20,
    POLL_MS = 20,
};

/* A process stuck inside a GPU driver ignores even SIGKILL; the board must be restored regardless. */
#define KILL_WAIT_NS (10 * NS_PER_S)

struct running {
    const struct process_spec *spec;
    struct process_result *result;
    GPid pid;
    struct pollfd pipes[2]; /* standard output, standard error */
    int terminal_fd;        /* the child's end, or -1 */
    int64_t deadline_ns;
};

static void prepare_child(gpointer data)
{
    const struct running *child = data;
    const struct process_spec *spec = child->spec;
    /* In a session of its own, Ctrl-C cannot cut nvpmodel short and nothing can prompt on the terminal. */
    setsid();
    if (spec->kept_fd > 0)
        fcntl(spec->kept_fd, F_SETFD, 0);
    /* It holds our end too, so that its writes do not fail while it winds up after our death. */
    if (child->terminal_fd >= 0 && dup2(child->terminal_fd, STDOUT_FILENO) >= 0)
        fcntl(child->pipes[0].fd, F_SETFD, 0);
    if (spec->interruptible)
        prctl(PR_SET_PDEATHSIG, spec->grace_ns ? SIGTERM : SIGKILL);
}

static void deliver_lines(struct running *child)
{
    GString *pending = child->result->output;
    char *start = pending->str;
    for (char *end; (end = memchr(start, '\n', pending->len - (size_t)(start - pending->str)));
         start = end + 1) {
        *end = '\0';
        child->deadline_ns = clock_now_ns() + child->spec->on_line(start, child->spec->context);
    }
    g_string_erase(pending, 0, start - pending->str);
}

/* Returns whether anything was read. */
static bool read_pipes(struct running *child, int wait_ms)
{
    if (poll(child->pipes, 2, wait_ms) <= 0)
        return false;
    for (int i = 0; i < 2; i++) {
        if (!child->pipes[i].revents)
            continue;
        char chunk[16384];
        ssize_t got = read(child->pipes[i].fd, chunk, sizeof chunk);
        GString *kept = i ? child->result->errors : child->result->output;
        if (got > 0 && child->spec->on_output) {
            child->spec->on_output(i, chunk, (size_t)got, child->spec->context);
        } else if (got > 0 && kept->len < KEPT_OUTPUT_BYTES) {
            g_string_append_len(kept, chunk, got);
        } else if (got == 0 || (got < 0 && errno != EINTR)) {
            close(child->pipes[i].fd);
            child->pipes[i].fd = -1;
        }
    }
    GString *errors = child->result->errors;
    if (errors->len > KEPT_ERROR_BYTES)
        g_string_erase(errors, 0, (gssize)(errors->len - KEPT_ERROR_BYTES));
    if (child->spec->on_line)
        deliver_lines(child);
    return true;
}

/* Leaves the child unreaped, so that its process group cannot be someone else's when we kill it. */
static bool has_ended(GPid pid, siginfo_t *info)
{
    info->si_pid = 0;
    return waitid(P_PID, (id_t)pid, info, WEXITED | WNOHANG | WNOWAIT) != 0 || info->si_pid != 0;
}

static enum process_end watch(struct running *child, bool heed_signals)
{
    const struct process_spec *spec = child->spec;
    siginfo_t info = {0};
    for (int resumptions = interrupt_resumptions(); !has_ended(child->pid, &info);) {
        if (heed_signals && interrupt_signal())
            return PROCESS_INTERRUPTED;
        bool pipes_open = child->pipes[0].fd >= 0 || child->pipes[1].fd >= 0;
        read_pipes(child, pipes_open ? POLL_MS : 1);
        int signal_number = spec->on_tick ? spec->on_tick(spec->context) : 0;
        if (signal_number)
            kill(child->pid, signal_number);
        /* It is not to blame for the time that nobody listened. */
        if (resumptions != interrupt_resumptions())
            child->deadline_ns = clock_now_ns() + spec->timeout_ns;
        resumptions = interrupt_resumptions();
        /* It may have ended in good time while we were held up. */
        if (clock_now_ns() > child->deadline_ns && !has_ended(child->pid, &info))
            return PROCESS_TIMED_OUT;
    }
    child->result->code = info.si_status;
    return info.si_code == CLD_EXITED ? PROCESS_EXITED : PROCESS_SIGNALLED;
}

/* Where there are no terminals to be had, the child gets a pipe. */
static void open_terminal(struct running *child)
{
    int ours = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    const char *name = ours >= 0 && unlockpt(ours) == 0 ? ptsname(ours) : NULL;
    struct termios settings;
    if (name && (child->terminal_fd = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC)) >= 0 &&
        tcgetattr(child->terminal_fd, &settings) == 0) {
        cfmakeraw(&settings);
        tcsetattr(child->terminal_fd, TCSANOW, &settings);
    }
    if (child->terminal_fd >= 0)
        child->pipes[0].fd = ours;
    else if (ours >= 0)
        close(ours);
}

static void clean_up(struct running *child)
{
    kill(-child->pid, SIGKILL);
    int64_t give_up_ns = clock_now_ns() + KILL_WAIT_NS;
    while (waitpid(child->pid, NULL, WNOHANG) == 0 && clock_now_ns() < give_up_ns)
        clock_sleep_until(clock_now_ns() + NS_PER_MS);
    while (read_pipes(child, 0) && clock_now_ns() < give_up_ns) {
    }
    for (int i = 0; i < 2; i++)
        if (child->pipes[i].fd >= 0)
            close(child->pipes[i].fd);
}

/* A child that has gone without reading is no closed pipe of the user's, and raises no SIGPIPE here. */
static void give_input(int fd, const char *text)
{
    struct sigaction before;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    if (write(fd, text, strlen(text)) < 0)
        errno = 0;
    close(fd);
    sigaction(SIGPIPE, &before, NULL);
}

struct process_result *process_run(const struct process_spec *spec, GError **error)
{
    struct running child = {
        .spec = spec, .pipes = {{.events = POLLIN}, {.events = POLLIN}}, .terminal_fd = -1};
    g_autoptr(GError) cause = NULL;
    int input_fd = -1;
    if (spec->terminal)
        open_terminal(&child);
    bool started = g_spawn_async_with_pipes(
        spec->directory, (char **)spec->argv, spec->environment, G_SPAWN_DO_NOT_REAP_CHILD, prepare_child,
        &child, &child.pid, spec->input ? &input_fd : NULL, child.terminal_fd < 0 ? &child.pipes[0].fd : NULL,
        &child.pipes[1].fd, &cause);
    if (child.terminal_fd >= 0)
        close(child.terminal_fd);
    if (!started) {
        error_set(error, EXIT_INCOMPLETE, "cannot start %s: %s; check that it is installed and executable",
                  spec->argv[0], cause->message);
        return NULL;
    }
    if (spec->input)
        give_input(input_fd, spec->input);
    child.result = g_new0(struct process_result, 1);
    child.result->output = g_string_new(NULL);
    child.result->errors = g_string_new(NULL);
    child.deadline_ns = clock_now_ns() + spec->timeout_ns;
    interrupt_kill_on_crash(spec->interruptible ? child.pid : 0, spec->grace_ns ? SIGTERM : SIGKILL);
    child.result->end = watch(&child, spec->interruptible);
    if (spec->grace_ns && child.result->end >= PROCESS_TIMED_OUT && kill(child.pid, SIGTERM) == 0) {
        child.deadline_ns = clock_now_ns() + spec->grace_ns;
        watch(&child, false);
    }
    interrupt_kill_on_crash(0, 0);
    clean_up(&child);
    return child.result;
}

void process_result_free(struct process_result *result)
{
    g_string_free(result->output, TRUE);
    g_string_free(result->errors, TRUE);
    g_free(result);
}

bool process_succeeded(const struct process_result *result)
{
    return result->end == PROCESS_EXITED && result->code == 0;
}

char *process_describe_end(const struct process_result *result)
{
    GString *text = g_string_new(NULL);
    if (result->end == PROCESS_EXITED)
        g_string_printf(text, "exited with status %d", result->code);
    else if (result->end == PROCESS_SIGNALLED)
        g_string_printf(text, "crashed (%s)", g_strsignal(result->code));
    else
        g_string_assign(text, result->end == PROCESS_TIMED_OUT ? "hung and was killed" : "was interrupted");
    g_auto(GStrv) lines = text_split(result->errors->str, "\n");
    guint count = g_strv_length(lines);
    if (count)
        g_string_append_printf(text, ": %.200s", lines[count - 1]);
    return g_string_free(text, FALSE);
}
