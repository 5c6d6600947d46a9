/* Which processes are the desktop's. */
#pragma once

#include <stdbool.h>

/* Takes a name as the kernel cuts it. */
bool desktop_has_process(const char *name);
