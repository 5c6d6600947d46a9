/* Any number of times in a fixed amount of memory. What it gives back is within 0.05% of what went in. */
#pragma once

#include <stdint.h>

struct histogram {
    uint64_t count;
    int64_t min_ns;
    int64_t max_ns;
    uint64_t *buckets; /* NULL while it is empty */
};

/* A histogram starts as all zeroes. */
void histogram_add(struct histogram *histogram, int64_t time_ns);
void histogram_clear(struct histogram *histogram);

/* The time with this many below it. */
double histogram_ranked_ns(const struct histogram *histogram, uint64_t rank);

/* Interpolated between neighbours, as numpy does. The histogram must not be empty. */
double histogram_quantile_ns(const struct histogram *histogram, double fraction);

/* Fills an array with times at evenly spaced ranks, the shortest first. */
void histogram_sample(const struct histogram *histogram, double *times_ns, unsigned count);
