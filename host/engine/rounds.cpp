#include "engine/rounds.hpp"

#include <algorithm>

#include "engine/bounds.hpp"
#include "engine/starters.hpp"

namespace tway {
namespace {

constexpr std::uint64_t kLeastWork = 2'000'000, kWorkOfASettledSearch = 100'000'000;
// The opening's work is that of growth. Below this range the first round comes soon enough.
constexpr double kLeastOpening = 5e7, kMostOpening = 1e9;
// On smaller models the search and later rounds gain more than an offer does.
constexpr double kLeastGrowthForOffers = 5e8, kMostOfferOverGrowth = 4;
// The least share of all work that the search has had when the next round starts.
constexpr std::uint64_t kSearchPerCent = 30;
// Bounds get a quarter of a round. That halves with each round that has not raised them.
constexpr int kMostHalvings = 3;
// Starters get this part of a round until one has been of use, unless the model is uniform.
constexpr std::uint64_t kDoubtfulPart = 8;

kernels::Word seed_of(const Round& round) {
  return kernels::scramble(round.seed) + round.work_done;
}

void raise_bound(const Round& round, std::span<const Literal> best, std::uint64_t work,
                 RoundState& state) {
  work >>= 2 + std::min(state.fruitless_bounds, kMostHalvings);
  if (work > round.work_left) return;
  const auto bound = static_cast<std::uint64_t>(
      bound_by_clique(round.problem, best, work, kernels::Random(seed_of(round)), round.monitor));
  state.fruitless_bounds = bound > state.lower_bound ? 0 : state.fruitless_bounds + 1;
  state.lower_bound = std::max(state.lower_bound, bound);
  state.work += work;
}

bool is_uniform(const Problem& problem) {
  const Layout& layout = problem.layout;
  return !problem.constraints.forbids_any() && layout.size(0) == layout.size(layout.columns() - 1);
}

std::uint64_t starter_work(const Round& round, std::uint64_t work, const RoundState& state) {
  if (is_uniform(round.problem) || state.starter_has_led) return work;
  return std::max(kLeastWork, work / kDoubtfulPart);
}

/// Its grid, if any, is a new array of at most `most` rows, where the best so far has `best`.
StarterOutcome find_starter(const Round& round, std::uint64_t work, int best, int most,
                            RoundState& state, bool takes_offer = false) {
  const kernels::Executor& executor = round.workspace.executor();
  const int threads = executor.on_host() ? executor.workers_for(~kernels::Cost{0}) : 0;
  StarterOutcome starter;
  try {
    starter = make_starter(round.problem, round.census, round.workspace, round.monitor,
                           {.rows_to_beat = most + 1,
                            .work = work,
                            .seed = seed_of(round),
                            .threads = threads,
                            .takes_offer = takes_offer});
  } catch (const Error& error) {
    // Growth has found no room. There is an array already, which must not be lost.
    if (error.kind() != Error::Kind::kTooLarge) throw;
    throw std::bad_alloc();
  }
  state.tries_starters = starter.worth_more_work;
  state.work += starter.work;
  // Algebra gives the same array each time, and the search has had its chance with that.
  if (starter.grid && (starter.grid->rows() > most || starter.grid->rows() == state.starter_rows))
    starter.grid.reset();
  if (!starter.grid) return starter;
  state.starter_rows = starter.grid->rows();
  // Beating a search that has hardly begun counts only by a wide margin.
  const int margin = round.work_done > kWorkOfASettledSearch ? 0 : best / 10;
  state.starter_has_led |= state.starter_rows < best - margin;
  return starter;
}

}  // namespace

void try_formulas(const Round& round, Grid& grid) {
  if (round.problem.tables.width != 2 || round.problem.constraints.forbids_any()) return;
  // A mixed model's starter may need growth again.
  if (!is_uniform(round.problem) &&
      growth_cost(round.problem, round.census, grid.rows()) > kLeastWork)
    return;
  // A grown array that is nearly as small is the easier one to shrink.
  const int most = grid.rows() - 1 - grid.rows() / 20;
  RoundState unused;
  if (most < round.census.lower_bound) return;
  if (auto starter = find_starter(round, 0, grid.rows(), most, unused).grid)
    grid = std::move(*starter);
}

void run_opening(const Round& round, Grid& grid, RoundState& state) {
  if (!state.tries_starters || round.work_done != 0) return;
  const double growth = growth_cost(round.problem, round.census, grid.rows());
  const std::uint64_t work =
      starter_work(round, static_cast<std::uint64_t>(std::min(growth, kMostOpening)), state);
  if (growth < kLeastOpening || work > round.work_left) return;
  const auto attempt = [&](std::uint64_t share, bool takes_offer) {
    const std::uint64_t before = state.work;
    StarterOutcome starter =
        find_starter(round, share, grid.rows(), grid.rows() - 1, state, takes_offer);
    if (starter.grid) grid = std::move(*starter.grid);
    // A replay must find that it can afford the opening, whatever that has used.
    state.work = std::max(state.work, before + share);
    state.next_at = 2 * state.work;
    return starter.offer;
  };
  const std::optional<construct::Offer> offer = attempt(work, false);
  if (offer && is_uniform(round.problem) && growth >= kLeastGrowthForOffers &&
      static_cast<double>(offer->work) <= kMostOfferOverGrowth * growth &&
      state.work + offer->work <= round.work_left) {
    if (!round.monitor.fits(offer->bytes + 2 * Grid::bytes(round.problem.layout, grid.rows())))
      throw std::bad_alloc();
    attempt(offer->work, true);
  }
}

RoundState run_round(const Round& round, Portfolio& portfolio, RoundState state) {
  const kernels::SearchCounters& leader = portfolio.leader().counters();
  if (round.work_done < state.next_at || leader.best_gaps != 0) return state;
  const std::uint64_t work = std::max(kLeastWork, round.work_done);
  const std::uint64_t work_before = state.work;
  if (round.problem.constraints.forbids_any())
    raise_bound(round, portfolio.leader().best(), work, state);
  if (const std::uint64_t share = starter_work(round, work, state);
      state.tries_starters && share <= round.work_left) {
    if (auto starter =
            find_starter(round, share, leader.best_rows, portfolio.rows_worth_adding(), state).grid)
      portfolio.add(*starter);
  }
  const std::uint64_t done = round.work_done + state.work - work_before;
  state.next_at = std::max(2 * work, done * 100 / (100 - kSearchPerCent));
  return state;
}

}  // namespace tway
