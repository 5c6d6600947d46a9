/*
 * Decides which cases take both timers from the same samples. A case is normally measured twice, untraced for
 * the host's clock and traced for the device's. Where tracing would move each of the host's figures by under
 * 0.5%, the traced pass alone will do. Both the cost of tracing and the length of an operation depend on the
 * clocks, so each setting starts afresh, and its first repeat takes both passes of all but the longest cases.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct shared_pass *shared_pass_new(void);
void shared_pass_free(struct shared_pass *shared);

/* Takes the times of the shortest launch and copy, each with its wait. */
void shared_pass_note_calls(struct shared_pass *shared, bool are_traced, double launch_ns, double copy_ns);

/*
 * Judges one traced pass of a case, from the events that were traced in an operation and the shortest time
 * that a host's figure is of. Returns whether those figures are as good as untraced ones.
 */
bool shared_pass_judge(struct shared_pass *shared, const char *case_name, double traced_events,
                       double shortest_ns);

/*
 * Whether the case's untraced pass may be put off, in the expectation that it will not be needed. Until
 * something has been traced, that is expected of a case that is long on any GPU.
 */
bool shared_pass_is_expected(const struct shared_pass *shared, const char *case_name, bool is_long_anywhere);
