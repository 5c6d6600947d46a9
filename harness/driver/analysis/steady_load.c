#include "analysis/steady_load.h"

#include "stats/order.h"

#include <math.h>
#include <string.h>

/* A heat sink evens out whatever is quicker than the first of these. */
#define SHORTEST_WINDOW_S 30.0
#define LONGEST_WINDOW_S 120.0
#define WINDOW_SHARE (1 / 40.0)
#define HEAVY_QUANTILE 0.85
/* A hot chip leaks more, and some rails are read in steps of 0.4 W. */
#define SAME_LOAD_SHARE 0.12
#define SAME_LOAD_W 0.5
/* Either makes a stretch the load that the course is about. */
#define LASTING_SHARE 0.25
#define LASTING_S 600.0
/* A load that comes and goes counts as steady if its means over this time are, for nearly all of the course.
 */
#define CYCLE_WINDOW_S 100.0
#define FEWEST_CYCLE_WINDOWS 7
#define CYCLING_SHARE 0.8

/* For each of the temperature's points, the mean watts around it; 0 where there are none. */
static double *smoothed_watts(const struct track *power, const struct track *temperature, double window_s)
{
    double *watts = g_new(double, temperature->points->len);
    for (guint i = 0; i < temperature->points->len; i++) {
        double time_s = track_at(temperature, i).time_s;
        watts[i] =
            fmax(track_mean(power, (struct interval){time_s - window_s / 2, time_s + window_s / 2}), 0);
    }
    return watts;
}

static double heavy_watts(const double *watts, guint count)
{
    g_autofree double *sorted = g_new(double, count);
    memcpy(sorted, watts, count * sizeof *sorted);
    order_sort(sorted, count);
    return order_quantile(sorted, count, HEAVY_QUANTILE);
}

static bool breaks_before(const struct course *course, const struct track *temperature, guint index)
{
    const struct track *breaks = course_track(course, KIND_LOG, SENSOR_BREAK);
    struct interval step = {nextafter(track_at(temperature, index - 1).time_s, INFINITY),
                            track_at(temperature, index).time_s};
    return !isnan(track_first_at_least(breaks, step, 1));
}

/* The smoothing blurs a step in the load, and the readings themselves show where it was. */
static struct interval sharpened(struct interval stretch, const struct track *power, double least_w,
                                 double window_s)
{
    struct interval start = {stretch.from_s - window_s / 2, stretch.from_s};
    g_autoptr(GArray) points = track_points_in(power, start);
    for (guint i = points->len; i > 0 && g_array_index(points, struct track_point, i - 1).value >= least_w;
         i--)
        stretch.from_s = g_array_index(points, struct track_point, i - 1).time_s;
    return stretch;
}

static struct steady_load longest_stretch(const struct course *course, const struct track *temperature,
                                          double window_s)
{
    const struct track *power = course_track(course, KIND_POWER, SENSOR_TOTAL);
    double whole_s = interval_s(track_interval(temperature));

    g_autofree double *watts = smoothed_watts(power, temperature, window_s);
    double heavy_w = heavy_watts(watts, temperature->points->len);
    double tolerance_w = fmax(SAME_LOAD_SHARE * heavy_w, SAME_LOAD_W);

    struct interval longest = {track_at(temperature, 0).time_s, track_at(temperature, 0).time_s};
    bool follows_a_step = false;
    double from_s = NAN;
    bool is_after_a_step = false;
    for (guint i = 0; i < temperature->points->len; i++) {
        double time_s = track_at(temperature, i).time_s;
        bool has_break = i > 0 && breaks_before(course, temperature, i);
        if (fabs(watts[i] - heavy_w) > tolerance_w) {
            from_s = NAN;
        } else if (isnan(from_s) || has_break) {
            from_s = time_s;
            is_after_a_step = i > 0 && !has_break && watts[i - 1] < heavy_w;
        }
        if (time_s - from_s > interval_s(longest)) {
            longest = (struct interval){from_s, time_s};
            follows_a_step = is_after_a_step;
        }
    }
    if (follows_a_step)
        longest = sharpened(longest, power, heavy_w - tolerance_w, window_s);
    bool is_lasting = interval_s(longest) >= fmin(LASTING_SHARE * whole_s, LASTING_S);
    return (struct steady_load){longest, track_mean(power, interval_part(longest, 0.5, 1)),
                                .is_lasting = is_lasting};
}

struct steady_load steady_load_of(const struct course *course, const struct track *temperature)
{
    double whole_s = interval_s(track_interval(temperature));
    struct steady_load load = longest_stretch(
        course, temperature, CLAMP(WINDOW_SHARE * whole_s, SHORTEST_WINDOW_S, LONGEST_WINDOW_S));
    if (load.is_lasting)
        return load;
    struct steady_load cycling = longest_stretch(course, temperature, CYCLE_WINDOW_S);
    cycling.cycle_s = CYCLE_WINDOW_S;
    double least_s = fmax(CYCLING_SHARE * whole_s, FEWEST_CYCLE_WINDOWS * CYCLE_WINDOW_S);
    return interval_s(cycling.interval) >= least_s ? cycling : load;
}
