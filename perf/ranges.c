/* ranges WAY COUNT: prints the nanoseconds that an empty NVTX range takes, and the most memory that the
 * process had. The way "stages" has two numbered ranges for each frame, and drops every eighth frame. */
#ifdef HAS_NVTX
#include <nvToolsExt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void numbered_range(const char *name, long number)
{
    nvtxEventAttributes_t event = {.version = NVTX_VERSION,
                                   .size = sizeof event,
                                   .payloadType = NVTX_PAYLOAD_TYPE_INT64,
                                   .payload.llValue = number,
                                   .messageType = NVTX_MESSAGE_TYPE_ASCII,
                                   .message.ascii = name};
    nvtxRangePushEx(&event);
    nvtxRangePop();
}

static void run_stages(long count)
{
    for (long i = 0; i < count; i++) {
        numbered_range("grab", i);
        if (i % 8 != 7)
            numbered_range("detect", i);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    long count = strtol(argv[2], NULL, 10);
    if (strcmp(argv[1], "stages") == 0) {
        run_stages(count);
        return 0;
    }
    int starts = strcmp(argv[1], "start") == 0;
    const char *name = strcmp(argv[1], "other") == 0 ? "resize" : "detect";
    for (int i = 0; i < 3; i++)
        nvtxRangeEnd(nvtxRangeStartA("detect"));
    double start_ns = now_ns();
    for (long i = 0; i < count; i++) {
        if (starts) {
            nvtxRangeEnd(nvtxRangeStartA(name));
        } else {
            nvtxRangePushA(name);
            nvtxRangePop();
        }
    }
    double each_ns = (now_ns() - start_ns) / (double)count;
    /* Not getrusage(), whose peak survives exec and may be that of jetmark. */
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0)
            printf("%.1f ns, %ld KiB\n", each_ns, strtol(line + strlen("VmHWM:"), NULL, 10));
    return !status || fclose(status) != 0;
}
#endif
