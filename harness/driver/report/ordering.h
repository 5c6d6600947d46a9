/* For the functions that sort a report's rows and bars. */
#pragma once

/* Each is below 0 if x comes first, above 0 if y does, and 0 if they are equal or one is NaN. */
static inline int ordering_ascending(double x, double y)
{
    if (x < y)
        return -1;
    if (x > y)
        return 1;
    return 0;
}

static inline int ordering_descending(double x, double y)
{
    return -ordering_ascending(x, y);
}
