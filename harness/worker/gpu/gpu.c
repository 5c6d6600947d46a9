/* Opens the GPU and explains its errors. */
#include "gpu/gpu.h"

#include "gpu/device.h"
#include "gpu/support.h"
#include "measure/buffer.h"

#include <string.h>

#define WORK_PENDING "the operation returned with work still pending; wait for it, or set leaves_work"

enum {
    BLOCK_THREADS = 256
};

struct gpu_state gpu;

int gpu_attribute(enum cudaDeviceAttr attribute)
{
    int value = 0;
    if (cudaDeviceGetAttribute(&value, attribute, 0) == cudaSuccess)
        return value;
    cudaGetLastError();
    return 0;
}

int gpu_architecture(void)
{
    return gpu_attribute(cudaDevAttrComputeCapabilityMajor) * 10 +
           gpu_attribute(cudaDevAttrComputeCapabilityMinor);
}

void gpu_fail(struct trial *trial, cudaError_t status, const char *call)
{
    int name_length = (int)strcspn(call, "(");
    /* The trial has the cause now. Left with CUDA, it would also fail a second try that works. */
    cudaGetLastError();
    if (compat_is_wrong_architecture(status))
        trial_stop(trial, OUTCOME_FAILED,
                   "the kernels were built for the wrong architecture (%s) and this GPU is sm_%d; "
                   "rebuild with: make CUDA_ARCHS=%d",
                   JETMARK_CUDA_ARCHS, gpu_architecture(), gpu_architecture());
    else if (status == cudaErrorMemoryAllocation)
        trial_stop(trial, OUTCOME_FAILED, "%.*s: out of memory; close other programs or drop this size",
                   name_length, call);
    else
        trial_stop(trial, OUTCOME_FAILED,
                   "%.*s: %s (CUDA error %d); 'jetmark doctor' checks the usual causes", name_length, call,
                   cudaGetErrorString(status), (int)status);
}

struct shape gpu_shape_for(uint64_t item_count)
{
    uint64_t wanted = (item_count + BLOCK_THREADS - 1) / BLOCK_THREADS;
    uint64_t resident = (uint64_t)gpu.sm_count * (uint64_t)(gpu.threads_per_sm / BLOCK_THREADS);
    return (struct shape){(unsigned)CLAMP(wanted, 1, MAX(resident, 1)), BLOCK_THREADS};
}

bool gpu_sync_blocking(struct trial *trial)
{
    return CUDA_OK(trial, cudaEventRecord(gpu.blocking_event, gpu.stream)) &&
           CUDA_OK(trial, cudaEventSynchronize(gpu.blocking_event));
}

bool gpu_fetch(struct trial *trial, void *to, const void *from, size_t bytes)
{
    return CUDA_OK(trial, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, gpu.stream)) &&
           gpu_sync(trial);
}

bool gpu_tally(struct trial *trial, const void *kernel, struct shape shape, void *args, word64 *sum)
{
    return CUDA_OK(trial, cudaMemsetAsync(gpu.counter_on_device, 0, sizeof *sum, gpu.stream)) &&
           gpu_launch(trial, kernel, shape, args) &&
           gpu_fetch(trial, sum, gpu.counter_on_device, sizeof *sum);
}

bool gpu_prove_kernels_run(struct trial *trial)
{
    struct store_args args = {.target = &gpu.mailbox_on_device->from_gpu, .value = buffer_fresh_seed()};
    if (!LAUNCH(trial, store_value, ONE_THREAD, args) || !gpu_sync(trial))
        return false;
    return gpu.mailbox->from_gpu == args.value ||
           trial_fail(trial, "CUDA reports success but kernels compute nothing; in a container, use "
                             "--runtime nvidia and an image made for this L4T release");
}

