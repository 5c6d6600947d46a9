#include "analysis/endurance.h"

#include "stats/order.h"
#include "util/text.h"

#include <math.h>

enum {
    FEWEST_POINTS = 12,
    FEWEST_SLOW_POINTS = 3,
    NOISE_BLOCKS = 40
};

/* The speed at first is that of the first minute, or of this share of a short soak. */
#define FIRST_S 60.0
#define FIRST_SHARE 0.15
#define LEAST_RATE_FALL 0.03
/* A time that a program prints stands for its rate. Beside a rate, a tail is noisier. */
#define LEAST_TIME_RISE 0.05
#define LEAST_TAIL_RISE 0.1
#define MOST_TIME_SHORTFALL 0.4
/* A dip that ends by itself must be this deep, or else this long a share of the soak. */
#define LEAST_DIP 0.1
#define LONG_DIP_SHARE 0.2
#define LEAST_SLOW_SHARE 0.005
/* It is the worst of all stretches that is judged, and the noise is itself an estimate. */
#define LEAST_STANDARD_ERRORS 6.0
/* A slow stretch has not ended if what follows is this share of the soak, or of the stretch. */
#define END_SHARE 0.05
#define RECOVERY_SHARE 0.25

#define LEAST_LIMITED_SHARE 0.05
#define NEAR_TRIP_C 2.0
#define LEAST_CLOCK_FALL 0.03
/* Each event costs about a millisecond, so fewer explain no fall. */
#define LEAST_EVENTS_PER_S 30.0
#define SCARCE_MEMORY_BYTES (100.0 * MIB)

static bool is_rate(const struct track *speed)
{
    return text_equal(speed->kind, KIND_RATE);
}

/* By what share `value` is slower than `other`. */
static double slower_share(const struct track *speed, double value, double other)
{
    return is_rate(speed) ? 1 - value / other : value / other - 1;
}

/* For each point, by what share it is slower than at first. A time's is capped, so that one spike cannot
 * carry a stretch. */
