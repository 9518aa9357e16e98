// The kernel bodies on a GPU.
#include <cooperative_groups.h>

#include <algorithm>

#include "kernels/cuda/check.cuh"
#include "kernels/cuda/launch.hpp"
#include "kernels/thread_team.hpp"

#define TWAY_KERNEL __device__ inline
#define TWAY_HOT __device__ __forceinline__
#define TWAY_LAMBDA
#define TWAY_UNROLL _Pragma("unroll")

namespace tway::kernels::cuda {
namespace {

#include "kernels/body/all.inl"

constexpr int kBlockThreads = kBlockWarps * kWarp;
constexpr unsigned kAllLanes = 0xffffffff;

/// With `kWholeGrid` all blocks are one team; without, each block is its own.
template <bool kWholeGrid>
struct Gpu {
  static constexpr int kWarp = cuda::kWarp;
  // Every architecture lets a block have 48 KB without asking.
  static constexpr int kFastWords = 48 * 1024 / sizeof(Word) / kBlockWarps;

  static __device__ int rank() {
    return static_cast<int>((kWholeGrid ? blockIdx.x * kBlockThreads : 0) + threadIdx.x);
  }
  static __device__ int size() {
    return (kWholeGrid ? static_cast<int>(gridDim.x) : 1) * kBlockThreads;
  }

  static __device__ void sync() {
    if (kWholeGrid && gridDim.x > 1) {
      cooperative_groups::this_grid().sync();
    } else {
      __syncthreads();
    }
  }
  static __device__ void sync_warp() { __syncwarp(); }

  static __device__ int sum_before(int count, int& total) {
    int sum = count;
    for (int distance = 1; distance < kWarp; distance *= 2) {
      const int below = __shfl_up_sync(kAllLanes, sum, distance);
      if (static_cast<int>(threadIdx.x) % kWarp >= distance) sum += below;
    }
    total = __shfl_sync(kAllLanes, sum, kWarp - 1);
    return sum - count;
  }

  static __device__ Word* fast_words() {
    __shared__ Word words[kBlockWarps][kFastWords];
    return words[threadIdx.x / kWarp];
  }

  /// Shared helpers call this, so it has to exist on the host, where it never runs.
  template <class T>
  static __host__ __device__ T atomic_add([[maybe_unused]] T* sum, [[maybe_unused]] T amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(sum, amount);
#else
    __builtin_trap();
#endif
  }
};

template <class Program>
__global__ void __launch_bounds__(kBlockThreads, 1)
    run_on_grid(const __grid_constant__ Program program) {
  const Gpu<true> gpu;
  ThreadTeam team(gpu);
  run_program(team, program);
}

__global__ void __launch_bounds__(kBlockThreads, 1) run_in_blocks(const Search* searches) {
  const Gpu<false> gpu;
  ThreadTeam team(gpu);
  run_program(team, searches[blockIdx.x]);
}

/// A barrier over the grid needs all its blocks on the device at once.
template <class Program>
int resident_blocks() {
  int device = 0;
  int processors = 0;
  int each = 0;
  TWAY_CUDA_CHECK(cudaGetDevice(&device));
  TWAY_CUDA_CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device));
  TWAY_CUDA_CHECK(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, run_on_grid<Program>, kBlockThreads, 0));
  return processors * each;
}

}  // namespace

template <class Program>
void launch(const Program& program, int blocks) {
  Program argument = program;
  void* arguments[] = {&argument};
  blocks = std::max(1, std::min(blocks, resident_blocks<Program>()));
  TWAY_CUDA_CHECK(
      cudaLaunchCooperativeKernel(run_on_grid<Program>, blocks, kBlockThreads, arguments));
  TWAY_CUDA_CHECK(cudaDeviceSynchronize());
}

template void launch(const Collect&, int);
template void launch(const Sweep&, int);
template void launch(const Tally&, int);
template void launch(const Score&, int);
template void launch(const Widen&, int);
template void launch(const Search&, int);

void launch_batch(const Search* searches, int count) {
  run_in_blocks<<<count, kBlockThreads>>>(searches);
  TWAY_CUDA_CHECK(cudaGetLastError());
  TWAY_CUDA_CHECK(cudaDeviceSynchronize());
}

}  // namespace tway::kernels::cuda
