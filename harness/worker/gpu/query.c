/* The device query. It creates no context, so it cannot stand in the way of a mode switch. */
#include "gpu/device.h"

#include "gpu/gpu.h"
#include "util/error.h"

/* Read as attributes because CUDA 13 dropped several of them from cudaDeviceProp. */
static const struct {
    enum fact fact;
    enum cudaDeviceAttr attribute;
} ATTRIBUTES[] = {
    {FACT_GPU_MULTIPROCESSORS, cudaDevAttrMultiProcessorCount},
    {FACT_GPU_L2_BYTES, cudaDevAttrL2CacheSize},
    {FACT_GPU_INTEGRATED, cudaDevAttrIntegrated},
    {FACT_GPU_MANAGED_MEMORY, cudaDevAttrManagedMemory},
    {FACT_GPU_CONCURRENT_MANAGED_ACCESS, cudaDevAttrConcurrentManagedAccess},
    {FACT_GPU_PAGEABLE_MEMORY_ACCESS, cudaDevAttrPageableMemoryAccess},
    {FACT_GPU_HOST_REGISTER, cudaDevAttrHostRegisterSupported},
    {FACT_GPU_CAN_MAP_HOST_MEMORY, cudaDevAttrCanMapHostMemory},
    {FACT_GPU_UNIFIED_ADDRESSING, cudaDevAttrUnifiedAddressing},
    {FACT_GPU_COPY_ENGINES, cudaDevAttrAsyncEngineCount},
    {FACT_GPU_CONCURRENT_KERNELS, cudaDevAttrConcurrentKernels},
    {FACT_GPU_KERNEL_TIME_LIMIT, cudaDevAttrKernelExecTimeout},
    {FACT_GPU_COMPUTE_MODE, cudaDevAttrComputeMode},
    {FACT_GPU_COMPUTE_PREEMPTION, cudaDevAttrComputePreemptionSupported},
    {FACT_GPU_COOPERATIVE_LAUNCH, cudaDevAttrCooperativeLaunch},
    {FACT_GPU_ECC, cudaDevAttrEccEnabled},
    {FACT_GPU_WARP_SIZE, cudaDevAttrWarpSize},
    {FACT_GPU_THREADS_PER_MULTIPROCESSOR, cudaDevAttrMaxThreadsPerMultiProcessor},
    {FACT_GPU_THREADS_PER_BLOCK, cudaDevAttrMaxThreadsPerBlock},
    {FACT_GPU_REGISTERS_PER_BLOCK, cudaDevAttrMaxRegistersPerBlock},
    {FACT_GPU_SHARED_BYTES_PER_BLOCK, cudaDevAttrMaxSharedMemoryPerBlock},
    {FACT_GPU_SHARED_BYTES_PER_MULTIPROCESSOR, cudaDevAttrMaxSharedMemoryPerMultiprocessor},
    {FACT_GPU_CONSTANT_BYTES, cudaDevAttrTotalConstantMemory},
    {FACT_GPU_MAX_PITCH_BYTES, cudaDevAttrMaxPitch},
    {FACT_GPU_TEXTURE_ALIGNMENT_BYTES, cudaDevAttrTextureAlignment},
    {FACT_GPU_SURFACE_ALIGNMENT_BYTES, cudaDevAttrSurfaceAlignment},
};

/* On a Jetson these are not the real clocks or bus, hence the prefix; 0 means that CUDA does not know. */
static const struct {
    enum fact fact;
    enum cudaDeviceAttr attribute;
} CLAIMS[] = {
    {FACT_CUDA_SAYS_GPU_KHZ, cudaDevAttrClockRate},
    {FACT_CUDA_SAYS_MEMORY_KHZ, cudaDevAttrMemoryClockRate},
    {FACT_CUDA_SAYS_BUS_BITS, cudaDevAttrGlobalMemoryBusWidth},
};

/* FP32 lanes in one multiprocessor, from the CUDA programming guide's throughput table; 0 if unknown. */
static int lanes_per_multiprocessor(int major, int minor)
{
    int architecture = major * 10 + minor;
    if (architecture == 60 || major == 7 || architecture == 80)
        return 64;
    return major >= 5 && major <= 12 ? 128 : 0;
}

static void version_fact(struct facts *facts, enum fact fact, int version)
{
    if (version > 0)
        facts_printf(facts, fact, "%d.%d", version / 1000, version % 1000 / 10);
}

