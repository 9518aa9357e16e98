#include "engine/devices.hpp"

#include <cstdlib>
#include <new>

#include "engine/monitor.hpp"
#include "model/threads.hpp"

namespace tway {
namespace {

// To be set once `./dev gpu-check` has passed on real hardware.
constexpr bool kGpuIsProven = false;
// Starting CUDA takes some tenths of a second.
constexpr double kLeastGpuNanoseconds = 2e9;

}  // namespace

bool worth_a_gpu(double cost, int cores) { return cost / cores >= kLeastGpuNanoseconds; }

Devices::Devices(Device device, int threads) : device_(device) {
  if (threads < 0)
    throw Error(Error::Kind::kBadInput, "the number of threads must not be negative");
  const char* simd = std::getenv("TWAY_SIMD");
  cpu_ = kernels::make_cpu_executor(threads_that_fit(threads), simd == nullptr ? "" : simd);
  if (device == Device::kCuda) gpu_ = kernels::make_cuda_executor();
}

Executors Devices::for_job(double cost) {
  if (kGpuIsProven && device_ == Device::kAuto &&
      worth_a_gpu(cost, cpu_->workers_for(~kernels::Cost{0}))) {
    try {
      gpu_ = kernels::make_cuda_executor();
    } catch (const kernels::DeviceError&) {
      device_ = Device::kCpu;
    }
  }
  return {.cpu = *cpu_, .main = gpu_ ? *gpu_ : *cpu_};
}

void with_errors(const std::function<void()>& work) {
  try {
    work();
  } catch (const Interrupted& interrupted) {
    throw Error(Error::Kind::kInterrupted, interrupted.stop == Result::Stop::kCancelled
                                               ? "cancelled before the first complete array"
                                               : "out of time before the first complete array");
  } catch (const kernels::DeviceError& error) {
    throw Error(Error::Kind::kDevice, error.what());
  } catch (const std::bad_alloc&) {
    throw Error(Error::Kind::kTooLarge, "out of memory");
  }
}

}  // namespace tway
