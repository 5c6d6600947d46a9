/*
 * The supervisor: a second jetmark that stands between the first and the user's program. It times the program
 * to the microsecond and sees that nothing of it is left running, even if the first is suspended or killed.
 *
 *   jetmark SUPERVISOR_COMMAND REPORT_FD as-user|as-is until-stopped|until-exit PATH ARGV...
 *
 * SIGINT has it stop the program as Ctrl-C would, and SIGTERM as a shutdown would.
 */
#pragma once

#include "util/clock.h"

#include <stdbool.h>

#define SUPERVISOR_COMMAND "--supervise"
/* After SIGTERM, it has ended within this. */
#define SUPERVISOR_GRACE_NS (15 * NS_PER_S)

/* What it writes to REPORT_FD as it ends. */
struct supervisor_report {
    int64_t start_ns;
    int64_t end_ns;
    /* Of all the program's processes that were waited for. */
    double cpu_s;
    int64_t largest_process_bytes;

    int wait_status;
    bool was_stopped;
    bool left_processes; /* they were still running well after the program had ended */
    bool leftovers_used_cpu;
    bool orphan_crashed; /* a process whose launcher had ended, and so could not tell */
};

/* Takes the words after SUPERVISOR_COMMAND. */
int supervisor_main(char **words);
