// The kernels with no vectors: the reference that every other back end must match.
#include "kernels/cpu/pool.hpp"
#include "kernels/lane.hpp"

#define TWAY_KERNEL inline
#define TWAY_HOT inline
#define TWAY_LAMBDA
#define TWAY_UNROLL

namespace tway::kernels {
namespace {

using CpuLanes = ThreadLanes<1>;
#include "kernels/body/all.inl"
#include "kernels/cpu/team.inl"

}  // namespace

CpuKernels scalar_kernels() {
  CpuKernels kernels = kKernels;
  kernels.name = "scalar";
  return kernels;
}

}  // namespace tway::kernels
