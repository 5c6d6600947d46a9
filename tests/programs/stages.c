/*
 * A user's pipeline in two processes: stages [KEY=VALUE]... The first does "grab", and the second "infer" and
 * then "show". For each frame that is shown, ./journeys gets a line with its number and, by the program's own
 * clock, the start and the end of each of the three.
 *
 *   frames=N         grabs so many, or with 0 goes on until it is stopped
 *   period=MS        from one grab to the next; grab=MS, infer=MS and show=MS are the stages' times
 *   workers=N        threads of the second process
 *   drop=N           every Nth frame goes no further than grab
 *   type=N           NVTX's type of payload, or 0 for none
 *   cameras=N        so many frames in a row have one number
 *   offset=N         is added to the number in show
 *   blind=N, mute=N  from that frame on, grab or show has no range
 *   domain=1         the ranges are started and ended in a domain, and their names are registered
 *   twin=1           a second range lies round each grab
 *   say=1            prints a line for each frame that is shown
 */
#ifndef HAS_NVTX
int main(void)
{
    return 77;
}
#else
#include "tracer/nvtx_abi.h"

#include <glib.h>
#include <nvToolsExt.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

G_STATIC_ASSERT(sizeof(struct nvtx_event) == sizeof(nvtxEventAttributes_t));
G_STATIC_ASSERT(offsetof(struct nvtx_event, payload_type) == offsetof(nvtxEventAttributes_t, payloadType));
G_STATIC_ASSERT(offsetof(struct nvtx_event, payload) == offsetof(nvtxEventAttributes_t, payload));
G_STATIC_ASSERT(offsetof(struct nvtx_event, message_type) == offsetof(nvtxEventAttributes_t, messageType));

struct span {
    gint64 start_us;
    gint64 end_us;
};

struct frame {
    int index;
    struct span grab;
};

static char **arguments;
static int queue[2];
static FILE *journeys;

static int option(const char *key, int usual)
{
    int value = usual;
    for (char **word = arguments; *word; word++)
        if (g_str_has_prefix(*word, key) && (*word)[strlen(key)] == '=')
            value = (int)g_ascii_strtoll(*word + strlen(key) + 1, NULL, 10);
    return value;
}

static nvtxEventAttributes_t numbered(int number)
{
    nvtxEventAttributes_t event = {.version = NVTX_VERSION, .size = sizeof event};
    event.payloadType = option("type", NVTX_PAYLOAD_TYPE_UNSIGNED_INT64);
    /* What lies beside a narrow payload is not defined, and must not count. */
    event.payload.llValue = (gint64)g_random_int() << 31;
    if (event.payloadType == NVTX_PAYLOAD_TYPE_DOUBLE)
        event.payload.dValue = number * 0.25;
    else if (event.payloadType == NVTX_PAYLOAD_TYPE_FLOAT)
        event.payload.fValue = (float)number;
    else if (event.payloadType >= NVTX_PAYLOAD_TYPE_UNSIGNED_INT32)
        event.payload.iValue = number;
    else
        event.payload.llValue = number;
    return event;
}

static struct span work(int time_ms)
{
    struct span span = {.start_us = g_get_monotonic_time()};
    if (time_ms)
        g_usleep(1000UL * time_ms);
    span.end_us = g_get_monotonic_time();
    return span;
}

static struct span stage(const char *name, int time_ms, int number)
{
    nvtxEventAttributes_t event = numbered(number);
    if (!option("domain", 0)) {
        event.messageType = NVTX_MESSAGE_TYPE_ASCII;
        event.message.ascii = name;
        nvtxRangePushEx(&event);
        struct span span = work(time_ms);
        nvtxRangePop();
        return span;
    }
    nvtxDomainHandle_t domain = nvtxDomainCreateA("vision");
    event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    event.message.registered = nvtxDomainRegisterStringA(domain, name);
    nvtxRangeId_t id = nvtxDomainRangeStartEx(domain, &event);
    struct span span = work(time_ms);
    nvtxDomainRangeEnd(domain, id);
    return span;
}

static gpointer infer_and_show(gpointer unused)
{
    struct frame frame;
    while (read(queue[0], &frame, sizeof frame) == sizeof frame) {
        int number = frame.index / option("cameras", 1);
        struct span infer = stage("infer", option("infer", 6), number);
        if (frame.index >= option("mute", G_MAXINT))
            continue;
        struct span show = stage("show", option("show", 1), number + option("offset", 0));
        fprintf(journeys, "%d %.0f %.0f %.0f %.0f %.0f %.0f\n", frame.index, (double)frame.grab.start_us,
                (double)frame.grab.end_us, (double)infer.start_us, (double)infer.end_us,
                (double)show.start_us, (double)show.end_us);
        if (option("say", 0))
            puts("shown");
    }
    return unused;
}

static int second_process(void)
{
    close(queue[1]);
    journeys = fopen("journeys", "w");
    if (!journeys)
        return 1;
    setvbuf(journeys, NULL, _IOLBF, 0);
    g_autoptr(GPtrArray) workers = g_ptr_array_new();
    for (int i = 0; i < option("workers", 1); i++)
        g_ptr_array_add(workers, g_thread_new("worker", infer_and_show, NULL));
    for (guint i = 0; i < workers->len; i++)
        g_thread_join(workers->pdata[i]);
    return fclose(journeys) != 0;
}

static struct span grab(int number)
{
    nvtxRangeId_t twin = option("twin", 0) ? nvtxRangeStartA("grab") : 0;
    struct span span = stage("grab", option("grab", 2), number);
    if (twin)
        nvtxRangeEnd(twin);
    return span;
}

static void grab_frames(void)
{
    int count = option("frames", 40);
    int drop_every = option("drop", 0);
    for (int index = 0; !count || index < count; index++) {
        gint64 next_us = g_get_monotonic_time() + 1000L * option("period", 12);
        struct frame frame = {.index = index};
        if (index < option("blind", G_MAXINT))
            frame.grab = grab(index / option("cameras", 1));
        bool is_dropped = drop_every && index % drop_every == drop_every - 1;
        if (!is_dropped && write(queue[1], &frame, sizeof frame) != sizeof frame)
            return;
        gint64 rest_us = next_us - g_get_monotonic_time();
        if (rest_us > 0)
            g_usleep(rest_us);
    }
}

int main(int argc, char **argv)
{
    arguments = argv + 1;
    if (pipe(queue) != 0)
        return 1;
    pid_t second = fork();
    if (second == 0)
        return second_process();
    close(queue[0]);
    grab_frames();
    close(queue[1]);
    int status = 1;
    waitpid(second, &status, 0);
    return status != 0;
}
#endif
