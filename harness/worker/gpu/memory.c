#include "gpu/memory.h"

#include "gpu/gpu.h"
#include "gpu/support.h"

#include <glib.h>
#include <math.h>

/* On a Jetson the memory budget already covers the device, and CUDA understates what is free. */
static bool fits_device(struct trial *trial, uint64_t bytes)
{
    static size_t free_at_first_bytes;
    size_t total_bytes;
    if (gpu_attribute(cudaDevAttrIntegrated))
        return true;
    if (!free_at_first_bytes && !CUDA_OK(trial, cudaMemGetInfo(&free_at_first_bytes, &total_bytes)))
        return false;
    /* A case holds up to three buffers of its size. */
    return bytes <= free_at_first_bytes / 4 / 3 ||
           trial_skip(trial, "could need more than a quarter of the GPU's free memory");
}

static bool device_allocate(struct trial *trial, struct buffer *buffer)
{
    return fits_device(trial, buffer->bytes) && CUDA_OK(trial, cudaMalloc(&buffer->device, buffer->bytes));
}

static void device_release(struct buffer *buffer)
{
    cudaFree(buffer->device);
}

static void pinned_release(struct buffer *buffer)
{
    cudaFreeHost(buffer->host);
}

static bool map_or_release(struct trial *trial, struct buffer *buffer)
{
    if (CUDA_OK(trial, cudaHostGetDevicePointer(&buffer->device, buffer->host, 0)))
        return true;
    buffer->kind->release(buffer);
    return false;
}

static bool pinned_allocate(struct trial *trial, struct buffer *buffer)
{
    return CUDA_OK(trial, cudaHostAlloc(&buffer->host, buffer->bytes, cudaHostAllocMapped)) &&
           map_or_release(trial, buffer);
}

static bool registered_allocate(struct trial *trial, struct buffer *buffer)
{
    if (!gpu_attribute(cudaDevAttrHostRegisterSupported))
        return trial_skip(trial, "this GPU cannot register host memory");
    if (!MEMORY_PAGEABLE.allocate(trial, buffer))
        return false;
    if (CUDA_OK(trial, cudaHostRegister(buffer->host, buffer->bytes, cudaHostRegisterMapped)))
        return map_or_release(trial, buffer);
    MEMORY_PAGEABLE.release(buffer);
    return false;
}

static void registered_release(struct buffer *buffer)
{
    cudaHostUnregister(buffer->host);
    MEMORY_PAGEABLE.release(buffer);
}

static bool managed_allocate(struct trial *trial, struct buffer *buffer)
{
    if (!gpu_attribute(cudaDevAttrManagedMemory))
        return trial_skip(trial, "this GPU has no managed memory");
    if (!fits_device(trial, buffer->bytes) ||
        !CUDA_OK(trial, cudaMallocManaged(&buffer->device, buffer->bytes, cudaMemAttachGlobal)))
        return false;
    buffer->host = buffer->device;
    return true;
}

static bool malloc_allocate(struct trial *trial, struct buffer *buffer)
{
    if (!gpu_attribute(cudaDevAttrPageableMemoryAccess))
        return trial_skip(trial, "this GPU's kernels cannot use malloc memory");
    /* As with managed memory, whichever side comes first maps the pages. */
    buffer->map_at_once = false;
    if (!MEMORY_PAGEABLE.allocate(trial, buffer))
        return false;
    buffer->device = buffer->host;
    return true;
}

static void malloc_release(struct buffer *buffer)
{
    MEMORY_PAGEABLE.release(buffer);
}

static bool pool_allocate(struct trial *trial, struct buffer *buffer)
{
    static bool supported;
    if (!supported && !(supported = compat_pool_open()))
        return trial_skip(trial, "this GPU or CUDA has no memory pools");
    return fits_device(trial, buffer->bytes) &&
           CUDA_OK(trial, compat_pool_allocate(&buffer->device, buffer->bytes, gpu.stream));
}

static void pool_release(struct buffer *buffer)
{
    compat_pool_free(buffer->device, gpu.stream);
}

const struct memory_kind MEMORY_POOL = {
    .name = "pool", .allocate = pool_allocate, .release = pool_release, .never_kept = true};

const struct memory_kind MEMORY_DEVICE = {
    .name = "device", .allocate = device_allocate, .release = device_release};

