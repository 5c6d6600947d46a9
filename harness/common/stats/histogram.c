/* Log-linear buckets, as in HdrHistogram: each doubling of the time is cut into the same number. */
#include "stats/histogram.h"

#include <glib.h>
#include <math.h>

enum {
    BUCKET_BITS = 10,
    DOUBLINGS = 40,
    BUCKET_COUNT = DOUBLINGS << BUCKET_BITS
};

static unsigned bucket_of(int64_t time_ns)
{
    int highest_bit = 63 - __builtin_clzll((uint64_t)time_ns | 1 << BUCKET_BITS);
    int shift = highest_bit - BUCKET_BITS;
    int64_t bucket = ((int64_t)shift << BUCKET_BITS) + (time_ns >> shift);
    return (unsigned)MIN(bucket, BUCKET_COUNT - 1);
}

static double middle_ns(const struct histogram *histogram, unsigned bucket)
{
    int shift = MAX((int)(bucket >> BUCKET_BITS) - 1, 0);
    int64_t start_ns = (int64_t)(bucket - ((unsigned)shift << BUCKET_BITS)) << shift;
    int64_t width_ns = INT64_C(1) << shift;
    int64_t time_ns = start_ns + width_ns / 2;
    return (double)CLAMP(time_ns, histogram->min_ns, histogram->max_ns);
}

void histogram_add(struct histogram *histogram, int64_t time_ns)
{
    if (!histogram->buckets) {
        histogram->buckets = g_new0(uint64_t, BUCKET_COUNT);
        histogram->min_ns = histogram->max_ns = time_ns;
    }
    histogram->buckets[bucket_of(time_ns)]++;
    histogram->count++;
    histogram->min_ns = MIN(histogram->min_ns, time_ns);
    histogram->max_ns = MAX(histogram->max_ns, time_ns);
}

void histogram_clear(struct histogram *histogram)
{
    g_free(histogram->buckets);
    *histogram = (struct histogram){0};
}

/* A walk up the buckets that can be taken up again for a higher rank. */
struct walk {
    unsigned bucket;
    uint64_t count_below;
};

static double walk_to_rank(const struct histogram *histogram, struct walk *walk, uint64_t rank)
{
    while (walk->bucket < BUCKET_COUNT - 1 && walk->count_below + histogram->buckets[walk->bucket] <= rank) {
        walk->count_below += histogram->buckets[walk->bucket];
        walk->bucket++;
    }
    return middle_ns(histogram, walk->bucket);
}

double histogram_ranked_ns(const struct histogram *histogram, uint64_t rank)
{
    return walk_to_rank(histogram, &(struct walk){0}, rank);
}

double histogram_quantile_ns(const struct histogram *histogram, double fraction)
{
    double place = fraction * (double)(histogram->count - 1);
    double below_ns = histogram_ranked_ns(histogram, (uint64_t)floor(place));
    double above_ns = histogram_ranked_ns(histogram, (uint64_t)ceil(place));
    return round(below_ns + (above_ns - below_ns) * (place - floor(place)));
}

void histogram_sample(const struct histogram *histogram, double *times_ns, unsigned count)
{
    struct walk walk = {0};
    for (unsigned i = 0; i < count; i++) {
        uint64_t rank = (uint64_t)((i + 0.5) * (double)histogram->count / count);
        times_ns[i] = walk_to_rank(histogram, &walk, rank);
    }
}
