#include "report/lasting_chart.h"

#include "board/modes.h"
#include "util/text.h"

#include <math.h>

enum {
    MOST_POINTS = 300,
    S_PER_MIN = 60,
    S_PER_HOUR = 3600
};

struct time_axis {
    struct interval whole;
    double unit_s;
};

static struct time_axis axis_of(const struct course *course)
{
    struct time_axis axis = {{INFINITY, -INFINITY}, 1};
    for (guint i = 0; i < course->tracks->len; i++) {
        struct interval interval = track_interval(course->tracks->pdata[i]);
        axis.whole = (struct interval){fmin(axis.whole.from_s, interval.from_s),
                                       fmax(axis.whole.until_s, interval.until_s)};
    }
    if (interval_s(axis.whole) > 3 * S_PER_MIN)
        axis.unit_s = interval_s(axis.whole) > 3 * S_PER_HOUR ? S_PER_HOUR : S_PER_MIN;
    return axis;
}

static struct scale scale_of(const struct track *track)
{
    if (text_equal(track->unit, "Hz"))
        return (struct scale){"MHz", 1e6};
    if (text_equal(track->unit, "C"))
        return (struct scale){"°C", 1};
    return unit_for_reading(track->unit, track_quantile(track, track_interval(track), 1));
}

/* Each point is a mean, with the lowest and the highest that went into it. Takes NULL for the track. */
static void add_panel(struct plot *plot, const struct track *track, const char *name, struct time_axis axis)
{
    if (!track || track->points->len < 2)
        return;
    struct scale scale = scale_of(track);
    g_autofree char *label = g_strdup_printf("%s (%s)", name, scale.unit);
    plot_series(plot, "");
    plot_tick(plot, plot->series, label);
    guint step = track->points->len / MOST_POINTS + 1;
    for (guint first = 0; first < track->points->len; first += step) {
        struct interval part = {track_at(track, first).time_s,
                                track_at(track, MIN(first + step, track->points->len) - 1).time_s};
        double time = ((part.from_s + part.until_s) / 2 - axis.whole.from_s) / axis.unit_s;
        plot_point(plot, time, track_mean(track, part) / scale.factor,
                   track_quantile(track, part, 0) / scale.factor,
                   track_quantile(track, part, 1) / scale.factor);
    }
}

void lasting_chart(struct gallery *gallery, const struct lasting_setting *setting)
{
    static const char *const clock_names[] = {
        [DOMAIN_GPU] = "GPU clock", [DOMAIN_EMC] = "Memory clock", [DOMAIN_CPU] = "CPU clock"};
    const struct course *course = setting->course;
    const struct endurance *endurance = &setting->endurance;
    struct time_axis axis = axis_of(course);
    const char *x_label = axis.unit_s == 1 ? "Time (s)" : "Time (min)";
    g_autoptr(Plot) plot =
        plot_new("course", "course", "Over time", axis.unit_s == S_PER_HOUR ? "Time (h)" : x_label, "");
    if (endurance->speed) {
        add_panel(plot, course_track(course, KIND_RATE, endurance->speed->sensor), "Rate", axis);
        add_panel(plot, course_track(course, KIND_P99, endurance->speed->sensor), "p99", axis);
    }
    if (setting->heat.temperature)
        add_panel(plot, setting->heat.temperature, setting->heat.temperature->sensor, axis);
    add_panel(plot, course_track(course, KIND_POWER, SENSOR_TOTAL), "Power", axis);
    add_panel(plot, course_track(course, KIND_FAN, SENSOR_FAN), "Fan", axis);
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        add_panel(plot, course_track(course, KIND_CLOCK, DOMAIN_NAMES[domain]), clock_names[domain], axis);
    add_panel(plot, course_track(course, KIND_MEMORY, SENSOR_USED), "Memory in use", axis);
    /* Its place gives the number of panels. */
    plot_mark(plot, plot->series_count, 0, "");
    if (endurance->finding > ENDURANCE_HELD) {
        plot_limit(plot, (endurance->slow.from_s - axis.whole.from_s) / axis.unit_s, 0);
        g_string_assign(plot->caption, "The dashed line is where the speed fell.");
    }
    gallery_add(gallery, plot);
}
