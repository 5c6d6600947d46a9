/* --ambient, which three commands take. */
#pragma once

#include "cli/options.h"

/* Sets NaN if it is not given. */
bool ambient_option_read(const struct invocation *invocation, double *celsius, GError **error);
