/* Power rails. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct rail {
    const char *name; /* interned */
    char *power;      /* a file in units of watts_per_count; NULL where only the next two exist */
    double watts_per_count;
    char *millivolts;
    char *milliamps;
    int64_t lag_ns; /* for how long a reading can show what went before; 0 if the driver does not say */
    bool in_total;
};

/* An array of struct rail. None is in the total if the layout is not a known one. */
GPtrArray *rails_probe(void);

/* Sets `in_total` in an array of struct rail, going by their names alone. */
void rails_mark_total(GPtrArray *rails);

/* NaN if it cannot be read. 0 is a real reading of a rail that is off. */
double rail_watts(const struct rail *rail);

/* "VDD_IN", "A+B+C", or "" if there is no total. */
char *rails_total_name(const GPtrArray *rails);
