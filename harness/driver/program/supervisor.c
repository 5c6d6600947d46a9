#include "program/supervisor.h"

#include "program/descendants.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"
#include "util/user.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Helpers such as Python's resource tracker outlive their program by a moment. */
#define LINGER_NS (300 * NS_PER_MS)
/* Of a core. An idle daemon uses a tenth of this. */
#define BUSY_SHARE 0.1
#define AFTER_CTRL_C_NS (5 * NS_PER_S)
/* A robot's program may have motors to stop. */
#define AFTER_SIGTERM_NS (2 * NS_PER_S)
/* A process stuck inside a GPU driver ignores even SIGKILL; the board must be restored regardless. */
#define AFTER_SIGKILL_NS (10 * NS_PER_S)

enum {
    CANNOT_START = 127
};

struct supervisor {
    pid_t pid;
    sigset_t signals;
    bool program_ended;
    bool all_ended;
    bool runs_until_stopped;
    bool is_ending_all;
    int asked; /* the signal that we got, or 0 */
    struct supervisor_report report;
};

static _Noreturn void become_program(const struct user *user, char **words)
{
    const struct passwd *account = user ? getpwuid(user->uid) : NULL;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGXFSZ, SIG_DFL);
    setsid();
    bool ready = !user || ((account ? initgroups(account->pw_name, user->gid) : setgroups(0, NULL)) == 0 &&
                           setgid(user->gid) == 0 && setuid(user->uid) == 0);
    if (ready && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0)
        execv(words[0], words + 1);
    notice("the program could not be started; can this user run it, and has a script a #! line?");
    _exit(CANNOT_START);
}

/* SIGKILL is how the kernel ends a process for lack of memory. */
static bool is_crash(int wait_status)
{
    static const int signals[] = {SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE, SIGKILL};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == signals[i])
            return true;
    return false;
}

static void note_end(struct supervisor *supervisor, pid_t pid, int wait_status, int64_t now_ns)
{
    if (pid == supervisor->pid) {
        supervisor->program_ended = true;
        supervisor->report.wait_status = wait_status;
        supervisor->report.end_ns = now_ns;
        return;
    }
    /* A script that ends often kills its helpers, which is no crash. */
    bool is_tidied_away =
        WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGKILL && !supervisor->runs_until_stopped;
    if (is_crash(wait_status) && !is_tidied_away && !supervisor->asked && !supervisor->is_ending_all)
        supervisor->report.orphan_crashed = true;
}

/* Until *done is set or the time is up, or with `heed` until we are asked to stop. */
static void await(struct supervisor *supervisor, const bool *done, int64_t patience_ns, bool heed)
{
    int64_t start_ns = clock_now_ns();
    for (int64_t left_ns; !*done && !(heed && supervisor->asked) &&
                          (left_ns = patience_ns - (clock_now_ns() - start_ns)) > 0;) {
        int number = sigtimedwait(&supervisor->signals, NULL,
                                  &(struct timespec){MIN(left_ns / NS_PER_S, 1000), left_ns % NS_PER_S});
        int64_t now_ns = clock_now_ns();
        supervisor->asked = number == SIGINT || number == SIGTERM ? number : supervisor->asked;
        int status;
        pid_t reaped;
        while ((reaped = waitpid(-1, &status, WNOHANG)) > 0) {
            note_end(supervisor, reaped, status, now_ns);
        }
        supervisor->all_ended = reaped < 0;
    }
}

/* Even a daemon that left the process group comes back to us as an orphan. */
static void signal_descendants(int number)
{
    g_autoptr(GArray) descendants = descendants_list();
    for (guint i = 0; i < descendants->len; i++)
        kill(g_array_index(descendants, struct process_stat, i).pid, number);
}

static double descendants_cpu_s(void)
{
    g_autoptr(GArray) descendants = descendants_list();
    double cpu_s = 0;
    for (guint i = 0; i < descendants->len; i++) {
        const struct process_stat *descendant = &g_array_index(descendants, struct process_stat, i);
        cpu_s += descendant->own_cpu_s + descendant->children_cpu_s;
    }
    return cpu_s;
}

