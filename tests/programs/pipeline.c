/*
 * A user's program that does what its arguments say, in order: pipeline STEP...
 *
 *   names=A,B    the ranges of a frame, one after another; # in a name is the frame's number
 *   nest         each range lies within the one before
 *   busy=MS,MS   how long each range takes
 *   period=MS    from the start of a frame to that of the next
 *   launch       on the double, each range launches a kernel
 *   sync         and waits for it
 *   say=TEXT     is printed after each frame
 *   frames=N     does N frames, or with 0 goes on until it is stopped
 *   wait=MS, print=TEXT, crash, again
 */
#ifndef HAS_NVTX
int main(void)
{
    return 77;
}
#else
#include <glib.h>
#include <kernel_shim.h>
#include <nvToolsExt.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

struct pipeline {
    const char *names;
    const char *busy_ms;
    const char *line;
    gint64 period_ms;
    gint64 frame_count;
    bool nests;
    bool launches;
    bool waits;
};

static const char *const KERNEL = "infer";

static void nothing(const struct double_position *position, void *args)
{
}

static gint64 number(const char *text)
{
    return g_ascii_strtoll(text, NULL, 10);
}

static void begin_range(const struct pipeline *pipeline, const char *name)
{
    g_autofree char *count = g_strdup_printf("%" G_GINT64_FORMAT, pipeline->frame_count);
    g_auto(GStrv) parts = g_strsplit(name, "#", -1);
    g_autofree char *numbered = g_strjoinv(count, parts);
    nvtxRangePushA(numbered);
    if (pipeline->launches)
        cudaLaunchKernel(&KERNEL, (dim3){1, 1, 1}, (dim3){1, 1, 1}, NULL, 0, NULL);
    if (pipeline->waits)
        cudaDeviceSynchronize();
}

static void frame(struct pipeline *pipeline)
{
    g_auto(GStrv) names = g_strsplit(pipeline->names, ",", -1);
    g_auto(GStrv) busy_ms = g_strsplit(pipeline->busy_ms, ",", -1);
    for (guint i = 0; names[i]; i++) {
        begin_range(pipeline, names[i]);
        g_usleep(1000 * number(busy_ms[MIN(i, g_strv_length(busy_ms) - 1)]));
        if (!pipeline->nests)
            nvtxRangePop();
    }
    for (guint i = 0; pipeline->nests && names[i]; i++)
        nvtxRangePop();
    if (pipeline->line)
        puts(pipeline->line);
    pipeline->frame_count++;
}

static void frames(struct pipeline *pipeline, gint64 count)
{
    gint64 due_us = g_get_monotonic_time();
    for (gint64 i = 0; !count || i < count; i++) {
        frame(pipeline);
        due_us += 1000 * pipeline->period_ms;
        g_usleep(MAX(due_us - g_get_monotonic_time(), 0));
    }
}

static void take_step(struct pipeline *pipeline, const char *step)
{
    const char *value = strchr(step, '=') ? strchr(step, '=') + 1 : "";
    if (g_str_has_prefix(step, "names="))
        pipeline->names = value;
    else if (g_str_has_prefix(step, "busy="))
        pipeline->busy_ms = value;
    else if (g_str_has_prefix(step, "say="))
        pipeline->line = value;
    else if (g_str_has_prefix(step, "period="))
        pipeline->period_ms = number(value);
    else if (g_str_equal(step, "nest"))
        pipeline->nests = true;
    else if (g_str_equal(step, "launch"))
        pipeline->launches = true;
    else if (g_str_equal(step, "sync"))
        pipeline->waits = true;
    else if (g_str_has_prefix(step, "frames="))
        frames(pipeline, number(value));
    else if (g_str_has_prefix(step, "wait="))
        g_usleep(1000 * number(value));
    else if (g_str_has_prefix(step, "print="))
        puts(value);
    else if (g_str_equal(step, "crash"))
        raise(SIGKILL);
    else
        g_error("no such step: %s", step);
}

int main(int argc, char **argv)
{
    struct pipeline pipeline = {.names = "detect", .busy_ms = "2", .period_ms = 10};
    setvbuf(stdout, NULL, _IOLBF, 0);
    double_register(&KERNEL, KERNEL, nothing, 0);
    for (int i = 1; i < argc; i++) {
        if (g_str_equal(argv[i], "again"))
            i = 0;
        else
            take_step(&pipeline, argv[i]);
    }
    return pipeline.launches ? cudaDeviceSynchronize() : 0;
}
#endif
