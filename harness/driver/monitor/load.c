#include "monitor/load.h"

#include "board/clocks.h"
#include "board/sysfs.h"
#include "monitor/census.h"
#include "monitor/nvml.h"
#include "util/clock.h"
#include "util/interrupt.h"
#include "util/text.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define BUSY_CORES 0.5
/* The kernel counts CPU time in ticks, so a short window can be out by a few. */
#define TICK_ERROR_S 0.05
/* Feeding the GPU takes at least this much of a core. An idle desktop, which also holds it, takes less. */
#define FEEDING_CORES 0.01
#define LOOK_NS (500 * NS_PER_MS)
#define GPU_POLL_NS (20 * NS_PER_MS)

static double own_cpu_s(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

/* The sum of some blank-separated fields that count ticks. */
static double ticks_s(const char *text, guint first, guint last)
{
    g_auto(GStrv) fields = text_split(text, " \n");
    if (g_strv_length(fields) <= last)
        return NAN;
    double ticks = 0;
    for (guint i = first; i <= last; i++)
        ticks += g_ascii_strtod(fields[i], NULL);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

struct cpu_mark load_cpu_mark(struct service *service)
{
    double ours_s = service ? family_cpu_s(service_look(service)) : 0;
    ours_s += own_cpu_s(RUSAGE_SELF) + own_cpu_s(RUSAGE_CHILDREN);
    g_autofree char *stat = sysfs_text("/proc/stat");
    /* user, nice and system */
    return (struct cpu_mark){clock_now_ns(), ticks_s(stat, 1, 3) - ours_s, service};
}

static double other_cores_since(struct cpu_mark mark)
{
    struct cpu_mark now = load_cpu_mark(mark.service);
    return (now.others_s - mark.others_s - TICK_ERROR_S) * NS_PER_S / (double)(now.time_ns - mark.time_ns);
}

bool load_cpu_busy_since(struct cpu_mark mark)
{
    return other_cores_since(mark) > BUSY_CORES;
}

/* From 0 to 1; NaN if unknown. */
static double gpu_share(const struct clocks *clocks)
{
    int64_t thousandths = clocks->gpu ? sysfs_number("%s/device/load", clocks->gpu->folder) : UNKNOWN;
    if (thousandths >= 0 && thousandths <= 1000)
        return (double)thousandths / 1000;
    /* NVML's load trails by up to a second, and would show our own last worker. */
    return nvml_process_count() == 0 ? 0 : nvml_load();
}

static double lasting_gpu_share(int64_t patience_ns)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    int64_t end_ns = clock_now_ns() + patience_ns;
    double share = gpu_share(clocks);
    while (share > BUSY_GPU_SHARE && clock_now_ns() < end_ns && interrupt_sleep(GPU_POLL_NS, NULL))
        share = gpu_share(clocks);
    return share;
}

static bool holds_gpu(pid_t pid)
{
    g_autofree char *proc = sysfs_path("/proc");
    return processes_gpu_hold(proc, pid) == GPU_HELD;
}

static bool feeds_gpu(const struct census_entry *worker)
{
    return worker->cores >= FEEDING_CORES && holds_gpu(worker->process.pid);
}

/* The GPU's load does not say whose it is, so it is the service's if nobody else that holds the GPU is at
 * work. */
static bool others_feed_gpu(const struct census *census, struct service *service)
{
    g_autoptr(GArray) workers = census_workers_since(census, service);
    for (guint i = 0; i < workers->len; i++)
        if (feeds_gpu(&g_array_index(workers, struct census_entry, i)))
            return true;
    return false;
}

bool load_gpu_busy(int64_t patience_ns, struct service *service)
{
    bool service_holds_gpu = service && service_gpu_hold(service) == GPU_HELD;
    g_autoptr(Census) census = service_holds_gpu ? census_take() : NULL;
    bool is_in_use = lasting_gpu_share(patience_ns) > BUSY_GPU_SHARE;
    return is_in_use && (!service_holds_gpu || others_feed_gpu(census, service));
}

/* A load that comes in bursts, as a camera's does, shows only in the mean. */
static double mean_gpu_share(int64_t window_ns)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    int64_t end_ns = clock_now_ns() + window_ns;
    double sum = gpu_share(clocks);
    int count = 1;
    for (; clock_now_ns() < end_ns && interrupt_sleep(GPU_POLL_NS, NULL); count++)
        sum += gpu_share(clocks);
    return sum / count;
}

static double process_cpu_s(const char *folder)
{
    g_autofree char *stat = sysfs_text("%s/stat", folder);
    return stat ? ticks_s(strrchr(stat, ')'), 12, 13) : NAN;
}

static void append_process(GString *names, const char *folder)
{
    g_autofree char *name = sysfs_text("%s/comm", folder);
    text_append_item(names, ", ", "%s (pid %s)", name ? name : "unnamed", strrchr(folder, '/') + 1);
}

static char *describe(int64_t window_ns, double busy_gpu_share)
{
    g_autoptr(GPtrArray) processes = sysfs_glob("/proc/[0-9]*");
    g_autofree double *before_s = g_new(double, processes->len);
    for (guint i = 0; i < processes->len; i++)
        before_s[i] = process_cpu_s(processes->pdata[i]);
    struct cpu_mark mark = load_cpu_mark(NULL);
    double share = mean_gpu_share(window_ns);
    double cores = other_cores_since(mark);
    if (!(share > busy_gpu_share) && !(cores > BUSY_CORES))
        return NULL;
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree char *self = g_strdup_printf("/proc/%d", (int)getpid());
    for (guint i = 0; i < processes->len && names->len < 200; i++) {
        const char *folder = processes->pdata[i];
        pid_t pid = (pid_t)g_ascii_strtoll(strrchr(folder, '/') + 1, NULL, 10);
        bool uses_cpu = (process_cpu_s(folder) - before_s[i]) * NS_PER_S > (double)window_ns * BUSY_CORES / 2;
        if (!text_equal(folder, self) &&
            ((cores > BUSY_CORES && uses_cpu) || (share > busy_gpu_share && holds_gpu(pid))))
            append_process(names, folder);
    }
    GString *text = g_string_new(NULL);
    if (share > busy_gpu_share)
        text_append_item(text, " and ", "the GPU is %.0f%% busy", share * 100);
    if (cores > BUSY_CORES)
        text_append_item(text, " and ", "%.1f CPU cores are busy", cores);
    if (names->len)
        g_string_append_printf(text, " with %s", names->str);
    return g_string_free(text, FALSE);
}

char *load_describe(int64_t window_ns)
{
    return describe(window_ns, BUSY_GPU_SHARE);
}

char *load_look(double busy_gpu_share)
{
    return describe(sysfs_exists("/proc/stat") ? LOOK_NS : 0, busy_gpu_share);
}
