#include "engine/shrinker.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "engine/rarity.hpp"

namespace tway {
namespace {

constexpr int kFirstGapCapacity = 256;
// One launch of the first count, in nanoseconds of one core for each worker.
constexpr double kSweepSlice = 20e6;

// The most tuples with extra weight are half of this. The table then stays in the second cache.
constexpr double kWeightSlots = 16384;

int weight_slots(const Census& census) {
  return static_cast<int>(
      std::bit_ceil(static_cast<unsigned>(std::min(4 * census.total.tuples + 4, kWeightSlots))));
}

/// Of one cell's tuples. The scan first packs each column's plane, and again for later picks.
double scan_cost(const Problem& problem, int rows) {
  const double words = kernels::words_for(rows);
  return static_cast<double>(problem.dearest_cell()) +
         (problem.tables.width < 4 ? 0.5 : 0.3 * problem.tables.width) * problem.layout.columns() *
             words;
}

/// The same with counters, with a share of what it takes to set them up.
double counter_cost(const Problem& problem, const Census& census, int rows) {
  constexpr double kTypicalScans = 400'000;
  if (census.total.tuples > TupleIndex::kMaxTuples / 8 || problem.tables.width < 2) return 1e18;
  const double look_up = census.total.tuples > 2e6 ? 12 : 3;
  return look_up * census.total.sets *
         (1.0 * problem.tables.width / problem.layout.columns() + rows / kTypicalScans);
}

}  // namespace

Shrinker::Shrinker(Problem& problem, const Census& census, Workspace& workspace, Monitor& monitor,
                   Grid& grid, const std::vector<int>& gaps, const Setup& setup)
    : problem_(problem), workspace_(workspace), executor_(workspace.executor()) {
  const int rows = grid.rows();
  const std::size_t columns = problem.layout.columns();
  const int workers =
      setup.counts_tuples
          ? 1
          : std::min(
                setup.max_workers,
                executor_.workers_for(static_cast<kernels::Cost>(2 * scan_cost(problem, rows))));
  workspace.load_masks();
  search_.goal = workspace.goal();
  search_.masks = workspace.masks();
  search_.planes = {.bits = planes_.upload(grid.planes()), .stride = grid.plane_stride()};
  // With too few rows, the aim is to cover the most tuples, so all count alike.
  weighed_rows_ = setup.snapshot != nullptr             ? setup.snapshot->weighed_rows
                  : gaps.empty() && setup.weighs_rarity ? rows
                                                        : 0;
  search_.rarity = rarity_view(rarities_.upload(rarities_for(problem, weighed_rows_)));
  // The same for both ways and any rows that are left, or the device would have a say in the rows.
  const double cell_cost = std::min(scan_cost(problem, setup.first_rows),
                                    counter_cost(problem, census, setup.first_rows));
  search_.height_cost = static_cast<kernels::Cost>(
      std::max(0.0, cell_cost - static_cast<double>(problem.dearest_cell())));
  search_.oracle = problem.constraints.closed() ? nullptr : &problem.constraints;
  search_.cells = cells_.upload(grid.cells());
  search_.locked = locked_.share(problem.required);
  search_.required_rows = static_cast<int>(problem.model.required.size());
  search_.row_stride = rows;
  search_.shards = executor_.on_host() ? workers : 1;
  search_.loss = loss_.zeros(search_.shards * search_.shard_stride());
  search_.moved_at = moved_at_.zeros(search_.shard_stride());
  search_.weight_slots = weight_slots(census);
  search_.weights = weights_.zeros(search_.weight_slots);
  const int record = kernels::Records::kTuple + problem.tables.width;
  search_.heavy = {
      .data = heavy_.reserve(static_cast<std::size_t>(search_.weight_slots) / 2 * record),
      .stride = record};
  search_.best = best_.upload(grid.cells());
  search_.dirty = dirty_.zeros(rows);
  search_.dirty_rows = dirty_rows_.reserve(rows);
  search_.candidates = candidates_.reserve(kernels::kMaxCandidates);
  search_.trials = trials_.reserve(kernels::kMaxTrials);
  search_.trial_cells = trial_cells_.reserve(2 * columns * kernels::kMaxTrials);
  search_.row_losses = row_losses_.reserve(kernels::kDropWindow);
  search_.edited = edited_.reserve(columns);
  search_.jobs = jobs_.reserve(2 * problem.tables.uses.size());

  counters_.rows = counters_.best_rows = rows;
  counters_.gaps = counters_.best_gaps = static_cast<int>(gaps.size() / record);
  search_.counters = device_counters_.upload({&counters_, 1});
  reserve_gaps(counters_.gaps + kFirstGapCapacity, gaps);
  if (!executor_.on_host()) best_on_host_ = grid.cells();

  if (setup.counts_tuples) {
    ledger_ = std::make_unique<CounterLedger>(problem, search_, rows, monitor);
    search_.ledger = ledger_.get();
  } else {
    if (setup.snapshot == nullptr) sweep(census, monitor);
    search_.space = workspace.space(rows, false, workers);
  }
  if (setup.snapshot != nullptr) restore(*setup.snapshot);
}

bool Shrinker::suits_counters(const Problem& problem, const Census& census, int rows) {
  // Listing a row's ranks costs this much for each column, which decides for wide pairwise models.
  constexpr double kPerColumn = 8;
  return counter_cost(problem, census, rows) + kPerColumn * problem.layout.columns() <
         scan_cost(problem, rows);
}

double Shrinker::bytes(const Problem& problem, int rows, int shards) {
  const double cells = static_cast<double>(rows) * problem.layout.columns();
  return cells * (3 + shards) * sizeof(Literal) + 2 * Grid::plane_bytes(problem.layout, rows);
}

void Shrinker::sweep(const Census& census, Monitor& monitor) {
  const Layout& layout = problem_.layout;
  const int max_workers = executor_.on_host() ? search_.shards : 1 << 20;
  const double slice = kSweepSlice * std::min(executor_.workers_for(~kernels::Cost{0}), 128);
  std::vector<kernels::ScanJob> jobs;
  double cost = 0;
  for (Literal anchor = layout.literals() - 1; anchor >= 0; --anchor) {
    const int column = layout.column_of(anchor);
    problem_.add_jobs(anchor, jobs);
    cost += census.columns[column].scan_cost / layout.size(column);
    if (cost < slice && anchor > 0) continue;
    monitor.poll();
    executor_.run(kernels::Sweep{
        .scan = workspace_.scan(search_.planes, counters_.rows, jobs, cost, max_workers),
        .loss = search_.loss,
        .loss_stride = search_.row_stride,
        .shard_stride = search_.shard_stride(),
        .rarity = search_.rarity});
    jobs.clear();
    cost = 0;
  }
}

void Shrinker::reserve_gaps(int capacity, const std::vector<int>& gaps) {
  const int record = search_.heavy.stride;
  const std::size_t size = static_cast<std::size_t>(capacity) * record;
  gaps_.reserve(size);
  search_.gaps = {.data = gaps_.upload(gaps), .stride = record};
  search_.fresh_gaps = {.data = fresh_gaps_.reserve(size), .stride = record};
  search_.order = order_.reserve(capacity);
  search_.gap_capacity = capacity;
}

void Shrinker::read_counters() {
  const kernels::SearchCounters now = device_counters_.front();
  if (!executor_.on_host() && now.improved_at != counters_.improved_at) {
    best_on_host_ =
        best_.download(static_cast<std::size_t>(now.best_rows) * problem_.layout.columns());
  }
  counters_ = now;
}

bool Shrinker::collect() {
  read_counters();
  if (counters_.action != kernels::Action::kNeedsRoom) return true;
  reserve_gaps(counters_.room_needed + counters_.room_needed / 2,
               gaps_.download(static_cast<std::size_t>(counters_.gaps) * search_.gaps.stride));
  return false;
}

void Shrinker::set_cell(int row, Literal literal) {
  std::copy_n(search_.row(row), problem_.layout.columns(), search_.edited);
  search_.edited[problem_.layout.column_of(literal)] = literal;
  search_.counters->edit_row = row;
  // A search that has waited for room starts with its planned edit.
  search_.counters->action = kernels::Action::kNeedsRoom;
  do {
    executor_.run(search_);
  } while (!collect());
}

SearchSnapshot Shrinker::snapshot() const {
  const std::size_t record = search_.gaps.stride;
  SearchSnapshot snapshot{.counters = counters_,
                          .cells = cells_.download(static_cast<std::size_t>(counters_.rows) *
                                                   problem_.layout.columns()),
                          .best = {best().begin(), best().end()},
                          .loss = {},
                          .moved_at = {},
                          .gaps = gaps_.download(counters_.gaps * record),
                          .heavy = heavy_.download(counters_.heavy * record),
                          .weights = weights_.download(search_.weight_slots),
                          .weighed_rows = weighed_rows_};
  std::vector<std::uint32_t> loss = loss_.download(search_.shards * search_.shard_stride());
  const std::vector<std::uint32_t> moved_at = moved_at_.download(search_.shard_stride());
  kernels::Search on_host = search_;
  on_host.loss = loss.data();
  for (int column = 0; column < problem_.layout.columns(); ++column) {
    for (int row = 0; row < counters_.rows; ++row) {
      snapshot.loss.push_back(on_host.loss_of(row, column));
      snapshot.moved_at.push_back(moved_at[search_.cell(row, column)]);
    }
  }
  return snapshot;
}

void Shrinker::restore(const SearchSnapshot& snapshot) {
  counters_ = snapshot.counters;
  // Nothing says which rows differ from the best array, so all may.
  std::vector<int> all_rows(counters_.dirty_rows = counters_.rows);
  std::iota(all_rows.begin(), all_rows.end(), 0);
  dirty_rows_.upload(all_rows);
  dirty_.upload(std::vector<std::uint8_t>(counters_.rows, 1));
  device_counters_.upload({&counters_, 1});
  search_.best = best_.upload(snapshot.best);
  if (!executor_.on_host()) best_on_host_ = snapshot.best;
  loss_.upload(snapshot.loss);
  moved_at_.upload(snapshot.moved_at);
  heavy_.upload(snapshot.heavy);
  weights_.upload(snapshot.weights);
}

std::span<const Literal> Shrinker::best() const {
  if (!executor_.on_host()) return best_on_host_;
  return {best_.data(), static_cast<std::size_t>(counters_.best_rows) * problem_.layout.columns()};
}

}  // namespace tway
