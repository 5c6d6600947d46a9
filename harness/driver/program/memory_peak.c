#include "program/memory_peak.h"

#include "monitor/gpu_memory.h"
#include "monitor/process_memory.h"
#include "util/clock.h"

#include <unistd.h>

/* A walk is not worth a peak that could be higher by less than this share. */
#define TOLERANCE 0.03
/* Walks take no more than this share of the time, beyond a first allowance that short programs need. */
#define WALKING_SHARE 0.01
#define WALKING_ALLOWANCE_NS (30 * NS_PER_MS)
#define GPU_PERIOD_NS (100 * NS_PER_MS)
#define MOST_READINGS 32

/* One process at one look. */
struct holding {
    struct memory_holder holder;
    struct memory_counts counts;
    int64_t gpu_bytes;
    int64_t share_bytes; /* known only at a walk */
};

struct memory_peak {
    struct memory_figure figure;
    _Atomic int64_t own_bytes;
    bool counts_gpu;
    GArray *gpu_holdings; /* NULL if unknown */
    int64_t gpu_read_ns;
    GArray *walked; /* struct holding, at the last walk */
    /* The machine's anonymous pages since then: their fewest, and their greatest rise from that. */
    int64_t machine_lowest_bytes;
    int64_t machine_rise_bytes;
    int64_t looked_ns;
    int64_t allowance_ns; /* what walks may still cost; below 0 after a long one */
};

struct memory_peak *memory_peak_new(bool counts_gpu)
{
    struct memory_peak *peak = g_new(struct memory_peak, 1);
    *peak = (struct memory_peak){.counts_gpu = counts_gpu,
                                 .walked = g_array_new(FALSE, FALSE, sizeof(struct holding)),
                                 .allowance_ns = WALKING_ALLOWANCE_NS};
    return peak;
}

void memory_peak_free(struct memory_peak *peak)
{
    g_clear_pointer(&peak->gpu_holdings, g_array_unref);
    g_array_unref(peak->walked);
    g_free(peak);
}

static void read_gpu(struct memory_peak *peak, int64_t now_ns)
{
    g_clear_pointer(&peak->gpu_holdings, g_array_unref);
    peak->gpu_holdings = gpu_memory_read();
    peak->gpu_read_ns = now_ns;
    peak->figure.lacks_gpu |= !peak->gpu_holdings;
}

static const struct holding *holding_of(const GArray *holdings, pid_t pid)
{
    for (guint i = 0; i < holdings->len; i++)
        if (g_array_index(holdings, struct holding, i).holder.process.pid == pid)
            return &g_array_index(holdings, struct holding, i);
    return NULL;
}

/*
 * Between vfork and exec a child shows its parent's memory as its own. A true copy has fewer pages of files.
 * The parent's other threads may change the counts between two readings, so near ones are read again.
 */
static bool borrows_parents_memory(const GArray *holdings, const struct holding *child)
{
    const struct holding *parent = holding_of(holdings, child->holder.process.parent);
    if (!parent)
        return false;
    struct memory_counts of_parent = parent->counts;
    struct memory_counts of_child = child->counts;
    for (int reading = 0; reading < MOST_READINGS; reading++) {
        int64_t gap_bytes = ABS(of_parent.file_bytes - of_child.file_bytes);
        if ((double)gap_bytes > TOLERANCE * (double)of_parent.file_bytes)
            return false;
        if (!gap_bytes && of_parent.address_space_bytes == of_child.address_space_bytes)
            return true;
        process_memory_counts(parent->holder.proc, parent->holder.process.pid, &of_parent);
        process_memory_counts(child->holder.proc, child->holder.process.pid, &of_child);
    }
    return false;
}

static GArray *read_holdings(const struct memory_peak *peak, const GArray *holders)
{
    GArray *holdings = g_array_new(FALSE, FALSE, sizeof(struct holding));
    for (guint i = 0; i < holders->len; i++) {
        struct holding holding = {.holder = g_array_index(holders, struct memory_holder, i)};
        pid_t pid = holding.holder.process.pid;
        if (!process_memory_counts(holding.holder.proc, pid, &holding.counts))
            continue;
        holding.gpu_bytes = gpu_memory_bytes_of(peak->gpu_holdings, pid);
        if (!borrows_parents_memory(holdings, &holding))
            g_array_append_val(holdings, holding);
    }
    return holdings;
}

