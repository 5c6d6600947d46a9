/* The stretch of a course in which the board carried its heaviest lasting load, going by the watts. */
#pragma once

#include "store/course.h"

struct steady_load {
    struct interval interval; /* without a gap or a reboot */
    double watts;             /* NaN if the course has none; the load is then taken to have been steady */
    double cycle_s;           /* 0, or if the load comes and goes in cycles, the time over which it is even */
    bool is_lasting;          /* false if the load kept changing */
    bool follows_a_heavier_one;
};

/* `temperature` is a track of the course. */
struct steady_load steady_load_of(const struct course *course, const struct track *temperature);
