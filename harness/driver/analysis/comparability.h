/* Whether a row of one run says anything beside the same row of another. */
#pragma once

#include "view/workload.h"

struct mismatch_words {
    const char *brief; /* for a cell of a table */
    const char *cause;
    const char *remedy;
};

const struct mismatch_words *mismatch_words(enum mismatch mismatch);

/* `now` is the run's row of the same key, whatever its status, or NULL. A row that is lost is no mismatch. */
enum mismatch mismatch_of(const struct series *old, const struct series *now, const struct run *run);

/* For a time that is less than the truth; MISMATCH_NONE for any other. */
enum mismatch mismatch_of_too_low(const struct series *series);

/* Whether two rows are watts or joules of different rails. */
bool mismatch_in_rails(const struct series *a, const struct series *b);

/* Whether `old` was counted by an earlier release in a way that cannot be made again from `now`, or is of
 * other work under the same name. A check finds the right row for the latter, so mismatch_of() leaves it out.
 */
bool mismatch_in_counting(const struct series *old, const struct series *now);
