/*
 * A user's program, on the double: app [HEAVY_CALLS [crash|own-cupti|_exit]]. It copies twice, and launches a
 * C++ kernel HEAVY_CALLS times and a plain one once.
 */
#include <cupti.h>
#include <glib.h>
#include <kernel_shim.h>
#include <signal.h>
#include <unistd.h>

static void nothing(const struct double_position *position, void *args)
{
}

static void lose_buffer(CUcontext context, uint32_t stream_id, uint8_t *buffer, size_t size_bytes,
                        size_t valid_bytes) // NOLINT
{
}

static void lend_buffer(uint8_t **buffer, size_t *size_bytes, size_t *record_limit) // NOLINT
{
    static _Alignas(8) uint8_t own[1 << 20];
    *buffer = own;
    *size_bytes = sizeof own;
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"_ZN3net4convIfLi3EEEvPKT_", "tiny"};
    const char *ending = argc > 2 ? argv[2] : "";
    const dim3 one = {1, 1, 1};
    void *pinned;
    void *device;
    for (int i = 0; i < 2; i++)
        double_register(&names[i], names[i], nothing, 0);
    cudaMalloc(&device, 8);
    /* CUDA takes this long to start, which is how a process with no tracer is seen to use the GPU. */
    if (!g_getenv("CUDA_INJECTION64_PATH"))
        g_usleep(100000);
    cudaHostAlloc(&pinned, 8, 0);
    if (g_str_equal(ending, "own-cupti"))
        cuptiActivityRegisterCallbacks(lend_buffer, lose_buffer);
    for (int i = 0; i < 2; i++)
        cudaMemcpyAsync(device, pinned, 0, cudaMemcpyHostToDevice, NULL);
    for (gint64 i = argc > 1 ? g_ascii_strtoll(argv[1], NULL, 10) : 200; i > 0; i--)
        cudaLaunchKernel(&names[0], one, one, NULL, 0, NULL);
    cudaLaunchKernel(&names[1], one, one, NULL, 0, NULL);
    cudaDeviceSynchronize();
    if (g_str_equal(ending, "_exit"))
        _exit(0);
    if (g_str_equal(ending, "crash")) {
        g_usleep(400000);
        raise(SIGKILL);
    }
    return cudaFree(device);
}
