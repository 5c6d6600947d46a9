// The plainest loops that find how much of a GPU's own memory can be had, in all and in one block, with none
// of jetmark in them. They keep no reserve, so they refuse a GPU that shares the system's RAM.
#include <cstdio>
#include <vector>

static const size_t GRAIN_BYTES = size_t(2) << 20;

static size_t total_bytes()
{
    std::vector<void *> pieces;
    size_t held_bytes = 0;
    for (size_t step_bytes = size_t(1) << 30; step_bytes >= GRAIN_BYTES;) {
        void *piece;
        if (cudaMalloc(&piece, step_bytes) == cudaSuccess) {
            pieces.push_back(piece);
            held_bytes += step_bytes;
        } else {
            step_bytes /= 2;
        }
    }
    for (void *piece : pieces)
        cudaFree(piece);
    return held_bytes;
}

static size_t block_bytes(size_t most_bytes)
{
    size_t granted_grains = 0;
    size_t refused_grains = most_bytes / GRAIN_BYTES + 1;
    while (refused_grains > granted_grains + 1) {
        size_t grains = (granted_grains + refused_grains) / 2;
        void *block;
        if (cudaMalloc(&block, grains * GRAIN_BYTES) == cudaSuccess) {
            cudaFree(block);
            granted_grains = grains;
        } else {
            refused_grains = grains;
        }
    }
    return granted_grains * GRAIN_BYTES;
}

int main()
{
    int is_integrated = 1;
    cudaError_t status = cudaDeviceGetAttribute(&is_integrated, cudaDevAttrIntegrated, 0);
    if (status != cudaSuccess || is_integrated) {
        std::fprintf(stderr, "bare_capacity: %s\n",
                     status != cudaSuccess ? cudaGetErrorString(status) : "this GPU shares the system's RAM");
        return 1;
    }
    size_t total = total_bytes();
    std::printf("metric,bytes\ntotal,%zu\nblock,%zu\n", total, block_bytes(total));
    return 0;
}
