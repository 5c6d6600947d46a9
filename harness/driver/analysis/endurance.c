#include "analysis/endurance.h"

#include "stats/order.h"
#include "util/text.h"

#include <math.h>

enum {
    FEWEST_POINTS = 12,
    FEWEST_SLOW_POINTS = 3,
    NOISE_BLOCKS = 40,
    MEMORY_PARTS = 4
};

/* The speed at first is that of the first minute, or of this share of a short soak. */
#define FIRST_S 60.0
#define FIRST_SHARE 0.15
#define LEAST_RATE_FALL 0.03
/* A tail is noisier, and a dip that ends by itself matters less. */
#define LEAST_TAIL_RISE 0.2
#define LEAST_DIP 0.1
#define LEAST_SLOW_SHARE 0.005
#define LEAST_STANDARD_ERRORS 5.0
/* A slow stretch that ends within this share of the soak's end has not ended. */
#define END_SHARE 0.05

#define LEAST_LIMITED_SHARE 0.05
#define NEAR_TRIP_C 2.0
#define LEAST_CLOCK_FALL 0.03
/* Each event costs about a millisecond, so fewer explain no fall. */
#define LEAST_EVENTS_PER_S 30.0
#define SCARCE_MEMORY_BYTES (100.0 * MIB)

#define LEAST_GROWTH_BYTES (4.0 * MIB)
#define LEAST_GROWTH_SHARE 0.005
/* Of the mean growth. A cache that is filling slows down, and a leak does not. */
#define LEAST_SHARE_IN_EACH_PART 0.5

static bool is_rate(const struct track *speed)
{
    return text_equal(speed->kind, KIND_RATE);
}

/* For each point, by what share it is slower than at first. A time's is capped, so that one spike cannot
 * carry a stretch. */
static double *shortfalls_of(const struct track *speed, double first_value)
{
    double *shortfalls = g_new(double, speed->points->len);
    for (guint i = 0; i < speed->points->len; i++) {
        double ratio = track_at(speed, i).value / first_value;
        shortfalls[i] = is_rate(speed) ? 1 - ratio : fmin(ratio - 1, 2 * LEAST_TAIL_RISE);
    }
    return shortfalls;
}

/* From the differences of neighbouring blocks, which a slow change leaves alone; scaled to a single point. */
static double noise_in_blocks(const double *values, guint count, guint block_length)
{
    guint step_count = count / block_length - 1;
    g_autofree double *steps = g_new0(double, step_count);
    for (guint i = 0; i < step_count * block_length; i++)
        steps[i / block_length] += values[i + block_length] - values[i];
    return order_deviation(steps, step_count) / sqrt(2.0 * block_length);
}

/* Neighbours that share a slow frame are alike, so their own differences understate the noise. */
static double noise_of(const double *values, guint count)
{
    return fmax(noise_in_blocks(values, count, 1),
                noise_in_blocks(values, count, MAX(count / NOISE_BLOCKS, 1)));
}

struct stretch {
    guint first;
    guint count;
    double excess; /* the sum of its shortfalls beyond the limit */
};

/* The stretch with the greatest excess, by Kadane's algorithm. */
static struct stretch worst_stretch(const double *shortfalls, guint count, double limit)
{
    struct stretch worst = {0};
    struct stretch current = {0};
    for (guint i = 0; i < count; i++) {
        if (current.excess <= 0)
            current = (struct stretch){.first = i};
        current.count++;
        current.excess += shortfalls[i] - limit;
        if (current.excess > worst.excess)
            worst = current;
    }
    return worst;
}

static bool stands_out(struct stretch stretch, double limit, double noise, guint point_count)
{
    if (stretch.count < fmax(FEWEST_SLOW_POINTS, LEAST_SLOW_SHARE * point_count))
        return false;
    double mean_shortfall = limit + stretch.excess / stretch.count;
    double first_count = FIRST_SHARE * point_count;
    return mean_shortfall >= LEAST_STANDARD_ERRORS * noise * sqrt(1.0 / stretch.count + 1 / first_count);
}

static struct interval first_interval(struct interval whole)
{
    return (struct interval){whole.from_s, whole.from_s + fmin(FIRST_S, FIRST_SHARE * interval_s(whole))};
}

