#include "monitor/heat_guard.h"

#include "board/thermal.h"
#include "util/clock.h"
#include "util/text.h"

/* Zones come and go with the blocks that they are in, but not all of them for this long. */
#define LONGEST_BLINDNESS_NS NS_PER_S
enum {
    MOST_BLIND_READINGS = 3
};

static const char *const SIGHT_NAMES[] = {
    [HEAT_UNSEEN] = NULL, [HEAT_SEEN_ELSEWHERE] = "yes", [HEAT_SEEN_AT_CPU] = "cpu"};

void heat_sight_store(struct facts *facts, enum heat_sight sight)
{
    facts_set(facts, FACT_HEAT_GUARD, SIGHT_NAMES[sight]);
}

enum heat_sight heat_sight_stored(const struct facts *facts)
{
    if (!facts_has(facts, FACT_HEAT_GUARD))
        return HEAT_UNSEEN;
    bool is_at_cpu = text_equal(facts_get(facts, FACT_HEAT_GUARD), SIGHT_NAMES[HEAT_SEEN_AT_CPU]);
    return is_at_cpu ? HEAT_SEEN_AT_CPU : HEAT_SEEN_ELSEWHERE;
}

/* Returns whether it has now been blind for too long. */
static bool follow_sight(struct heat_guard *guard, const struct reading *reading)
{
    /* A sensor may not have been ready when the run began. */
    if (reading->heat_sight == HEAT_SEEN_AT_CPU)
        guard->needed_sight = HEAT_SEEN_AT_CPU;
    if (reading->heat_sight >= guard->needed_sight) {
        guard->blind_count = 0;
        return false;
    }
    if (guard->blind_count == 0)
        guard->blind_since_ns = reading->time_ns;
    guard->blind_count++;
    return guard->blind_count >= MOST_BLIND_READINGS &&
           reading->time_ns - guard->blind_since_ns >= LONGEST_BLINDNESS_NS;
}

char *heat_guard_alarm(struct heat_guard *guard, const struct reading *reading)
{
    bool is_blind = follow_sight(guard, reading);
    if (reading->too_hot)
        return g_strdup_printf(
            "stopped: %s is within %.0f °C of its critical trip point; let the board cool and check its fan",
            reading->too_hot, THERMAL_MARGIN_C);
    if (reading->blocked)
        return g_strdup(
            "stopped: a sensor does not answer, so heat cannot be watched; a reboot resets its bus");
    if (is_blind)
        return g_strdup("stopped: the chip's temperature can no longer be read, so heat cannot be watched; a "
                        "reboot reloads the thermal drivers");
    return NULL;
}
