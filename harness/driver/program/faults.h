/* What went wrong with a user's program, as its stored rows show. Its view gives these to the verdicts. */
#pragma once

#include "store/run.h"

/* Beside a baseline's result, a loss of the GPU, or of all output but a line, shows too. `before` may be
 * NULL. */
struct flags program_faults(const struct result *result, const struct result *before);

/* Whether a time or a rate came in some of its repeats only. */
bool program_row_lacks_repeats(const struct series *series);

/* Another run may have been asked for other metrics, but of the same program it has the same cameras. */
bool program_row_is_owed(const struct series *model, const struct result *result);