/* Waits a moment for what the program has left running, and sees whether that is at work. */
static void linger(struct supervisor *supervisor)
{
    if (supervisor->all_ended || supervisor->asked)
        return;
    double before_s = descendants_cpu_s();
    await(supervisor, &supervisor->all_ended, LINGER_NS, true);
    if (supervisor->all_ended)
        return;
    double used_ns = (descendants_cpu_s() - before_s) * NS_PER_S;
    supervisor->report.leftovers_used_cpu = used_ns > BUSY_SHARE * LINGER_NS;
}

static void end_all(struct supervisor *supervisor)
{
    supervisor->is_ending_all = true;
    if (supervisor->asked == SIGINT && !supervisor->all_ended) {
        supervisor->asked = 0;
        kill(-supervisor->pid, SIGINT);
        await(supervisor, &supervisor->all_ended, supervisor->program_ended ? LINGER_NS : AFTER_CTRL_C_NS,
              true);
    }
    if (!supervisor->all_ended)
        signal_descendants(SIGTERM);
    await(supervisor, &supervisor->all_ended, AFTER_SIGTERM_NS, false);
    for (int64_t give_up_ns = clock_now_ns() + AFTER_SIGKILL_NS;
         !supervisor->all_ended && clock_now_ns() < give_up_ns;) {
        signal_descendants(SIGKILL);
        await(supervisor, &supervisor->all_ended, 20 * NS_PER_MS, false);
    }
}

/* /dev/stderr opens the pipe anew, which only its owner may; and with no reader left, a last word would be
 * fatal. */
static void prepare_outputs(const struct user *user)
{
    static const char *const paths[] = {"/proc/self/fd/1", "/proc/self/fd/2"};
    for (int i = 0; i < 2; i++)
        if (open(paths[i], O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) >= 0 && user &&
            fchown(1 + i, user->uid, user->gid) != 0)
            notice("the program cannot open its output by name");
}

static void take_usage(struct supervisor_report *report)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    report->cpu_s = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                    (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
    report->largest_process_bytes = usage.ru_maxrss * (int64_t)KIB;
}

int supervisor_main(char **words)
{
    if (g_strv_length(words) < 5)
        return EXIT_BAD_INPUT;
    int report_fd = (int)g_ascii_strtoll(words[0], NULL, 10);
    struct user user;
    bool as_user = text_equal(words[1], "as-user") && user_behind_sudo(&user);
    struct supervisor supervisor = {.runs_until_stopped = text_equal(words[2], "until-stopped")};
    sigemptyset(&supervisor.signals);
    sigaddset(&supervisor.signals, SIGCHLD);
    sigaddset(&supervisor.signals, SIGINT);
    sigaddset(&supervisor.signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &supervisor.signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    fcntl(report_fd, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prepare_outputs(as_user ? &user : NULL);

    supervisor.report.start_ns = clock_now_ns();
    if ((supervisor.pid = fork()) == 0)
        become_program(as_user ? &user : NULL, words + 3);
    if (supervisor.pid < 0)
        return EXIT_INCOMPLETE;
    await(&supervisor, &supervisor.program_ended, G_MAXINT64, true);
    /* A launcher that ends well may have started the very node that is to run until it is stopped. */
    bool waits_for_all = supervisor.runs_until_stopped && supervisor.report.wait_status == 0;
    bool outlived = !supervisor.all_ended;
    if (waits_for_all)
        await(&supervisor, &supervisor.all_ended, G_MAXINT64, true);
    else
        linger(&supervisor);
    supervisor.report.was_stopped = supervisor.asked && !supervisor.all_ended;
    supervisor.report.left_processes = !supervisor.asked && !supervisor.all_ended;
    if (outlived && !supervisor.report.left_processes)
        supervisor.report.end_ns = clock_now_ns();
    end_all(&supervisor);
    take_usage(&supervisor.report);
    return write(report_fd, &supervisor.report, sizeof supervisor.report) < 0 ? EXIT_INCOMPLETE : EXIT_DONE;
}
