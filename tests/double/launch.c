/* The double's kernels, streams and events. */
#include "double.h"

#include <glib.h>
#include <kernel_shim.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

struct kernel {
    const void *address;
    const char *name;
    double_kernel *run;
    size_t args_bytes;
    size_t most_shared_bytes;
};

struct launch {
    const struct kernel *kernel;
    struct double_position position;
    size_t shared_bytes;
    _Alignas(16) char args[4096];
};

struct double_event {
    int64_t time_ns;
};

static struct kernel kernels[64];
static size_t kernel_count;
static size_t prefetch_count;
static GPtrArray *capture;
static GThread *waiting; /* a kernel that waits for the host has to run beside it */

void double_register(const void *address, const char *name, double_kernel *kernel, size_t args_bytes)
{
    kernels[kernel_count++] = (struct kernel){address, name, kernel, args_bytes, DOUBLE_SHARED_BYTES};
}

static struct kernel *find_kernel(const void *address)
{
    struct kernel *found = kernels;
    while (found->address && found->address != address)
        found++;
    return found;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, int attribute, int value)
{
    /* A Nano has no more to give than the default. */
    if (script_says("board", "nano"))
        return cudaErrorInvalidValue;
    find_kernel(kernel)->most_shared_bytes = (size_t)value;
    return call_begin();
}

void double_prefetch(const void *address)
{
    /* Read, so that the sanitizer sees an address outside the buffer. */
    (void)*(const volatile char *)address;
    prefetch_count++;
}

static void log_shape(const struct launch *launch)
{
    g_autofree char *line =
        g_strdup_printf("%u blocks of %u, %zu shared, %zu prefetches", launch->position.grid.x,
                        launch->position.block.x, launch->shared_bytes, prefetch_count);
    script_log(line);
    prefetch_count = 0;
}

static gpointer run_grid(gpointer data)
{
    struct launch *launch = data;
    struct double_position *at = &launch->position;
    unsigned skipped = script_says("wrong", launch->kernel->name);
    for (at->block_index.x = 0; at->block_index.x < at->grid.x; at->block_index.x++, skipped = 0)
        for (at->thread_index.x = skipped; at->thread_index.x < at->block.x; at->thread_index.x++)
            launch->kernel->run(at, launch->args);
    if (script_says("shape", launch->kernel->name))
        log_shape(launch);
    g_free(launch);
    return NULL;
}

static void finish_waiting(void)
{
    if (waiting)
        g_thread_join(g_steal_pointer(&waiting));
}

static void play_faults(const char *name)
{
    if (script_says("crash", name))
        raise(SIGKILL);
    while (script_says("hang", name))
        pause();
    if (script_says("sticky", name))
        call_make_sticky();
    if (script_says("slow", name))
        g_usleep(2000);
}

static void execute(struct launch *launch)
{
    const char *name = launch->kernel->name;
    int64_t start_ns = clock_now_ns();
    script_log(name);
    play_faults(name);
    memory_set_gpu_busy(false);
    if (script_says("idle", name) || script_says("idle", "all")) {
        g_free(launch);
    } else if (g_str_has_prefix(name, "wait_")) {
        finish_waiting();
        waiting = g_thread_new(name, run_grid, launch);
    } else {
        run_grid(launch);
    }
    memory_set_gpu_busy(true);
    trace_kernel(name, start_ns, clock_now_ns() + 1);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args, size_t shared_bytes,
                             cudaStream_t stream)
{
    if (call_begin() != cudaSuccess)
        return cudaGetLastError();
    const struct kernel *found = find_kernel(kernel);
    if (!found->address || script_value("wrong-arch"))
        return cudaErrorNoKernelImageForDevice;
    if (!grid.x || !block.x || block.x > 1024 || shared_bytes > found->most_shared_bytes)
        return cudaErrorInvalidValue;
    struct launch *launch = g_new(struct launch, 1);
    launch->kernel = found;
    launch->shared_bytes = shared_bytes;
    launch->position = (struct double_position){.grid = grid, .block = block};
    if (found->args_bytes)
        memcpy(launch->args, args[0], found->args_bytes);
    if (capture)
        g_ptr_array_add(capture, launch);
    else
        execute(launch);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, int mode)
{
    capture = g_ptr_array_new_with_free_func(g_free);
    return call_begin();
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    *graph = g_steal_pointer(&capture);
    return call_begin();
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags)
{
    *executable = g_ptr_array_ref(graph);
    return call_begin();
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    const GPtrArray *launches = executable;
    cudaError_t status = call_begin();
    for (guint i = 0; !script_says("idle", "graphs") && i < launches->len; i++)
        execute(memcpy(g_new(struct launch, 1), launches->pdata[i], sizeof(struct launch)));
    return status;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    g_ptr_array_unref(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    return cudaGraphDestroy(executable);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    *stream = NULL;
    return call_begin();
}

cudaError_t cudaDeviceSynchronize(void)
{
    finish_waiting();
    memory_set_gpu_busy(false);
    return call_begin();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return cudaDeviceSynchronize();
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    *event = g_new0(struct double_event, 1);
    return call_begin();
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    event->time_ns = clock_now_ns();
    return call_begin();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return cudaDeviceSynchronize();
}

cudaError_t cudaEventElapsedTime(float *elapsed_ms, cudaEvent_t start, cudaEvent_t stop)
{
    *elapsed_ms = (float)(stop->time_ns - start->time_ns + 1) / 1e6F;
    return call_begin();
}
