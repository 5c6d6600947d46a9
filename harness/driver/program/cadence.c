#include "program/cadence.h"

#include "util/clock.h"

#include <math.h>

/* A stall is this many usual gaps, where the usual gap is the 90th percentile. */
#define STALL_GAPS 3
#define USUAL_QUANTILE 0.9

/* A loaded machine holds any program up for 0.2 s. So a stall is also a quarter of the time, within these. */
#define LEAST_STALL_NS (250 * NS_PER_MS)
#define SURE_STALL_NS (500 * NS_PER_MS)

/* Between bursts, a program rests for at least a fifth of the time that it works. */
#define MOST_WORK_PER_PAUSE 5
/* Gaps that are all within this of the usual one are a timer's. */
#define EVEN_GAPS 1.2

enum {
    MOST_PAUSES = 4096,
    FEWEST_TIMES_FOR_A_FREEZE = 10
};

struct pause {
    int64_t start_ns;
    int64_t end_ns;
};

static int64_t length_ns(struct pause pause)
{
    return pause.end_ns - pause.start_ns;
}

static void add_gap(struct cadence *cadence, struct pause gap)
{
    cadence->longest_before_last_ns = cadence->gaps.max_ns;
    histogram_add(&cadence->gaps, length_ns(gap));
    if (length_ns(gap) < LEAST_STALL_NS / 2)
        return;
    if (!cadence->pauses)
        cadence->pauses = g_array_new(FALSE, FALSE, sizeof(struct pause));
    if (cadence->pauses->len < MOST_PAUSES)
        g_array_append_val(cadence->pauses, gap);
}

void cadence_add(struct cadence *cadence, int64_t at_ns)
{
    /* Two threads may report in another order than they ended in. */
    int64_t last_ns = MAX(cadence->last_ns, at_ns);
    if (cadence->count)
        add_gap(cadence, (struct pause){cadence->last_ns, last_ns});
    cadence->first_ns = cadence->count ? MIN(cadence->first_ns, at_ns) : at_ns;
    cadence->last_ns = last_ns;
    cadence->count++;
}

void cadence_clear(struct cadence *cadence)
{
    histogram_clear(&cadence->gaps);
    g_clear_pointer(&cadence->pauses, g_array_unref);
    *cadence = (struct cadence){0};
}

/* The longest is left out, or among a few a freeze would pass for usual. */
static double usual_ns(const struct histogram *times)
{
    uint64_t others = MAX(times->count - 1, 1);
    return histogram_ranked_ns(times, (uint64_t)(USUAL_QUANTILE * (double)(others - 1)));
}

double cadence_gap_of_a_timer_ns(double gap_ns)
{
    return fmin(gap_ns, (2 * gap_ns + SURE_STALL_NS) / STALL_GAPS);
}

static double usual_gap_ns(const struct cadence *cadence)
{
    double gap_ns = usual_ns(&cadence->gaps);
    bool is_even = (double)cadence->gaps.max_ns <= EVEN_GAPS * (double)cadence->gaps.min_ns;
    return is_even ? cadence_gap_of_a_timer_ns(gap_ns) : gap_ns;
}

static struct pause before_first(const struct cadence *cadence, struct due_time due)
{
    int64_t from_ns = due.from_ns ? MIN(due.from_ns, cadence->first_ns) : cadence->first_ns;
    return (struct pause){from_ns, cadence->first_ns};
}

static struct pause after_last(const struct cadence *cadence, struct due_time due)
{
    return (struct pause){cadence->last_ns, MAX(due.until_ns, cadence->last_ns)};
}

/* The stretches of work between pauses. One that the window cuts off is not whole. */
struct bursts {
    int pause_count;
    int64_t longest_ns;
    int64_t shortest_whole_ns;
    int64_t began_ns; /* of the one in hand */
};

static void end_burst(struct bursts *bursts, struct pause pause)
{
    int64_t burst_ns = pause.start_ns - bursts->began_ns;
    bursts->longest_ns = MAX(bursts->longest_ns, burst_ns);
    if (bursts->pause_count)
        bursts->shortest_whole_ns = MIN(bursts->shortest_whole_ns, burst_ns);
    bursts->pause_count++;
    bursts->began_ns = pause.end_ns;
}

static int64_t longest_silence_ns(const struct cadence *cadence, struct due_time due)
{
    bool last_gap_counts = !due.may_end_with_summary || due.until_ns || due.max_pause_ns;
    int64_t gap_ns = last_gap_counts ? cadence->gaps.max_ns : cadence->longest_before_last_ns;
    return MAX(gap_ns, MAX(length_ns(before_first(cadence, due)), length_ns(after_last(cadence, due))));
}