static struct interval interval_of(const struct track *speed, struct stretch stretch)
{
    return (struct interval){track_at(speed, stretch.first).time_s,
                             track_at(speed, stretch.first + stretch.count - 1).time_s};
}

static struct endurance judge_track(const struct track *speed)
{
    struct endurance endurance = {.speed = speed, .whole = track_interval(speed)};
    endurance.first_value = track_quantile(speed, first_interval(endurance.whole), 0.5);
    guint count = speed->points->len;
    if (count < FEWEST_POINTS || !(endurance.first_value > 0))
        return endurance;
    g_autofree double *shortfalls = shortfalls_of(speed, endurance.first_value);
    double noise = noise_of(shortfalls, count);
    double limit = is_rate(speed) ? LEAST_RATE_FALL : LEAST_TAIL_RISE;
    struct stretch fall = worst_stretch(shortfalls, count, limit);
    struct stretch dip = worst_stretch(shortfalls, count, LEAST_DIP);
    bool lasts = fall.first + fall.count >= (1 - END_SHARE) * count;

    endurance.finding = ENDURANCE_HELD;
    if (lasts && stands_out(fall, limit, noise, count)) {
        endurance.finding = is_rate(speed) ? ENDURANCE_FELL : ENDURANCE_TAIL_GREW;
        endurance.slow = interval_of(speed, fall);
        struct interval later_half = interval_part(endurance.slow, 0.5, 1);
        endurance.slow_value =
            is_rate(speed) ? track_mean(speed, later_half) : track_quantile(speed, later_half, 0.5);
    } else if (is_rate(speed) && stands_out(dip, LEAST_DIP, noise, count)) {
        endurance.finding = ENDURANCE_DIPPED;
        endurance.slow = interval_of(speed, dip);
        endurance.slow_value = track_mean(speed, endurance.slow);
    }
    return endurance;
}

static bool is_worse(const struct endurance *one, const struct endurance *other)
{
    static const int gravity[] = {[ENDURANCE_UNKNOWN] = 0,
                                  [ENDURANCE_HELD] = 1,
                                  [ENDURANCE_TAIL_GREW] = 2,
                                  [ENDURANCE_DIPPED] = 3,
                                  [ENDURANCE_FELL] = 4};
    if (one->finding != other->finding)
        return gravity[one->finding] > gravity[other->finding];
    if (one->finding == ENDURANCE_FELL)
        return one->slow_value / one->first_value < other->slow_value / other->first_value;
    return one->finding == ENDURANCE_HELD && is_rate(one->speed) && !is_rate(other->speed);
}

static void find_fallen_clock(struct endurance *endurance, const struct course *course)
{
    double least_ratio = 1 - LEAST_CLOCK_FALL;
    for (guint i = 0; i < course->tracks->len; i++) {
        const struct track *clock = course->tracks->pdata[i];
        double first_hz = track_quantile(clock, first_interval(endurance->whole), 0.5);
        double slow_hz = track_mean(clock, interval_part(endurance->slow, 0.5, 1));
        if (!text_equal(clock->kind, KIND_CLOCK) || !(slow_hz / first_hz < least_ratio))
            continue;
        least_ratio = slow_hz / first_hz;
        endurance->clock = clock;
        endurance->first_hz = first_hz;
        endurance->slow_hz = slow_hz;
    }
}

static double over_current_per_s_in(const struct course *course, struct interval interval)
{
    double per_s = 0;
    for (guint i = 0; i < course->tracks->len; i++) {
        const struct track *counter = course->tracks->pdata[i];
        g_autoptr(GArray) counts = track_points_in(counter, interval);
        if (text_equal(counter->kind, KIND_OVER_CURRENT))
            per_s += fmax(line_through(counts).slope_per_s, 0);
    }
    return per_s;
}

/* What held the board back at first too explains no fall. */
static bool limit_set_in(const struct course *course, const char *sensor, const struct endurance *endurance)
{
    const struct track *limit = course_track(course, KIND_LIMIT, sensor);
    return track_mean(limit, endurance->slow) -
               fmax(track_mean(limit, first_interval(endurance->whole)), 0) >=
           LEAST_LIMITED_SHARE;
}

