/* Faults and reservations in words. */
#pragma once

#include "analysis/assessment.h"
#include "render/document.h"

/* "throttled, other load"; "" for none. */
char *findings_brief(struct flags flags);

/* An item for each flag: who it is true of, what it means and what to do. Takes an array of struct
 * finding_of. */
struct finding_of {
    const char *name;
    struct flags flags;
};
void findings_explain(struct document *document, const GArray *findings);

/* If a program went wrong in any setting of the run, a verdict that says so. Returns whether there was one.
 */
bool findings_say_program_faults(struct document *document, const struct run *run);
