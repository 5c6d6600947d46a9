/* Whether the board is fit to measure. The waits are bounded, and false only after a signal. */
#pragma once

#include "monitor/heat_guard.h"
#include "plan/config.h"

/* Does not wait for the board to cool: fails if the guard raises an alarm. */
bool refuse_if_hot(struct heat_guard *guard, GError **error);

/* Until it is within a few degrees of `start_c`. */
bool wait_until_cool(const struct config *config, struct sensors *sensors, double start_c, GError **error);

/* Whether a discrete GPU has no work and has begun to lower its clocks; and the wait for that. */
bool card_is_resting(struct sensors *sensors);
bool wait_until_card_rests(struct sensors *sensors, GError **error);

/* Until what starts at boot has calmed down. */
bool wait_until_settled(const struct config *config, GError **error);

/* Does not wait: fails, naming it, if there is other load. */
bool refuse_if_busy(GError **error);
