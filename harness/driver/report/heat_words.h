/* Where the temperature is going, in words. `room_c` is the room to answer for, or NaN for the run's own. */
#pragma once

#include "analysis/heat.h"
#include "render/table.h"

/* "3 min 10 s" */
struct short_text seconds_text(double time_s);

/* Rounded up, for a time that is only foreseen: "4 min" */
struct short_text minutes_text(double time_s);

/* By how much that room is warmer than the run's. */
double heat_words_shift_c(const struct run *run, double room_c);

/* The answer, or why there is none. */
char *heat_words_answer(const struct run *run, const struct heat *heat, double room_c, enum tone *tone);

/* Of a forecast: the warmest room, and what the estimate is for. */
char *heat_words_room(const struct run *run, const struct heat *heat);
