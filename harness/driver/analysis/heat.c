#include "analysis/heat.h"

#include "board/modes.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* Other zones, such as a Wi-Fi card's or the always-on block's, have trip points of their own or none. */
#define CHIP_ZONES "^([bm]?cpu|gpu|tj|soc|cv|nvml)"
/* A zone is silent while its block is powered off. */
#define LEAST_SHARE_OF_READINGS 0.5

/* Of the readings. Fewer may be a blip. */
#define THROTTLED_SHARE 0.01
/* With no word from the kernel, a hot board throttles if its GPU's clock or its watts fall and it stays as
 * hot. */
#define LOWEST_TRIP_C 75.0
#define APPROACH_C 10.0
#define PLATEAU_C 2.0
#define PLATEAU_S 180.0
#define THROTTLED_RATIO 0.9
/* Leakage shows only over a rise of this much. Its gain is cut off, since the estimate of it is rough. */
#define LEAST_LEAKING_RISE_C 5.0
#define MOST_LOOP_GAIN 0.6
#define USUAL_ROOM_C 25.0
#define LAST_READINGS_S 5.0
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

/* NaN unless it looks so. */
static double plateau_from_s(const struct course *course, const struct track *temperature)
{
    struct interval whole = track_interval(temperature);
    double top_c = track_quantile(temperature, whole, 0.99);
    double top_s = track_first_at_least(temperature, whole, top_c - PLATEAU_C);
    struct interval approach = {track_first_at_least(temperature, whole, top_c - APPROACH_C), top_s};
    struct interval plateau = {top_s + PLATEAU_S / 3, top_s + PLATEAU_S};
    if (top_c < LOWEST_TRIP_C || !(track_mean(temperature, plateau) >= top_c - PLATEAU_C))
        return NAN;
    const struct track *signs[] = {course_track(course, KIND_CLOCK, DOMAIN_NAMES[DOMAIN_GPU]),
                                   course_track(course, KIND_POWER, SENSOR_TOTAL)};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (track_mean(signs[i], plateau) < THROTTLED_RATIO * track_mean(signs[i], approach))
            return top_s;
    return NAN;
}

static double throttled_from_s(const struct course *course, const struct heat *heat)
{
    struct interval whole = track_interval(heat->temperature);
    const struct track *held_back = course_track(course, KIND_LIMIT, SENSOR_HEAT);
    double at_trip_s = track_first_at_least(heat->peaks, whole, heat->trip_c - AT_TRIP_C);
    if (!held_back)
        return fmin(plateau_from_s(course, heat->temperature), at_trip_s);
    if (track_mean(held_back, whole) >= THROTTLED_SHARE)
        return fmin(track_first_at_least(held_back, whole, THROTTLED_SHARE), at_trip_s);
    return at_trip_s;
}

/*
 * A board may begin the stretch hotter than it ends it, and it may be a little hotter just before. But heat
 * that is left from a heavier part of the same course shows what that part does.
 */
static bool was_hotter_elsewhere(const struct heat *heat)
{
    struct interval load = heat->load.interval;
    struct interval own = heat->load.follows_a_heavier_one ? interval_part(load, 0.5, 1) : load;
    double explained_c =
        fmax(heat->warming.curve.end_value + heat->ripple_c, track_quantile(heat->peaks, own, 1));
    return track_quantile(heat->peaks, track_interval(heat->peaks), 1) > explained_c + 2 * WARMING_WITHIN_C;
}

double heat_last_c(const struct heat *heat)
{
    double until_s = heat->load.interval.until_s;
    return track_mean(heat->temperature, (struct interval){until_s - LAST_READINGS_S, until_s});
}

/* A short rise at the end hardly moves the fit of a long load. */
static bool is_rising_again(const struct heat *heat)
{
    const struct warming *warming = &heat->warming;
    double foreseen_c = decay_value(&warming->curve, heat->load.interval.until_s - warming->curve_from_s);
    return heat_last_c(heat) > foreseen_c + heat->ripple_c + WARMING_WITHIN_C;
}

/* A hotter chip leaks more, and that heats it further: a loop with the gain of the thermal resistance times
 * watts a degree. */
static double room_gain_of(const struct course *course, const struct heat *heat)
{
    const struct track *power = course_track(course, KIND_POWER, SENSOR_TOTAL);
    struct interval early = interval_part(heat->load.interval, 0.05, 0.2);
    struct interval late = interval_part(heat->load.interval, 0.7, 0.95);
    double rise_c = track_mean(heat->temperature, late) - track_mean(heat->temperature, early);
    double watts_per_c = (track_mean(power, late) - track_mean(power, early)) / rise_c;
    double room_c = facts_number(course->run->facts, FACT_AMBIENT_C);
    double c_per_watt =
        (heat->warming.curve.end_value - (isnan(room_c) ? USUAL_ROOM_C : room_c)) / heat->load.watts;
    double loop_gain = c_per_watt * watts_per_c;
    if (!(rise_c >= LEAST_LEAKING_RISE_C && loop_gain > 0))
        return 1;
    return 1 / (1 - fmin(loop_gain, MOST_LOOP_GAIN));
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
    heat.peaks = course_track(course, KIND_PEAK, heat.temperature->sensor);
    if (!heat.peaks)
        heat.peaks = heat.temperature;
    heat.load = steady_load_of(course, heat.temperature);
    heat.warming = warming_of(heat.temperature, heat.load.interval, heat.load.cycle_s);
    bool is_settled = heat.warming.finding == WARMING_SETTLED;
    heat.ripple_c = is_settled ? warming_ripple_c(&heat.warming, heat.peaks, heat.load.interval) : 0;
    heat.room_gain = room_gain_of(course, &heat);
    heat.throttled_s = throttled_from_s(course, &heat);
    heat.fan_follows = !(track_mean(fan, interval_part(heat.load.interval, 0.9, 1)) >= FULL_FAN_PERCENT);

    if (!isnan(heat.throttled_s))
        heat.finding = HEAT_THROTTLED;
    else if (!heat.load.is_lasting)
        heat.finding = HEAT_LOAD_CHANGED;
    else if (heat.warming.finding != WARMING_TOO_SHORT && fan_is_speeding_up(fan, heat.load.interval))
        heat.finding = HEAT_FAN_SPEEDING_UP;
    else if (was_hotter_elsewhere(&heat))
        heat.finding = HEAT_HOTTER_ELSEWHERE;
    else if (is_settled && is_rising_again(&heat))
        heat.finding = HEAT_RISING_AGAIN;
    else
        heat.finding = is_settled ? HEAT_FORECAST : HEAT_UNSETTLED;
    return heat;
}

struct heat_outlook heat_outlook(const struct heat *heat, double room_shift_c)
{
    double shift_c = heat->room_gain * room_shift_c;
    const struct warming *warming = &heat->warming;
    struct heat_outlook outlook = {.steady_c = warming->curve.end_value + shift_c, .trip_s = NAN};
    outlook.margin_c = heat->trip_c - outlook.steady_c - heat->ripple_c;
    outlook.spare_c = (outlook.margin_c - WARMING_WITHIN_C) / heat->room_gain;
    outlook.boxed_spare_c = (outlook.margin_c - fmax(warming->unseen_c, WARMING_WITHIN_C)) / heat->room_gain;
    if (outlook.margin_c < 0) {
        double seen_s = track_first_at_least(heat->temperature, heat->load.interval, heat->trip_c - shift_c);
        double foreseen_s = warming_reaches_s(warming, shift_c + heat->ripple_c, heat->trip_c);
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