static enum slowdown_cause cause_of(const struct endurance *endurance, const struct course *course,
                                    const struct heat *heat)
{
    struct interval slow = endurance->slow;
    bool is_at_trip = track_quantile(heat->temperature, slow, 0.9) >= heat->trip_c - NEAR_TRIP_C;
    bool is_held_lower = endurance->clock && track_mean(course_track(course, KIND_LIMIT, SENSOR_HEAT),
                                                        slow) >= LEAST_LIMITED_SHARE;
    if (is_at_trip || is_held_lower || limit_set_in(course, SENSOR_HEAT, endurance))
        return SLOWDOWN_HEAT;
    if (limit_set_in(course, SENSOR_POWER_LIMIT, endurance))
        return SLOWDOWN_POWER_LIMIT;
    if (over_current_per_s_in(course, slow) -
            over_current_per_s_in(course, first_interval(endurance->whole)) >=
        LEAST_EVENTS_PER_S)
        return SLOWDOWN_OVER_CURRENT;
    if (track_quantile(course_track(course, KIND_MEMORY, SENSOR_AVAILABLE), slow, 0.5) < SCARCE_MEMORY_BYTES)
        return SLOWDOWN_MEMORY;
    return endurance->clock ? SLOWDOWN_CLOCK : SLOWDOWN_UNSEEN;
}

struct endurance endurance_of(const struct course *course, const struct heat *heat)
{
    struct endurance worst = {ENDURANCE_UNKNOWN};
    for (guint i = 0; i < course->tracks->len; i++) {
        const struct track *track = course->tracks->pdata[i];
        if (!is_rate(track) && !text_equal(track->kind, KIND_P99))
            continue;
        struct endurance endurance = judge_track(track);
        if (!worst.speed || is_worse(&endurance, &worst))
            worst = endurance;
    }
    if (worst.finding > ENDURANCE_HELD) {
        find_fallen_clock(&worst, course);
        worst.cause = cause_of(&worst, course, heat);
    }
    return worst;
}

/* Since a log's last reboot or gap, and without the first fifth, in which a program loads what it needs. */
static struct interval memory_interval(const struct course *course, const struct track *used)
{
    const struct track *breaks = course_track(course, KIND_LOG, SENSOR_BREAK);
    struct interval unbroken = track_interval(used);
    if (breaks)
        unbroken.from_s = fmin(track_last(breaks).time_s, unbroken.until_s);
    return interval_part(unbroken, 0.2, 1);
}

struct memory_growth memory_growth_of(const struct course *course)
{
    const struct memory_growth none = {NAN, NAN};
    const struct track *used = course_track(course, KIND_MEMORY, SENSOR_USED);
    if (!used || used->points->len < FEWEST_POINTS)
        return none;
    struct interval judged = memory_interval(course, used);
    /* The low points of each part, since a garbage collector makes a saw of the rest. */
    double floors_bytes[MEMORY_PARTS];
    for (int part = 0; part < MEMORY_PARTS; part++)
        floors_bytes[part] = track_quantile(
            used, interval_part(judged, (double)part / MEMORY_PARTS, (part + 1.0) / MEMORY_PARTS), 0.25);
    double growth_bytes = floors_bytes[MEMORY_PARTS - 1] - floors_bytes[0];
    double mean_step_bytes = growth_bytes / (MEMORY_PARTS - 1);
    if (!(growth_bytes >= fmax(LEAST_GROWTH_BYTES, LEAST_GROWTH_SHARE * floors_bytes[0])))
        return none;
    for (int part = 1; part < MEMORY_PARTS; part++)
        if (!(floors_bytes[part] - floors_bytes[part - 1] >= LEAST_SHARE_IN_EACH_PART * mean_step_bytes))
            return none;
    const struct track *available = course_track(course, KIND_MEMORY, SENSOR_AVAILABLE);
    double bytes_per_s = mean_step_bytes / (interval_s(judged) / MEMORY_PARTS);
    return (struct memory_growth){bytes_per_s, available ? track_last(available).value / bytes_per_s : NAN};
}
