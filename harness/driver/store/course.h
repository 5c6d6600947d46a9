/* How things went over time in one setting: the rows of telemetry.csv, sensor by sensor. */
#pragma once

#include "store/run.h"

/* The kinds of row, and those sensors whose names are jetmark's own. */
#define KIND_POWER "power"
#define KIND_TEMPERATURE "temperature"
#define KIND_PEAK "peak" /* a zone's highest temperature, where a row of a log stands for many lines */
#define KIND_CLOCK "clock"
#define KIND_OVER_CURRENT "over_current"
#define KIND_FAN "fan"
#define KIND_LIMIT "limit" /* the share of the time for which it held the board back */
#define KIND_MEMORY "memory"
#define KIND_RATE "rate" /* this and the next are a program's, for each name of its frames or figures */
#define KIND_P99 "p99"
#define KIND_LOG "log"

#define SENSOR_FRAMES "frames" /* if they have one name */
#define SENSOR_TOTAL "total"
#define SENSOR_FAN "pwm"
#define SENSOR_HEAT "heat"
#define SENSOR_POWER_LIMIT "power"
#define SENSOR_USED "used" /* by the program, or in a log by the whole board */
#define SENSOR_AVAILABLE "available"
#define SENSOR_BREAK "break" /* a log has a gap or a reboot just before this row */

struct track_point {
    double time_s;
    double value;
};

/* One sensor's readings, in order of time. The strings are interned. */
struct track {
    const char *kind;
    const char *sensor;
    const char *unit;
    GArray *points; /* struct track_point; never empty */
};

typedef struct course {
    const struct run *run;
    const char *setting; /* interned */
    GPtrArray *tracks;   /* struct track */
    double start_s;      /* of its first reading */
} Course;

/* An array of struct course, one for each setting that has readings, without those from before its first
 * repeat. */
GPtrArray *courses_load(const struct run *run);

struct course *course_new(const struct run *run, const char *setting);
void course_free(struct course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Course, course_free)
/* A point that is not later than the track's last is left out. */
void course_add(struct course *course, const char *kind, const char *sensor, const char *unit,
                struct track_point point);

/* NULL if there is none. */
const struct track *course_track(const struct course *course, const char *kind, const char *sensor);

static inline struct track_point track_at(const struct track *track, guint index)
{
    return g_array_index(track->points, struct track_point, index);
}

static inline struct track_point track_last(const struct track *track)
{
    return track_at(track, track->points->len - 1);
}

struct interval {
    double from_s;
    double until_s;
};

static inline double interval_s(struct interval interval)
{
    return interval.until_s - interval.from_s;
}

/* The part of an interval between two shares of its length. */
struct interval interval_part(struct interval interval, double from_share, double until_share);

struct interval track_interval(const struct track *track);

/* Each takes NULL for the track, and goes by the points within the interval. With none, a figure is NaN. */
GArray *track_points_in(const struct track *track, struct interval interval);
double track_mean(const struct track *track, struct interval interval);
double track_quantile(const struct track *track, struct interval interval, double fraction);
/* The time of the first that is this high or higher. */
double track_first_at_least(const struct track *track, struct interval interval, double value);

struct line {
    double slope_per_s;
    double end_value; /* at the last point */
};

/* Least squares through an array of struct track_point; NaN with fewer than two. */
struct line line_through(const GArray *points);
