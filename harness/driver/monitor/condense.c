#include "monitor/condense.h"

#include "stats/moments.h"
#include "util/text.h"

#include <math.h>

static void add_if_known(struct moments *moments, double value)
{
    if (!isnan(value))
        moments_add(moments, value);
}

static double mean_of(const struct moments *moments)
{
    return moments->count ? moments->mean : NAN;
}

static bool channels_are_one(const struct channel *a, const struct channel *b)
{
    return text_equal(a->name, b->name) && text_equal(a->kind, b->kind);
}

/* A zone can come and go, so a channel is known by its names and not by its place. */
static GArray *mean_channels(const struct reading *readings, guint count)
{
    GArray *means = g_array_new(FALSE, FALSE, sizeof(struct channel));
    g_autoptr(GArray) sums = g_array_new(FALSE, TRUE, sizeof(struct moments));
    for (guint r = 0; r < count; r++) {
        for (guint c = 0; c < readings[r].channels->len; c++) {
            const struct channel *channel = &g_array_index(readings[r].channels, struct channel, c);
            guint place = 0;
            while (place < means->len &&
                   !channels_are_one(&g_array_index(means, struct channel, place), channel))
                place++;
            if (place == means->len) {
                g_array_append_vals(means, channel, 1);
                g_array_set_size(sums, means->len);
            }
            moments_add(&g_array_index(sums, struct moments, place), channel->value);
            g_array_index(means, struct channel, place).value =
                g_array_index(sums, struct moments, place).mean;
        }
    }
    return means;
}

struct reading readings_condense(const struct reading *readings, guint count)
{
    /* The time and the counters are the last one's. */
    struct reading whole = readings[count - 1];
    struct moments watts = {0};
    struct moments hz[DOMAIN_COUNT] = {0};
    for (const struct reading *reading = readings; reading < readings + count; reading++) {
        add_if_known(&watts, reading->total_w);
        for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
            add_if_known(&hz[domain], reading->hz[domain]);
        whole.dla_hz = fmax(whole.dla_hz, reading->dla_hz);
        whole.hottest_c = fmax(whole.hottest_c, reading->hottest_c);
        whole.held_back |= reading->held_back;
        if (reading->too_hot)
            whole.too_hot = reading->too_hot;
    }
    whole.total_w = mean_of(&watts);
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        whole.hz[domain] = mean_of(&hz[domain]);
    whole.channels = mean_channels(readings, count);
    return whole;
}
