// What a build without CUDA has in place of executor.cu.
#include "kernels/executor.hpp"

namespace tway::kernels {

std::unique_ptr<Executor> make_cuda_executor() {
  throw DeviceError("this build of tway has no CUDA support");
}

}  // namespace tway::kernels
