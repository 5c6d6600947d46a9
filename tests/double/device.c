/* The double's identity and its errors. */
#include "double.h"

#include <stdio.h>

static cudaError_t sticky;

cudaError_t call_named(const char *name)
{
    trace_call(name);
    return sticky;
}

void call_make_sticky(void)
{
    sticky = cudaErrorIllegalAddress;
}

cudaError_t cudaGetLastError(void)
{
    return sticky;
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
    switch (attribute) {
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
    case cudaDevAttrIntegrated:
        return !discrete;
    case cudaDevAttrConcurrentManagedAccess:
        return discrete;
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
