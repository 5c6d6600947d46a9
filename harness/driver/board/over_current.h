/* The board's counters of over-current events. Each event halves the clocks for a moment that no clock shows.
 */
#pragma once

#include "util/facts.h"

#include <glib.h>
#include <stdbool.h>

/* Events since the boot; NaN where the board has no such counter. */
struct over_current {
    double supply; /* the voltage sagged */
    double limit;  /* the module met a limit of its own, which no supply raises */
};

struct over_current_counter {
    const char *name; /* interned */
    char *path;
    bool is_of_supply;
};

/* How the name of the counter that watches the supply begins; NULL where that is not known. */
const char *over_current_supply_counter(const struct facts *facts);

/* An array of struct over_current_counter. */
GPtrArray *over_current_probe(void);

/* NaN if it does not answer. */
double over_current_read(const struct over_current_counter *counter);

/* The rate of events that were counted in this time. The counters move in batches, which may be older. */
double over_current_per_s(double events, double duration_s);

/* The share of its speed that so many events a second cost a board, at the most. */
double over_current_cost(const struct facts *facts, double per_s);

/* A healthy Orin Nano Super counts up to 28 a second. */
bool over_current_is_costly(const struct facts *facts, double per_s);
