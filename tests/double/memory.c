/* The double's allocations and copies. */
#include "double.h"

#include <glib.h>
#include <string.h>
#include <sys/mman.h>

enum place {
    ON_HOST,
    ON_DEVICE,
    MANAGED
};

enum {
    COPY_CYCLES = 6000,
    COPIED_BYTES_PER_CYCLE = 10
};

/* So that no script, and no fault of jetmark's, exhausts the machine that runs the tests. */
#define MOST_BYTES ((size_t)3 << 30)

struct transfer {
    char *to;
    const char *from; /* NULL for a memset */
    int value;
    size_t bytes;
    bool corrupt;
    bool corrupts_end;
};

struct region {
    char *start;
    size_t bytes;
    enum place place;
    bool attached_to_host;
};

static GList *regions;
static bool gpu_busy;

static struct region *region_of(const void *memory)
{
    for (GList *link = regions; link; link = link->next) {
        struct region *region = link->data;
        if ((const char *)memory >= region->start && (const char *)memory < region->start + region->bytes)
            return region;
    }
    return NULL;
}

size_t memory_bytes_behind(const void *words, size_t size_bytes)
{
    size_t bytes = 0;
    for (size_t at = 0; at + sizeof(void *) <= MIN(size_bytes, 128); at += sizeof(void *)) {
        const void *pointer;
        memcpy(&pointer, (const char *)words + at, sizeof pointer);
        bytes += region_of(pointer) ? region_of(pointer)->bytes : 0;
    }
    return bytes;
}

void memory_set_gpu_busy(bool busy)
{
    if (busy == gpu_busy || script_says("board", "discrete") || script_says("board", "thor"))
        return;
    gpu_busy = busy;
    for (GList *link = regions; link; link = link->next) {
        const struct region *region = link->data;
        if (region->place == MANAGED && !region->attached_to_host)
            mprotect(region->start, region->bytes, busy ? PROT_NONE : PROT_READ | PROT_WRITE);
    }
}

/* Of every kind, or only on the device. The harness's own few words are not counted there. */
static size_t held_bytes(bool of_every_kind)
{
    size_t bytes = 0;
    for (GList *link = regions; link; link = link->next) {
        const struct region *region = link->data;
        if (of_every_kind || (region->place == ON_DEVICE && region->bytes >= 1 << 20))
            bytes += region->bytes;
    }
    return bytes;
}

static void remember(void *memory, size_t bytes, enum place place)
{
    struct region *region = g_new(struct region, 1);
    *region = (struct region){memory, bytes, place};
    regions = g_list_prepend(regions, region);
}

static cudaError_t forget(void *memory, bool unmap)
{
    /* Freeing waits for the device. */
    cudaDeviceSynchronize();
    struct region *region = region_of(memory);
    if (!region)
        return memory ? cudaErrorInvalidValue : call_begin();
    if (unmap)
        munmap(region->start, region->bytes);
    regions = g_list_remove(regions, region);
    g_free(region);
    ram_note_held(held_bytes(false));
    return call_begin();
}

static cudaError_t allocate(void **memory, size_t bytes, enum place place)
{
    if (call_begin() != cudaSuccess)
        return cudaGetLastError();
    size_t most_bytes = script_value("memory-bytes") ? script_number("memory-bytes") : MOST_BYTES;
    bool is_too_long = script_value("block-bytes") && bytes > script_number("block-bytes");
    if (bytes == script_number("alloc-fails") || is_too_long || held_bytes(true) + bytes > most_bytes)
        return call_fail(cudaErrorMemoryAllocation);
    *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    remember(*memory, bytes, place);
    ram_note_held(held_bytes(false));
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    ram_note_context();
    *total_bytes = script_value("card-bytes") ? script_number("card-bytes") : 1 << 30;
    *free_bytes = *total_bytes - (script_value("card-bytes") ? held_bytes(false) : 0);
    return call_begin();
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    return allocate(memory, bytes, ON_DEVICE);
}

cudaError_t cudaMallocManaged(void **memory, size_t bytes, unsigned flags)
{
    return allocate(memory, bytes, MANAGED);
}

cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    return allocate(memory, bytes, ON_HOST);
}

cudaError_t cudaFree(void *memory)
{
    return forget(memory, true);
}

cudaError_t cudaFreeHost(void *memory)
{
    return forget(memory, true);
}

cudaError_t cudaHostRegister(void *memory, size_t bytes, unsigned flags)
{
    if (script_says("board", "nano"))
        return cudaErrorNotSupported;
    remember(memory, bytes, ON_HOST);
    return call_begin();
}

cudaError_t cudaHostUnregister(void *memory)
{
    return forget(memory, false);
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
    *device = host;
    return region_of(host) ? call_begin() : cudaErrorInvalidValue;
}

cudaError_t cudaMemPrefetchAsync(const void *memory, size_t bytes, int device, cudaStream_t stream)
{
    return script_says("board", "discrete") || script_says("board", "thor") ? call_begin()
                                                                            : cudaErrorInvalidDevice;
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *memory, size_t bytes, unsigned flags)
{
    struct region *region = region_of(memory);
    if (!region || region->place != MANAGED || bytes)
        return cudaErrorInvalidValue;
    region->attached_to_host = flags == cudaMemAttachHost;
    return call_begin();
}

static double transfer(void *data)
{
    g_autofree struct transfer *job = data;
    if (job->from)
        memmove(job->to, job->from, job->bytes);
    else
        memset(job->to, job->value, job->bytes);
    if (job->corrupt)
        job->to[job->bytes / 2 + 2] ^= 0x40;
    if (job->corrupts_end)
        job->to[job->bytes - 1] ^= 0x40;
    return COPY_CYCLES + (double)job->bytes / COPIED_BYTES_PER_CYCLE;
}

static void queue_transfer(struct transfer job, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    struct transfer *kept = g_new(struct transfer, 1);
    *kept = job;
    queue_add(stream, (struct work){transfer, kept, .copy = kind, .bytes = job.bytes});
}

static bool may_be(const void *memory, enum place place)
{
    enum place real = region_of(memory) ? region_of(memory)->place : ON_HOST;
    return real == place || real == MANAGED;
}

/* CUDA itself may work out the direction, and so hide a benchmark that measures another than it names. */
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    if (call_begin() != cudaSuccess)
        return cudaGetLastError();
    if (kind == cudaMemcpyDefault)
        kind = !may_be(from, ON_DEVICE) ? cudaMemcpyHostToDevice
               : may_be(to, ON_DEVICE)  ? cudaMemcpyDeviceToDevice
                                        : cudaMemcpyDeviceToHost;
    if (!may_be(from, kind == cudaMemcpyHostToDevice ? ON_HOST : ON_DEVICE) ||
        !may_be(to, kind == cudaMemcpyDeviceToHost ? ON_HOST : ON_DEVICE))
        return call_fail(cudaErrorInvalidValue);
    size_t pieces = region_of(to) && region_of(from) ? 1 : 4;
    for (size_t piece = 0, done = 0; piece < pieces; piece++) {
        size_t length = (bytes - done) / (pieces - piece);
        bool corrupt = !piece && bytes && bytes == script_number("corrupt-copy");
        bool corrupts_end = piece == pieces - 1 && bytes && bytes == script_number("corrupt-end");
        queue_transfer(
            (struct transfer){(char *)to + done, (const char *)from + done, 0, length, corrupt, corrupts_end},
            kind, stream);
        done += length;
    }
    /* A pageable source has been read when the call returns, and a pageable target written. */
    if (!region_of(to))
        return cudaStreamSynchronize(stream);
    if (!region_of(from))
        queue_run(stream);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream)
{
    cudaError_t status = call_begin();
    queue_transfer((struct transfer){memory, NULL, value, bytes}, 0, stream);
    return status;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    *pool = NULL;
    return call_begin();
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, int attribute, void *value)
{
    return call_begin();
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes)
{
    return call_begin();
}

cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t stream)
{
    return script_says("board", "nano") ? cudaErrorNotSupported : cudaMalloc(memory, bytes);
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream)
{
    return cudaFree(memory);
}