static bool create_context(struct trial *trial)
{
    int64_t start_ns = clock_now_ns();
    /* Older CUDA refuses to change the flags of a live context, and Tegra's default is not to spin. */
    bool ok = CUDA_OK(trial, cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceMapHost)) &&
              CUDA_OK(trial, cudaFree(NULL));
    gpu.context_ns = clock_now_ns() - start_ns;
    return ok && CUDA_OK(trial, cudaStreamCreateWithFlags(&gpu.stream, cudaStreamNonBlocking));
}

static bool launch_first(struct trial *trial)
{
    int64_t start_ns = clock_now_ns();
    if (!gpu_launch(trial, KERNEL_ADDRESS(do_nothing), ONE_THREAD, NULL) || !gpu_sync(trial))
        return false;
    gpu.first_launch_ns = clock_now_ns() - start_ns;
    struct cudaFuncAttributes code;
    if (!CUDA_OK(trial, cudaFuncGetAttributes(&code, KERNEL_ADDRESS(do_nothing))))
        return false;
    gpu.compiled_at_load = code.ptxVersion / 10 != gpu_architecture() / 10;
    return true;
}

static bool create_helpers(struct trial *trial)
{
    unsigned event_flags = cudaEventBlockingSync | cudaEventDisableTiming;
    if (!CUDA_OK(trial, cudaStreamCreateWithFlags(&gpu.side_stream, cudaStreamNonBlocking)) ||
        !CUDA_OK(trial, cudaEventCreateWithFlags(&gpu.blocking_event, event_flags)) ||
        !CUDA_OK(trial, cudaMalloc((void **)&gpu.counter_on_device, sizeof(word64))) ||
        !CUDA_OK(trial, cudaHostAlloc((void **)&gpu.mailbox, sizeof *gpu.mailbox, cudaHostAllocMapped)))
        return false;
    *gpu.mailbox = (struct mailbox){0};
    return CUDA_OK(trial, cudaHostGetDevicePointer((void **)&gpu.mailbox_on_device, gpu.mailbox, 0));
}

bool device_open(struct trial *trial)
{
    if (!create_context(trial) || !launch_first(trial) || !create_helpers(trial))
        return false;
    gpu.sm_count = gpu_attribute(cudaDevAttrMultiProcessorCount);
    gpu.threads_per_sm = gpu_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    gpu.l2_bytes = gpu_attribute(cudaDevAttrL2CacheSize);
    return gpu_prove_kernels_run(trial);
}

/* A real GPU may have finished by the time it is asked, so only the test double is sure to notice. */
void device_check_finished(struct trial *trial)
{
    if (cudaStreamQuery(gpu.stream) != cudaErrorNotReady &&
        cudaStreamQuery(gpu.side_stream) != cudaErrorNotReady)
        return;
    cudaGetLastError();
    trial_flag(trial, FLAG_WORK_PENDING);
    trial_note(trial, WORK_PENDING);
#ifdef CUDA_IS_STRICT
    trial_stop(trial, OUTCOME_FAILED, WORK_PENDING);
#endif
}

bool device_needs_cupti_first(void)
{
    int version = 0;
    return cudaRuntimeGetVersion(&version) == cudaSuccess && version < 11070;
}

void device_end_case(struct trial *trial)
{
    CUDA_OK(trial, cudaDeviceSynchronize());
    /* Catches a launch written with <<< >>>, and keeps this case's error from being blamed on the next. */
    CUDA_OK(trial, cudaGetLastError());
    if (gpu.mailbox->gave_up)
        trial_stop(trial, OUTCOME_FAILED, "a waiting kernel timed out; run it again when the board is idle");
    gpu.mailbox->gave_up = 0;
    if (trial->touched_bytes && trial->touched_bytes <= (uint64_t)gpu.l2_bytes)
        trial_flag(trial, FLAG_FITS_L2);
    if (gpu.compiled_at_load)
        trial_flag(trial, FLAG_JIT);
}

bool device_usable(void)
{
    return cudaDeviceSynchronize() == cudaSuccess;
}