bool cadence_comes_in_bursts(const struct cadence *cadence, struct due_time due)
{
    int64_t longest_pause_ns = longest_silence_ns(cadence, due);
    struct pause lead = before_first(cadence, due);
    struct pause trail = after_last(cadence, due);
    struct bursts bursts = {.shortest_whole_ns = INT64_MAX / 4, .began_ns = lead.end_ns};
    /* The window cuts the pauses at its ends, so less of them will do. */
    if (length_ns(lead) >= longest_pause_ns / 3)
        end_burst(&bursts, lead);
    int whole_pauses = 0;
    for (guint i = 0; cadence->pauses && i < cadence->pauses->len; i++) {
        struct pause pause = g_array_index(cadence->pauses, struct pause, i);
        if (length_ns(pause) < longest_pause_ns / 2 ||
            (double)length_ns(pause) < EVEN_GAPS * histogram_quantile_ns(&cadence->gaps, 0.5))
            continue;
        end_burst(&bursts, pause);
        whole_pauses++;
    }
    bool has_all_pauses = !cadence->pauses || cadence->pauses->len < MOST_PAUSES;
    if (has_all_pauses && length_ns(trail) >= longest_pause_ns / 3)
        end_burst(&bursts, trail);
    else if (has_all_pauses)
        bursts.longest_ns = MAX(bursts.longest_ns, cadence->last_ns - bursts.began_ns);
    bool recur = whole_pauses >= 1 && bursts.pause_count >= 2;
    bool are_even = bursts.longest_ns <= 2 * bursts.shortest_whole_ns + longest_pause_ns / 2;
    return recur && are_even && bursts.longest_ns <= MOST_WORK_PER_PAUSE * longest_pause_ns;
}

bool cadence_is_too_long(int64_t silence_ns, double usual_gap_ns, int64_t watched_ns, struct due_time due)
{
    if (due.max_pause_ns)
        return silence_ns > due.max_pause_ns;
    int64_t least_ns = CLAMP(watched_ns / 4, LEAST_STALL_NS, SURE_STALL_NS);
    return silence_ns > least_ns && (double)silence_ns > STALL_GAPS * usual_gap_ns;
}

int64_t cadence_stall_ns(const struct cadence *cadence, struct due_time due)
{
    if (cadence->count < 2)
        return 0;
    struct pause lead = before_first(cadence, due);
    struct pause trail = after_last(cadence, due);
    int64_t longest_ns = longest_silence_ns(cadence, due);
    if (!cadence_is_too_long(longest_ns, usual_gap_ns(cadence), trail.end_ns - lead.start_ns, due))
        return 0;
    return !due.max_pause_ns && cadence_comes_in_bursts(cadence, due) ? 0 : longest_ns;
}

int64_t cadence_freeze_ns(const struct histogram *times, struct due_time due)
{
    bool is_frozen = times->count >= FEWEST_TIMES_FOR_A_FREEZE &&
                     cadence_is_too_long(times->max_ns, usual_ns(times), INT64_MAX, due);
    return is_frozen ? times->max_ns : 0;
}

bool cadence_starts_late(const struct cadence *cadence, int64_t siblings_first_ns)
{
    int64_t lead_ns = cadence->first_ns - siblings_first_ns;
    return lead_ns > SURE_STALL_NS && lead_ns > 3 * (cadence->last_ns - cadence->first_ns);
}

int64_t cadence_idle_ends_ns(const struct cadence *cadence, struct due_time due)
{
    if (cadence->count < 2)
        return 0;
    /* Less than a fiftieth of the time is more likely jetmark's own delay in opening or closing the window.
     */
    double span_ns = (double)(cadence->last_ns - cadence->first_ns);
    double least_ns = fmax(STALL_GAPS * usual_gap_ns(cadence), span_ns / 50);
    int64_t lead_ns = length_ns(before_first(cadence, due));
    int64_t trail_ns = length_ns(after_last(cadence, due));
    /* A first frame that is a little slow is start-up, unless the program pauses as long later on. */
    bool lead_is_a_pause = lead_ns <= cadence->gaps.max_ns || cadence_stall_ns(cadence, due) == lead_ns;
    int64_t idle_ns = (double)trail_ns > least_ns ? trail_ns : 0;
    if (lead_is_a_pause && (double)lead_ns > least_ns)
        idle_ns += lead_ns;
    return idle_ns;
}
