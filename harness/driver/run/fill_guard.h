/* What must hold before a case that fills the memory. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Fails if even starting CUDA would break into the reserve. */
bool fill_require_room(GError **error);

/* Fails, naming it, if there is other load, or a program other than the desktop holds the GPU. */
bool fill_require_idle(GError **error);

/* Says so if that cannot see every process. */
void fill_notice_blindness(void);
