#include "program/wait_loop.h"

#include "program/rhythm.h"
#include "stats/order.h"

#include <math.h>

/* Two kinds keep the same pace if their counts over the same time differ by no more than this share, and two.
 */
#define SAME_PACE_SHARE 0.005
#define SAME_PERIOD_SHARE 0.05
/* Waits that come more often than the loop's are a part of its frames if they own less of the time than this.
 */
#define MOST_INNER_SHARE 0.4
/* The same for one kind that comes a varying number of times. It may be the frame, and the loop's wait an
 * extra. */
#define MOST_VARYING_SHARE 0.1
/* A turn with this many times the usual time and launches holds frames that the marker missed. */
#define HOLE_TURNS 1.75
#define MOST_MISSED_SHARE 0.02
/* A kind that comes less often may mark the real frames, unless it is as rare as housekeeping is. */
#define HOUSEKEEPING_TURNS 200
/* A loop before or after this one is a rival if it lasts this share as long. */
#define RIVAL_SHARE 0.5
/* If this share of the loop's own time or launches follows it, the loop was only start-up. */
#define MOST_SHARE_AFTER 0.25

enum {
    FEWEST_OUTER_TURNS = 3,
    START_UP_TURNS = 2
};

static guint count_of(const struct wait_kind *kind)
{
    return kind->ends_ns->len;
}

static double span_ns(const struct wait_kind *kind)
{
    return wait_kind_last_ns(kind) - wait_kind_first_ns(kind);
}

static struct wait_kind *owner_of_most_time(const GPtrArray *kinds)
{
    struct wait_kind *owner = NULL;
    for (guint i = 0; i < kinds->len; i++) {
        struct wait_kind *kind = kinds->pdata[i];
        if (count_of(kind) >= FEWEST_LOOP_TURNS && (!owner || kind->owned_ns > owner->owned_ns))
            owner = kind;
    }
    return owner;
}

static bool are_near(guint count, guint other_count)
{
    return fabs((double)count - other_count) <= 2 + SAME_PACE_SHARE * MAX(count, other_count);
}

/* Over the time that both last. */
static bool keeps_pace_with(const struct wait_kind *kind, const struct wait_kind *other)
{
    guint count = wait_kind_count_during(kind, other);
    return count >= FEWEST_OUTER_TURNS && are_near(count, wait_kind_count_during(other, kind));
}

/* A kind's signature may change on the way, as when a library takes another kernel for a longer input. */
static const struct wait_kind *longest_lasting_like(const GPtrArray *kinds, const struct wait_kind *owner)
{
    const struct wait_kind *longest = owner;
    for (guint i = 0; i < kinds->len; i++) {
        const struct wait_kind *kind = kinds->pdata[i];
        bool lasts_longer =
            count_of(kind) > count_of(longest) && !are_near(count_of(kind), count_of(longest));
        if (lasts_longer && kind->process_id == owner->process_id && keeps_pace_with(kind, owner))
            longest = kind;
    }
    return longest;
}

static void add_candidate(struct wait_loop *loop, double period_ns, guint count)
{
    for (guint i = 0; i < loop->candidate_count; i++)
        if (fabs(loop->candidates[i].period_ns / period_ns - 1) < SAME_PERIOD_SHARE)
            return;
    if (loop->candidate_count < MOST_LOOP_CANDIDATES)
        loop->candidates[loop->candidate_count++] = (struct loop_candidate){period_ns, count};
}

static void add_rival(struct wait_loop *loop, const struct wait_kind *kind)
{
    loop->finding = LOOP_IS_ONE_OF_SEVERAL;
    if (loop->candidate_count < MOST_LOOP_CANDIDATES)
        add_candidate(loop, span_ns(kind) / (count_of(kind) - 1), count_of(kind));
}

/* Whether the marker's loop may be an inner loop of this kind's frames, or one that runs beside them. */
static bool is_outer(const struct wait_kind *kind, const struct wait_kind *marker)
{
    if (count_of(kind) < FEWEST_OUTER_TURNS || keeps_pace_with(kind, marker))
        return false;
    guint turns_during = wait_kind_count_during(marker, kind);
    bool goes_on_beside = turns_during >= count_of(marker) / 4;
    double turns_each = (double)turns_during / (count_of(kind) - 1);
    return goes_on_beside && turns_each > 1 && turns_each < HOUSEKEEPING_TURNS;
}

/* Whether it is a loop of its own: in another process, or before or after the marker's. */
static bool is_separate(const struct wait_kind *kind, const struct wait_kind *marker, double loop_ns)
{
    if (count_of(kind) < FEWEST_LOOP_TURNS || kind->owned_ns < RIVAL_SHARE * loop_ns)
        return false;
    bool is_at_another_time = wait_kind_count_during(kind, marker) < count_of(kind) / 2;
    return is_at_another_time || kind->process_id != marker->process_id;
}

static bool is_inner(const struct wait_kind *kind, const struct wait_kind *marker)
{
    return wait_kind_count_during(kind, marker) > count_of(marker) && !keeps_pace_with(kind, marker);
}

