// A stand-in for a GPU: the kernel bodies run on the GPU's own team, with CPU threads as its lanes
// and memory of its own. Under the sanitizers this shows races, missing barriers and missing
// copies. It says nothing about speed.
#pragma once

#include <memory>

#include "kernels/executor.hpp"

namespace tway::testing {

/// With `fails_after`, every launch of a search after that many throws `DeviceError`.
std::unique_ptr<kernels::Executor> make_stand_in(int fails_after = -1);

}  // namespace tway::testing
