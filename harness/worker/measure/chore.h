/* Work that is not timed, such as filling or checking a buffer, divided among the cores. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Goes over the items from `start` up to `end`. */
typedef void chore_part(uint64_t start, uint64_t end, void *context);

/* Has every core do a part of the items, or else the caller do them all. */
void chore_divide(uint64_t item_count, bool among_cores, chore_part *part, void *context);

/* Ends the threads that wait for chores, so that others fit within a limit on processes. The next chore
 * starts them again. */
void chore_dismiss_helpers(void);