static int64_t anonymous_bytes(const struct holding *holding)
{
    return holding->counts.resident_bytes - holding->counts.file_bytes;
}

/* New anonymous pages are a process's own. Later versions of nvmap count the GPU's among them. */
static int64_t certain_growth_bytes(const struct holding *then, const struct holding *now)
{
    int64_t own_bytes = anonymous_bytes(now) - anonymous_bytes(then);
    int64_t gpu_bytes = now->gpu_bytes - then->gpu_bytes;
    int64_t unmapped_bytes = MAX(then->counts.file_bytes - now->counts.file_bytes, 0);
    if (own_bytes > 0 && gpu_bytes > 0)
        return MAX(own_bytes, gpu_bytes) - unmapped_bytes;
    return own_bytes + gpu_bytes - unmapped_bytes;
}

static int64_t resident_growth_bytes(const struct holding *then, const struct holding *now)
{
    return MAX(now->counts.resident_bytes - then->counts.resident_bytes, 0);
}

static int64_t possible_growth_bytes(const struct holding *then, const struct holding *now)
{
    return resident_growth_bytes(then, now) + MAX(now->gpu_bytes - then->gpu_bytes, 0);
}

/*
 * A write to a shared page copies it, which in the process shows only as a fault. A loop that takes and frees
 * a buffer faults too, and must not be walked for that: unlike copies, it adds nothing to the machine's
 * count.
 */
static int64_t possibly_copied_bytes(const struct memory_peak *peak, const GArray *holdings)
{
    int64_t unexplained_bytes = 0;
    for (guint i = 0; i < holdings->len; i++) {
        const struct holding *now = &g_array_index(holdings, struct holding, i);
        const struct holding *then = holding_of(peak->walked, now->holder.process.pid);
        if (!then)
            continue;
        int64_t faults = now->holder.process.page_faults - then->holder.process.page_faults;
        unexplained_bytes += MAX(faults * sysconf(_SC_PAGESIZE) - resident_growth_bytes(then, now), 0);
    }
    return MIN(unexplained_bytes, peak->machine_rise_bytes);
}

/* Memory that others free before or after the copying must not hide it. */
static void follow_machine(struct memory_peak *peak)
{
    int64_t bytes = process_memory_anonymous_total_bytes();
    peak->machine_lowest_bytes = MIN(peak->machine_lowest_bytes, bytes);
    peak->machine_rise_bytes = MAX(peak->machine_rise_bytes, bytes - peak->machine_lowest_bytes);
}

struct bounds {
    int64_t least_bytes;
    int64_t most_bytes;
};

static struct bounds bounds_of(const struct memory_peak *peak, const GArray *holdings)
{
    static const struct holding nothing;
    const GArray *walked = peak->walked;
    struct bounds bounds = {.most_bytes = possibly_copied_bytes(peak, holdings)};
    /* What one that has ended shared is now the others'. */
    for (guint i = 0; i < walked->len; i++) {
        const struct holding *then = &g_array_index(walked, struct holding, i);
        bounds.most_bytes += then->share_bytes + then->gpu_bytes;
    }
    int64_t unshared_bytes = 0;
    for (guint i = 0; i < holdings->len; i++) {
        const struct holding *now = &g_array_index(holdings, struct holding, i);
        const struct holding *then = holding_of(walked, now->holder.process.pid);
        unshared_bytes += now->counts.resident_bytes + now->gpu_bytes;
        bounds.most_bytes += possible_growth_bytes(then ? then : &nothing, now);
        if (!then || then->holder.process.start_ticks != now->holder.process.start_ticks)
            continue;
        int64_t least_bytes = then->share_bytes + then->gpu_bytes + certain_growth_bytes(then, now);
        bounds.least_bytes += MAX(least_bytes, 0);
    }
    bounds.most_bytes = MIN(bounds.most_bytes, unshared_bytes);
    return bounds;
}

/*
 * False if memory was given back meanwhile: pages that passed to their other sharers would count twice.
 * Memory that was taken meanwhile is in the share, and must not count as growth later.
 */
