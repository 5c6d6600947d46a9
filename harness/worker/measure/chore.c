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

/* They sleep between chores, since starting them takes longer than most chores do. */
static GQueue helpers = G_QUEUE_INIT;
static GAsyncQueue *orders; /* a chore for each part, or the dismissal */
static struct chore dismissal;

static void do_next_part(struct chore *chore)
{
    uint64_t index = (uint64_t)atomic_fetch_add(&chore->begun_count, 1);
    uint64_t start = chore->item_count * index / (uint64_t)chore->part_count;
    uint64_t end = chore->item_count * (index + 1) / (uint64_t)chore->part_count;
    chore->part(start, end, chore->context);
    chore->finished_count++;
}

static gpointer help(gpointer unused)
{
    (void)unused;
    for (struct chore *chore; (chore = g_async_queue_pop(orders)) != &dismissal;)
        do_next_part(chore);
    return NULL;
}

/* As many as can be had. */
static void start_helpers(void)
{
    if (!orders)
        orders = g_async_queue_new();
    /* A new thread inherits its maker's core and would have to wait for it. */
    topology_unpin();
    for (int core = 1; core < topology_core_count(); core++) {
        GThread *helper = g_thread_try_new("chore", help, NULL, NULL);
        if (helper)
            g_queue_push_tail(&helpers, helper);
    }
    topology_pin(0);
}

void chore_dismiss_helpers(void)
{
    for (guint i = 0; i < helpers.length; i++)
        g_async_queue_push(orders, &dismissal);
    while (helpers.length)
        g_thread_join(g_queue_pop_head(&helpers));
}

void chore_divide(uint64_t item_count, bool among_cores, chore_part *part, void *context)
{
    if (among_cores && !helpers.length)
        start_helpers();
    struct chore chore = {.item_count = item_count,
                          .part_count = among_cores ? 1 + (int)helpers.length : 1,
                          .part = part,
                          .context = context};
    for (int i = 1; i < chore.part_count; i++)
        g_async_queue_push(orders, &chore);
    do_next_part(&chore);
    /* A measuring core that slept would begin the next case at a lower clock. */
    while (chore.finished_count < chore.part_count)
        sched_yield();
}
