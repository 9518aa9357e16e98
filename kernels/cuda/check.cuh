// Turns a failed CUDA call into an exception that names it.
#pragma once

#include <cuda_runtime.h>

#include <new>
#include <string>

#include "kernels/executor.hpp"

#define TWAY_CUDA_CHECK(call) ::tway::kernels::check_cuda((call), #call)

namespace tway::kernels {

inline void check_cuda(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  if (status == cudaErrorMemoryAllocation) {
    // The device can go on after this one, but remembers it until it is read.
    cudaGetLastError();
    throw std::bad_alloc();
  }
  throw DeviceError(std::string("the GPU failed in ") + call + ": " + cudaGetErrorString(status));
}

}  // namespace tway::kernels
