/* When a late look at a program's processes may have missed its use of the GPU. */
#include "support.h"

#include "program/device_watch.h"
#include "util/clock.h"

#include <sys/wait.h>
#include <unistd.h>

/* A shell that runs one short child for each line that it is given. It answers whenever it is at rest. */
struct shell {
    GPid pid;
    int input_fd;
    int output_fd;
};

static void await_rest(const struct shell *shell)
{
    char answer;
    assert_int_equal(read(shell->output_fd, &answer, 1), 1);
}

static struct shell shell_start(void)
{
    const char *argv[] = {"/bin/sh", "-c", "while echo; read line; do /bin/true; done", NULL};
    struct shell shell;
    assert_true(g_spawn_async_with_pipes(NULL, (char **)argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                         &shell.pid, &shell.input_fd, &shell.output_fd, NULL, NULL));
    await_rest(&shell);
    return shell;
}

static void shell_end(const struct shell *shell)
{
    close(shell->input_fd);
    assert_int_equal(waitpid(shell->pid, NULL, 0), shell->pid);
    close(shell->output_fd);
}

static void look_late(struct device_watch *watch)
{
    watch->looked_ns -= NS_PER_S;
    device_watch_look(watch, NULL);
}

TEST(a_late_look_misses_nothing_until_a_process_ends)
{
    struct device_watch watch = {0};
    struct shell shell = shell_start();
    device_watch_look(&watch, NULL);
    look_late(&watch);
    assert_false(watch.was_blind);
    shell_end(&shell);
    look_late(&watch);
    assert_true(watch.was_blind);
}

TEST(a_child_that_came_and_went_before_a_late_look_may_have_used_the_gpu)
{
    struct device_watch watch = {0};
    struct shell shell = shell_start();
    device_watch_look(&watch, NULL);
    assert_int_equal(write(shell.input_fd, "\n", 1), 1);
    await_rest(&shell);
    look_late(&watch);
    assert_true(watch.was_blind);
    shell_end(&shell);
}

RUN_TESTS(CASE(a_late_look_misses_nothing_until_a_process_ends),
          CASE(a_child_that_came_and_went_before_a_late_look_may_have_used_the_gpu))
