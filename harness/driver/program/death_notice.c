#include "program/death_notice.h"

#include <glib.h>
#include <string.h>

#define SIGNAL_WORDS \
    "(Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception|Killed)"
/* bash names the script, the line and the process; dash gives the words alone. */
#define SHELLS_NOTICE "(?:: line \\d+: +\\d+ " SIGNAL_WORDS " |^(?1)(?: \\(core dumped\\))?$)"
/* Below 0 it is a signal. 2 and 15 are how a launcher stops its nodes. */
#define ROS_NOTICE "process has died \\[pid \\d+, exit code (?!-2\\b|-15\\b)"

enum death_notice death_notice_in(const char *line)
{
    static GRegex *notices;
    if (!notices)
        notices = g_regex_new(SHELLS_NOTICE "|" ROS_NOTICE, G_REGEX_OPTIMIZE, 0, NULL);
    if (!g_regex_match(notices, line, 0, NULL))
        return DEATH_NONE;
    return strstr(line, "Killed") ? DEATH_KILLED : DEATH_CRASHED;
}
