/* Measures one step in a setting that has been entered, again if the try was spoilt, and stores it. */
#pragma once

#include "run/setting_run.h"

/* False only if the run cannot go on. A setting that does not hold gives failed rows. */
bool setting_step(struct setting_run *run, const struct step *step, GError **error);