static double *shortfalls_of(const struct track *speed, double first_value)
{
    double *shortfalls = g_new(double, speed->points->len);
    for (guint i = 0; i < speed->points->len; i++) {
        double shortfall = slower_share(speed, track_at(speed, i).value, first_value);
        shortfalls[i] = is_rate(speed) ? shortfall : fmin(shortfall, MOST_TIME_SHORTFALL);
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

static bool stands_out(struct stretch stretch, double limit, double noise, const struct endurance *endurance)
{
    guint point_count = endurance->speed->points->len;
    if (stretch.count < fmax(FEWEST_SLOW_POINTS, LEAST_SLOW_SHARE * point_count))
        return false;
    double mean_shortfall = limit + stretch.excess / stretch.count;
    /* The speed at first is a median, which is as sure as the mean of 2/π as many points. */
    double first_count = 2 / G_PI * point_count * interval_s(endurance->first) / interval_s(endurance->whole);
    return mean_shortfall >= LEAST_STANDARD_ERRORS * noise * sqrt(1.0 / stretch.count + 1 / first_count);
}

static struct interval interval_of(const struct track *speed, struct stretch stretch)
{
    return (struct interval){track_at(speed, stretch.first).time_s,
                             track_at(speed, stretch.first + stretch.count - 1).time_s};
}

static struct interval block_at(struct interval whole, int block)
{
    return interval_part(whole, (double)block / NOISE_BLOCKS, (block + 1.0) / NOISE_BLOCKS);
}

/*
 * What the speed at first goes by. It begins once the program has warmed up, which is when it nears its good
 * speed, and lasts a minute, or only a block if the speed was already falling then. `clear_share` stands out
 * from a block's noise.
 */
static struct interval first_interval(const struct track *speed, double clear_share)
{
    struct interval whole = track_interval(speed);
    double good_value = track_quantile(speed, whole, is_rate(speed) ? 0.75 : 0.25);
    int block = 0;
    while (block < NOISE_BLOCKS - 1 &&
           slower_share(speed, track_quantile(speed, block_at(whole, block), 0.5), good_value) > clear_share)
        block++;
    struct interval first_block = block_at(whole, block);
    struct interval minute = {first_block.from_s,
                              first_block.from_s + fmin(FIRST_S, FIRST_SHARE * interval_s(whole))};
    g_autoptr(GArray) points = track_points_in(speed, first_block);
    bool is_falling = slower_share(speed, track_quantile(speed, minute, 0.5),
                                   track_quantile(speed, first_block, 0.5)) > clear_share;
    return is_falling && points->len >= FEWEST_SLOW_POINTS ? first_block : minute;
}

/* Sets the finding, and the slow stretch if there is one. */
static void find_slow_stretch(struct endurance *endurance, double limit, bool counts_dips)
{
    const struct track *speed = endurance->speed;
    guint count = speed->points->len;
    g_autofree double *shortfalls = shortfalls_of(speed, endurance->first_value);
    double noise = noise_of(shortfalls, count);
    /* Warming up is no dip, and its end may reach into the first interval. */
    double warm_s = interval_part(endurance->first, 0.5, 1).from_s;
    for (guint i = 0; i < count && track_at(speed, i).time_s < warm_s; i++)
        shortfalls[i] = 0;
    struct stretch fall = worst_stretch(shortfalls, count, limit);
    struct stretch dip = worst_stretch(shortfalls, count, LEAST_DIP);
    bool has_fall = stands_out(fall, limit, noise, endurance);
    bool lasts = count - (fall.first + fall.count) <= fmax(END_SHARE * count, RECOVERY_SHARE * fall.count);
    if (has_fall && fall.count >= LONG_DIP_SHARE * count)
        dip = fall;
    else if (!stands_out(dip, LEAST_DIP, noise, endurance))
        dip.count = 0;

    endurance->finding = ENDURANCE_HELD;
    if (has_fall && lasts) {
        endurance->finding = counts_dips ? ENDURANCE_FELL : ENDURANCE_TAIL_GREW;
        endurance->slow = interval_of(speed, fall);
    } else if (counts_dips && dip.count) {
        endurance->finding = ENDURANCE_DIPPED;
        endurance->slow = interval_of(speed, dip);
    }
}

/* `is_tail` says that it is the p99 of frames whose rate is known too. */
static struct endurance judge_track(const struct track *speed, bool is_tail)
{
    struct endurance endurance = {.speed = speed, .whole = track_interval(speed)};
    guint count = speed->points->len;
    double top_value = track_quantile(speed, endurance.whole, is_rate(speed) ? 0.99 : 0.5);
    if (count < FEWEST_POINTS || !(top_value > 0))
        return endurance;
    double time_limit = is_tail ? LEAST_TAIL_RISE : LEAST_TIME_RISE;
    double limit = is_rate(speed) ? LEAST_RATE_FALL : time_limit;
    g_autofree double *rough_shortfalls = shortfalls_of(speed, top_value);
    double noise = noise_of(rough_shortfalls, count);
    double block_noise = noise / sqrt(fmax((double)count / NOISE_BLOCKS, 1));
    endurance.first = first_interval(speed, limit + noise + LEAST_STANDARD_ERRORS * block_noise);
    endurance.first_value = track_quantile(speed, endurance.first, 0.5);
    if (!(endurance.first_value > 0))
        return endurance;
    find_slow_stretch(&endurance, limit, !is_tail);
    struct interval judged =
        endurance.finding == ENDURANCE_DIPPED ? endurance.slow : interval_part(endurance.slow, 0.5, 1);
    endurance.slow_value = is_rate(speed) ? track_mean(speed, judged) : track_quantile(speed, judged, 0.5);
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
        return slower_share(one->speed, one->slow_value, one->first_value) >
               slower_share(other->speed, other->slow_value, other->first_value);
    return one->finding == ENDURANCE_HELD && is_rate(one->speed) && !is_rate(other->speed);
}

static void find_fallen_clock(struct endurance *endurance, const struct course *course)
{
    double least_ratio = 1 - LEAST_CLOCK_FALL;
    for (guint i = 0; i < course->tracks->len; i++) {
        const struct track *clock = course->tracks->pdata[i];
        if (!text_equal(clock->kind, KIND_CLOCK))
            continue;
        double first_hz = track_quantile(clock, endurance->first, 0.5);
        double slow_hz = track_mean(clock, interval_part(endurance->slow, 0.5, 1));
        if (!(slow_hz / first_hz < least_ratio))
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
        if (!text_equal(counter->kind, KIND_OVER_CURRENT))
            continue;
        g_autoptr(GArray) counts = track_points_in(counter, interval);
        per_s += fmax(line_through(counts).slope_per_s, 0);
    }
    return per_s;
}

/* What held the board back at first too explains no fall. */
static bool limit_set_in(const struct course *course, const char *sensor, const struct endurance *endurance)
{
    const struct track *limit = course_track(course, KIND_LIMIT, sensor);
    return track_mean(limit, endurance->slow) - fmax(track_mean(limit, endurance->first), 0) >=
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
    if (over_current_per_s_in(course, slow) - over_current_per_s_in(course, endurance->first) >=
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
        struct endurance endurance =
            judge_track(track, !is_rate(track) && course_track(course, KIND_RATE, track->sensor));
        if (!worst.speed || is_worse(&endurance, &worst))
            worst = endurance;
    }
    if (worst.finding > ENDURANCE_HELD) {
        find_fallen_clock(&worst, course);
        worst.cause = cause_of(&worst, course, heat);
    }
    return worst;
}
