#include "benchmarks/compute/compute_gemm.h"

#include "gpu/gpu.h"
#include "gpu/memory.h"
#include "measure/symbols.h"
#include "util/half.h"
#include "util/units.h"

#include <dlfcn.h>
#include <glib.h>

/* cuBLAS's constants, which are part of its ABI. */
enum {
    PLAIN = 0,
    TRANSPOSED = 1,
    TYPE_FP32 = 0,
    TYPE_FP16 = 2,
    TYPE_INT8 = 3,
    TYPE_INT32 = 10,
    TYPE_BF16 = 14,
    TYPE_FP8 = 28,
    SUM_FP16 = 64,
    SUM_FP32 = 68,
    SUM_INT32 = 72,
    SUM_TF32 = 77,
    FORM_OF_A = 3,
    WITH_TENSOR_CORES = 99,
    STATUS_ARCH_MISMATCH = 8,
    STATUS_NOT_SUPPORTED = 15,
};

enum {
    CHECKED_ENTRIES = 32,
    /* One multiprocessor at its lowest clock would run the largest product into the GPU's watchdog. */
    MOST_ORDER_PER_SM = 1024
};

#define WORKSPACE_BYTES (32 * MIB)

/* Random floats are summed in FP32, as frameworks do. */
static const struct recipe {
    struct number_format input;
    struct number_format output;
    int input_type;
    int output_type;
    int sum_type;
    int scale_type; /* which before CUDA 11 also named the sum's */
    int least_architecture;
} RECIPES[] = {
    [GEMM_FP16_SMALL] = {FORMAT_FP16, FORMAT_FP16, TYPE_FP16, TYPE_FP16, SUM_FP16, TYPE_FP16},
    [GEMM_INT8_SMALL] = {FORMAT_INT8, FORMAT_INT32, TYPE_INT8, TYPE_INT32, SUM_INT32, TYPE_INT32},
    [GEMM_FP16] = {FORMAT_FP16, FORMAT_FP16, TYPE_FP16, TYPE_FP16, SUM_FP32, TYPE_FP32},
    [GEMM_INT8] = {FORMAT_INT8, FORMAT_INT32, TYPE_INT8, TYPE_INT32, SUM_INT32, TYPE_INT32},
    [GEMM_BF16] = {FORMAT_BF16, FORMAT_BF16, TYPE_BF16, TYPE_BF16, SUM_FP32, TYPE_FP32, 80},
    [GEMM_TF32] = {FORMAT_TF32, FORMAT_FP32, TYPE_FP32, TYPE_FP32, SUM_TF32, TYPE_FP32, 80},
    [GEMM_FP8] = {FORMAT_FP8, FORMAT_BF16, TYPE_FP8, TYPE_BF16, SUM_FP32, TYPE_FP32, 89},
};

static struct {
    void *library;
    void *handle;
    int (*gemm)(void *handle, int a_form, int b_form, int m, int n, int k, const void *alpha, const void *a,
                int a_type, int a_stride, const void *b, int b_type, int b_stride, const void *beta, void *c,
                int c_type, int c_stride, int compute_type, int algorithm);
} blas;

/* Only cuBLASLt does FP8. cuBLAS brings it along, and its handle serves for both. */
static struct {
    int (*create_product)(void **product, int sum_type, int scale_type);
    int (*set)(void *product, int attribute, const void *value, size_t size_bytes);
    int (*create_layout)(void **layout, int type, uint64_t rows, uint64_t columns, int64_t stride);
    int (*multiply)(void *handle, void *product, const void *alpha, const void *a, void *a_layout,
                    const void *b, void *b_layout, const void *beta, const void *c, void *c_layout, void *d,
                    void *d_layout, const void *algorithm, void *workspace, size_t workspace_bytes,
                    cudaStream_t stream);
    int (*destroy_product)(void *product);
    int (*destroy_layout)(void *layout);
} light;

static bool blas_ok(struct trial *trial, int status)
{
    if (status == STATUS_ARCH_MISMATCH || status == STATUS_NOT_SUPPORTED)
        return trial_skip(trial, "cuBLAS cannot do this product on this GPU");
    return status == 0 ||
           trial_fail(trial, "cuBLAS answered with status %d; free some memory and run it again", status);
}

static bool open_blas(struct trial *trial)
{
    int (*create)(void **handle);
    int (*set_stream)(void *handle, cudaStream_t stream);
    if (blas.handle)
        return true;
    if (!blas.library)
        gpu_make_room();
    void *library = blas.library = dlopen(COMPAT_CUBLAS_SONAME, RTLD_NOW);
    if (!symbols_find(library, (const struct symbol[]){{"cublasCreate_v2", &create},
                                                       {"cublasSetStream_v2", &set_stream},
                                                       {"cublasGemmEx", &blas.gemm},
                                                       {0}}))
        return trial_skip(trial, "there is no " COMPAT_CUBLAS_SONAME "; install JetPack's cuBLAS");
    void *handle = NULL;
    trial_loading(trial, true);
    if (blas_ok(trial, create(&handle)) && blas_ok(trial, set_stream(handle, gpu.stream)))
        blas.handle = handle;
    trial_loading(trial, false);
    return trial_ok(trial);
}

