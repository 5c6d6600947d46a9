#include "measure/chore.h"

#include "measure/topology.h"

#include <glib.h>
#include <sched.h>
#include <stdatomic.h>

struct chore {
    uint64_t item_count;
    int part_count;
    chore_part *part;
    void *context;
    atomic_int begun_count;
    atomic_int finished_count;
};

static void do_next_part(gpointer data, gpointer unused)
{
    (void)unused;
    struct chore *chore = data;
    uint64_t index = (uint64_t)atomic_fetch_add(&chore->begun_count, 1);
    uint64_t start = chore->item_count * index / (uint64_t)chore->part_count;
    uint64_t end = chore->item_count * (index + 1) / (uint64_t)chore->part_count;
    chore->part(start, end, chore->context);
    chore->finished_count++;
}

/* They sleep between chores, since starting them takes longer than most chores do. NULL if they cannot be
 * had. */
static GThreadPool *helpers(void)
{
    static GThreadPool *pool;
    static bool was_tried;
    if (was_tried)
        return pool;
    was_tried = true;
    /* A new thread inherits its maker's core and would have to wait for it. */
    topology_unpin();
    g_autoptr(GError) error = NULL;
    pool = g_thread_pool_new(do_next_part, NULL, topology_core_count() - 1, TRUE, &error);
    topology_pin(0);
    if (error && pool)
        g_thread_pool_free(g_steal_pointer(&pool), TRUE, TRUE);
    return pool;
}

void chore_divide(uint64_t item_count, bool among_cores, chore_part *part, void *context)
{
    GThreadPool *pool = among_cores && topology_core_count() > 1 ? helpers() : NULL;
    struct chore chore = {.item_count = item_count,
                          .part_count = pool ? topology_core_count() : 1,
                          .part = part,
                          .context = context};
    for (int i = 1; i < chore.part_count; i++)
        g_thread_pool_push(pool, &chore, NULL);
    do_next_part(&chore, NULL);
    /* A measuring core that slept would begin the next case at a lower clock. */
    while (chore.finished_count < chore.part_count)
        sched_yield();
}
