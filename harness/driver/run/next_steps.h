/* The commands that take an unfinished run further, for a person to copy. */
#pragma once

#include "run/request.h"

/* `going_home` says that all is measured, and `mode` is the one that the board was found in. */
char *next_steps_past_reboot(const struct request *request, const struct mode *mode, bool going_home);
char *next_steps_after_error(const struct request *request);
