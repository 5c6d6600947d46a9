#include "program/usage.h"

#include <math.h>
#include <unistd.h>

/* A program is looked at often while it is young, since it may not get old. */
#define SHORTEST_PAUSE_NS (10 * NS_PER_MS)
#define LONGEST_PAUSE_NS (100 * NS_PER_MS)
#define PAUSE_SHARE_OF_AGE 0.05
/* The looks inside a window must span this much of it to stand for it. */
#define LEAST_SHARE_OF_WINDOW 0.5

enum {
    MOST_POINTS = 2048
};

struct cpu_point {
    int64_t time_ns;
    double cpu_s;
};

struct usage_watch {
    GThread *thread;
    GMutex mutex;
    GCond woken;
    bool must_end;
    int64_t start_ns;

    /* The thread's, while it runs. */
    struct family *tree;
    struct service *service;
    struct memory_peak *memory;
    GArray *points; /* struct cpu_point, thinned so that they need no more room in a long run */
    int64_t point_spacing_ns;
    double service_start_cpu_s;

    /* From the kernel's own counts. */
    double executions_cpu_s;
    int64_t executions_ns;
    int64_t largest_process_bytes;
};

static bool is_supervisor(const struct process_stat *stat, void *context)
{
    (void)context;
    return stat->parent == getpid();
}

static void add_holders(GArray *holders, const struct family *family)
{
    const GArray *members = family_members(family);
    for (guint i = 0; i < members->len; i++) {
        struct memory_holder holder = {family_proc(family), g_array_index(members, struct process_stat, i)};
        if (!is_supervisor(&holder.process, NULL))
            g_array_append_val(holders, holder);
    }
}

static void add_point(struct usage_watch *watch, struct cpu_point point)
{
    GArray *points = watch->points;
    int64_t last_ns = points->len ? g_array_index(points, struct cpu_point, points->len - 1).time_ns : 0;
    if (point.time_ns - last_ns < watch->point_spacing_ns)
        return;
    g_array_append_val(points, point);
    if (points->len < MOST_POINTS)
        return;
    for (size_t i = 0; i < MOST_POINTS / 2; i++)
        g_array_index(points, struct cpu_point, i) = g_array_index(points, struct cpu_point, 2 * i);
    g_array_set_size(points, MOST_POINTS / 2);
    watch->point_spacing_ns = (point.time_ns - watch->start_ns) / points->len;
}

static void look(struct usage_watch *watch)
{
    g_autoptr(GArray) holders = g_array_new(FALSE, FALSE, sizeof(struct memory_holder));
    family_look(watch->tree);
    double cpu_s = family_cpu_s(watch->tree);
    add_holders(holders, watch->tree);
    if (watch->service) {
        const struct family *served = service_look(watch->service);
        cpu_s += family_cpu_s(served);
        add_holders(holders, served);
    }
    add_point(watch, (struct cpu_point){clock_now_ns(), cpu_s});
    memory_peak_look(watch->memory, holders);
}

/* False once the watch must end. */
static bool pause_between_looks(struct usage_watch *watch)
{
    int64_t pause_ns = (int64_t)(PAUSE_SHARE_OF_AGE * (double)(clock_now_ns() - watch->start_ns));
    pause_ns = CLAMP(pause_ns, SHORTEST_PAUSE_NS, LONGEST_PAUSE_NS);
    int64_t until_us = g_get_monotonic_time() + pause_ns / NS_PER_US;
    g_mutex_lock(&watch->mutex);
    while (!watch->must_end && g_cond_wait_until(&watch->woken, &watch->mutex, until_us)) {
    }
    bool goes_on = !watch->must_end;
    g_mutex_unlock(&watch->mutex);
    return goes_on;
}

static gpointer keep_looking(gpointer watch)
{
    while (pause_between_looks(watch))
        look(watch);
    return NULL;
}

static double service_cpu_s(const struct usage_watch *watch)
{
    return watch->service ? family_cpu_s(service_look(watch->service)) : 0;
}

struct usage_watch *usage_watch_begin(struct service *service, bool counts_gpu_memory)
{
    struct usage_watch *watch = g_new0(struct usage_watch, 1);
    g_mutex_init(&watch->mutex);
    g_cond_init(&watch->woken);
    /* The program runs on this machine, whatever --sysroot says. */
    watch->tree = family_new((struct family_spec){.proc = "/proc", .is_founder = is_supervisor});
    watch->service = service;
    watch->memory = memory_peak_new(counts_gpu_memory);
    watch->points = g_array_new(FALSE, FALSE, sizeof(struct cpu_point));
    /* The first look is the dear one, and comes before the program starts. */
    look(watch);
    watch->service_start_cpu_s = service_cpu_s(watch);
    watch->start_ns = clock_now_ns();
    watch->thread = g_thread_new("usage", keep_looking, watch);
    return watch;
}

int64_t usage_watch_own_bytes(const struct usage_watch *watch)
{
    return memory_peak_own_bytes(watch->memory);
}

void usage_watch_add(struct usage_watch *watch, const struct execution *execution)
{
    watch->executions_cpu_s += execution->cpu_s;
    watch->executions_ns += execution->end_ns - execution->start_ns;
    watch->largest_process_bytes = MAX(watch->largest_process_bytes, execution->largest_process_bytes);
}

/* NaN if too few looks fell into the window. */
static double cores_in_window(const GArray *points, const struct execution *execution)
{
    const struct cpu_point *first = NULL;
    const struct cpu_point *last = NULL;
    for (guint i = 0; i < points->len; i++) {
        const struct cpu_point *point = &g_array_index(points, struct cpu_point, i);
        if (point->time_ns < execution->from_ns || point->time_ns > execution->until_ns)
            continue;
        if (!first)
            first = point;
        last = point;
    }
    if (first == last)
        return NAN;
    double span_ns = (double)(last->time_ns - first->time_ns);
    if (span_ns < LEAST_SHARE_OF_WINDOW * (double)(execution->until_ns - execution->from_ns))
        return NAN;
    return (last->cpu_s - first->cpu_s) * NS_PER_S / span_ns;
}

/* A service runs between the executions too, so its time is spread over all of the watch. */
static double cores_of_executions(const struct usage_watch *watch)
{
    double served_s = service_cpu_s(watch) - watch->service_start_cpu_s;
    double service_cores = served_s * NS_PER_S / (double)(clock_now_ns() - watch->start_ns);
    return service_cores + watch->executions_cpu_s * NS_PER_S / (double)MAX(watch->executions_ns, 1);
}

static void stop_thread(struct usage_watch *watch)
{
    g_mutex_lock(&watch->mutex);
    watch->must_end = true;
    g_cond_signal(&watch->woken);
    g_mutex_unlock(&watch->mutex);
    g_thread_join(watch->thread);
}

struct usage usage_watch_end(struct usage_watch *watch, const struct execution *windowed)
{
    stop_thread(watch);
    struct usage usage = {.cores = windowed ? cores_in_window(watch->points, windowed) : NAN};
    usage.cores_lack_window = windowed && isnan(usage.cores);
    if (isnan(usage.cores))
        usage.cores = cores_of_executions(watch);
    /* A service keeps what it took for the last request. */
    look(watch);
    usage.memory = memory_peak_figure(watch->memory);
    usage.memory.bytes = MAX(usage.memory.bytes, watch->largest_process_bytes);

    family_free(watch->tree);
    memory_peak_free(watch->memory);
    g_array_unref(watch->points);
    g_cond_clear(&watch->woken);
    g_mutex_clear(&watch->mutex);
    g_free(watch);
    return usage;
}