/* As a detector's wait may, in a program whose heavier classifier runs in only some of the frames. */
static bool may_be_the_frame(const struct wait_kind *inner, const struct wait_kind *marker, double loop_ns)
{
    guint count = wait_kind_count_during(inner, marker);
    guint turns = count_of(marker) - 1;
    guint times_a_turn = (count + turns / 2) / turns;
    if (times_a_turn >= 2 && are_near(count, times_a_turn * turns))
        return false;
    return count < 2 * turns || inner->owned_ns > MOST_VARYING_SHARE * loop_ns;
}

static double step_at(const GArray *values, guint turn)
{
    return g_array_index(values, double, turn + 1) - g_array_index(values, double, turn);
}

static double usual_launches(const struct wait_kind *marker)
{
    guint turns = count_of(marker) - 1;
    g_autofree double *launches = g_new(double, turns);
    for (guint turn = 0; turn < turns; turn++)
        launches[turn] = step_at(marker->launch_counts, turn);
    return order_median(launches, turns);
}

/* Whether frames went on without the marker, as when an empty scene leaves out their last kernel. */
static bool has_holes(const struct wait_kind *marker, double period_ns, double launches_a_turn)
{
    guint turns = count_of(marker) - 1;
    double missed_turns = 0;
    for (guint turn = START_UP_TURNS; turn < turns; turn++) {
        double turns_by_time = step_at(marker->ends_ns, turn) / period_ns;
        double turns_by_launches = step_at(marker->launch_counts, turn) / launches_a_turn;
        if (turns_by_time >= HOLE_TURNS && turns_by_launches >= HOLE_TURNS)
            missed_turns += turns_by_time - 1;
    }
    return missed_turns > 1 + MOST_MISSED_SHARE * turns;
}

static void find_rivals(struct wait_loop *loop, const GPtrArray *kinds, const struct wait_kind *marker,
                        double loop_ns)
{
    double inner_ns = 0;
    const struct wait_kind *largest_inner = NULL;
    for (guint i = 0; i < kinds->len; i++) {
        const struct wait_kind *kind = kinds->pdata[i];
        if (kind == marker)
            continue;
        if (is_outer(kind, marker) || is_separate(kind, marker, loop_ns))
            add_rival(loop, kind);
        if (!is_inner(kind, marker))
            continue;
        if (may_be_the_frame(kind, marker, loop_ns))
            add_rival(loop, kind);
        inner_ns += kind->owned_ns;
        if (!largest_inner || kind->owned_ns > largest_inner->owned_ns)
            largest_inner = kind;
    }
    if (largest_inner && inner_ns > MOST_INNER_SHARE * loop_ns)
        add_rival(loop, largest_inner);
}

/* A program that sets up its layers one by one and then computes once has a loop too, but no frames. */
static bool is_minor(const struct gpu_wait *waits, guint count, const struct wait_kind *marker,
                     double loop_ns)
{
    double waited_after_ns = 0;
    double longest_before_ns = 0;
    uint32_t launches_after = 0;
    /* The last frame goes on after its marker. */
    double end_ns = wait_kind_last_ns(marker) + loop_ns / count_of(marker);
    for (const struct gpu_wait *wait = waits; wait < waits + count; wait++) {
        double waited_ns = (double)(wait->end_ns - wait->start_ns);
        if ((double)wait->end_ns < wait_kind_first_ns(marker))
            longest_before_ns = fmax(longest_before_ns, waited_ns);
        if ((double)wait->end_ns <= end_ns)
            continue;
        waited_after_ns += waited_ns;
        if (wait->process_id == marker->process_id)
            launches_after = wait->launch_count - marker->last_launch_count;
    }
    uint32_t own_launches = marker->last_launch_count - marker->first_launch_count;
    return longest_before_ns > loop_ns || waited_after_ns > MOST_SHARE_AFTER * loop_ns ||
           launches_after > MOST_SHARE_AFTER * own_launches;
}

struct wait_loop wait_loop_find(const struct gpu_wait *waits, guint count)
{
    g_autoptr(GPtrArray) kinds = wait_kinds_of(waits, count);
    const struct wait_kind *owner = owner_of_most_time(kinds);
    if (!owner)
        return (struct wait_loop){LOOP_NONE};
    const struct wait_kind *marker = longest_lasting_like(kinds, owner);
    struct rhythm rhythm = rhythm_of(marker->ends_ns, marker->has_several_threads);
    guint turns = count_of(marker) - 1;
    struct wait_loop loop = {.finding = LOOP_FOUND,
                             .signature = marker->signature,
                             .process_id = marker->process_id,
                             .has_several_threads = marker->has_several_threads,
                             .launches_a_turn = usual_launches(marker),
                             .first_ns = (int64_t)wait_kind_first_ns(marker)};
    add_candidate(&loop, rhythm.period_ns, count_of(marker));
    double loop_ns = rhythm.period_ns * turns;
    if (!rhythm.is_even || has_holes(marker, rhythm.period_ns, loop.launches_a_turn))
        loop.finding = LOOP_IS_UNEVEN;
    if (rhythm.pattern_length) {
        loop.finding = LOOP_IS_ONE_OF_SEVERAL;
        add_candidate(&loop, rhythm.pattern_period_ns, count_of(marker) / rhythm.pattern_length);
    }
    find_rivals(&loop, kinds, marker, loop_ns);
    if (loop.finding == LOOP_FOUND && is_minor(waits, count, marker, loop_ns))
        loop.finding = LOOP_IS_MINOR;
    return loop;
}
