/* The one loop: measures and stores a schedule's steps, and puts the board back on every way out. */
#pragma once

#include "run/schedule.h"

struct loop_end {
    bool began; /* what was measured is worth a report even after an error */
    bool rebooting;
    bool paused;       /* the next step needs a reboot */
    bool board_failed; /* a setting did not hold, or the board did not come back */
    char *next_steps;  /* how to go on with an unfinished run; else NULL */
};

bool loop_run(struct schedule *schedule, struct loop_end *end, GError **error);
