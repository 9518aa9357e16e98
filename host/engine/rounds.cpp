#include "engine/rounds.hpp"

#include <algorithm>

#include "engine/bounds.hpp"
#include "engine/starters.hpp"

namespace tway {
namespace {

constexpr std::uint64_t kLeastWork = 2'000'000, kWorkOfASettledSearch = 100'000'000;
// The least share of all work that the search has had when the next round starts.
constexpr std::uint64_t kSearchPerCent = 30;
// Bounds get a quarter of a round. That halves with each round that has not raised them.
constexpr int kMostHalvings = 3;
// Starters get this part of a round until one has been of use, unless the model is uniform.
constexpr std::uint64_t kDoubtfulPart = 8;

void raise_bound(const Round& round, std::uint64_t work, kernels::Word seed, RoundState& state) {
  work >>= 2 + std::min(state.fruitless_bounds, kMostHalvings);
  if (work > round.work_left) return;
  const std::span<const Literal> best = round.portfolio.leader().best();
  const auto bound = static_cast<std::uint64_t>(
      std::max(bound_by_densest_columns(round.problem, best, work / 4),
               bound_by_clique(round.problem, best, work, kernels::Random(seed), round.monitor)));
  state.fruitless_bounds = bound > state.lower_bound ? 0 : state.fruitless_bounds + 1;
  state.lower_bound = std::max(state.lower_bound, bound);
  state.work += work;
}

void offer_starter(const Round& round, std::uint64_t work, kernels::Word seed, RoundState& state) {
  const Layout& layout = round.problem.layout;
  const bool uniform = !round.problem.constraints.forbids_any() &&
                       layout.size(0) == layout.size(layout.columns() - 1);
  if (!uniform && !state.starter_has_led) work = std::max(kLeastWork, work / kDoubtfulPart);
  if (work > round.work_left) return;
  const int best = round.portfolio.leader().counters().best_rows;
  const int most = round.portfolio.rows_worth_adding();
  const kernels::Executor& executor = round.workspace.executor();
  const int threads = executor.on_host() ? executor.workers_for(~kernels::Cost{0}) : 0;
  StarterOutcome starter;
  try {
    starter =
        make_starter(round.problem, round.census, round.workspace, round.monitor,
                     {.rows_to_beat = most + 1, .work = work, .seed = seed, .threads = threads});
  } catch (const Error& error) {
    // Growth has found no room. There is an array already, which must not be lost.
    if (error.kind() != Error::Kind::kTooLarge) throw;
    throw std::bad_alloc();
  }
  // Algebra gives the same array each time, and the search has had its chance with that.
  if (starter.grid && starter.grid->rows() <= most && starter.grid->rows() != state.starter_rows) {
    round.portfolio.add(*starter.grid);
    state.starter_rows = starter.grid->rows();
    // Beating a search that has hardly begun counts only by a wide margin.
    const int margin = round.work_done > kWorkOfASettledSearch ? 0 : best / 10;
    state.starter_has_led |= state.starter_rows < best - margin;
  }
  state.tries_starters = starter.worth_more_work;
  state.work += starter.work;
}

}  // namespace

RoundState run_round(const Round& round, RoundState state) {
  if (round.work_done < state.next_at || round.portfolio.leader().counters().best_gaps != 0)
    return state;
  const std::uint64_t work = std::max(kLeastWork, round.work_done);
  const std::uint64_t work_before = state.work;
  const kernels::Word seed = kernels::scramble(round.seed) + round.work_done;
  if (round.problem.constraints.forbids_any()) raise_bound(round, work, seed, state);
  if (state.tries_starters) offer_starter(round, work, seed, state);
  const std::uint64_t done = round.work_done + state.work - work_before;
  state.next_at = std::max(2 * work, done * 100 / (100 - kSearchPerCent));
  return state;
}

}  // namespace tway
