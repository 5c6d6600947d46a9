#include "program/wait_kinds.h"

#include "stats/order.h"

enum {
    START_UP_WAITS = 2
};

/* A kind while its waits come in. */
struct gathering {
    struct wait_kind *kind;
    GArray *owned_ns; /* double */
    uint32_t first_thread_id;
};

static void kind_free(gpointer data)
{
    struct wait_kind *kind = data;
    g_array_unref(kind->ends_ns);
    g_array_unref(kind->launch_counts);
    g_free(kind);
}

static void gathering_free(gpointer data)
{
    struct gathering *gathering = data;
    g_array_unref(gathering->owned_ns);
    g_free(gathering);
}

static guint kind_hash(gconstpointer key)
{
    const struct gpu_wait *wait = key;
    return (guint)wait->signature ^ wait->process_id;
}

static gboolean are_of_one_kind(gconstpointer a, gconstpointer b)
{
    const struct gpu_wait *x = a;
    const struct gpu_wait *y = b;
    return x->signature == y->signature && x->process_id == y->process_id;
}

static struct gathering *gathering_new(const struct gpu_wait *first)
{
    struct wait_kind *kind = g_new(struct wait_kind, 1);
    *kind = (struct wait_kind){.signature = first->signature,
                               .process_id = first->process_id,
                               .ends_ns = g_array_new(FALSE, FALSE, sizeof(double)),
                               .launch_counts = g_array_new(FALSE, FALSE, sizeof(double)),
                               .first_launch_count = first->launch_count};
    struct gathering *gathering = g_new(struct gathering, 1);
    *gathering = (struct gathering){kind, g_array_new(FALSE, FALSE, sizeof(double)), first->thread_id};
    return gathering;
}

/* `before` is its thread's wait before it, or NULL. */
static void add_wait(struct gathering *gathering, const struct gpu_wait *wait, const struct gpu_wait *before)
{
    double end_ns = (double)wait->end_ns;
    double owned_ns = (double)(wait->end_ns - (before ? before->end_ns : wait->start_ns));
    g_array_append_val(gathering->kind->ends_ns, end_ns);
    double launch_count = wait->launch_count;
    g_array_append_val(gathering->kind->launch_counts, launch_count);
    g_array_append_val(gathering->owned_ns, owned_ns);
    gathering->kind->last_launch_count = wait->launch_count;
    if (wait->thread_id != gathering->first_thread_id)
        gathering->kind->has_several_threads = true;
}

static void settle(gpointer key, gpointer value, gpointer unused)
{
    (void)key;
    (void)unused;
    const struct gathering *gathering = value;
    struct wait_kind *kind = gathering->kind;
    /* Threads report their waits in any order. */
    order_sort(&g_array_index(kind->ends_ns, double, 0), kind->ends_ns->len);
    order_sort(&g_array_index(kind->launch_counts, double, 0), kind->launch_counts->len);
    double *owned_ns = &g_array_index(gathering->owned_ns, double, 0);
    order_sort(owned_ns, gathering->owned_ns->len);
    for (guint i = 0; i + START_UP_WAITS < gathering->owned_ns->len; i++)
        kind->owned_ns += owned_ns[i];
}

GPtrArray *wait_kinds_of(const struct gpu_wait *waits, guint count)
{
    GPtrArray *kinds = g_ptr_array_new_with_free_func(kind_free);
    g_autoptr(GHashTable) gatherings =
        g_hash_table_new_full(kind_hash, are_of_one_kind, NULL, gathering_free);
    g_autoptr(GHashTable) last_of_thread = g_hash_table_new(g_int_hash, g_int_equal);
    for (const struct gpu_wait *wait = waits; wait < waits + count; wait++) {
        const struct gpu_wait *before = g_hash_table_lookup(last_of_thread, &wait->thread_id);
        g_hash_table_replace(last_of_thread, (gpointer)&wait->thread_id, (gpointer)wait);
        struct gathering *gathering = g_hash_table_lookup(gatherings, wait);
        uint32_t launches_before = gathering ? gathering->kind->last_launch_count : 0;
        if (wait->launch_count == launches_before)
            continue;
        if (!gathering) {
            gathering = gathering_new(wait);
            g_hash_table_insert(gatherings, (gpointer)wait, gathering);
            g_ptr_array_add(kinds, gathering->kind);
        }
        add_wait(gathering, wait, before);
    }
    g_hash_table_foreach(gatherings, settle, NULL);
    return kinds;
}

double wait_kind_first_ns(const struct wait_kind *kind)
{
    return g_array_index(kind->ends_ns, double, 0);
}

double wait_kind_last_ns(const struct wait_kind *kind)
{
    return g_array_index(kind->ends_ns, double, kind->ends_ns->len - 1);
}

/* By bisection. */
static guint count_before(const struct wait_kind *kind, double time_ns)
{
    guint low = 0;
    guint high = kind->ends_ns->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(kind->ends_ns, double, middle) < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint wait_kind_count_during(const struct wait_kind *kind, const struct wait_kind *other)
{
    return count_before(kind, wait_kind_last_ns(other) + 1) - count_before(kind, wait_kind_first_ns(other));
}
