#include "engine/portfolio.hpp"

#include <algorithm>
#include <limits>

#include "engine/policy.hpp"

namespace tway {
namespace {

using kernels::Cost;

// A race looks at the clock only between slices. A long scan looks by itself, or is on a GPU.
constexpr Cost kShortestSlice = 1'000'000, kLongestRaceSlice = 16'000'000,
               kLongestSlice = 100'000'000;
// Scans that cost less than this gain little from a second core.
constexpr Cost kDearestRaceCell = 12'000;
// Copying a larger search would take longer than a slice.
constexpr double kMostRaceCells = 400'000, kMostRaceLookUps = 30e6;
// Two lanes start once a slice has gained nothing. Four start after this much work, and twice as
// many after each eight times as much.
constexpr Cost kWorkBeforeFourLanes = 200'000'000'000;
constexpr std::size_t kMostLanes = 16;
// In per cent of the leader's rows.
constexpr int kNewcomerGrace = 2, kFarBehind = 5;

}  // namespace

Portfolio::Portfolio(Problem& problem, const Census& census, Monitor& monitor, const Setup& setup,
                     Grid& grid, const std::vector<int>& gaps)
    : problem_(problem), census_(census), monitor_(monitor), setup_(setup) {
  totals_.first_rows = grid.rows();
  totals_.rows_before = grid.rows() + 1;
  totals_.descending = !gaps.empty();
  choose_way(grid.rows());
  lanes_.push_back(make_lane(grid, gaps, nullptr));
}

Portfolio::Portfolio(Problem& problem, const Census& census, Monitor& monitor, const Setup& setup,
                     const PortfolioState& state)
    : problem_(problem), census_(census), monitor_(monitor), setup_(setup), totals_(state.totals) {
  choose_way(totals_.first_rows);
  for (const SearchSnapshot& snapshot : state.lanes) lanes_.push_back(make_lane(snapshot));
}

void Portfolio::choose_way(int rows) {
  const bool counters_suit = Shrinker::suits_counters(problem_, census_, rows);
  const double cells = static_cast<double>(rows) * problem_.layout.columns();
  // The oracle keeps state, and may call a predicate, so it serves one search.
  races_ = problem_.constraints.closed() && cells <= kMostRaceCells &&
           (counters_suit ? rows * census_.total.sets <= kMostRaceLookUps
                          : problem_.dearest_cell() <= kDearestRaceCell);

  const auto fits = [&](int shards, double more) {
    const double lane = Shrinker::bytes(problem_, rows, shards) + more;
    return monitor_.fits(Grid::bytes(problem_.layout, rows) + (races_ ? 3 : 1) * lane);
  };
  if (!fits(1, 0)) throw std::bad_alloc();
  // Counters would take the search off a GPU.
  constexpr int kTallForAGpu = 20'000;
  const bool leaves_device = setup_.executors.main.on_host() || rows >= kTallForAGpu;
  counts_tuples_ = setup_.counts_tuples.value_or(counters_suit && leaves_device) &&
                   fits(1, census_.total.tuples * CounterLedger::kBytesPerTuple);
  const bool needs_host = counts_tuples_ || !problem_.constraints.closed();
  executor_ = needs_host ? &setup_.executors.cpu : &setup_.executors.main;
  int& workers = setup_.max_workers;
  if (races_) workers = std::min(workers, executor_->workers_per_batched_search());
  if (executor_->on_host()) {
    workers = std::min(workers, executor_->workers_for(~Cost{0}));
    while (!fits(workers, 0)) --workers;
  }
}

Portfolio::Lane Portfolio::make_lane(Grid& grid, const std::vector<int>& gaps,
                                     const SearchSnapshot* snapshot) {
  Lane lane{.workspace = std::make_unique<Workspace>(problem_, *executor_, monitor_.space_bytes()),
            .shrinker = nullptr};
  const Shrinker::Setup setup{.counts_tuples = counts_tuples_,
                              .first_rows = totals_.first_rows,
                              .max_workers = setup_.max_workers,
                              .snapshot = snapshot};
  lane.shrinker =
      std::make_unique<Shrinker>(problem_, census_, *lane.workspace, monitor_, grid, gaps, setup);
  return lane;
}

Portfolio::Lane Portfolio::make_lane(const SearchSnapshot& snapshot) {
  Grid grid(problem_.layout);
  grid.add_rows(snapshot.cells);
  Lane lane = make_lane(grid, snapshot.gaps, &snapshot);
  lane.origin = snapshot.origin;
  return lane;
}

/// The totals stay as they were. Unsigned sums wrap, so the parts may be negative.
void Portfolio::put(std::size_t place, Lane lane) {
  const std::uint64_t work_before = work();
  const std::uint64_t moves_before = moves();
  if (place == lanes_.size()) lanes_.emplace_back();
  std::swap(lanes_[place], lane);
  totals_.other_work += work_before - work();
  totals_.other_moves += moves_before - moves();
}

int Portfolio::rows_worth_adding() const {
  const int best = leader().counters().best_rows;
  return races_ ? best + best * kNewcomerGrace / 100 : best - 1;
}

void Portfolio::add(Grid& grid) {
  Lane lane = make_lane(grid, {}, nullptr);
  lane.origin = ++totals_.origins;
  std::size_t place = races_ && lanes_.size() == 1 ? 1 : 0;
  for (std::size_t other = 1; other < lanes_.size(); ++other) {
    const auto rows = [&](std::size_t at) { return lanes_[at].shrinker->counters().best_rows; };
    if (rows(other) >= rows(place)) place = other;
  }
  put(place, std::move(lane));
}

std::span<const kernels::Search> Portfolio::begin_slice(std::uint64_t most_work, int target_rows) {
  if (is_between_slices()) {
    totals_.slice_left =
        std::clamp<Cost>(work() / 8, kShortestSlice, races_ ? kLongestRaceSlice : kLongestSlice);
    totals_.slice_began = work();
    totals_.rows_before = leader().counters().best_rows;
  }
  slice_end_ = lanes_.front().shrinker->counters().work + totals_.slice_left;
  const Cost slice =
      lanes_.size() == 1 ? std::min(totals_.slice_left, most_work) : totals_.slice_left;
  searches_.clear();
  for (const Lane& lane : lanes_) {
    const auto index = static_cast<int>(searches_.size());
    kernels::Search& search = lane.shrinker->search();
    search.seed = kernels::scramble(setup_.seed + index);
    search.pause_at_work = lane.shrinker->counters().work + slice;
    search.policy =
        descends() ? descent_policy() : policy_for(problem_, index, totals_.slice_began);
    search.stall_steps = descends() ? kDescentStallSteps : ~kernels::Count{0};
    // A descent ends at the first complete array, so that the usual policy takes over.
    search.target_rows = descends() ? std::numeric_limits<int>::max() : target_rows;
    searches_.push_back(search);
  }
  return searches_;
}

bool Portfolio::end_slice() {
  searches_.clear();
  for (const Lane& lane : lanes_) {
    if (!lane.shrinker->collect()) searches_.push_back(lane.shrinker->search());
  }
  if (!searches_.empty()) return false;
  const kernels::SearchCounters& first = lanes_.front().shrinker->counters();
  const bool paused = first.action == kernels::Action::kPause;
  totals_.slice_left = paused && first.work < slice_end_ ? slice_end_ - first.work : 0;
  totals_.descending &= paused;
  return true;
}

std::size_t Portfolio::lanes_wanted() const {
  const kernels::SearchCounters& best = leader().counters();
  if (!races_ || best.best_gaps != 0 || best.best_rows < totals_.rows_before) return lanes_.size();
  std::size_t lanes = 2;
  for (Cost work_needed = kWorkBeforeFourLanes; work() >= work_needed && lanes < kMostLanes;
       work_needed *= 8) {
    lanes *= 2;
  }
  return std::max(lanes, lanes_.size());
}

void Portfolio::regroup() {
  const Lane& first = lanes_[leading()];
  const int origin = first.origin;
  const int best = first.shrinker->counters().best_rows;
  const auto is_behind = [&](const Lane& lane) {
    const int rows = lane.shrinker->counters().best_rows;
    return rows > best + (lane.origin == origin ? 0 : best * kFarBehind / 100);
  };
  std::optional<SearchSnapshot> snapshot;
  for (std::size_t place = 0, lanes = lanes_wanted(); place < lanes; ++place) {
    if (place < lanes_.size() && !is_behind(lanes_[place])) continue;
    if (!snapshot) snapshot.emplace(leader().snapshot()).origin = origin;
    put(place, make_lane(*snapshot));
  }
}

void Portfolio::read_counters() {
  // On the host, a run that was cut short may have found a better array first.
  if (executor_->on_host() && lanes_.size() == 1) lanes_.front().shrinker->read_counters();
}

std::size_t Portfolio::leading() const {
  const auto rank = [](const Lane& lane) {
    return std::pair(lane.shrinker->counters().best_gaps, lane.shrinker->counters().best_rows);
  };
  return std::ranges::min_element(lanes_, {}, rank) - lanes_.begin();
}

std::uint64_t Portfolio::work() const {
  std::uint64_t sum = totals_.other_work;
  for (const Lane& lane : lanes_) sum += lane.shrinker->counters().settled_work;
  return sum;
}

std::uint64_t Portfolio::moves() const {
  std::uint64_t sum = totals_.other_moves;
  for (const Lane& lane : lanes_) sum += lane.shrinker->counters().moves;
  return sum;
}

std::uint64_t Portfolio::idle_steps() const {
  std::uint64_t fewest = std::numeric_limits<std::uint64_t>::max();
  for (const Lane& lane : lanes_) {
    const kernels::SearchCounters& counters = lane.shrinker->counters();
    fewest = std::min<std::uint64_t>(fewest, counters.steps - counters.improved_at);
  }
  return fewest;
}

PortfolioState Portfolio::state() const {
  PortfolioState state{.totals = totals_, .lanes = {}};
  for (const Lane& lane : lanes_)
    state.lanes.emplace_back(lane.shrinker->snapshot()).origin = lane.origin;
  return state;
}

}  // namespace tway
