// How long the search runs, and how it picks its moves.
#pragma once

#include "engine/census.hpp"
#include "tway/generate.hpp"

namespace tway {

struct Budget {
  std::uint64_t work;
  std::uint64_t stall_steps;  ///< with no new best array
};

Budget budget_for(const Options& options, const Census& census);

kernels::Policy policy_for(const Problem& problem, int lane, std::uint64_t work_done);

/// For an array that is short of rows: take no move that makes things worse, until that stalls.
kernels::Policy descent_policy();
inline constexpr std::uint64_t kDescentStallSteps = 2'000;

}  // namespace tway
