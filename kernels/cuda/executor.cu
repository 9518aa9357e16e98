// The executor of the first visible GPU.
#include <algorithm>

#include "kernels/cuda/check.cuh"
#include "kernels/cuda/launch.hpp"

namespace tway::kernels {
namespace {

// Less work than this for each warp does not pay for a barrier over more blocks.
constexpr Cost kCostPerWarp = 1'000;
constexpr int kMostBlocksPerProcessor = 2;
constexpr int kAllBlocks = 1 << 20;

int attribute(cudaDeviceAttr name) {
  int value = 0;
  TWAY_CUDA_CHECK(cudaDeviceGetAttribute(&value, name, 0));
  return value;
}

void require_gpu() {
  int devices = 0;
  // With no driver at all, this reports an insufficient one.
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status != cudaSuccess) {
    throw DeviceError(std::string("no usable GPU: ") + cudaGetErrorString(status));
  }
  if (attribute(cudaDevAttrCooperativeLaunch) == 0) {
    throw DeviceError("no usable GPU: this one has no cooperative launch");
  }
}

int blocks_for(int warps) { return (warps + cuda::kBlockWarps - 1) / cuda::kBlockWarps; }

class CudaExecutor final : public Executor {
 public:
  [[nodiscard]] bool on_host() const override { return false; }
  [[nodiscard]] int workers_for(Cost cost) const override {
    return static_cast<int>(std::clamp<Cost>(cost / kCostPerWarp, cuda::kBlockWarps, most_warps_));
  }
  [[nodiscard]] int workers_per_batched_search() const override { return cuda::kBlockWarps; }
  [[nodiscard]] int threads_per_worker() const override { return cuda::kWarp; }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    TWAY_CUDA_CHECK(cudaMalloc(&memory, bytes));
    return memory;
  }
  void release(void* memory) noexcept override {
    // This fails only after a fault, which the call that met it has reported or the next one will.
    if (memory != nullptr) static_cast<void>(cudaFree(memory));
  }
  void clear(void* memory, std::size_t bytes) override {
    TWAY_CUDA_CHECK(cudaMemset(memory, 0, bytes));
  }
  void copy_in(void* to, const void* from, std::size_t bytes) override {
    TWAY_CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
  }
  void copy_out(void* to, const void* from, std::size_t bytes) override {
    TWAY_CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
  }

  void run(const Collect& collect) override {
    cuda::launch(collect, blocks_for(collect.scan.space.workers));
  }
  void run(const Sweep& sweep) override {
    cuda::launch(sweep, blocks_for(sweep.scan.space.workers));
  }
  void run(const Tally& tally) override {
    cuda::launch(tally, blocks_for(tally.scan.space.workers));
  }
  void run(const Score& score) override { cuda::launch(score, kAllBlocks); }
  void run(const Widen& widen) override { cuda::launch(widen, blocks_for(widen.chunk_count)); }
  void run(const Search& search) override {
    cuda::launch(search, blocks_for(search.space.workers));
  }
  void run(std::span<const Search> searches) override {
    if (!searches.empty())
      cuda::launch_batch(searches_.upload(searches), static_cast<int>(searches.size()));
  }

  std::vector<Literal> sorted(const Literal* tuples, std::size_t count, int width) override {
    return cuda::sorted(tuples, count, width);
  }

 private:
  Cost most_warps_ = static_cast<Cost>(attribute(cudaDevAttrMultiProcessorCount)) *
                     kMostBlocksPerProcessor * cuda::kBlockWarps;
  Buffer<Search> searches_{*this};
};

}  // namespace

std::unique_ptr<Executor> make_cuda_executor() {
  require_gpu();
  return std::make_unique<CudaExecutor>();
}

GpuFacts gpu_facts() {
  require_gpu();
  cudaDeviceProp properties{};
  TWAY_CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
  // A multiprocessor does 64 bitwise operations a clock on the architectures from 7.5 to 9.0.
  return {.name = properties.name,
          .integer_ops_per_second =
              64e3 * properties.multiProcessorCount * attribute(cudaDevAttrClockRate)};
}

}  // namespace tway::kernels
