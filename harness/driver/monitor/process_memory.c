#include "monitor/process_memory.h"

#include "util/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHARE_KEY "Pss:"

bool process_memory_counts(const char *proc, pid_t pid, struct memory_counts *counts)
{
    char text[256];
    if (!processes_read_file(proc, pid, "statm", text, sizeof text))
        return false;
    int64_t page_bytes = sysconf(_SC_PAGESIZE);
    char *next = text;
    counts->address_space_bytes = g_ascii_strtoll(next, &next, 10) * page_bytes;
    counts->resident_bytes = g_ascii_strtoll(next, &next, 10) * page_bytes;
    counts->file_bytes = g_ascii_strtoll(next, &next, 10) * page_bytes;
    return counts->resident_bytes > 0;
}

/* A mapping's first line begins with its address, and its other lines with a capital. */
static bool begins_a_mapping(const char *line)
{
    return g_ascii_isxdigit(*line) && !g_ascii_isupper(*line);
}

/* Pinned and managed memory is mapped from the driver, and so is in the page tables too. */
static bool is_gpu_buffer(const char *first_line)
{
    return strstr(first_line, "anon_inode:dmabuf") || strstr(first_line, " /dmabuf:") ||
           strstr(first_line, " /dev/nvmap");
}

static int64_t sum_shares_bytes(const char *proc, pid_t pid, const char *name, bool without_gpu_buffers)
{
    g_autofree char *path = g_strdup_printf("%s/%d/%s", proc, (int)pid, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    int64_t kib = 0;
    bool has_mappings = false;
    bool is_left_out = false;
    char *line = NULL;
    size_t room_bytes = 0;
    while (getline(&line, &room_bytes, file) > 0) {
        has_mappings = true;
        if (begins_a_mapping(line))
            is_left_out = without_gpu_buffers && is_gpu_buffer(line);
        else if (!is_left_out && g_str_has_prefix(line, SHARE_KEY))
            kib += g_ascii_strtoll(line + strlen(SHARE_KEY), NULL, 10);
    }
    free(line);
    fclose(file);
    return has_mappings ? kib * (int64_t)KIB : -1;
}

int64_t process_memory_share_bytes(const char *proc, pid_t pid, bool without_gpu_buffers)
{
    /* The kernel's own sum is quicker, but names no mappings, and is missing before Linux 4.14. */
    int64_t bytes = without_gpu_buffers ? -1 : sum_shares_bytes(proc, pid, "smaps_rollup", false);
    return bytes >= 0 ? bytes : sum_shares_bytes(proc, pid, "smaps", without_gpu_buffers);
}

int64_t process_memory_anonymous_total_bytes(void)
{
    static const char key[] = "\nAnonPages:";
    g_autofree char *content = NULL;
    if (!g_file_get_contents("/proc/meminfo", &content, NULL, NULL))
        return 0;
    const char *line = strstr(content, key);
    return line ? g_ascii_strtoll(line + strlen(key), NULL, 10) * (int64_t)KIB : 0;
}
