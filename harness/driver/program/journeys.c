#include "program/journeys.h"

/* A frame that has been under way for this many times the longest latency is not coming. */
#define PATIENCE 1.25

enum {
    /* A number must not come again within so many, and a frame must get through within so many. */
    KEPT_JOURNEYS = 16384,
    FEWEST_FOLLOWED = 2,
    /* A process that is stopped may leave the first range of a frame open. */
    FOLLOWED_PER_STRAY = 1000
};

/* The times of a stage's range; 0 until it has ended. */
struct visit {
    int64_t start_ns;
    int64_t end_ns;
};

struct journey {
    uint64_t number; /* the key of the table */
    struct visit first;
    struct visit last;
    bool holds_startup;
    bool had_a_stage_after_last;
};

struct journeys {
    guint last_place;
    int64_t deadline_ns;
    int64_t window_start_ns;
    int64_t window_end_ns;
    struct journey *ring; /* the latest, finished or not */
    uint64_t begun_count;
    GHashTable *by_number;
    int64_t first_exit_ns; /* when the last stage first ended; what began earlier waited for start-up */
    int64_t latest_exit_ns;
    /* Of the frames that left in the window. */
    struct histogram latencies;
    uint64_t missed_count;
    /* Of those that entered in it, and whose fate is known. */
    uint64_t entered_count;
    uint64_t dropped_count;
    /* What speaks against the numbers, in the window. */
    bool first_has_numbers;
    bool last_has_numbers;
    bool has_repeats;
    uint64_t stray_count; /* left under no number, or under one that never entered */
    uint64_t backward_count;
    uint64_t stage_after_last_count;
};

struct journeys *journeys_new(guint stage_count, int64_t deadline_ns)
{
    struct journeys *journeys = g_new(struct journeys, 1);
    *journeys = (struct journeys){.last_place = stage_count - 1,
                                  .deadline_ns = deadline_ns,
                                  .window_start_ns = FRAME_NEVER,
                                  .window_end_ns = FRAME_NEVER,
                                  .ring = g_new0(struct journey, KEPT_JOURNEYS),
                                  .by_number = g_hash_table_new(g_int64_hash, g_int64_equal),
                                  .first_exit_ns = FRAME_NEVER};
    return journeys;
}

void journeys_free(struct journeys *journeys)
{
    g_hash_table_unref(journeys->by_number);
    g_free(journeys->ring);
    histogram_clear(&journeys->latencies);
    g_free(journeys);
}

void journeys_set_window(struct journeys *journeys, int64_t start_ns, int64_t end_ns)
{
    journeys->window_start_ns = start_ns;
    journeys->window_end_ns = end_ns;
}

static bool is_in_window(const struct journeys *journeys, int64_t at_ns)
{
    return at_ns >= journeys->window_start_ns && at_ns <= journeys->window_end_ns;
}

/* Frames that entered after `known_until_ns` count neither way, or those that are quick would tilt the share.
 */
static void settle(struct journeys *journeys, const struct journey *journey, int64_t known_until_ns)
{
    int64_t entry_ns = journey->first.start_ns;
    if (!entry_ns && is_in_window(journeys, journey->last.end_ns))
        journeys->stray_count++;
    if (!is_in_window(journeys, entry_ns) || entry_ns < journeys->first_exit_ns || entry_ns > known_until_ns)
        return;
    journeys->entered_count++;
    if (!journey->last.end_ns)
        journeys->dropped_count++;
}

static struct journey *journey_of(struct journeys *journeys, uint64_t number)
{
    struct journey *journey = g_hash_table_lookup(journeys->by_number, &number);
    if (journey)
        return journey;
    journey = &journeys->ring[journeys->begun_count % KEPT_JOURNEYS];
    if (journeys->begun_count >= KEPT_JOURNEYS) {
        settle(journeys, journey, FRAME_NEVER);
        g_hash_table_remove(journeys->by_number, journey);
    }
    journeys->begun_count++;
    *journey = (struct journey){.number = number};
    g_hash_table_add(journeys->by_number, journey);
    return journey;
}

