#include "benchmarks/sharing/green.h"

#include "measure/symbols.h"

/* The driver's constants, which are part of its ABI. */
enum {
    RESOURCE_SM = 1,
    WITH_DEFAULT_STREAM = 1,
    NON_BLOCKING = 1
};

/* The driver's takes 144 bytes. */
struct resource {
    _Alignas(16) char drivers_own[96];
    unsigned multiprocessors;
    char room[924];
};

static struct {
    int (*get)(int device, struct resource *all, int type);
    int (*split)(struct resource *groups, unsigned *group_count, const struct resource *all,
                 struct resource *rest, unsigned flags, unsigned least_count);
    int (*describe)(void **description, struct resource *resources, unsigned count);
    int (*create)(void **context, void *description, int device, unsigned flags);
    int (*create_stream)(cudaStream_t *stream, void *context, unsigned flags, int priority);
} driver;

static bool stream_on(struct resource *share, cudaStream_t *stream)
{
    void *description;
    void *context;
    return driver.describe(&description, share, 1) == 0 &&
           driver.create(&context, description, 0, WITH_DEFAULT_STREAM) == 0 &&
           driver.create_stream(stream, context, NON_BLOCKING, 0) == 0;
}

bool green_open(struct trial *trial, struct green *green)
{
    static struct green made;
    static struct resource all;
    static struct resource few;
    static struct resource rest;
    const struct symbol symbols[] = {
        {"cuDeviceGetDevResource", &driver.get},           {"cuDevSmResourceSplitByCount", &driver.split},
        {"cuDevResourceGenerateDesc", &driver.describe},   {"cuGreenCtxCreate", &driver.create},
        {"cuGreenCtxStreamCreate", &driver.create_stream}, {0}};
    /* The runtime has loaded it, if it is a real one. */
    if (!made.rest && !symbols_find(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), symbols))
        return trial_skip(trial, "this driver has no green contexts; they came with CUDA 12.5");
    if (!made.rest && (driver.get(0, &all, RESOURCE_SM) != 0 ||
                       driver.split(&few, &(unsigned){1}, &all, &rest, 0, 1) != 0 || !rest.multiprocessors ||
                       !stream_on(&few, &made.few) || !stream_on(&rest, &made.rest)))
        return trial_skip(trial, "the driver cannot split this GPU's multiprocessors in two");
    trial_note(trial, "%u of the GPU's %u multiprocessors", few.multiprocessors, all.multiprocessors);
    *green = made;
    return true;
}
