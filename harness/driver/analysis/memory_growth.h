/* Whether the memory in use keeps growing in a soak or a log. */
#pragma once

#include "store/course.h"

struct memory_growth {
    double bytes_per_s; /* NaN unless it keeps growing */
    double left_s;      /* from the course's end until none is available; NaN if that is not known */
};

struct memory_growth memory_growth_of(const struct course *course);
