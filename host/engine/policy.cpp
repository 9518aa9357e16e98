#include "engine/policy.hpp"

#include <algorithm>
#include <limits>

#include "engine/rarity.hpp"

namespace tway {
namespace {

// At the default effort a small model gets a twentieth of a second, and a large one a few seconds.
constexpr double kWorkPerTuple = 10'000, kLeastWork = 3e7, kMostWork = 3e9;
constexpr double kStallSteps = 100'000;
constexpr double kPerEffort = 4;
constexpr int kFewestTrialWords = 6;
// Weights that rise fast get a short run further. In a long one they drown the rarities, which cost
// the SPIN verifier over 1% of its rows at strength 4.
constexpr std::uint64_t kWorkBeforeCalm = 2'000'000'000;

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

// What lost on the CASA models: annealing, random moves of cells with no loss, rewrites of random
// rows, noise in the scores, forgetting weights sooner, more than four gaps in a step, restarts,
// and asking a SAT solver to do the work of up to 13 rows in one fewer.
kernels::Policy policy_for(const Problem& problem, int lane, std::uint64_t work_done) {
  constexpr int kManyConstrainedColumns = 64;
  const int constrained = problem.constraints.constrained_columns();
  // Choosing a row should not cost much more than changing it.
  const auto affordable_words = static_cast<int>(std::clamp<kernels::Cost>(
      problem.dearest_cell() / 150, kFewestTrialWords, kernels::kMaxTrialWords));
  // In a feature model most moves need repairs and lose much, so weights must rise fast to count.
  kernels::Policy policy{.gaps_per_step = 4,
                         .trials = 4,
                         .trial_words = affordable_words,
                         .raises_per_1024 = 400,
                         .only_descends = false};
  if (constrained >= kManyConstrainedColumns) {
    policy = {.gaps_per_step = 1,
              .trials = 8,
              .trial_words = kernels::kMaxTrialWords,
              .raises_per_1024 = 3072,
              .only_descends = false};
  } else if (constrained == 0) {
    policy.raises_per_1024 = 150;
  } else if (work_done > kWorkBeforeCalm && !constraints_decide(problem)) {
    policy.raises_per_1024 = 130;
  }
  // Where all tuples are about as hard, weights are only noise.
  if (lane % 2 == 1) policy.raises_per_1024 /= 5;
  return policy;
}

kernels::Policy descent_policy() {
  return {.gaps_per_step = 1,
          .trials = 2,
          .trial_words = kFewestTrialWords,
          .raises_per_1024 = 0,
          .only_descends = true};
}

}  // namespace tway
