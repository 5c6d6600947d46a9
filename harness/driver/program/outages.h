/* The times that a printed rate was 0. */
#pragma once

#include "util/clock.h"

#include <stdbool.h>

/* Lines that come closer together than this were written, or buffered, together. */
#define ONE_MOMENT_NS (5 * NS_PER_MS)

/* It starts as all zeroes. */
struct outages {
    bool is_under_way; /* start-up is over: the user has said so, or a whole moment has had no 0 */
    uint64_t count;
    uint64_t zeroes_in_a_row; /* up to now */
    int64_t last_zero_ns;
    /* Where each camera has a line of its own, one moment has both. */
    int64_t moment_ns;
    bool moment_has_zero;
    bool moment_has_rate;
    bool moment_has_zero_after_rate;
    bool moment_has_hole; /* and then a rate again */
    uint64_t mixed_in_a_row;
    bool had_dead_line;
};

void outages_add(struct outages *outages, bool is_zero, int64_t at_ns, bool may_be_start_up);

/* A program that `stops_itself` may print a last 0 or two as it does. */
uint64_t outages_count(const struct outages *outages, bool stops_itself);

/* The time of the last 0, if the rate stayed there for longer than that; else 0. */
int64_t outages_lasting_until_ns(const struct outages *outages);

/* Whether a 0 came beside other rates time after time, or among the last lines of all. */
bool outages_show_a_dead_line(const struct outages *outages);
