/* Makes a run of a log of tegrastats. It has readings and no rows. */
#pragma once

#include "util/folder.h"

/* Returns the new run's folder. `ambient_c` is NaN if the room's temperature is not known. */
struct folder *log_run_make(const char *log_path, const char *run_path, double ambient_c, GError **error);
