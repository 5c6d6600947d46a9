/*
 * Reads the sensors while something runs in a setting, notes the highest temperature, and stores the readings
 * as telemetry. Each function returns its stopped monitor, of which monitor_stop() gives the readings, or
 * NULL if the run cannot go on.
 */
#pragma once

#include "run/setting_run.h"

struct monitor *setting_watch_idle(struct setting_run *run, int64_t duration_ns, GError **error);

/* Runs the tasks of subject_probe_tasks(). */
struct monitor *setting_watch_probes(struct setting_run *run, GPtrArray *probes, GError **error);

/* Has the step's subject measure its tasks. */
struct monitor *setting_watch_step(struct setting_run *run, const struct step *step, GPtrArray *tasks,
                                   GError **error);
