#include "analysis/segmentation.h"

#include <math.h>

/* A drift has two ends to choose, and so fits noise a little better than a step. */
#define DRIFT_PENALTIES 1.25
/* One step of several can look small until the others are found, so this much earns a closer look. */
#define CLOSER_LOOK_PENALTIES 0.5

enum {
    FEWEST_DRIFT_RUNS = 6,
    MOST_RAMP_ENDS = 150
};

/* The values from `start` up to, and without, `end`. */
struct segment {
    const double *values;
    guint start;
    guint end;
};

struct fit {
    struct shift shift;
    double gain; /* the squared error that it removes */
};

static double mean_of(struct segment segment)
{
    double sum = 0;
    for (guint i = segment.start; i < segment.end; i++)
        sum += segment.values[i];
    return sum / (segment.end - segment.start);
}

/*
 * Entry i is the sum, over the segment's values from its i-th on, of each one's distance from the mean times
 * 1, 2, 3 and so on. A ramp is the difference of two such slopes, so fitting one takes one subtraction.
 */
static double *slope_products(struct segment segment)
{
    guint count = segment.end - segment.start;
    double mean = mean_of(segment);
    double *products = g_new0(double, count + 1);
    double tail_sum = 0;
    for (guint i = count; i > 0; i--) {
        tail_sum += segment.values[segment.start + i - 1] - mean;
        products[i - 1] = products[i] + tail_sum;
    }
    return products;
}

/* Regresses the segment on a shape that is 0 up to place `from`, rises by 1 a run until `to`, and stays. */
static struct fit fit_ramp(struct segment segment, const double *products, guint from, guint to)
{
    guint count = segment.end - segment.start;
    double height = to - from;
    double runs_after = count - 1 - to;
    double shape_sum = height * (height + 1) / 2 + height * runs_after;
    double shape_squares = height * (height + 1) * (2 * height + 1) / 6 + height * height * runs_after;
    double shape_variation = shape_squares - shape_sum * shape_sum / count;

    double product = products[from + 1] - products[to + 1];
    double slope = product / shape_variation;
    struct shift shift = {SHIFT_DRIFT, segment.start + from, segment.start + to, slope * height};
    return (struct fit){shift, product * product / shape_variation};
}

/* A step is a ramp that is one run long. */
static struct fit best_step(struct segment segment, const double *products)
{
    struct fit best = {0};
    for (guint to = 1; to < segment.end - segment.start; to++) {
        struct fit fit = fit_ramp(segment, products, to - 1, to);
        if (fit.gain > best.gain)
            best = fit;
    }
    best.shift.kind = SHIFT_STEP;
    best.shift.first = best.shift.last;
    return best;
}

static struct fit best_drift(struct segment segment, const double *products)
{
    guint count = segment.end - segment.start;
    /* Every pair of ends is tried, so a long history tries only some of its runs as ends. */
    guint stride = count / MOST_RAMP_ENDS + 1;
    struct fit best = {0};
    for (guint from = 0; from < count; from += stride) {
        for (guint runs_after = 0; from + FEWEST_DRIFT_RUNS + runs_after <= count; runs_after += stride) {
            struct fit fit = fit_ramp(segment, products, from, count - 1 - runs_after);
            if (fit.gain > best.gain)
                best = fit;
        }
    }
    return best;
}

/* Appends steps, one drift or nothing, whichever gains most after its penalties, and returns that net gain.
 */
static double split(struct segment segment, double penalty, GArray *shifts)
{
    g_autofree double *products = slope_products(segment);
    struct fit step = best_step(segment, products);
    if (!(step.gain > CLOSER_LOOK_PENALTIES * penalty))
        return 0;

    guint count_before = shifts->len;
    struct segment left = {segment.values, segment.start, step.shift.first};
    struct segment right = {segment.values, step.shift.first, segment.end};
    double gain_by_steps = step.gain - penalty;
    gain_by_steps += split(left, penalty, shifts);
    g_array_append_val(shifts, step.shift);
    gain_by_steps += split(right, penalty, shifts);

    struct fit drift = best_drift(segment, products);
    double gain_by_drift = drift.gain - DRIFT_PENALTIES * penalty;
    if (gain_by_steps > 0 && gain_by_steps >= gain_by_drift)
        return gain_by_steps;

    g_array_set_size(shifts, count_before);
    if (gain_by_drift > 0)
        g_array_append_val(shifts, drift.shift);
    return fmax(gain_by_drift, 0);
}

/* A step was sized against its whole segment. The level stretches on either side are the fair measure. */
static void resize_steps(const double *values, guint count, GArray *shifts)
{
    for (guint i = 0; i < shifts->len; i++) {
        struct shift *shift = &g_array_index(shifts, struct shift, i);
        if (shift->kind != SHIFT_STEP)
            continue;
        guint start = i > 0 ? g_array_index(shifts, struct shift, i - 1).last : 0;
        guint end = i + 1 < shifts->len ? g_array_index(shifts, struct shift, i + 1).first : count;
        struct segment before = {values, start, shift->first};
        struct segment after = {values, shift->first, MAX(end, shift->first + 1)};
        shift->log_slowdown = mean_of(after) - mean_of(before);
    }
}

void segmentation_find(const double *values, guint count, double penalty, GArray *shifts)
{
    split((struct segment){values, 0, count}, penalty, shifts);
    resize_steps(values, count, shifts);
}
