/* A libcuda.so.1 of four functions, for the library that watches a program's waits. A kernel is its own time
 * in µs. */
#include <stdint.h>
#include <string.h>
#include <unistd.h>

int cuLaunchKernel(uintptr_t kernel_us, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, void **arguments,
                   void **extra);
int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream);
int cuStreamSynchronize(void *stream);
int cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags, int *status);

static _Thread_local uintptr_t queued_us;

/* It fails unless its last arguments, which are passed on the stack, arrive. */
static int launch(uintptr_t kernel_us, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                  unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, void **arguments,
                  void **extra)
{
    queued_us += kernel_us;
    return shared_bytes == 7 && arguments && extra == arguments + 1 ? 0 : 1;
}

static int copy(void *to, const void *from, size_t bytes, void *stream)
{
    return 0;
}

static int synchronize(void *stream)
{
    if (queued_us)
        usleep((useconds_t)queued_us);
    queued_us = 0;
    return 0;
}

int cuLaunchKernel(uintptr_t kernel_us, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, void **arguments,
                   void **extra)
{
    return launch(kernel_us, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream,
                  arguments, extra);
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream)
{
    return copy(to, from, bytes, stream);
}

int cuStreamSynchronize(void *stream)
{
    return synchronize(stream);
}

int cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags, int *status)
{
    typedef void any_function(void);
    any_function *found = NULL;
    if (strcmp(name, "cuLaunchKernel") == 0)
        found = (any_function *)launch;
    else if (strcmp(name, "cuMemcpyHtoDAsync") == 0)
        found = (any_function *)copy;
    else if (strcmp(name, "cuStreamSynchronize") == 0)
        found = (any_function *)synchronize;
    memcpy(function, &found, sizeof found);
    return found ? 0 : 500;
}