static bool describe_fp8(struct trial *trial, struct gemm *gemm)
{
    const struct symbol symbols[] = {{"cublasLtMatmulDescCreate", &light.create_product},
                                     {"cublasLtMatmulDescSetAttribute", &light.set},
                                     {"cublasLtMatrixLayoutCreate", &light.create_layout},
                                     {"cublasLtMatmul", &light.multiply},
                                     {"cublasLtMatmulDescDestroy", &light.destroy_product},
                                     {"cublasLtMatrixLayoutDestroy", &light.destroy_layout},
                                     {0}};
    if (!symbols_find(blas.library, symbols))
        return trial_skip(trial, "there is no cuBLASLt; install JetPack's cuBLAS");
    uint64_t n = (uint64_t)gemm->order;
    return (gemm->workspace = buffer_take(trial, &MEMORY_DEVICE, WORKSPACE_BYTES)) &&
           blas_ok(trial, light.create_product(&gemm->descriptors[0], SUM_FP32, TYPE_FP32)) &&
           blas_ok(trial, light.set(gemm->descriptors[0], FORM_OF_A, &(int){TRANSPOSED}, sizeof(int))) &&
           blas_ok(trial, light.create_layout(&gemm->descriptors[1], TYPE_FP8, n, n, gemm->order)) &&
           blas_ok(trial, light.create_layout(&gemm->descriptors[2], TYPE_BF16, n, n, gemm->order));
}

static struct numbers factor(const struct gemm *gemm, int which)
{
    return (struct numbers){RECIPES[gemm->kind].input, (word64)(which + 1) << 50,
                            gemm->kind <= GEMM_INT8_SMALL};
}

bool gemm_set_up(struct trial *trial, struct gemm *gemm)
{
    const struct recipe *recipe = &RECIPES[gemm->kind];
    uint64_t count = (uint64_t)gemm->order * (uint64_t)gemm->order;
    if (gemm->order > MOST_ORDER_PER_SM * gpu.sm_count)
        return trial_skip(trial, "too large a product for a GPU this small");
    if (gpu_architecture() < recipe->least_architecture)
        return trial_skip(trial, "this GPU's tensor cores do not have that format");
    if ((recipe->least_architecture && !COMPAT_HAS_COMPUTE_TYPES) ||
        (gemm->kind == GEMM_FP8 && !COMPAT_HAS_FP8))
        return trial_skip(trial, "this CUDA is older than that format");
    if (!open_blas(trial) || (gemm->kind == GEMM_FP8 && !describe_fp8(trial, gemm)))
        return false;
    gemm->a = gpu_take_numbers(trial, factor(gemm, 0), count);
    gemm->b = gpu_take_numbers(trial, factor(gemm, 1), count);
    gemm->product = gpu_take_result(trial, count * (uint64_t)recipe->output.bytes);
    trial->work = 2 * (double)count * gemm->order / 1e9;
    trial->kernel_count = 0;
    return trial_ok(trial);
}

void gemm_launch(struct trial *trial, const struct gemm *gemm)
{
    const struct recipe *recipe = &RECIPES[gemm->kind];
    const unsigned zero = 0;
    const unsigned one = number_encode(1, recipe->scale_type == TYPE_FP32 ? (struct number_format)FORMAT_FP32
                                                                          : recipe->output);
    int n = gemm->order;
    void *const *described = gemm->descriptors;
    if (gemm->kind == GEMM_FP8)
        blas_ok(trial, light.multiply(blas.handle, described[0], &one, gemm->a->device, described[1],
                                      gemm->b->device, described[1], &zero, gemm->product->device,
                                      described[2], gemm->product->device, described[2], NULL,
                                      gemm->workspace->device, WORKSPACE_BYTES, gpu.stream));
    else
        blas_ok(trial, blas.gemm(blas.handle, TRANSPOSED, PLAIN, n, n, n, &one, gemm->a->device,
                                 recipe->input_type, n, gemm->b->device, recipe->input_type, n, &zero,
                                 gemm->product->device, recipe->output_type, n,
                                 COMPAT_HAS_COMPUTE_TYPES ? recipe->sum_type : recipe->scale_type,
                                 WITH_TENSOR_CORES));
}

bool gemm_verify(struct trial *trial, const struct gemm *gemm)
{
    const struct recipe *recipe = &RECIPES[gemm->kind];
    uint64_t n = (uint64_t)gemm->order;
    for (uint64_t i = 0; i < CHECKED_ENTRIES; i++) {
        uint64_t at = i ? pattern_word(i, 0) % (n * n) : n * n - 1;
        double wanted = 0;
        for (uint64_t k = 0; k < n; k++)
            wanted += numbers_value(factor(gemm, 0), at % n * n + k) *
                      numbers_value(factor(gemm, 1), at / n * n + k);
        if (!gpu_check_sum(trial, gemm->product, recipe->output, at, wanted, gemm->order,
                           gemm->kind <= GEMM_INT8_SMALL || gemm->kind == GEMM_INT8))
            return false;
    }
    return true;
}

void gemm_tear_down(struct gemm *gemm)
{
    for (size_t i = 0; i < G_N_ELEMENTS(gemm->descriptors); i++)
        if (gemm->descriptors[i])
            (i ? light.destroy_layout : light.destroy_product)(gemm->descriptors[i]);
}
