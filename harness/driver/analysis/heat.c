#include "analysis/heat.h"

#include "util/text.h"

#include <math.h>
#include <string.h>

/* Other zones, such as a Wi-Fi card's or the always-on block's, have trip points of their own or none. */
#define CHIP_ZONES "^([bm]?cpu|gpu|tj|soc|cv|nvml)"
/* A zone is silent while its block is powered off. */
#define LEAST_SHARE_OF_READINGS 0.5
/* A governor holds the chip just around its trip point. */
#define AT_TRIP_C 1.0
/* Of the readings. Fewer may be a blip. */
#define THROTTLED_SHARE 0.01
#define FAN_RISE_PERCENT 2.0
#define FULL_FAN_PERCENT 99.0

/* A setting's readings that are further apart are of separate measurements. */
#define LONGEST_PAUSE_S 10.0
#define LEAST_RISE_C 1.0
#define LEAST_RISING_C_PER_S (0.25 / 60)

/* The fact is a list such as "cpu-thermal:99 gpu-thermal:99". */
static double trip_of(const struct facts *facts, const char *zone)
{
    g_auto(GStrv) trips = text_split(facts_get(facts, FACT_THROTTLE_TRIPS_C), " ");
    g_autofree char *opening = g_strconcat(zone, ":", NULL);
    for (char **trip = trips; *trip; trip++) {
        double celsius;
        if (g_str_has_prefix(*trip, opening) && parse_decimal(*trip + strlen(opening), &celsius))
            return celsius;
    }
    return g_regex_match_simple(CHIP_ZONES, zone, G_REGEX_CASELESS, 0) ? facts_number(facts, FACT_SLOWDOWN_C)
                                                                       : NAN;
}

static guint most_readings(const struct course *course)
{
    guint most = 0;
    for (guint i = 0; i < course->tracks->len; i++) {
        const struct track *track = course->tracks->pdata[i];
        if (text_equal(track->kind, KIND_TEMPERATURE))
            most = MAX(most, track->points->len);
    }
    return most;
}

/* The zone with the least room under its trip point; with no trip points, the chip's hottest. */
static const struct track *nearest_zone(const struct course *course)
{
    const double no_trip_c = 1000;
    const struct track *nearest = NULL;
    double least_room_c = INFINITY;
    double fewest_readings = LEAST_SHARE_OF_READINGS * most_readings(course);
    for (guint i = 0; i < course->tracks->len; i++) {
        const struct track *track = course->tracks->pdata[i];
        if (!text_equal(track->kind, KIND_TEMPERATURE) || track->points->len < fewest_readings)
            continue;
        double trip_c = trip_of(course->run->facts, track->sensor);
        if (isnan(trip_c) && !g_regex_match_simple(CHIP_ZONES, track->sensor, G_REGEX_CASELESS, 0))
            continue;
        double room_c = fmin(trip_c, no_trip_c) - track_quantile(track, track_interval(track), 0.9);
        if (room_c < least_room_c) {
            least_room_c = room_c;
            nearest = track;
        }
    }
    return nearest;
}

static double throttled_from_s(const struct course *course, const struct heat *heat)
{
    struct interval whole = track_interval(heat->temperature);
    const struct track *held_back = course_track(course, KIND_LIMIT, SENSOR_HEAT);
    double at_trip_s = track_first_at_least(heat->temperature, whole, heat->trip_c - AT_TRIP_C);
    if (track_mean(held_back, whole) >= THROTTLED_SHARE)
        return fmin(track_first_at_least(held_back, whole, THROTTLED_SHARE), at_trip_s);
    return at_trip_s;
}

static bool fan_is_speeding_up(const struct track *fan, struct interval load)
{
    double before_percent = track_mean(fan, interval_part(load, 0.6, 0.8));
    return track_mean(fan, interval_part(load, 0.9, 1)) - before_percent > FAN_RISE_PERCENT;
}

struct heat heat_of(const struct course *course)
{
    struct heat heat = {.temperature = nearest_zone(course)};
    if (!heat.temperature)
        return heat;
    const struct track *fan = course_track(course, KIND_FAN, SENSOR_FAN);
    heat.trip_c = trip_of(course->run->facts, heat.temperature->sensor);
    heat.load = steady_load_of(course, heat.temperature);
    heat.warming = warming_of(heat.temperature, heat.load.interval, heat.load.cycle_s);
    heat.throttled_s = throttled_from_s(course, &heat);
    heat.fan_follows = !(track_mean(fan, interval_part(heat.load.interval, 0.9, 1)) >= FULL_FAN_PERCENT);

    if (!isnan(heat.throttled_s))
        heat.finding = HEAT_THROTTLED;
    else if (!heat.load.is_lasting)
        heat.finding = HEAT_LOAD_CHANGED;
    else if (heat.warming.finding != WARMING_TOO_SHORT && fan_is_speeding_up(fan, heat.load.interval))
        heat.finding = HEAT_FAN_SPEEDING_UP;
    else
        heat.finding = heat.warming.finding == WARMING_SETTLED ? HEAT_FORECAST : HEAT_UNSETTLED;
    return heat;
}

struct heat_outlook heat_outlook(const struct heat *heat, double shift_c)
{
    const struct warming *warming = &heat->warming;
    struct heat_outlook outlook = {.steady_c = warming->curve.end_value + shift_c, .trip_s = NAN};
    outlook.margin_c = heat->trip_c - outlook.steady_c - warming->ripple_c;
    outlook.spare_c = outlook.margin_c - WARMING_WITHIN_C;
    if (outlook.margin_c < 0) {
        double seen_s = track_first_at_least(heat->temperature, heat->load.interval, heat->trip_c - shift_c);
        double foreseen_s = warming_reaches_s(warming, shift_c + warming->ripple_c, heat->trip_c);
        outlook.trip_s = fmin(seen_s, foreseen_s) - heat->load.interval.from_s;
    }
    return outlook;
}

static struct interval last_measurement(const struct track *track)
{
    guint first = track->points->len - 1;
    double longest_pause_s =
        fmax(LONGEST_PAUSE_S, 3 * interval_s(track_interval(track)) / track->points->len);
    while (first > 0 && track_at(track, first).time_s - track_at(track, first - 1).time_s < longest_pause_s)
        first--;
    return (struct interval){track_at(track, first).time_s, track_last(track).time_s};
}

double heat_still_rising_c(const struct course *course)
{
    const struct track *temperature = nearest_zone(course);
    if (!temperature)
        return NAN;
    struct interval measurement = last_measurement(temperature);
    g_autoptr(GArray) later_half = track_points_in(temperature, interval_part(measurement, 0.5, 1));
    double rise_c = track_mean(temperature, interval_part(measurement, 0.9, 1)) -
                    track_mean(temperature, interval_part(measurement, 0, 0.1));
    bool is_rising = rise_c >= LEAST_RISE_C && line_through(later_half).slope_per_s >= LEAST_RISING_C_PER_S;
    return is_rising ? rise_c : NAN;
}
