/*
 * A launcher may outlive a process that crashed, and still end well. Only its parent is told how a process
 * ended, so all that is left of the crash is what the launcher prints.
 */
#pragma once

enum death_notice {
    DEATH_NONE,
    DEATH_KILLED, /* for lack of memory, or by a script that tidies up */
    DEATH_CRASHED
};

/* What a line of a shell, of roslaunch or of ros2 launch says. */
enum death_notice death_notice_in(const char *line);