static void count_latency(struct journeys *journeys, const struct journey *journey)
{
    if (!is_in_window(journeys, journey->last.end_ns))
        return;
    if (journey->last.start_ns < journey->first.start_ns) {
        journeys->backward_count++;
        return;
    }
    if (journey->holds_startup || journey->first.start_ns < journeys->first_exit_ns)
        return;
    int64_t latency_ns = MAX(journey->last.end_ns - journey->first.start_ns, 1);
    histogram_add(&journeys->latencies, latency_ns);
    if (journeys->deadline_ns && latency_ns > journeys->deadline_ns)
        journeys->missed_count++;
}

/* The last stage may end before the first does, so either can be the one that completes a journey. */
static void take_visit(struct journeys *journeys, guint place, const struct frame_event *event)
{
    struct journey *journey = journey_of(journeys, event->payload);
    const struct visit *earlier = place == 0 ? &journey->first : &journey->last;
    if (earlier->end_ns && event->end_ns > journeys->window_end_ns)
        return;
    if (earlier->end_ns >= journeys->window_start_ns) {
        journeys->has_repeats = true;
        return;
    }
    /* A warm-up before the window may have used the same numbers. */
    if (earlier->end_ns)
        *journey = (struct journey){.number = event->payload};
    struct visit visit = {event->start_ns, event->end_ns};
    if (place == 0)
        journey->first = visit;
    if (place == journeys->last_place)
        journey->last = visit;
    if (event->is_first)
        journey->holds_startup = true;
    if (journey->first.end_ns && journey->last.end_ns)
        count_latency(journeys, journey);
}

/* Its payload may mean anything, so it only shows whether the stages were given in their order. */
static void take_middle(struct journeys *journeys, const struct frame_event *event)
{
    struct journey *journey = g_hash_table_lookup(journeys->by_number, &event->payload);
    if (!journey || journey->had_a_stage_after_last || !is_in_window(journeys, journey->last.end_ns))
        return;
    if (event->start_ns < journey->last.end_ns)
        return;
    journey->had_a_stage_after_last = true;
    journeys->stage_after_last_count++;
}

void journeys_add(struct journeys *journeys, guint place, const struct frame_event *event)
{
    bool is_last = place == journeys->last_place;
    if (place != 0 && !is_last) {
        take_middle(journeys, event);
        return;
    }
    if (is_last) {
        journeys->first_exit_ns = MIN(journeys->first_exit_ns, event->end_ns);
        journeys->latest_exit_ns = MAX(journeys->latest_exit_ns, event->end_ns);
    }
    if (event->payload == FRAME_NO_NUMBER) {
        if (is_last && !event->is_first && is_in_window(journeys, event->end_ns))
            journeys->stray_count++;
        return;
    }
    journeys->first_has_numbers |= place == 0;
    journeys->last_has_numbers |= is_last;
    take_visit(journeys, place, event);
}

static enum numbering numbering_of(const struct journeys *journeys)
{
    uint64_t followed_count = journeys->latencies.count;
    if (!journeys->first_has_numbers || !journeys->last_has_numbers)
        return NUMBERING_ABSENT;
    if (journeys->has_repeats)
        return NUMBERING_REPEATED;
    if (journeys->stray_count > 1 + followed_count / FOLLOWED_PER_STRAY)
        return NUMBERING_UNMATCHED;
    if (journeys->backward_count || journeys->stage_after_last_count > followed_count / 2)
        return NUMBERING_OUT_OF_ORDER;
    return followed_count < FEWEST_FOLLOWED ? NUMBERING_TOO_FEW : NUMBERING_FOLLOWED;
}

void journeys_conclude(struct journeys *journeys, struct pipeline *pipeline)
{
    int64_t watched_until_ns = MIN(journeys->latest_exit_ns, journeys->window_end_ns);
    int64_t known_until_ns = watched_until_ns - (int64_t)(PATIENCE * (double)journeys->latencies.max_ns);
    for (uint64_t i = 0; i < MIN(journeys->begun_count, KEPT_JOURNEYS); i++)
        settle(journeys, &journeys->ring[i], known_until_ns);
    pipeline->numbering = numbering_of(journeys);
    if (pipeline->numbering != NUMBERING_FOLLOWED)
        return;
    pipeline->end_to_end = frame_figures_of_times(&journeys->latencies);
    pipeline->end_to_end.missed = (double)journeys->missed_count;
    pipeline->knows_drops = journeys->last_place > 0 && journeys->entered_count > 0;
    if (pipeline->knows_drops)
        pipeline->dropped_percent = 100 * (double)journeys->dropped_count / (double)journeys->entered_count;
}
