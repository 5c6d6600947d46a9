/*
 * Turns what the sensors read into the watts, clocks and flags of tasks, and into the conditions of their
 * setting. A clock that is not what the setting asks for sets the run's refusal.
 */
#pragma once

#include "run/setting_run.h"

/* Takes the setting's clocks from the readings under the tasks of subject_probe_tasks(). */
void setting_readings_of_probes(struct setting_run *run, const GPtrArray *probes, const GArray *readings);

/* Fills in and flags a step's tasks. `was_busy` says that other programs loaded the machine meanwhile. */
void setting_readings_of_step(struct setting_run *run, GPtrArray *tasks, const GArray *readings,
                              bool was_busy);