static bool recount(GArray *holdings)
{
    int64_t total_bytes = 0;
    int64_t lost_bytes = 0;
    for (guint i = 0; i < holdings->len; i++) {
        struct holding *holding = &g_array_index(holdings, struct holding, i);
        struct memory_counts counts = {0};
        process_memory_counts(holding->holder.proc, holding->holder.process.pid, &counts);
        total_bytes += holding->share_bytes;
        lost_bytes += MAX(holding->counts.resident_bytes - counts.resident_bytes, 0);
        holding->counts = counts;
    }
    return (double)lost_bytes <= TOLERANCE * (double)total_bytes;
}

static void walk(struct memory_peak *peak, GArray *holdings)
{
    int64_t machine_anonymous_bytes = process_memory_anonymous_total_bytes();
    bool was_denied = false;
    for (guint i = 0; i < holdings->len; i++) {
        struct holding *holding = &g_array_index(holdings, struct holding, i);
        const char *proc = holding->holder.proc;
        pid_t pid = holding->holder.process.pid;
        holding->share_bytes = process_memory_share_bytes(proc, pid, holding->gpu_bytes > 0);
        if (holding->share_bytes >= 0)
            continue;
        struct memory_counts counts = {0};
        was_denied |= process_memory_counts(proc, pid, &counts);
        holding->share_bytes = counts.resident_bytes;
    }
    if (!recount(holdings))
        return;
    peak->figure.may_count_twice |= was_denied;
    peak->machine_lowest_bytes = machine_anonymous_bytes;
    peak->machine_rise_bytes = 0;
    g_array_unref(peak->walked);
    peak->walked = g_array_ref(holdings);
}

static void raise_to(struct memory_peak *peak, int64_t bytes)
{
    peak->figure.bytes = MAX(peak->figure.bytes, bytes);
}

/* Time spent waiting for a core costs the program nothing. */
static int64_t own_cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * NS_PER_S + used.tv_nsec;
}

static int64_t own_bytes_of(const GArray *holdings)
{
    int64_t bytes = 0;
    for (guint i = 0; i < holdings->len; i++) {
        const struct holding *holding = &g_array_index(holdings, struct holding, i);
        bytes += holding->counts.resident_bytes - holding->counts.file_bytes + holding->gpu_bytes;
    }
    return bytes;
}

int64_t memory_peak_own_bytes(const struct memory_peak *peak)
{
    return peak->own_bytes;
}

void memory_peak_look(struct memory_peak *peak, const GArray *holders)
{
    int64_t now_ns = clock_now_ns();
    int64_t earned_ns = (int64_t)(WALKING_SHARE * (double)(now_ns - peak->looked_ns));
    peak->allowance_ns = MIN(peak->allowance_ns + earned_ns, WALKING_ALLOWANCE_NS);
    bool is_first = !peak->looked_ns;
    peak->looked_ns = now_ns;
    if (peak->counts_gpu && now_ns - peak->gpu_read_ns >= GPU_PERIOD_NS)
        read_gpu(peak, now_ns);

    g_autoptr(GArray) holdings = read_holdings(peak, holders);
    peak->own_bytes = own_bytes_of(holdings);
    /* One process alone has nobody to share with. A service is still walked now, while nothing is timed. */
    bool is_alone = holdings->len == 1 && !g_array_index(holdings, struct holding, 0).gpu_bytes;
    if (is_alone && !is_first) {
        raise_to(peak, g_array_index(holdings, struct holding, 0).counts.resident_bytes);
        return;
    }
    follow_machine(peak);
    struct bounds bounds = bounds_of(peak, holdings);
    raise_to(peak, bounds.least_bytes);
    bool is_in_doubt = (double)bounds.most_bytes > (1 + TOLERANCE) * (double)peak->figure.bytes;
    if (!is_in_doubt || peak->allowance_ns <= 0)
        return;
    int64_t before_ns = own_cpu_ns();
    walk(peak, holdings);
    if (!is_first)
        peak->allowance_ns -= own_cpu_ns() - before_ns;
    raise_to(peak, bounds_of(peak, holdings).least_bytes);
}

struct memory_figure memory_peak_figure(const struct memory_peak *peak)
{
    return peak->figure;
}
