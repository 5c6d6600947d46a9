/* The double's kernels and graphs. */
#include "double.h"

#include <glib.h>
#include <kernel_shim.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    LAUNCH_CYCLES = 6000,
    BYTES_PER_CYCLE = 20
};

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

static struct kernel kernels[64];
static size_t kernel_count;
static size_t prefetch_count;
static GPtrArray *capture;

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

static void play_faults(const char *name)
{
    if (script_says("crash", name))
        raise(SIGKILL);
    while (script_says("hang", name))
        pause();
    if (script_says("sticky", name))
        call_make_sticky();
    if (script_says("slow", name))
        g_usleep(script_value("slow-us") ? script_number("slow-us") : 2000);
    if (script_says("power-hungry", name))
        clock_drop_for_power();
}

/* A kernel is taken to go once over the memory that its arguments point into. One that watches the timer
 * takes its time. */
static double execute(void *data)
{
    struct launch *launch = data;
    const char *name = launch->kernel->name;
    double cycles = LAUNCH_CYCLES +
                    (double)memory_bytes_behind(launch->args, launch->kernel->args_bytes) / BYTES_PER_CYCLE;
    play_faults(name);
    if (script_says("idle", name) || script_says("idle", "all"))
        g_free(launch);
    else
        run_grid(launch);
    return g_str_has_prefix(name, "spin_") || g_str_has_prefix(name, "wait_") ? 0 : cycles;
}

/* The host may poll for what these two write, and never wait. */
static void enqueue(struct launch *launch, cudaStream_t stream)
{
    const char *name = launch->kernel->name;
    script_log(name);
    if (g_str_equal(name, "wait_and_echo") && !script_says("idle", name) && !script_says("idle", "all")) {
        play_faults(name);
        queue_run_beside(stream, run_grid, launch);
        return;
    }
    queue_add(stream, (struct work){execute, launch, name});
    if (g_str_equal(name, "store_value"))
        queue_run(stream);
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
        enqueue(launch, stream);
    if (script_value("slow-call"))
        g_usleep(2000);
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
        enqueue(memcpy(g_new(struct launch, 1), launches->pdata[i], sizeof(struct launch)), stream);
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
