/*
 * A program on toy_driver.c:  toy-loop dlsym|address|linked START_UP_MS FRAMES KERNEL_US...
 *
 * It reaches the driver as CUDA's runtime did before 11.3, as it has since, or by linking. It loads weights,
 * and in each frame launches each kernel and waits for it. At the end it prints its median period in ns.
 */
#include "util/clock.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef int launch_function(uintptr_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                            void *, void **, void **);
typedef int copy_function(void *, const void *, size_t, void *);
typedef int wait_function(void *);
typedef int address_function(const char *, void **, int, uint64_t, int *);

launch_function cuLaunchKernel;
copy_function cuMemcpyHtoDAsync_v2;
wait_function cuStreamSynchronize;

enum {
    WEIGHTS = 300,
    TIMED_FRAMES = 1000
};

static launch_function *launch = cuLaunchKernel;
static copy_function *copy = cuMemcpyHtoDAsync_v2;
static wait_function *wait_for_gpu = cuStreamSynchronize;

static void find_driver(const char *way)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (strcmp(way, "dlsym") == 0) {
        *(void **)&launch = dlsym(driver, "cuLaunchKernel");
        *(void **)&copy = dlsym(driver, "cuMemcpyHtoDAsync_v2");
        *(void **)&wait_for_gpu = dlsym(driver, "cuStreamSynchronize");
    } else if (strcmp(way, "address") == 0) {
        address_function *get_address;
        *(void **)&get_address = dlsym(driver, "cuGetProcAddress_v2");
        get_address("cuLaunchKernel", (void **)&launch, 0, 0, NULL);
        get_address("cuMemcpyHtoDAsync", (void **)&copy, 0, 0, NULL);
        get_address("cuStreamSynchronize", (void **)&wait_for_gpu, 0, 0, NULL);
    }
}

/* What comes next after this program is what it is linked with, and not what comes after a preloaded library.
 */
static int next_is_found_from_here(void)
{
    return dlsym(RTLD_NEXT, "cuLaunchKernel") == dlsym(RTLD_DEFAULT, "cuLaunchKernel");
}

static int shortest_first(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

int main(int argc, char **argv)
{
    if (argc < 5 || !next_is_found_from_here())
        return 2;
    find_driver(argv[1]);
    usleep((useconds_t)strtoul(argv[2], NULL, 10) * 1000);
    for (int weight = 0; weight < WEIGHTS; weight++) {
        copy(NULL, NULL, 0, NULL);
        wait_for_gpu(NULL);
    }
    static int64_t periods_ns[TIMED_FRAMES];
    long frame_count = strtol(argv[3], NULL, 10);
    void *arguments[2];
    for (long frame = 0; frame < frame_count; frame++) {
        int64_t start_ns = clock_now_ns();
        for (int word = 4; word < argc; word++) {
            if (launch(strtoul(argv[word], NULL, 10), 1, 1, 1, 1, 1, 1, 7, NULL, arguments, arguments + 1) !=
                0)
                return 1;
            wait_for_gpu(NULL);
        }
        periods_ns[frame % TIMED_FRAMES] = clock_now_ns() - start_ns;
    }
    size_t count = frame_count < TIMED_FRAMES ? (size_t)frame_count : TIMED_FRAMES;
    qsort(periods_ns, count, sizeof *periods_ns, shortest_first);
    printf("own period %lld\n", (long long)periods_ns[count / 2]);
    return 0;
}
