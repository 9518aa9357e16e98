#include "engine/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "engine/build.hpp"
#include "engine/missing_list.hpp"
#include "engine/policy.hpp"

namespace tway {
namespace {

// More than a day's scanning on the fastest device.
constexpr double kMostTuples = 1e17;
// With too few rows most tuples are missing, and each of those costs hundreds of times as much.
constexpr double kMostTuplesOnABudget = 1e12;
// With more gaps than this a step is too slow to help. The oracle must also confirm each one.
constexpr std::size_t kMostGaps = 300'000, kMostUnconfirmedGaps = 30'000;
// About a fiftieth of a second between looks at the clock.
constexpr kernels::Cost kSliceWork = 20'000'000;

}  // namespace

Job::Job(const Model& model, const Options& options, Monitor& monitor, Executors executors, std::int64_t closure_budget)
    : options_(options),
      monitor_(monitor),
      executors_(executors),
      problem_(model, [&monitor] { monitor.poll(); }, closure_budget),
      census_(problem_),
      grid_(problem_.layout),
      workspace_(problem_, executors.main) {
  refuse_if_too_large();
  stats_.lower_bound = static_cast<std::uint64_t>(std::min(census_.lower_bound, 1e19));
  stats_.device = executors.main.on_host() ? Device::kCpu : Device::kCuda;
  const Budget budget = budget_for(options, census_);
  work_limit_ = budget.work;
  stall_limit_ = budget.stall_steps;
}

void Job::refuse_if_too_large() const {
  const double max_rows = options_.max_rows ? static_cast<double>(*options_.max_rows) : 1e300;
  if (max_rows < static_cast<double>(std::max<std::size_t>(problem_.model.required.size(), 1))) {
    throw Error(Error::Kind::kBadInput, fmt::format("{} rows are too few: at least {} must be there", *options_.max_rows, std::max<std::size_t>(problem_.model.required.size(), 1)));
  }
  const double rows = std::min(census_.estimated_rows, max_rows);
  monitor_.require(Grid::bytes(problem_.layout, rows), fmt::format("an array of about {:.3g} rows", rows));
  const double most_tuples = max_rows < census_.lower_bound ? kMostTuplesOnABudget : kMostTuples;
  if (census_.total.tuples > most_tuples || rows > Build::kNoRowLimit / 2) {
    throw Error(Error::Kind::kTooLarge,
                fmt::format("the job has {:.3g} tuples and about {:.3g} rows; the limits are {:.0e} and {:.0e}",
                            census_.total.tuples, rows, most_tuples, Build::kNoRowLimit / 2.0));
  }
}

/// By columns, the oracle is asked about every cell, at a cost that grows with the width.
bool Job::builds_by_rows() const {
  constexpr int kWidest = 64;
  return !problem_.constraints.closed() &&
         (problem_.layout.columns() > kWidest || census_.total.prefixes > TupleIndex::kMaxTuples / 4);
}

void Job::grow(const Array& start) {
  Build build{.problem = problem_, .census = census_, .workspace = workspace_, .monitor = monitor_, .grid = grid_, .random = kernels::Random(options_.seed)};
  build.max_rows = static_cast<int>(std::min<std::size_t>(options_.max_rows.value_or(build.max_rows), build.max_rows));
  grid_.add_rows(problem_.required);
  for (const Row values : start) {
    const std::vector<Literal> row = problem_.layout.to_literals(values);
    if (grid_.rows() < build.max_rows && problem_.constraints.admits(row.data())) grid_.add_rows(row);
  }
  if (builds_by_rows()) {
    grow_by_rows(build);
  } else {
    grow_by_columns(build);
  }
  if (grid_.rows() == 0) grid_.add_row();
  fill_free_cells(build);
  left_out_ = build.left_out;
  stats_.first_rows = grid_.rows();
  stats_.first_seconds = monitor_.seconds();
}

int Job::target_rows() const {
  const double target = std::max(census_.lower_bound, static_cast<double>(options_.target_rows.value_or(0)));
  return static_cast<int>(std::min<double>(target, Build::kNoRowLimit));
}

/// The tuples that a grid cut short by `max_rows` lacks, unless they are too many to search with.
std::optional<std::vector<int>> Job::find_gaps() {
  std::vector<int> gaps;
  if (left_out_ == 0) return gaps;
  const std::size_t most = problem_.constraints.closed() ? kMostGaps : kMostUnconfirmedGaps;
  if (left_out_ > static_cast<double>(most)) return std::nullopt;
  const int width = problem_.tables.width;
  MissingList list(workspace_);
  for (int term = 0; term < std::ssize(problem_.tables.terms); ++term) {
    const std::vector<Literal> tuples = list.find_all(problem_, census_, grid_, term, most);
    if (list.is_sample()) return std::nullopt;
    for (auto tuple = tuples.begin(); tuple != tuples.end(); tuple += width) {
      if (!problem_.constraints.admits_tuple(problem_.unpadded(&*tuple))) continue;
      gaps.insert(gaps.end(), {term, 1});
      gaps.insert(gaps.end(), tuple, tuple + width);
    }
  }
  if (gaps.empty()) left_out_ = 0;
  return gaps;
}

void Job::start_search(int max_workers) {
  const int rows = grid_.rows();
  const std::optional<std::vector<int>> gaps = find_gaps();
  if (!gaps || work_limit_ == 0 || (gaps->empty() && rows <= target_rows())) return;

  const double counter_bytes = census_.total.tuples * CounterLedger::kBytesPerTuple;
  const auto fits = [&](int shards, double more) {
    return monitor_.fits(Grid::bytes(problem_.layout, rows) + Shrinker::bytes(problem_, rows, shards) + more);
  };
  if (!fits(1, 0)) {
    stop_ = Result::Stop::kOutOfMemory;
    return;
  }
  const bool counts = Shrinker::suits_counters(problem_, census_, rows) && fits(1, counter_bytes);
  if ((counts || !problem_.constraints.closed()) && !executors_.main.on_host()) {
    cpu_workspace_ = std::make_unique<Workspace>(problem_, executors_.cpu);
    search_workspace_ = cpu_workspace_.get();
  }
  if (search_executor().on_host()) {
    max_workers = std::min(max_workers, search_executor().workers_for(~kernels::Cost{0}));
    while (!fits(max_workers, 0)) --max_workers;
  }
  monitor_.report(Progress::Phase::kShrinking, 0, rows);
  shrinker_ = std::make_unique<Shrinker>(
      problem_, census_, *search_workspace_, monitor_, grid_, *gaps,
      Shrinker::Setup{.seed = kernels::scramble(options_.seed), .counts_tuples = counts, .max_workers = max_workers});
  grid_ = Grid(problem_.layout);
  descending_ = !gaps->empty();
  searching_ = true;
}

const kernels::Search& Job::begin_slice(kernels::Cost work) {
  kernels::Search& search = shrinker_->search();
  search.policy = descending_ ? descent_policy() : policy_for(problem_);
  search.stall_steps = descending_ ? kDescentStallSteps : stall_limit_;
  search.pause_at_work = std::min<std::uint64_t>(work_limit_, shrinker_->counters().work + work);
  // A descent ends at the first complete array, so that the usual policy takes over.
  search.target_rows = descending_ ? Build::kNoRowLimit : target_rows();
  return search;
}

void Job::end_slice() {
  shrinker_->collect();
  const kernels::SearchCounters& counters = shrinker_->counters();
  const bool ended = counters.action == kernels::Action::kDone || counters.action == kernels::Action::kStalled;
  const bool spent = counters.action == kernels::Action::kPause && counters.work >= work_limit_;
  searching_ = !spent && (!ended || descending_);
  descending_ &= !ended;
  if (!searching_) return;
  const double by_work = static_cast<double>(counters.work) / static_cast<double>(work_limit_);
  const double by_time = options_.seconds ? monitor_.seconds() / *options_.seconds : 0;
  monitor_.report(Progress::Phase::kShrinking, std::max(by_work, by_time), counters.best_rows);
}

void Job::stop(Result::Stop why) {
  // On the host, a run that was cut short may have found a better array first.
  if (shrinker_ && search_executor().on_host() && why != Result::Stop::kOutOfMemory) shrinker_->collect();
  searching_ = false;
  stop_ = why;
}

Result Job::result() const {
  Result result{.rows = {}, .complete = left_out_ == 0, .stop = stop_, .stats = stats_};
  std::span<const Literal> cells = grid_.cells();
  if (shrinker_) {
    cells = shrinker_->best();
    result.complete = shrinker_->counters().best_gaps == 0;
    result.stats.moves = shrinker_->counters().moves;
    result.stats.work = shrinker_->counters().settled_work;
  }
  std::vector<Value> row(problem_.model.parameters.size());
  for (; !cells.empty(); cells = cells.subspan(problem_.layout.columns())) {
    problem_.layout.to_values(cells.data(), row);
    if (const auto broken = broken_constraint(problem_.model, row)) {
      throw std::logic_error("a generated row breaks " + *broken + "; a predicate is not pure, or tway has a bug");
    }
    result.rows.push_back(row);
  }
  if (result.complete && result.rows.size() <= stats_.lower_bound) result.stop = Result::Stop::kMinimal;
  result.stats.seconds = monitor_.seconds();
  return result;
}

Result run_job(Job& job, const Array& start) {
  job.grow(start);
  try {
    job.start_search(std::numeric_limits<int>::max());
    while (job.searching()) {
      kernels::Executor& executor = job.search_executor();
      const int workers = std::min(executor.workers_for(~kernels::Cost{0}), 16);
      executor.run(job.begin_slice(kSliceWork * (executor.on_host() ? 1 : workers)));
      job.end_slice();
    }
  } catch (const Interrupted& interrupted) {
    job.stop(interrupted.stop);
  } catch (const std::bad_alloc&) {
    job.stop(Result::Stop::kOutOfMemory);
  }
  return job.result();
}

}  // namespace tway
