// Many jobs at once.
#pragma once

#include "kernels/executor.hpp"
#include "tway/generate.hpp"

namespace tway {

/// `generate_many`. With a `gpu`, first arrays are still built on the host's cores, and the
/// searches then share its launches, one in each block.
std::vector<Outcome> run_many(std::span<const Task> tasks, int threads, kernels::Executor* gpu);

}  // namespace tway
