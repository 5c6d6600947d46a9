/* The CPU's idle states, which jetson_clocks switches off on every core, online or not. */
#pragma once

#include "util/dictionary.h"

#include <stdbool.h>

/*
 * `found` is a snapshot of the board as its owner had it. A state that was off there while others of its core
 * were on is the owner's choice, perhaps because the board hangs in it, and is never switched on.
 */
void idle_states_allow(const struct dictionary *found, GError **error);

/* Whether those of the online cores are all off, or else as idle_states_allow() leaves them. */
bool idle_states_check(bool all_off, const struct dictionary *found, GError **error);

bool idle_states_has_owners_choice(const struct dictionary *found);

/* Whether the snapshot shows a core with every state off, as jetson_clocks leaves them. */
bool idle_states_were_locked(const struct dictionary *found);
