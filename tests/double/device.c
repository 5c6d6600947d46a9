/* The double's identity and its errors. */
#include "double.h"

#include <kernel_shim.h>
#include <stdio.h>

static cudaError_t sticky;
static cudaError_t last_error;
static _Thread_local unsigned long long last_timer_ns;
static int64_t slow_until_ns;

cudaError_t call_named(const char *name)
{
    trace_call(name);
    return sticky;
}

void call_make_sticky(void)
{
    sticky = cudaErrorIllegalAddress;
}

cudaError_t call_fail(cudaError_t status)
{
    return last_error = status;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t status = sticky ? sticky : last_error;
    last_error = cudaSuccess;
    return status;
}

/* A Nano's is fed 19.2 MHz, and counts as if fed 31.25. */
unsigned long long double_timer_ns(void)
{
    static double rate;
    if (rate == 0)
        rate = script_says("board", "nano") ? 19.2 / 31.25 : 1;
    return last_timer_ns = (unsigned long long)((double)clock_now_ns() * rate);
}

void clock_drop_for_power(void)
{
    static uint64_t launches;
    if (++launches >= script_number("hungry-from"))
        slow_until_ns = clock_now_ns() + 30 * NS_PER_MS;
}

/* 1 GHz, as of the timer's last reading, so that the scheduler cannot come between the two. */
unsigned long long double_cycles(void)
{
    static bool is_second;
    static double ghz;
    if (!is_second)
        ghz = clock_now_ns() < slow_until_ns ? 0.88 : 1;
    is_second = !is_second;
    return (unsigned long long)((double)last_timer_ns * ghz);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    *version = script_says("cupti", "old") ? 11040 : CUDART_VERSION;
    return cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t status)
{
    return status == cudaErrorIllegalAddress ? "an illegal memory access" : "the double refused";
}

cudaError_t cudaDriverGetVersion(int *version)
{
    *version = script_says("driver", "none") ? 0 : script_says("driver", "old") ? 11040 : CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = !script_value("driver");
    if (*count)
        return cudaSuccess;
    return script_says("driver", "denied") ? cudaErrorNoDevice : cudaErrorInsufficientDriver;
}

static int attribute_value(enum cudaDeviceAttr attribute)
{
    bool nano = script_says("board", "nano");
    bool discrete = script_says("board", "discrete");
    bool thor = script_says("board", "thor");
    switch (attribute) {
    case cudaDevAttrPageableMemoryAccess:
        return thor;
    case cudaDevAttrAsyncEngineCount:
        return nano ? 1 : 2;
    case cudaDevAttrComputeCapabilityMajor:
        return nano ? 5 : 8;
    case cudaDevAttrComputeCapabilityMinor:
        return nano ? 3 : 7;
    case cudaDevAttrMultiProcessorCount:
        return 2;
    case cudaDevAttrMaxThreadsPerMultiProcessor:
        return nano || discrete ? 2048 : 1024;
    case cudaDevAttrMaxThreadsPerBlock:
        return 1024;
    case cudaDevAttrMaxSharedMemoryPerBlock:
        return DOUBLE_SHARED_BYTES;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
        return (nano ? 64 : 164) << 10;
    case cudaDevAttrL2CacheSize:
        return 256 << 10;
    case cudaDevAttrComputeMode:
        return 0;
    case cudaDevAttrIntegrated:
        return !discrete;
    case cudaDevAttrConcurrentManagedAccess:
        return discrete || thor;
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrMemoryPoolsSupported:
        return !nano;
    case cudaDevAttrMemoryClockRate:
        return discrete ? 1000000 : 0;
    case cudaDevAttrGlobalMemoryBusWidth:
        return discrete ? 256 : 0;
    default:
        return 1;
    }
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    *value = attribute_value(attribute);
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    *properties =
        (struct cudaDeviceProp){.name = "jetmark test double",
                                .totalGlobalMem = 1 << 30,
                                .major = attribute_value(cudaDevAttrComputeCapabilityMajor),
                                .minor = attribute_value(cudaDevAttrComputeCapabilityMinor),
                                .multiProcessorCount = attribute_value(cudaDevAttrMultiProcessorCount)};
    return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    script_log("process");
    trace_note_context();
    /* Tegra's libraries do print to standard output, where it could pass for the worker's own words. */
    puts("end\tok\t0 0 0\t\t");
    fflush(stdout);
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    attributes->ptxVersion = attribute_value(cudaDevAttrComputeCapabilityMajor) * 10;
    return cudaSuccess;
}
