/* Enters a setting: applies it to the board, and observes its conditions when idle and under load. */
#pragma once

#include "run/setting_run.h"

/* NULL if the run cannot go on. A setting that merely does not hold is returned, with its refusal set. */
struct setting_run *setting_enter(struct sweep *sweep, const struct step *step, GError **error);
