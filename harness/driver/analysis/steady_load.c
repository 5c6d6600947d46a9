#include "analysis/steady_load.h"

#include "stats/order.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* A heat sink evens out whatever is quicker than the first of these. */
#define SHORTEST_WINDOW_S 30.0
#define LONGEST_WINDOW_S 120.0
#define WINDOW_SHARE (1 / 40.0)
/* Levels of watts are tried from the top down, each this many times as rare as the next. */
#define RAREST_LEVEL_SHARE 0.002
#define LEVEL_FACTOR 2
#define LEVEL_COUNT 9
/* A hot chip leaks more, and some rails are read in steps of 0.4 W. */
#define SAME_LOAD_SHARE 0.12
#define SAME_LOAD_W 0.5
/* A rail's reading is a mean over up to this long. */
#define RAIL_LAG_S 1.0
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

/* The watts around each of the temperature's points. */
struct load_profile {
    const struct course *course;
    const struct track *temperature;
    const struct track *power;
    double window_s;
    const double *watts;
};

static double tolerance_at(double level_w)
{
    return fmax(SAME_LOAD_SHARE * level_w, SAME_LOAD_W);
}

static struct interval longest_stretch_at(const struct load_profile *profile, double level_w)
{
    const struct track *temperature = profile->temperature;
    double tolerance_w = tolerance_at(level_w);
    struct interval longest = {track_at(temperature, 0).time_s, track_at(temperature, 0).time_s};
    bool follows_a_step = false;
    double from_s = NAN;
    bool is_after_a_step = false;
    for (guint i = 0; i < temperature->points->len; i++) {
        double time_s = track_at(temperature, i).time_s;
        bool has_break = i > 0 && breaks_before(profile->course, temperature, i);
        if (fabs(profile->watts[i] - level_w) > tolerance_w) {
            from_s = NAN;
        } else if (isnan(from_s) || has_break) {
            from_s = time_s;
            is_after_a_step = i > 0 && !has_break && profile->watts[i - 1] < level_w;
        }
        if (time_s - from_s > interval_s(longest)) {
            longest = (struct interval){from_s, time_s};
            follows_a_step = is_after_a_step;
        }
    }
    return follows_a_step ? sharpened(longest, profile->power, level_w - tolerance_w, profile->window_s)
                          : longest;
}

/* A chip cools by many degrees within a second of its load's end, while the mean watts are still high. */
static struct interval without_cooling(const struct load_profile *profile, struct interval stretch,
                                       double level_w)
{
    struct interval end = {fmax(stretch.until_s - profile->window_s / 2, stretch.from_s), stretch.until_s};
    g_autoptr(GArray) points = track_points_in(profile->power, end);
    double least_w = level_w - tolerance_at(level_w);
    guint loaded_count = points->len;
    while (loaded_count > 0 && g_array_index(points, struct track_point, loaded_count - 1).value < least_w)
        loaded_count--;
    if (loaded_count == points->len)
        return stretch;
    double fallen_s = g_array_index(points, struct track_point, loaded_count).time_s - RAIL_LAG_S;
    double loaded_c = track_mean(profile->temperature, (struct interval){fallen_s - RAIL_LAG_S, fallen_s});
    double last_c = track_mean(profile->temperature, (struct interval){stretch.until_s, stretch.until_s});
    /* Watts that fall while it gets hotter are a sign of trouble, which must stay in sight. */
    if (last_c < loaded_c && fallen_s > stretch.from_s)
        stretch.until_s = fallen_s;
    return stretch;
}

/* With no total, the rail that moves most still shows when the load changed. NULL if there is no rail. */
static const struct track *rail_of_load(const struct course *course)
{
    const struct track *rail = course_track(course, KIND_POWER, SENSOR_TOTAL);
    if (rail)
        return rail;
    double widest_w = -1;
    for (guint i = 0; i < course->tracks->len; i++) {
        const struct track *track = course->tracks->pdata[i];
        if (!text_equal(track->kind, KIND_POWER))
            continue;
        double range_w =
            track_quantile(track, track_interval(track), 1) - track_quantile(track, track_interval(track), 0);
        if (range_w > widest_w) {
            widest_w = range_w;
            rail = track;
        }
    }
    return rail;
}

/* That of the heaviest level which lasts; if none does, the longest. */
static struct steady_load heaviest_stretch(const struct course *course, const struct track *temperature,
                                           double window_s)
{
    guint count = temperature->points->len;
    const struct track *power = rail_of_load(course);
    g_autofree double *watts = smoothed_watts(power, temperature, window_s);
    g_autofree double *sorted_w = memcpy(g_new(double, count), watts, count * sizeof *watts);
    order_sort(sorted_w, count);
    struct load_profile profile = {course, temperature, power, window_s, watts};
    double lasting_s = fmin(LASTING_SHARE * interval_s(track_interval(temperature)), LASTING_S);

    struct steady_load load = {{0, -1}};
    for (int level = 0; level < LEVEL_COUNT && !load.is_lasting; level++) {
        double level_w = order_quantile(sorted_w, count, 1 - RAREST_LEVEL_SHARE * pow(LEVEL_FACTOR, level));
        struct interval stretch = longest_stretch_at(&profile, level_w);
        if (interval_s(stretch) > interval_s(load.interval))
            load.interval = stretch;
        load.is_lasting = interval_s(load.interval) >= lasting_s;
    }
    /* A level from the top of the noise breaks the stretch up, so it is sought again from its own middle. */
    double middle_w = fmax(track_mean(power, interval_part(load.interval, 0.5, 1)), 0);
    struct interval again = longest_stretch_at(&profile, middle_w);
    if (again.from_s <= load.interval.from_s && again.until_s >= load.interval.until_s)
        load.interval = again;
    load.interval = without_cooling(&profile, load.interval, middle_w);
    struct interval before = {load.interval.from_s - LONGEST_WINDOW_S, load.interval.from_s};
    load.follows_a_heavier_one = load.interval.from_s > track_interval(temperature).from_s &&
                                 track_mean(power, before) > middle_w + tolerance_at(middle_w);
    load.watts =
        track_mean(course_track(course, KIND_POWER, SENSOR_TOTAL), interval_part(load.interval, 0.5, 1));
    return load;
}

struct steady_load steady_load_of(const struct course *course, const struct track *temperature)
{
    double whole_s = interval_s(track_interval(temperature));
    struct steady_load load = heaviest_stretch(
        course, temperature, CLAMP(WINDOW_SHARE * whole_s, SHORTEST_WINDOW_S, LONGEST_WINDOW_S));
    if (load.is_lasting)
        return load;
    struct steady_load cycling = heaviest_stretch(course, temperature, CYCLE_WINDOW_S);
    cycling.cycle_s = CYCLE_WINDOW_S;
    double least_s = fmax(CYCLING_SHARE * whole_s, FEWEST_CYCLE_WINDOWS * CYCLE_WINDOW_S);
    return interval_s(cycling.interval) >= least_s ? cycling : load;
}
