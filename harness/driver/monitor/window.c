#include "monitor/window.h"

#include "stats/moments.h"
#include "stats/order.h"
#include "util/clock.h"

#include <math.h>

/* A CPU's frequency is counted over microseconds, and its driver itself allows for 115 MHz of error. */
static const double LOCKED_CLOCK_SLACK[DOMAIN_COUNT] = {
    [DOMAIN_GPU] = 0.03, [DOMAIN_EMC] = 0.03, [DOMAIN_CPU] = 0.1};
#define MOST_MISSED_SHARE 0.1
#define FEWEST_SAGGING_READINGS 3

static const struct reading *at(const GArray *readings, guint index)
{
    return &g_array_index(readings, struct reading, index);
}

static double median_hz(const GArray *readings, guint first, guint end, enum domain domain)
{
    g_autofree double *values = g_new(double, end - first);
    size_t count = 0;
    for (guint i = first; i < end; i++)
        if (!isnan(at(readings, i)->hz[domain]))
            values[count++] = at(readings, i)->hz[domain];
    return order_median(values, count);
}

struct window window_between(const GArray *readings, int64_t start_ns, int64_t end_ns)
{
    guint first = 0;
    while (first < readings->len && at(readings, first)->time_ns < start_ns)
        first++;
    guint end = first;
    struct moments watts = {0};
    double peak_w = NAN;
    int64_t last_ns = start_ns;
    int64_t longest_gap_ns = 0;
    for (; end < readings->len && at(readings, end)->time_ns <= end_ns; end++) {
        if (isnan(at(readings, end)->total_w))
            continue;
        moments_add(&watts, at(readings, end)->total_w);
        peak_w = fmax(peak_w, at(readings, end)->total_w);
        longest_gap_ns = MAX(longest_gap_ns, at(readings, end)->time_ns - last_ns);
        last_ns = at(readings, end)->time_ns;
    }
    guint before = MAX(first, 1) - 1;
    guint after = MIN(end, readings->len - 1);
    struct window observed = {
        .mean_w = watts.count ? watts.mean : NAN,
        .peak_w = peak_w,
        .power_readings = watts.count,
        .power_has_gaps = watts.count < (1 - MOST_MISSED_SHARE) * (end - first) ||
                          MAX(longest_gap_ns, end_ns - last_ns) > (end_ns - start_ns) / 2,
        .dla_hz = NAN,
        .hottest_c = NAN,
        .under_voltage = at(readings, after)->over_current.supply > at(readings, before)->over_current.supply,
        .over_current_per_s = over_current_per_s(
            at(readings, after)->over_current.limit - at(readings, before)->over_current.limit,
            (double)(at(readings, after)->time_ns - at(readings, before)->time_ns) / NS_PER_S)};
    guint held_count = 0;
    guint limited_count = 0;
    for (guint i = before; i <= after; i++) {
        observed.hottest_c = fmax(observed.hottest_c, at(readings, i)->hottest_c);
        observed.dla_hz = fmax(observed.dla_hz, at(readings, i)->dla_hz);
        held_count += at(readings, i)->held_back;
        limited_count += at(readings, i)->at_power_limit;
        observed.met_the_heat_guard |= at(readings, i)->too_hot != NULL;
    }
    observed.held_share = held_count > 1 ? (double)held_count / (after - before + 1) : 0;
    observed.held_back = 2 * held_count > after - before + 1;
    observed.at_power_limit = 2 * limited_count > after - before + 1;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        observed.hz[domain] = end > first ? median_hz(readings, first, end, domain)
                                          : median_hz(readings, before, after + 1, domain);
    return observed;
}

enum domain window_clock_off_target(const struct window *observed, const int64_t locked_hz[DOMAIN_COUNT])
{
    enum domain domain = 0;
    while (domain < DOMAIN_COUNT &&
           !(locked_hz[domain] &&
             fabs(observed->hz[domain] / (double)locked_hz[domain] - 1) > LOCKED_CLOCK_SLACK[domain]))
        domain++;
    return domain;
}

bool window_has_sag(const GArray *readings, int64_t start_ns, int64_t end_ns,
                    const int64_t locked_hz[DOMAIN_COUNT])
{
    int in_a_row = 0;
    for (guint i = 0; i < readings->len && in_a_row < FEWEST_SAGGING_READINGS; i++) {
        const struct reading *reading = at(readings, i);
        bool sags = false;
        /* A GPU that is powered off between frames reads 0. */
        for (enum domain domain = DOMAIN_GPU; domain <= DOMAIN_EMC; domain++)
            sags |= reading->hz[domain] > 0 &&
                    reading->hz[domain] < (1 - LOCKED_CLOCK_SLACK[domain]) * (double)locked_hz[domain];
        bool is_within = reading->time_ns >= start_ns && reading->time_ns <= end_ns;
        in_a_row = sags && is_within ? in_a_row + 1 : 0;
    }
    return in_a_row == FEWEST_SAGGING_READINGS;
}
