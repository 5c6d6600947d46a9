#include "program/rhythm.h"

#include "stats/order.h"

/* The 90th percentile of the gaps over their 10th. Two loops in two threads that look alike cut up each
 * other's gaps. */
#define MOST_SPREAD 2.5
#define MOST_SPREAD_AMONG_THREADS 1.5
/* The mean gap over the median. More means that the events come in bursts. */
#define MOST_MEAN_OVER_MEDIAN 1.3
/* How much longer or shorter than the others one gap of a pattern is, nine times in ten. */
#define PATTERN_CONTRAST 1.12
/* A gap of this many periods is a pause. */
#define PAUSE_PERIODS 2.0

enum {
    /* The longest gaps may be start-up or a stall, which the stall rules are there for. */
    EXCUSED_GAPS = 3,
    LONGEST_PATTERN = 32,
    FEWEST_PATTERN_TURNS = 8,
    FEWEST_RECURRING_PAUSES = 3,
    /* A pause that comes more seldom is housekeeping. */
    MOST_GAPS_BETWEEN_PAUSES = 200,
    /* Enough for any pattern, and few enough that looking takes no time. */
    MOST_GAPS_FOR_A_PATTERN = 1024
};

static bool is_even(const double *sorted_ns, guint count, bool has_several_threads)
{
    double spread = order_quantile(sorted_ns, count, 0.9) / order_quantile(sorted_ns, count, 0.1);
    if (!(spread <= (has_several_threads ? MOST_SPREAD_AMONG_THREADS : MOST_SPREAD)))
        return false;
    guint kept_count = count > 2 * EXCUSED_GAPS ? count - EXCUSED_GAPS : count;
    double sum_ns = 0;
    for (guint i = 0; i < kept_count; i++)
        sum_ns += sorted_ns[i];
    return sum_ns / kept_count <= MOST_MEAN_OVER_MEDIAN * order_quantile(sorted_ns, count, 0.5);
}

/* Whether every `length`th gap, from that one on, stands out from the rest. */
static bool place_stands_out(const double *gaps_ns, guint count, guint length, guint place)
{
    double own_ns[MOST_GAPS_FOR_A_PATTERN];
    double others_ns[MOST_GAPS_FOR_A_PATTERN];
    size_t own_count = 0;
    size_t other_count = 0;
    for (guint i = 0; i < count; i++) {
        if (i % length == place)
            own_ns[own_count++] = gaps_ns[i];
        else
            others_ns[other_count++] = gaps_ns[i];
    }
    order_sort(own_ns, own_count);
    order_sort(others_ns, other_count);
    bool is_longer = order_quantile(own_ns, own_count, 0.1) >
                     PATTERN_CONTRAST * order_quantile(others_ns, other_count, 0.7);
    bool is_shorter = PATTERN_CONTRAST * order_quantile(own_ns, own_count, 0.9) <
                      order_quantile(others_ns, other_count, 0.3);
    return is_longer || is_shorter;
}

static guint pattern_length(const double *gaps_ns, guint count)
{
    for (guint length = 2; length <= LONGEST_PATTERN && length * FEWEST_PATTERN_TURNS <= count; length++)
        for (guint place = 0; place < length; place++)
            if (place_stands_out(gaps_ns, count, length, place))
                return length;
    return 0;
}

/* For a longer pattern, as of a frame in many tiles: the count of gaps from one pause to the next if that
 * recurs, or 0. */
static guint gaps_between_pauses(const double *gaps_ns, guint count, double period_ns)
{
    guint counts_by_distance[MOST_GAPS_BETWEEN_PAUSES] = {0};
    guint last_pause = 0;
    for (guint i = 1; i < count; i++) {
        if (gaps_ns[i] < PAUSE_PERIODS * period_ns)
            continue;
        if (last_pause && i - last_pause < MOST_GAPS_BETWEEN_PAUSES)
            counts_by_distance[i - last_pause]++;
        last_pause = i;
    }
    for (guint distance = 2; distance < MOST_GAPS_BETWEEN_PAUSES; distance++) {
        guint recurrences = counts_by_distance[distance];
        if (recurrences >= FEWEST_RECURRING_PAUSES && recurrences * distance > count / 2)
            return distance;
    }
    return 0;
}

static double median_span_ns(const double *times_ns, guint count, guint length)
{
    g_autofree double *spans_ns = g_new(double, count - length);
    for (guint i = 0; i + length < count; i++)
        spans_ns[i] = times_ns[i + length] - times_ns[i];
    return order_median(spans_ns, count - length);
}

struct rhythm rhythm_of(const GArray *times_ns, bool has_several_threads)
{
    const double *times = &g_array_index(times_ns, double, 0);
    guint count = times_ns->len - 1;
    g_autofree double *gaps_ns = g_new(double, count);
    for (guint i = 0; i < count; i++)
        gaps_ns[i] = times[i + 1] - times[i];

    guint searched_count = MIN(count, MOST_GAPS_FOR_A_PATTERN);
    struct rhythm rhythm = {.pattern_length =
                                pattern_length(gaps_ns + (count - searched_count), searched_count)};
    if (!rhythm.pattern_length)
        rhythm.pattern_length = gaps_between_pauses(gaps_ns, count, median_span_ns(times, times_ns->len, 1));
    if (rhythm.pattern_length)
        rhythm.pattern_period_ns = median_span_ns(times, times_ns->len, rhythm.pattern_length);

    order_sort(gaps_ns, count);
    rhythm.period_ns = order_quantile(gaps_ns, count, 0.5);
    rhythm.is_even = is_even(gaps_ns, count, has_several_threads);
    return rhythm;
}
