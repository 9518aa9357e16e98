#include "engine/scorer.hpp"

#include <algorithm>
#include <map>

#include "engine/devices.hpp"

namespace tway {
namespace {

constexpr std::size_t kLongestList = 4'000'000;
constexpr std::size_t kJobsPerLaunch = 100'000;
// How many candidates are scanned to see how much is missing.
constexpr int kProbes = 2;

}  // namespace

Scorer::Scorer(const Model& model, kernels::Executor& executor)
    : problem_(model),
      census_(problem_),
      workspace_(problem_, executor),
      covered_(problem_.layout),
      missing_(workspace_) {}

Grid Scorer::to_grid(const Array& rows) const {
  validate(problem_.model, rows);
  Grid grid(problem_.layout);
  for (const Row row : rows) {
    const bool derives = !problem_.model.hidden.empty() && std::ranges::count(row, kUnset) == 0;
    grid.add_rows(derives ? problem_.layout.to_literals(with_hidden_columns(problem_.model, row))
                          : problem_.layout.to_literals(row));
  }
  return grid;
}

void Scorer::add(Row row) {
  Array one;
  one.push_back(row);
  const Grid grid = to_grid(one);
  if (!problem_.constraints.admits(grid.row(0))) {
    throw Error(Error::Kind::kBadInput,
                "the row cannot meet " + problem_.constraints.blame(grid.row(0)));
  }
  covered_.add_rows(grid.cells());
  list_.reset();
}

std::vector<RowScore> Scorer::score(const Array& candidates) {
  Grid grid = to_grid(candidates);
  const int rows = grid.rows();
  std::optional<std::vector<kernels::Count>> gains;
  if (!list_ && rows > kProbes) {
    // A row holds one tuple of each set of columns, so its share of new ones is that of the goal.
    const double tuples_per_set = census_.total.tuples / std::max(census_.total.sets, 1.0);
    const double missing =
        static_cast<double>(std::ranges::max(tally(grid, kProbes))) * tuples_per_set;
    const double list_cost =
        census_.total.scan_cost + missing * (100 + 5 * kernels::words_for(rows));
    if (missing < kLongestList && list_cost < rows * census_.total.scan_cost / tuples_per_set) {
      gains = score_by_list(grid);
    }
  } else if (list_) {
    gains = score_by_list(grid);
  }
  if (!gains) gains = tally(grid, rows);

  std::map<int, std::vector<Literal>> forbidden_by_size;
  for (const Tuple& tuple : std::span(problem_.constraints.forbidden()).first(known_forbidden_)) {
    std::ranges::copy(tuple, std::back_inserter(forbidden_by_size[static_cast<int>(tuple.size())]));
  }
  counts_.zeros(rows);
  for (const auto& [size, tuples] : forbidden_by_size) {
    add_scores(grid, literals_.share(tuples), tuples.size() / size, size);
  }
  const std::vector<kernels::Count> penalties = counts_.download(rows);
  std::vector<RowScore> scores(rows);
  for (int row = 0; row < rows; ++row)
    scores[row] = {.new_tuples = (*gains)[row], .penalty = penalties[row]};
  return scores;
}

std::vector<kernels::Count> Scorer::tally(const Grid& candidates, int rows) {
  const int columns = problem_.layout.columns();
  // Against a row of free cells, each job takes only the columns after its own.
  std::vector<Literal> cells(columns, kFree);
  cells.insert(cells.end(), candidates.cells().begin(),
               candidates.cells().begin() + static_cast<std::ptrdiff_t>(rows) * columns);
  const Literal* device_cells = literals_.share(cells);
  const kernels::Planes planes = workspace_.load_planes(covered_);
  counts_.zeros(rows);
  std::vector<kernels::ScanJob> jobs;
  for (int row = 0, first_row = 0; row < rows; ++row) {
    const std::size_t first_job = jobs.size();
    for (const Literal cell : std::span(candidates.row(row), columns)) {
      if (cell != kFree) problem_.add_jobs(cell, jobs);
    }
    for (kernels::ScanJob& job : std::span(jobs).subspan(first_job)) {
      job.tag = row;
      job.row = device_cells + static_cast<std::size_t>(row + 1) * columns;
      job.other = device_cells;
    }
    if (jobs.size() < kJobsPerLaunch && row + 1 < rows) continue;
    const double cost =
        (row + 1 - first_row) * (census_.total.sets / 10 + 10.0 * columns * columns);
    workspace_.executor().run(kernels::Tally{
        .scan = workspace_.scan(planes, covered_.rows(), jobs, cost), .counts = counts_.data()});
    jobs.clear();
    first_row = row + 1;
  }
  return counts_.download(rows);
}

std::optional<std::vector<kernels::Count>> Scorer::score_by_list(Grid& candidates) {
  if (!list_) {
    std::vector<Literal> tuples = missing_.find_all(problem_, census_, covered_, -1, kLongestList);
    if (missing_.is_sample()) return std::nullopt;
    list_ = std::move(tuples);
  }
  counts_.zeros(candidates.rows());
  add_scores(candidates, literals_.share(*list_), list_->size() / problem_.tables.width,
             problem_.tables.width);
  return counts_.download(candidates.rows());
}

void Scorer::add_scores(Grid& candidates, const Literal* tuples, std::size_t count, int width) {
  workspace_.executor().run(kernels::Score{.planes = workspace_.load_planes(candidates),
                                           .rows = candidates.rows(),
                                           .tuples = tuples,
                                           .count = count,
                                           .width = width,
                                           .scores = counts_.data()});
}

struct RowScorer::State {
  State(const Model& model, Device device, int threads)
      : plain(lowered(model)), devices(device, threads), scorer(plain, devices.for_job(0).main) {}
  Model plain;
  Devices devices;
  Scorer scorer;
};

RowScorer::RowScorer(const Model& model, Device device, int threads) {
  validate(model);
  with_errors([&] { state_ = std::make_unique<State>(model, device, threads); });
}

RowScorer::RowScorer(RowScorer&&) noexcept = default;
RowScorer& RowScorer::operator=(RowScorer&&) noexcept = default;
RowScorer::~RowScorer() = default;

void RowScorer::add(Row row) { state_->scorer.add(row); }

std::vector<RowScore> RowScorer::score(const Array& candidates) {
  std::vector<RowScore> scores;
  with_errors([&] { scores = state_->scorer.score(candidates); });
  return scores;
}

}  // namespace tway
