// Choosing where a job runs.
#pragma once

#include <functional>
#include <memory>

#include "kernels/executor.hpp"
#include "tway/generate.hpp"

namespace tway {

/// A search that needs the host's oracle or counters uses `cpu` in any case.
struct Executors {
  kernels::Executor& cpu;
  kernels::Executor& main;
};

/// Whether a job of this cost, in nanoseconds of one core, should repay starting CUDA.
bool worth_a_gpu(double cost, int cores);

class Devices {
 public:
  /// The variable TWAY_SIMD may name the CPU's instruction set.
  Devices(Device device, int threads);

  /// Starts CUDA only if the job is to run there.
  Executors for_job(double cost);

 private:
  Device device_;
  std::unique_ptr<kernels::Executor> cpu_, gpu_;
};

/// Runs `work`, and turns the engine's own failures into `Error`.
void with_errors(const std::function<void()>& work);

}  // namespace tway
