/* The time-out of a child process. */
#include "support.h"

#include "util/clock.h"
#include "util/process.h"

#include <sys/wait.h>

#define TIMEOUT_NS (20 * NS_PER_MS)

/* As a loaded machine may: until the child has ended, and the time-out has passed. */
static int hold_the_parent_up(void *context)
{
    siginfo_t info;
    assert_int_equal(waitid(P_ALL, 0, &info, WEXITED | WNOWAIT), 0);
    g_usleep(2 * TIMEOUT_NS / NS_PER_US);
    return 0;
}

TEST(a_child_that_ended_while_its_parent_was_held_up_has_not_timed_out)
{
    const struct process_spec spec = {.argv = (const char *[]){"/bin/sleep", "0.01", NULL},
                                      .timeout_ns = TIMEOUT_NS,
                                      .on_tick = hold_the_parent_up};
    g_autoptr(ProcessResult) result = process_run(&spec, NULL);
    assert_true(process_succeeded(result));
}

RUN_TESTS(CASE(a_child_that_ended_while_its_parent_was_held_up_has_not_timed_out))
