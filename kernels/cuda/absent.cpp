// What a build without CUDA has in place of the rest of this folder.
#include "kernels/executor.hpp"

namespace tway::kernels {
namespace {

[[noreturn]] void refuse() { throw DeviceError("no usable GPU: this build of tway has no CUDA"); }

}  // namespace

std::unique_ptr<Executor> make_cuda_executor() { refuse(); }

GpuFacts gpu_facts() { refuse(); }

}  // namespace tway::kernels
