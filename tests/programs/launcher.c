/*
 * A user's program, on the double: launcher KERNEL_NAME [upload|allocate|wait|busy]. Each of its 30 frames
 * launches that kernel 50 times and waits, within the NVTX range "frame"; then it prints "frame" and sleeps
 * for 20 ms. The 20th sleeps for 0.4 s. A busy one launches 900 times, and never sleeps.
 */
#include "tests/double/double.h"

#include <glib.h>
#include <kernel_shim.h>
#include <stdio.h>
#ifdef HAS_NVTX
#include <nvToolsExt.h>
#endif

enum {
    UPLOAD_BYTES = 1000000
};

static void nothing(const struct double_position *position, void *args)
{
}

int main(int argc, char **argv)
{
    const char *habit = argc > 2 ? argv[2] : "";
    bool is_busy = g_str_equal(habit, "busy");
    int launch_count = is_busy ? 900 : 50;
    const dim3 one = {1, 1, 1};
    void *host;
    void *device;
    double_register(argv, argv[1], nothing, 0);
    cudaMalloc(&device, UPLOAD_BYTES);
    cudaHostAlloc(&host, UPLOAD_BYTES, 0);
    for (int frame = 1; frame <= 30; frame++) {
#ifdef HAS_NVTX
        nvtxRangePushA("frame");
#endif

        if (g_str_equal(habit, "upload"))
            cudaMemcpyAsync(device, host, UPLOAD_BYTES, cudaMemcpyHostToDevice, NULL);
        if (g_str_equal(habit, "allocate"))
            trace_call("cudaMalloc");
        for (int i = 0; i < launch_count; i++) {

            cudaLaunchKernel(argv, one, one, NULL, 0, NULL);
            if (i == launch_count - 1 || g_str_equal(habit, "wait"))
                cudaDeviceSynchronize();
        }

#ifdef HAS_NVTX
        nvtxRangePop();
#endif
        puts("frame");
        if (!is_busy)
            g_usleep(frame == 20 ? 400000 : 20000);
    }
    cudaFreeHost(host);
    return cudaFree(device);
}
