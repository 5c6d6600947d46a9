/* Decides when work must stop: the board is too hot, or its heat can no longer be watched. */
#pragma once

#include "monitor/sensors.h"
#include "util/facts.h"

#define HEAT_GUARD_DOUBT "the CPU's temperature or its limit cannot be read, so jetmark may not stop for heat"

/* It lasts as long as the run, since the sensors are found anew in each setting and a step may be brief. */
struct heat_guard {
    enum heat_sight needed_sight;
    int blind_count;        /* readings in a row that saw less */
    int64_t blind_since_ns; /* the time of the first of them */
};

/* Among a machine's facts, so that a run which is resumed knows what it could see when it began. */
void heat_sight_store(struct facts *facts, enum heat_sight sight);
enum heat_sight heat_sight_stored(const struct facts *facts);

/* Takes the next reading. Returns why work must stop, or NULL. */
char *heat_guard_alarm(struct heat_guard *guard, const struct reading *reading);
