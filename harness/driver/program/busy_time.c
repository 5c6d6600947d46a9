#include "program/busy_time.h"

#include <glib.h>
#include <string.h>

enum {
    MOST_THREADS = 256,
    KEPT_STRETCHES = 16
};

struct stretch {
    int64_t start_ns;
    int64_t end_ns;
};

struct worker {
    struct stretch life;
    /* Its latest stretches of work, which a range that began earlier may yet cover. */
    struct stretch stretches[KEPT_STRETCHES];
    int stretch_count;
    int64_t settled_ns; /* the end of those that are no longer kept */
};

struct busy_time {
    GHashTable *workers; /* struct worker, by its thread's id */
    int64_t total_ns;
    guint most_at_once; /* among the threads that were forgotten */
};

struct busy_time *busy_time_new(void)
{
    struct busy_time *busy = g_new0(struct busy_time, 1);
    busy->workers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return busy;
}

void busy_time_free(struct busy_time *busy)
{
    g_hash_table_unref(busy->workers);
    g_free(busy);
}

static guint count_alive(const GList *workers, int64_t at_ns)
{
    guint count = 0;
    for (; workers; workers = workers->next) {
        const struct worker *worker = workers->data;
        if (worker->life.start_ns <= at_ns && at_ns < worker->life.end_ns)
            count++;
    }
    return count;
}

static guint most_alive_at_once(const struct busy_time *busy)
{
    g_autoptr(GList) workers = g_hash_table_get_values(busy->workers);
    guint most = MAX(busy->most_at_once, 1);
    for (const GList *each = workers; each; each = each->next) {
        const struct worker *worker = each->data;
        guint count = count_alive(workers, worker->life.start_ns);
        most = MAX(most, count);
    }
    return most;
}

static struct worker *worker_of(struct busy_time *busy, uint32_t thread_id, int64_t start_ns)
{
    struct worker *worker = g_hash_table_lookup(busy->workers, GUINT_TO_POINTER(thread_id));
    if (worker)
        return worker;
    if (g_hash_table_size(busy->workers) == MOST_THREADS) {
        busy->most_at_once = most_alive_at_once(busy);
        g_hash_table_remove_all(busy->workers);
    }
    worker = g_new0(struct worker, 1);
    worker->life.start_ns = start_ns;
    g_hash_table_insert(busy->workers, GUINT_TO_POINTER(thread_id), worker);
    return worker;
}

static void keep(struct worker *worker, struct stretch stretch)
{
    if (worker->stretch_count == KEPT_STRETCHES) {
        worker->settled_ns = worker->stretches[0].end_ns;
        worker->stretch_count--;
        memmove(worker->stretches, worker->stretches + 1, (KEPT_STRETCHES - 1) * sizeof stretch);
    }
    worker->stretches[worker->stretch_count++] = stretch;
}

void busy_time_add(struct busy_time *busy, uint32_t thread_id, int64_t start_ns, int64_t end_ns)
{
    struct worker *worker = worker_of(busy, thread_id, start_ns);
    worker->life.end_ns = MAX(worker->life.end_ns, end_ns);
    struct stretch joined = {MAX(start_ns, worker->settled_ns), worker->life.end_ns};
    while (worker->stretch_count && worker->stretches[worker->stretch_count - 1].end_ns >= joined.start_ns) {
        struct stretch covered = worker->stretches[--worker->stretch_count];
        busy->total_ns -= covered.end_ns - covered.start_ns;
        joined.start_ns = MIN(joined.start_ns, covered.start_ns);
    }
    busy->total_ns += joined.end_ns - joined.start_ns;
    keep(worker, joined);
}

bool busy_time_has_thread(const struct busy_time *busy, uint32_t thread_id)
{
    return g_hash_table_contains(busy->workers, GUINT_TO_POINTER(thread_id));
}

double busy_time_mean_ns(const struct busy_time *busy)
{
    return (double)busy->total_ns / most_alive_at_once(busy);
}
