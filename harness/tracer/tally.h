/* Adds records up as they come, in constant memory. The caller holds a lock. */
#pragma once

#include "protocol/trace_file.h"
#include <stdbool.h>

/* Returns the entry of that name, or NULL if the record had to be dropped. */
const struct trace_entry *tally_add(struct trace_file *file, const char *name, uint64_t start_ns,
                                    uint64_t end_ns, bool is_pending);
/* What was pending counts now. */
void tally_commit(struct trace_file *file);

/* Brings busy_ns up to date. */
void tally_settle(struct trace_file *file);
