/* Which of several settings or runs is the fastest. Every command and page that names one goes by this. */
#pragma once

#include "analysis/assessment.h"

struct rank {
    const struct result *result;
    struct assessment assessment; /* one with a fault is not ranked */
    /* Geometric means of times, a rate counting as its inverse. Only ratios mean something; NaN if unknown.
     */
    double slowness;
    double relative_energy; /* the slowness times the watts */
};

typedef struct ranking {
    GArray *ranks; /* struct rank: the fastest first, and last those that are not ranked */
    guint ranked_count;
    /* The figures that all ranked results have: the user's program's, or else the benchmarks' headlines. */
    GPtrArray *speed_labels;
    GPtrArray *watt_labels;
    GPtrArray *figures; /* struct series: for each speed label, its row in some result */
} Ranking;

/* Takes an array of struct result. Neither its order nor that of their rows matters. */
struct ranking *ranking_of(const GPtrArray *results);
void ranking_free(struct ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_free)

static inline const struct rank *ranking_at(const struct ranking *ranking, guint place)
{
    return &g_array_index(ranking->ranks, struct rank, place);
}

const struct rank *ranking_find(const struct ranking *ranking, const struct result *result);

/* The result to show for a whole run: its fastest, or if none is ranked, the first by name. NULL if it has
 * none. */
const struct result *ranking_pick(const GPtrArray *results);

/* The ranked result that does the most for a watt; NULL if the watts are unknown. */
const struct rank *ranking_most_per_watt(const struct ranking *ranking, const struct rank *except);

/* Whether the fastest's lead over the second is within their 95% intervals. False if they have none. */
bool ranking_lead_is_unclear(const struct ranking *ranking);

/* How many others are within this share of the fastest's speed. */
guint ranking_count_close(const struct ranking *ranking, double threshold);
