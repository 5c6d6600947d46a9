/* What a setting comes down to in the board's files, for the boot script to hold a later board against. */
#pragma once

#include "board/modes.h"

/*
 * Blank-separated items, of the board as it is now. The mode may be NULL.
 *
 *   cores=0+1+2+3               those that are online
 *   gpu=MIN:MAX:GOVERNOR        in the files' own unit; likewise bwmgr, and cpuN for each cluster
 *   PARAM.ARGUMENT=VALUE        a further cap or gating mask of the mode, by its name in nvpmodel.conf
 */
char *limits_now(const struct mode *mode);

/* Whether the text has that form, and so is safe between single quotes. */
bool limits_are_well_formed(const char *limits);
