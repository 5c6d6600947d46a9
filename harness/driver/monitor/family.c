#include "monitor/family.h"

#include "util/clock.h"

#include <math.h>
#include <unistd.h>

/* A new process gets its name and its cgroup a moment after it appears. */
#define SETTLING_NS NS_PER_S

enum kinship {
    STRANGER,
    MEMBER,
    JETMARKS_OWN
};

struct known {
    enum kinship kinship;
    pid_t parent;
    int64_t start_ticks;
    int64_t settled_ns; /* a stranger that was read after this is not read again */
    int64_t read_ns;
    int64_t listed_ns;
    /* What the family's sum already holds of it. */
    double own_cpu_s;
    double children_cpu_s;
};

struct family {
    struct family_spec spec;
    char *proc;
    GHashTable *known; /* process id to struct known */
    GArray *members;
    int64_t looked_ns;
    double cpu_s;
};

struct family *family_new(struct family_spec spec)
{
    struct family *family = g_new(struct family, 1);
    *family = (struct family){.spec = spec,
                              .proc = g_strdup(spec.proc),
                              .known = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                              .members = g_array_new(FALSE, FALSE, sizeof(struct process_stat))};
    return family;
}

void family_free(struct family *family)
{
    g_free(family->proc);
    g_hash_table_unref(family->known);
    g_array_unref(family->members);
    g_free(family);
}

static struct known *known_of(const struct family *family, pid_t pid)
{
    return g_hash_table_lookup(family->known, GINT_TO_POINTER(pid));
}

static int oldest_first(gconstpointer a, gconstpointer b)
{
    const struct process_stat *x = a;
    const struct process_stat *y = b;
    if (x->start_ticks != y->start_ticks)
        return x->start_ticks < y->start_ticks ? -1 : 1;
    return x->pid - y->pid;
}

/* Returns struct process_stat, parents before their children. What is still there gets `listed_ns`. */
static GArray *read_those_that_matter(struct family *family, int64_t now_ns)
{
    /* After a long pause, a stranger's id may have gone to a member. */
    bool reads_all = now_ns - family->looked_ns > SETTLING_NS;
    g_autoptr(GArray) pids = processes_list(family->proc);
    GArray *stats = g_array_new(FALSE, FALSE, sizeof(struct process_stat));
    for (guint i = 0; i < pids->len; i++) {
        pid_t pid = g_array_index(pids, pid_t, i);
        struct known *known = known_of(family, pid);
        if (known && known->kinship != MEMBER && known->read_ns >= known->settled_ns && !reads_all) {
            known->listed_ns = now_ns;
            continue;
        }
        struct process_stat stat;
        if (!processes_read(family->proc, pid, &stat))
            continue;
        g_array_append_val(stats, stat);
        if (known && known->start_ticks == stat.start_ticks)
            known->listed_ns = now_ns;
    }
    g_array_sort(stats, oldest_first);
    return stats;
}

/* The kernel adds the time of one that has ended to its parent's, where it must not count again. */
static void credit_living_ancestor(struct family *family, const struct known *gone, int64_t now_ns)
{
    struct known *ancestor = known_of(family, gone->parent);
    guint steps_left = g_hash_table_size(family->known);
    while (ancestor && ancestor->listed_ns != now_ns && steps_left-- > 0)
        ancestor = known_of(family, ancestor->parent);
    if (ancestor && ancestor->kinship == MEMBER)
        ancestor->children_cpu_s += gone->own_cpu_s + gone->children_cpu_s;
}

static gboolean is_gone(gpointer pid, gpointer known, gpointer now_ns)
{
    (void)pid;
    return ((const struct known *)known)->listed_ns != *(const int64_t *)now_ns;
}

static void forget_the_gone(struct family *family, int64_t now_ns)
{
    for (guint i = 0; i < family->members->len; i++) {
        const struct known *known =
            known_of(family, g_array_index(family->members, struct process_stat, i).pid);
        if (known->listed_ns != now_ns)
            credit_living_ancestor(family, known, now_ns);
    }
    g_hash_table_foreach_remove(family->known, is_gone, &now_ns);
}

static enum kinship kinship_of(const struct family *family, const struct process_stat *stat)
{
    if (family->spec.leaves_out_jetmark && stat->pid == getpid())
        return JETMARKS_OWN;
    const struct known *parent = known_of(family, stat->parent);
    if (parent && parent->kinship != STRANGER)
        return parent->kinship;
    return family->spec.is_founder(stat, family->spec.context) ? MEMBER : STRANGER;
}

static void count_rise(struct family *family, double *counted_s, double now_s)
{
    family->cpu_s += fmax(now_s - *counted_s, 0);
    *counted_s = fmax(now_s, *counted_s);
}

static void take_process(struct family *family, const struct process_stat *stat, int64_t now_ns)
{
    struct known *known = known_of(family, stat->pid);
    if (!known) {
        known = g_new0(struct known, 1);
        known->start_ticks = stat->start_ticks;
        known->settled_ns = family->looked_ns ? now_ns + SETTLING_NS : now_ns;
        g_hash_table_insert(family->known, GINT_TO_POINTER(stat->pid), known);
    }
    known->parent = stat->parent;
    known->read_ns = now_ns;
    known->listed_ns = now_ns;
    /* A member stays one when its parent ends. */
    if (known->kinship == STRANGER)
        known->kinship = kinship_of(family, stat);
    if (known->kinship != MEMBER)
        return;
    count_rise(family, &known->own_cpu_s, stat->own_cpu_s);
    count_rise(family, &known->children_cpu_s, stat->children_cpu_s);
    g_array_append_val(family->members, *stat);
}

void family_look(struct family *family)
{
    int64_t now_ns = clock_now_ns();
    g_autoptr(GArray) stats = read_those_that_matter(family, now_ns);
    forget_the_gone(family, now_ns);
    g_array_set_size(family->members, 0);
    for (guint i = 0; i < stats->len; i++)
        take_process(family, &g_array_index(stats, struct process_stat, i), now_ns);
    family->looked_ns = now_ns;
}

const GArray *family_members(const struct family *family)
{
    return family->members;
}

bool family_has(const struct family *family, pid_t pid)
{
    const struct known *known = known_of(family, pid);
    return known && known->kinship == MEMBER;
}

double family_cpu_s(const struct family *family)
{
    return family->cpu_s;
}

const char *family_proc(const struct family *family)
{
    return family->proc;
}
