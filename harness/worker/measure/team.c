#include "measure/team.h"

#include "measure/chore.h"
#include "measure/topology.h"

#include <glib.h>
#include <sched.h>
#include <stdatomic.h>

struct team {
    team_job *job;
    void *context;
    GPtrArray *threads;
    atomic_int members_joined;
    atomic_uint round;
    atomic_uint finished; /* threads that are through this round */
    atomic_bool repeating;
    atomic_bool stopping;
    atomic_bool unpinned;
};

/* Waking a sleeping thread would take longer than a small round, so members spin; politely, after a while. */
static void relax(unsigned *spins)
{
    if (++*spins > 20000)
        sched_yield();
}

static gpointer serve(gpointer data)
{
    struct team *team = data;
    int member = atomic_fetch_add(&team->members_joined, 1) + 1;
    if (!topology_pin(member))
        team->unpinned = true;
    team->finished++;
    for (unsigned done = 0;; done++) {
        for (unsigned spins = 0; team->round == done && !team->stopping;)
            relax(&spins);
        if (team->stopping)
            return NULL;
        team->job(member, team->context);
        team->finished++;
        while (team->repeating && !team->stopping)
            team->job(member, team->context);
    }
}

static void await_threads(struct team *team)
{
    for (unsigned spins = 0; team->finished < team->threads->len;)
        relax(&spins);
    team->finished = 0;
}

struct team *team_start(struct trial *trial, int member_count, team_job *job, void *context)
{
    struct team *team = g_new0(struct team, 1);
    team->job = job;
    team->context = context;
    team->threads = g_ptr_array_new();
    if (member_count > 1)
        chore_dismiss_helpers();
    /* A new thread inherits its maker's core and would have to wait for it. */
    topology_unpin();
    for (int member = 1; member < member_count && trial_ok(trial); member++) {
        g_autoptr(GError) error = NULL;
        GThread *thread = g_thread_try_new("team", serve, team, &error);
        if (thread)
            g_ptr_array_add(team->threads, thread);
        else
            trial_stop(trial, OUTCOME_FAILED, "%s; raise the limit on processes", error->message);
    }
    await_threads(team);
    if (!topology_pin(0) || team->unpinned)
        trial_flag(trial, FLAG_UNPINNED);
    if (trial_ok(trial))
        return team;
    team_stop(team);
    return NULL;
}

void team_run(struct team *team)
{
    team->round++;
    team->job(0, team->context);
    await_threads(team);
}

void team_run_behind(struct team *team)
{
    team->repeating = true;
    team->round++;
    await_threads(team);
}

void team_stop(struct team *team)
{
    if (!team)
        return;
    team->stopping = true;
    for (guint i = 0; i < team->threads->len; i++)
        g_thread_join(team->threads->pdata[i]);
    g_ptr_array_unref(team->threads);
    g_free(team);
}