const struct memory_kind MEMORY_PINNED = {
    .name = "pinned", .allocate = pinned_allocate, .release = pinned_release, .is_pinned = true};

const struct memory_kind MEMORY_REGISTERED = {
    .name = "registered", .allocate = registered_allocate, .release = registered_release, .is_pinned = true};

/* Never kept: while any managed buffer exists, Tegra's driver flushes caches at every launch. */
const struct memory_kind MEMORY_MANAGED = {.name = "managed",
                                           .allocate = managed_allocate,
                                           .release = device_release,
                                           .never_kept = true,
                                           .limit_bytes = 256 * MIB};

/* A discrete GPU migrates these pages as it does managed ones, hence the same care. */
const struct memory_kind MEMORY_MALLOC = {.name = "malloc",
                                          .allocate = malloc_allocate,
                                          .release = malloc_release,
                                          .never_kept = true,
                                          .limit_bytes = 256 * MIB};

/* Thor, whose caches are coherent both ways, caches malloc memory, registered or not, and not managed memory.
 */
bool gpu_caches(const struct memory_kind *kind)
{
    bool is_coherent = gpu_attribute(cudaDevAttrIntegrated) && gpu_attribute(cudaDevAttrPageableMemoryAccess);
    if (kind == &MEMORY_PAGEABLE || kind == &MEMORY_REGISTERED)
        return is_coherent;
    return kind == &MEMORY_MANAGED ? !is_coherent : kind != &MEMORY_PINNED;
}

bool gpu_fill(struct trial *trial, struct buffer *buffer)
{
    struct pattern_args args = {.words = buffer->device,
                                .count = buffer->bytes / sizeof(word64),
                                .seed = buffer_fresh_seed(),
                                .tail_bytes = buffer->bytes % sizeof(word64)};
    buffer->pattern_seed = args.seed;
    return LAUNCH(trial, fill_pattern, gpu_shape_for(args.count), args) && gpu_sync(trial);
}

bool gpu_check_pattern(struct trial *trial, struct buffer *buffer, uint64_t pattern_seed)
{
    struct pattern_args args = {.words = buffer->device,
                                .count = buffer->bytes / sizeof(word64),
                                .seed = pattern_seed,
                                .matches = gpu.counter_on_device,
                                .tail_bytes = buffer->bytes % sizeof(word64)};
    word64 matches = 0;
    if (!gpu_tally(trial, KERNEL_ADDRESS(count_matches), gpu_shape_for(args.count), &args, &matches))
        return false;
    word64 wanted = args.count + args.tail_bytes;
    return matches == wanted ||
           trial_fail(trial, "wrong result: only %llu of %llu words in the %s buffer are right", matches,
                      wanted, buffer->kind->name);
}

struct buffer *gpu_take_numbers(struct trial *trial, struct numbers numbers, uint64_t count)
{
    struct buffer *buffer = buffer_take(trial, &MEMORY_DEVICE, count * (uint64_t)numbers.format.bytes);
    struct numbers_args args = {buffer ? buffer->device : NULL, count, numbers};
    return buffer && LAUNCH(trial, fill_numbers, gpu_shape_for(count), args) && gpu_sync(trial) ? buffer
                                                                                                : NULL;
}

struct buffer *gpu_take_result(struct trial *trial, uint64_t bytes)
{
    struct buffer *buffer = buffer_take(trial, &MEMORY_DEVICE, bytes);
    if (!buffer || !gpu_fill(trial, buffer))
        return NULL;
    buffer->pattern_seed = 0;
    return buffer;
}

bool gpu_check_sum(struct trial *trial, const struct buffer *result, struct number_format format,
                   uint64_t index, double wanted, int term_count, bool is_exact)
{
    /* A wrong sum of random terms is off by about the root of their number, and rounding by a hundredth of
     * that. */
    double slack = is_exact ? 0 : 0.01 * fabs(wanted) + 0.03 * sqrt(term_count);
    unsigned bits = 0;
    return gpu_fetch(trial, &bits, (const char *)result->device + index * (uint64_t)format.bytes,
                     (size_t)format.bytes) &&
           (fabs(number_decode(bits, format) - wanted) <= slack ||
            trial_fail(trial, "wrong result: an entry is %g, not %g", number_decode(bits, format), wanted));
}

void gpu_make_room(void)
{
    if (gpu_attribute(cudaDevAttrIntegrated))
        buffer_free_kept();
}
