#include "store/course.h"

#include "stats/order.h"
#include "store/side_file.h"
#include "util/text.h"

#include <math.h>

enum {
    /* Far above the sensors and frames of any board, so that a stranger's file cannot take long. */
    MOST_TRACKS = 200,
    MOST_COURSES = 1000
};

static void track_free(gpointer data)
{
    g_array_unref(((struct track *)data)->points);
    g_free(data);
}

struct course *course_new(const struct run *run, const char *setting)
{
    struct course *course = g_new(struct course, 1);
    *course = (struct course){run, g_intern_string(setting), g_ptr_array_new_with_free_func(track_free), NAN};
    return course;
}

void course_free(struct course *course)
{
    g_ptr_array_unref(course->tracks);
    g_free(course);
}

const struct track *course_track(const struct course *course, const char *kind, const char *sensor)
{
    for (guint i = 0; i < course->tracks->len; i++) {
        const struct track *track = course->tracks->pdata[i];
        if (text_equal(track->sensor, sensor) && text_equal(track->kind, kind))
            return track;
    }
    return NULL;
}

void course_add(struct course *course, const char *kind, const char *sensor, const char *unit,
                struct track_point point)
{
    if (!isfinite(point.time_s) || !isfinite(point.value))
        return;
    course->start_s = fmin(course->start_s, point.time_s);
    const struct track *known = course_track(course, kind, sensor);
    if (known && point.time_s > track_last(known).time_s)
        g_array_append_val(known->points, point);
    if (known || course->tracks->len == MOST_TRACKS)
        return;
    struct track *track = g_new(struct track, 1);
    *track = (struct track){g_intern_string(kind), g_intern_string(sensor), g_intern_string(unit),
                            g_array_new(FALSE, FALSE, sizeof point)};
    g_array_append_val(track->points, point);
    g_ptr_array_add(course->tracks, track);
}

GPtrArray *courses_load(const struct run *run)
{
    static const char *const required[] = {"setting", "time_s", "kind", "sensor", "value", NULL};
    static const char *const numeric[] = {"repeat", "time_s", "value", NULL};
    g_autoptr(SideFile) file = side_file_load(run->path, "telemetry.csv", required, numeric);
    GPtrArray *courses = g_ptr_array_new_with_free_func((GDestroyNotify)course_free);
    g_autoptr(GHashTable) by_setting = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint row = 0; file && row < file->csv->row_count && courses->len <= MOST_COURSES; row++) {
        bool is_a_reading = *side_file_text(file, row, "kind") && *side_file_text(file, row, "sensor");
        if (!is_a_reading || side_file_number(file, row, "repeat") == 0)
            continue;
        const char *setting = side_file_text(file, row, "setting");
        struct course *course = g_hash_table_lookup(by_setting, setting);
        if (!course) {
            course = course_new(run, setting);
            g_ptr_array_add(courses, course);
            g_hash_table_insert(by_setting, (gpointer)course->setting, course);
        }
        struct track_point point = {side_file_number(file, row, "time_s"),
                                    side_file_number(file, row, "value")};
        course_add(course, side_file_text(file, row, "kind"), side_file_text(file, row, "sensor"),
                   side_file_text(file, row, "unit"), point);
    }
    return courses;
}

struct interval interval_part(struct interval interval, double from_share, double until_share)
{
    double length_s = interval_s(interval);
    return (struct interval){interval.from_s + from_share * length_s,
                             interval.until_s - (1 - until_share) * length_s};
}

struct interval track_interval(const struct track *track)
{
    return (struct interval){track_at(track, 0).time_s, track_last(track).time_s};
}

/* By bisection. */
static guint first_index_from(const struct track *track, double time_s)
{
    guint low = 0;
    guint high = track->points->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (track_at(track, middle).time_s < time_s)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

GArray *track_points_in(const struct track *track, struct interval interval)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(struct track_point));
    if (!track)
        return points;
    for (guint i = first_index_from(track, interval.from_s); i < track->points->len; i++) {
        struct track_point point = track_at(track, i);
        if (!(point.time_s <= interval.until_s))
            break;
        g_array_append_val(points, point);
    }
    return points;
}

double track_mean(const struct track *track, struct interval interval)
{
    g_autoptr(GArray) points = track_points_in(track, interval);
    double sum = 0;
    for (guint i = 0; i < points->len; i++)
        sum += g_array_index(points, struct track_point, i).value;
    return points->len ? sum / points->len : NAN;
}

double track_quantile(const struct track *track, struct interval interval, double fraction)
{
    g_autoptr(GArray) points = track_points_in(track, interval);
    if (!points->len)
        return NAN;
    g_autofree double *values = g_new(double, points->len);
    for (guint i = 0; i < points->len; i++)
        values[i] = g_array_index(points, struct track_point, i).value;
    order_sort(values, points->len);
    return order_quantile(values, points->len, fraction);
}

double track_first_at_least(const struct track *track, struct interval interval, double value)
{
    g_autoptr(GArray) points = track_points_in(track, interval);
    for (guint i = 0; i < points->len; i++)
        if (g_array_index(points, struct track_point, i).value >= value)
            return g_array_index(points, struct track_point, i).time_s;
    return NAN;
}

struct line line_through(const GArray *points)
{
    if (points->len < 2)
        return (struct line){NAN, NAN};
    const struct track_point *at = &g_array_index(points, struct track_point, 0);
    struct track_point mean = {0};
    for (guint i = 0; i < points->len; i++) {
        mean.time_s += at[i].time_s / points->len;
        mean.value += at[i].value / points->len;
    }
    double covariance = 0;
    double variance = 0;
    for (guint i = 0; i < points->len; i++) {
        covariance += (at[i].time_s - mean.time_s) * (at[i].value - mean.value);
        variance += pow(at[i].time_s - mean.time_s, 2);
    }
    double slope_per_s = covariance / variance;
    return (struct line){slope_per_s, mean.value + slope_per_s * (at[points->len - 1].time_s - mean.time_s)};
}
