#include "analysis/memory_growth.h"

#include <math.h>

enum {
    FEWEST_POINTS = 12,
    PARTS = 4
};

/* Of the run: the time in which a program loads what it needs. */
#define LOADING_SHARE 0.2
#define LEAST_GROWTH_BYTES (4.0 * MIB)
#define LEAST_GROWTH_SHARE 0.005
/* Of the mean growth. A cache that is filling slows down, and a leak does not. */
#define LEAST_SHARE_IN_EACH_PART 0.5
#define LEAST_SHARE_AT_THE_END 0.25

/* A low point of one of so many parts, since a garbage collector makes a saw of the rest. */
static double floor_bytes(const struct track *used, struct interval interval, int part, int part_count)
{
    return track_quantile(used, interval_part(interval, (double)part / part_count, (part + 1.0) / part_count),
                          0.25);
}

/* NaN unless it grows in every part, and still at the end. */
static double growth_bytes_per_s(const struct track *used, struct interval interval)
{
    double first_bytes = floor_bytes(used, interval, 0, PARTS);
    double growth_bytes = floor_bytes(used, interval, PARTS - 1, PARTS) - first_bytes;
    double mean_step_bytes = growth_bytes / (PARTS - 1);
    if (!(growth_bytes >= fmax(LEAST_GROWTH_BYTES, LEAST_GROWTH_SHARE * first_bytes)))
        return NAN;
    for (int part = 1; part < PARTS; part++) {
        double step_bytes =
            floor_bytes(used, interval, part, PARTS) - floor_bytes(used, interval, part - 1, PARTS);
        if (!(step_bytes >= LEAST_SHARE_IN_EACH_PART * mean_step_bytes))
            return NAN;
    }
    double last_half_step_bytes = floor_bytes(used, interval, 2 * PARTS - 1, 2 * PARTS) -
                                  floor_bytes(used, interval, 2 * PARTS - 2, 2 * PARTS);
    if (!(last_half_step_bytes >= LEAST_SHARE_AT_THE_END * mean_step_bytes / 2))
        return NAN;
    return mean_step_bytes / (interval_s(interval) / PARTS);
}

/* A leak that began late is steeper than what came before it, and the end of a cache's filling is not. */
static double late_growth_bytes_per_s(const struct track *used, struct interval whole, double from_share)
{
    struct interval before = interval_part(whole, LOADING_SHARE, from_share);
    double earlier_bytes_per_s =
        (floor_bytes(used, before, 1, 2) - floor_bytes(used, before, 0, 2)) / (interval_s(before) / 2);
    double bytes_per_s = growth_bytes_per_s(used, interval_part(whole, from_share, 1));
    return bytes_per_s > earlier_bytes_per_s ? bytes_per_s : NAN;
}

struct memory_growth memory_growth_of(const struct course *course)
{
    static const double late_shares[] = {0.5, 0.75};
    const struct track *used = course_track(course, KIND_MEMORY, SENSOR_USED);
    const struct track *available = course_track(course, KIND_MEMORY, SENSOR_AVAILABLE);
    const struct track *breaks = course_track(course, KIND_LOG, SENSOR_BREAK);
    if (!used || used->points->len < FEWEST_POINTS)
        return (struct memory_growth){NAN, NAN};
    struct interval unbroken = track_interval(used);
    if (breaks)
        unbroken.from_s = fmin(track_last(breaks).time_s, unbroken.until_s);
    double bytes_per_s = growth_bytes_per_s(used, interval_part(unbroken, LOADING_SHARE, 1));
    for (size_t i = 0; i < G_N_ELEMENTS(late_shares) && isnan(bytes_per_s); i++)
        bytes_per_s = late_growth_bytes_per_s(used, unbroken, late_shares[i]);
    return (struct memory_growth){bytes_per_s, available ? track_last(available).value / bytes_per_s : NAN};
}
