#include "run/shared_pass.h"

#include "protocol/protocol.h"

#include <math.h>

/* Of a host's figure. */
#define MOST_TRACING_SHARE 0.005
/* A pass that was put off and then is needed costs a process of its own, so only a clear case is put off. */
#define CLEAR_TRACING_SHARE 0.0025
/* For each round trip. A lower reading is noise in the two times that it is the difference of. */
#define LEAST_TRACING_COST_NS 1000.0

struct round_trips {
    double launch_ns;
    double copy_ns;
};

struct shared_pass {
    struct round_trips untraced; /* NaN until they are measured */
    struct round_trips traced;
    GHashTable *is_clear; /* from a case's name to whether every pass so far was a clear case */
};

struct shared_pass *shared_pass_new(void)
{
    struct shared_pass *shared = g_new(struct shared_pass, 1);
    *shared = (struct shared_pass){
        {NAN, NAN}, {NAN, NAN}, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return shared;
}

void shared_pass_free(struct shared_pass *shared)
{
    g_hash_table_unref(shared->is_clear);
    g_free(shared);
}

void shared_pass_note_calls(struct shared_pass *shared, bool are_traced, double launch_ns, double copy_ns)
{
    struct round_trips *noted = are_traced ? &shared->traced : &shared->untraced;
    *noted = (struct round_trips){launch_ns, copy_ns};
}

/* What tracing adds for each call or record; infinite if that is not known. */
static double cost_of_an_event_ns(const struct shared_pass *shared)
{
    double launch_cost_ns = shared->traced.launch_ns - shared->untraced.launch_ns;
    double copy_cost_ns = shared->traced.copy_ns - shared->untraced.copy_ns;
    if (isnan(launch_cost_ns) || isnan(copy_cost_ns))
        return INFINITY;
    return fmax(fmax(launch_cost_ns, copy_cost_ns), LEAST_TRACING_COST_NS) / TRACED_EVENTS_IN_A_ROUND_TRIP;
}

bool shared_pass_judge(struct shared_pass *shared, const char *case_name, double traced_events,
                       double shortest_ns)
{
    double event_cost_ns = cost_of_an_event_ns(shared);
    if (isinf(event_cost_ns))
        return false;
    /* Which stage of an operation pays for its tracing is not known, so all is laid on the shortest. */
    double tracing_share = event_cost_ns * traced_events / shortest_ns;
    bool is_new = !g_hash_table_contains(shared->is_clear, case_name);
    bool is_clear =
        tracing_share < CLEAR_TRACING_SHARE && (is_new || g_hash_table_lookup(shared->is_clear, case_name));
    g_hash_table_insert(shared->is_clear, g_strdup(case_name), GINT_TO_POINTER(is_clear));
    return tracing_share < MOST_TRACING_SHARE;
}

bool shared_pass_is_expected(const struct shared_pass *shared, const char *case_name, bool is_long_anywhere)
{
    if (isnan(shared->traced.launch_ns))
        return is_long_anywhere;
    return g_hash_table_lookup(shared->is_clear, case_name) != NULL;
}
