/* Reads the sensors on a thread of the parent, away from the measuring core. */
#pragma once

#include "monitor/heat_guard.h"

typedef struct monitor Monitor;

/* Has taken a first reading when it returns. An alarm of the guard is treated like a signal. */
struct monitor *monitor_start(struct sensors *sensors, int64_t interval_ns, struct heat_guard *guard);
void monitor_free(struct monitor *monitor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Monitor, monitor_free)

/* Keeps the thread off these blank-separated CPUs. */
void monitor_avoid(struct monitor *monitor, const char *cpus);

/* Puts one reading in the place of all since the last call, and lends it. False if there were none. */
bool monitor_condense(struct monitor *monitor, struct reading *condensed);

/* Takes a last reading, and returns them all as struct reading. They live as long as the monitor. */
const GArray *monitor_stop(struct monitor *monitor);
