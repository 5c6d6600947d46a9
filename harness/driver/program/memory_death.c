#include "program/memory_death.h"

#include "board/sysfs.h"
#include "util/text.h"
#include "util/units.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

/* What a shell, and docker, exit with when their command got SIGKILL. */
#define KILLED_STATUS (128 + SIGKILL)
/* For no limit, cgroup v1 gives a number far beyond this. */
#define NO_LIMIT_BYTES (INT64_C(1) << 60)

int64_t memory_death_count(void)
{
    static const char key[] = "oom_kill ";
    /* The program runs under this machine's kernel, unless the sysroot stands in for that too. */
    g_autofree char *path =
        sysfs_exists("/proc/vmstat") ? sysfs_path("/proc/vmstat") : g_strdup("/proc/vmstat");
    g_autofree char *counters = NULL;
    if (!g_file_get_contents(path, &counters, NULL, NULL))
        return -1;
    const char *line = strstr(counters, key);
    return line ? g_ascii_strtoll(line + strlen(key), NULL, 10) : -1;
}

enum memory_death memory_death_since(int64_t count)
{
    if (count < 0)
        return MEMORY_DEATH_UNKNOWN;
    return memory_death_count() > count ? MEMORY_DEATH_SEEN : MEMORY_DEATH_NONE;
}

/* Of a cgroup and those above it. In a container only the top may be there, and is the container's own. */
static int64_t lowest_limit_bytes(const char *top, const char *cgroup, const char *file)
{
    int64_t lowest_bytes = NO_LIMIT_BYTES;
    g_autofree char *path = g_strconcat("/", cgroup, NULL);
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        int64_t bytes = sysfs_number("%s%s/%s", top, path, file);
        if (bytes > 0)
            lowest_bytes = MIN(lowest_bytes, bytes);
    }
    return lowest_bytes;
}

/* The program inherits jetmark's cgroups. Each line of the file is NUMBER:CONTROLLERS:PATH. */
static int64_t own_limit_bytes(void)
{
    g_autofree char *cgroups = sysfs_text("/proc/self/cgroup");
    g_auto(GStrv) lines = text_split(cgroups, "\n");
    int64_t lowest_bytes = NO_LIMIT_BYTES;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) < 3)
            continue;
        int64_t bytes = NO_LIMIT_BYTES;
        if (text_empty(fields[1]))
            bytes = lowest_limit_bytes("/sys/fs/cgroup", fields[2], "memory.max");
        else if (text_equal(fields[1], "memory"))
            bytes = lowest_limit_bytes("/sys/fs/cgroup/memory", fields[2], "memory.limit_in_bytes");
        lowest_bytes = MIN(lowest_bytes, bytes);
    }
    return lowest_bytes;
}

char *memory_death_remedy(void)
{
    int64_t limit_bytes = own_limit_bytes();
    if (limit_bytes < NO_LIMIT_BYTES)
        return g_strdup_printf(
            "take a smaller model or batch, or raise the limit of %s that this container or "
            "unit has (docker's --memory, systemd's MemoryMax)",
            figure_text((double)limit_bytes, "bytes").text);
    return g_strdup("take a smaller model or batch, stop other programs and the desktop, or if it starts a "
                    "container raise that one's limit");
}

static bool was_killed(int wait_status)
{
    if (WIFSIGNALED(wait_status))
        return WTERMSIG(wait_status) == SIGKILL;
    return WEXITSTATUS(wait_status) == KILLED_STATUS;
}

/* NULL if nothing points to memory. */
static const char *finding_of(int wait_status, enum memory_death death)
{
    if (death == MEMORY_DEATH_SEEN && was_killed(wait_status))
        return ": the kernel killed it for lack of memory";
    if (death == MEMORY_DEATH_SEEN)
        return ", and meanwhile the kernel killed a process for lack of memory";
    if (death == MEMORY_DEATH_UNKNOWN && was_killed(wait_status))
        return ": the usual cause is lack of memory, which 'sudo dmesg' would confirm";
    return NULL;
}

char *memory_death_explain(const char *ending, int wait_status, enum memory_death death)
{
    const char *finding = finding_of(wait_status, death);
    if (!finding)
        return g_strdup(ending);
    g_autofree char *remedy = memory_death_remedy();
    return g_strconcat(ending, finding, "; ", remedy, NULL);
}