static void dimensions_fact(struct facts *facts, enum fact fact, const int *limits, int count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, i ? " x %d" : "%d", limits[i]);
    facts_set(facts, fact, text->str);
}

static void property_facts(struct facts *facts, const struct cudaDeviceProp *device)
{
    facts_set(facts, FACT_GPU_NAME, device->name);
    facts_printf(facts, FACT_GPU_ARCHITECTURE, "sm_%d%d", device->major, device->minor);
    facts_printf(facts, FACT_GPU_MEMORY_BYTES, "%zu", device->totalGlobalMem);
    int lanes = lanes_per_multiprocessor(device->major, device->minor);
    if (lanes)
        facts_printf(facts, FACT_GPU_CUDA_CORES, "%d", lanes * device->multiProcessorCount);
    dimensions_fact(facts, FACT_GPU_MAX_BLOCK, device->maxThreadsDim, 3);
    dimensions_fact(facts, FACT_GPU_MAX_GRID, device->maxGridSize, 3);
    dimensions_fact(facts, FACT_GPU_MAX_TEXTURE_1D, &device->maxTexture1D, 1);
    dimensions_fact(facts, FACT_GPU_MAX_TEXTURE_2D, device->maxTexture2D, 2);
    dimensions_fact(facts, FACT_GPU_MAX_TEXTURE_3D, device->maxTexture3D, 3);
    dimensions_fact(facts, FACT_GPU_MAX_TEXTURE_1D_LAYERED, device->maxTexture1DLayered, 2);
    dimensions_fact(facts, FACT_GPU_MAX_TEXTURE_2D_LAYERED, device->maxTexture2DLayered, 3);
    facts_printf(facts, FACT_GPU_PCI, "%08x:%02x:%02x.0", (unsigned)device->pciDomainID,
                 (unsigned)device->pciBusID, (unsigned)device->pciDeviceID);
}

static void attribute_facts(struct facts *facts)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ATTRIBUTES); i++) {
        int value;
        if (cudaDeviceGetAttribute(&value, ATTRIBUTES[i].attribute, 0) == cudaSuccess)
            facts_printf(facts, ATTRIBUTES[i].fact, "%d", value);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(CLAIMS); i++) {
        int value = gpu_attribute(CLAIMS[i].attribute);
        facts_set(facts, CLAIMS[i].fact, value ? number_text(value).text : NULL);
    }
}

static bool explain_absence(cudaError_t status, int driver_version, GError **error)
{
    if (driver_version == 0)
        return fail(error, EXIT_INCOMPLETE,
                    "no NVIDIA driver was found; a container needs --runtime nvidia, and 'jetmark doctor' "
                    "has the fix for a host");
    if (status == cudaErrorInsufficientDriver)
        return fail(error, EXIT_INCOMPLETE,
                    "the driver supports CUDA %d.%d but jetmark was built with %d.%d; build it with the "
                    "toolkit that came with the driver: make NVCC=/path/to/nvcc",
                    driver_version / 1000, driver_version % 1000 / 10, CUDART_VERSION / 1000,
                    CUDART_VERSION % 1000 / 10);
    return fail(error, EXIT_INCOMPLETE,
                "CUDA says: %s; on a Jetson the user needs the groups video and render, which 'jetmark "
                "doctor' checks",
                cudaGetErrorString(status));
}

bool device_query(struct facts *facts, GError **error)
{
    int driver_version = 0;
    int device_count = 0;
    struct cudaDeviceProp device;
    facts_set(facts, FACT_GPU_RUNTIME, JETMARK_GPU_RUNTIME);
    version_fact(facts, FACT_CUDA, CUDART_VERSION);
    cudaDriverGetVersion(&driver_version);
    version_fact(facts, FACT_CUDA_DRIVER, driver_version);
    facts_set(facts, FACT_KERNELS_BUILT_FOR, JETMARK_CUDA_ARCHS);
    cudaError_t status = cudaGetDeviceCount(&device_count);
    if (status == cudaSuccess)
        status = cudaGetDeviceProperties(&device, 0);
    if (status != cudaSuccess)
        return explain_absence(status, driver_version, error);
    facts_printf(facts, FACT_GPU_COUNT, "%d", device_count);
    property_facts(facts, &device);
    attribute_facts(facts);
    return true;
}
