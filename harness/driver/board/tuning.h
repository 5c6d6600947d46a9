/*
 * Sets clocks. The caller has journalled a snapshot. Every write is tried whatever became of the others, and
 * refusals are added to the error; whether the setting holds all the same is for readback.h to say.
 */
#pragma once

#include "board/setting.h"
#include "util/facts.h"

/* Gives every clock the range that the mode allows, whoever locked it. Takes a NULL mode. */
void tuning_unlock(const struct mode *mode, GError **refusals);

/* The board is already in the setting's mode. `found` is the snapshot of it as its owner had it. */
void tuning_apply(const struct setting *setting, const struct dictionary *found, GError **refusals);
