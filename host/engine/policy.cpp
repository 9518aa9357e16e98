#include "engine/policy.hpp"

#include <algorithm>
#include <limits>

namespace tway {
namespace {

// At the default effort a small model gets a twentieth of a second, and a large one a few seconds.
constexpr double kWorkPerTuple = 10'000, kLeastWork = 3e7, kMostWork = 4e9;
constexpr double kStallSteps = 100'000;
constexpr double kPerEffort = 4;

}  // namespace

Budget budget_for(const Options& options, const Census& census) {
  constexpr auto kNoLimit = std::numeric_limits<std::uint64_t>::max() / 2;
  Budget budget{.work = options.work.value_or(kNoLimit), .stall_steps = kNoLimit};
  if (!options.effort && (options.seconds || options.work)) return budget;
  const int effort = options.effort.value_or(kDefaultEffort);
  double scale = effort == 0 ? 0 : 1;
  for (int level = kDefaultEffort; level < effort; ++level) scale *= kPerEffort;
  for (int level = effort; level < kDefaultEffort; ++level) scale /= kPerEffort;
  const double work = std::clamp(kWorkPerTuple * census.total.tuples, kLeastWork, kMostWork);
  budget.work = std::min(budget.work, static_cast<std::uint64_t>(work * scale));
  budget.stall_steps = static_cast<std::uint64_t>(kStallSteps * scale);
  return budget;
}

kernels::Policy policy_for(const Problem& problem) {
  const Layout& layout = problem.layout;
  const bool constrained =
      !problem.constraints.forbidden().empty() || !problem.constraints.closed();
  const bool uniform = !constrained && layout.size(0) == layout.size(layout.columns() - 1);
  // Weights suit skewed and constrained models, and annealing suits uniform ones. Constrained ones
  // stall unless a whole tuple is forced in now and then.
  if (!uniform) {
    return {.gaps_per_step = 4,
            .tabu_steps = 3,
            .raise_per_1024 = 300,
            .force_per_1024 = constrained ? 1 : 0,
            .anneals = false,
            .accept = {}};
  }
  // The temperature is 0.3: each further tuple lost divides the chance by 28.
  kernels::Policy policy = descent_policy();
  std::uint32_t chance = std::numeric_limits<std::uint32_t>::max();
  for (std::uint32_t& accept : policy.accept) accept = chance /= 28;
  return policy;
}

kernels::Policy descent_policy() {
  return {.gaps_per_step = 1,
          .tabu_steps = 3,
          .raise_per_1024 = 0,
          .force_per_1024 = 0,
          .anneals = true,
          .accept = {}};
}

}  // namespace tway
