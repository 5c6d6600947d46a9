/* Watts and joules of a steady load. */
#pragma once

#include "monitor/window.h"
#include "run/task.h"

#define ENERGY_WATTS "power power_above_idle"
#define ENERGY_WATTS_AND_JOULES ENERGY_WATTS " energy energy_above_idle"

/* Gives a load task the rows of a blank-separated list of metrics. */
void energy_add_rows(struct task *task, struct row_key key, int repeat, const char *metrics);

/* Fills them in. `rail` is what the watts are of, and idle_w may be NaN. */
void energy_fill(struct task *task, const struct window *observed, double idle_w, const char *rail);
