/*
 * Plays the kernel's counts of memory in a fixture, as the GPU's memory is taken and freed. With ram=SYSROOT
 * it rewrites proc/meminfo, whose MemTotal, MemAvailable and MemFree it starts from. Further words of the
 * script:
 *
 *   charged=FILE      a cgroup's usage, which then counts the GPU's memory too
 *   context=BYTES     what CUDA itself takes, from the first cudaMemGetInfo() until the process ends
 *   in-one-block      midway is the size of one allocation, not the sum
 *   midway=BYTES      once that much is held, the following happen:
 *   rival=BYTES       another process takes that much, for good
 *   swaps, stalls     pages go out to swap; tasks wait for memory
 *
 * The log gets a line for each change: "held BYTES available BYTES oom SCORE".
 */
#include "double.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static gint64 number_after(const char *path, const char *label)
{
    g_autofree char *text = NULL;
    const char *at = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    return at ? g_ascii_strtoll(at + strlen(label), NULL, 10) : 0;
}

static void put(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(script_value("ram"), name, NULL);
    g_file_set_contents(path, text, -1, NULL);
}

static struct {
    bool is_read;
    gint64 total_kib;
    gint64 available_kib;
    gint64 free_kib;
    gint64 charged_bytes;
} at_first;

static void read_at_first(void)
{
    g_autofree char *path = g_build_filename(script_value("ram"), "proc/meminfo", NULL);
    at_first.is_read = true;
    at_first.total_kib = number_after(path, "MemTotal:");
    at_first.available_kib = number_after(path, "MemAvailable:");
    at_first.free_kib = number_after(path, "MemFree:");
    at_first.charged_bytes = script_value("charged") ? number_after(script_value("charged"), "") : 0;
}

static void play_midway(void)
{
    if (script_value("swaps"))
        put("proc/vmstat", "pswpin 0\npswpout 300\n");
    if (script_value("stalls"))
        put("proc/pressure/memory", "some avg10=40.00 avg60=9.00 avg300=2.00 total=4000000\n");
}

/* Returns what is then available, in KiB. */
static gint64 play_taken(gint64 taken_bytes)
{
    gint64 available_kib = at_first.available_kib - taken_bytes / 1024;
    g_autofree char *meminfo = g_strdup_printf(
        "MemTotal: %" G_GINT64_FORMAT " kB\nMemFree: %" G_GINT64_FORMAT " kB\nMemAvailable: %" G_GINT64_FORMAT
        " kB\n",
        at_first.total_kib, MAX(at_first.free_kib - taken_bytes / 1024, 0), MAX(available_kib, 0));
    put("proc/meminfo", meminfo);
    g_autofree char *usage = g_strdup_printf("%" G_GINT64_FORMAT "\n", at_first.charged_bytes + taken_bytes);
    if (script_value("charged"))
        g_file_set_contents(script_value("charged"), usage, -1, NULL);
    return available_kib;
}

static void give_all_back(void)
{
    play_taken(0);
}

void ram_note_context(void)
{
    if (!script_value("ram") || at_first.is_read)
        return;
    read_at_first();
    if (!at_first.total_kib)
        return;
    play_taken((gint64)script_number("context"));
    atexit(give_all_back);
}

void ram_note_held(size_t device_bytes)
{
    static bool is_past_midway;
    static size_t last_bytes;
    if (!script_value("ram") || device_bytes == last_bytes)
        return;
    size_t added_bytes = device_bytes - MIN(last_bytes, device_bytes);
    size_t reached_bytes = script_value("in-one-block") ? added_bytes : device_bytes;
    last_bytes = device_bytes;
    ram_note_context();
    if (!is_past_midway && script_value("midway") && reached_bytes >= script_number("midway")) {
        is_past_midway = true;
        play_midway();
    }
    size_t rival_bytes = is_past_midway ? script_number("rival") : 0;
    gint64 available_kib = play_taken((gint64)(device_bytes + script_number("context") + rival_bytes));
    g_autofree char *line =
        g_strdup_printf("held %zu available %" G_GINT64_FORMAT " oom %" G_GINT64_FORMAT, device_bytes,
                        available_kib * 1024, number_after("/proc/self/oom_score_adj", ""));
    script_log(line);
}
