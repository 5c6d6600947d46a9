/* How every setting of a run stands against a goal, and which to recommend. */
#pragma once

#include "analysis/drift.h"
#include "analysis/rate_floor.h"

typedef struct standings {
    struct goal goal;
    GArray *all; /* struct standing: first the one to recommend, or if none meets the goal, the nearest */
    struct rate_floor floor;
    struct drift drift;
} Standings;

/* NULL, with the remedy, if the run lacks what the goal needs. */
struct standings *standings_of(const struct run *run, const struct goal *goal, GError **error);
void standings_free(struct standings *standings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Standings, standings_free)

static inline const struct standing *standings_at(const struct standings *standings, guint place)
{
    return &g_array_index(standings->all, struct standing, place);
}

/* NULL if no setting meets the goal. */
const struct standing *standings_recommended(const struct standings *standings);

bool standings_have_watts(const struct standings *standings);

/* What is to be least: the energy of a frame, or with a budget alone the slowness. NaN if it is unknown. */
double standings_cost(const struct standings *standings, const struct standing *standing);
