#include "engine/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "engine/build.hpp"
#include "engine/missing_list.hpp"

namespace tway {
namespace {

// About a day of scanning on one core, and the most that the verifier takes.
constexpr double kMostTuples = 1e15;
// With too few rows most tuples are missing, and each of those costs hundreds of times as much.
constexpr double kMostTuplesOnABudget = 1e12;
// With more gaps than this a step is too slow to help. The oracle must also confirm each one.
constexpr std::size_t kMostGaps = 300'000, kMostUnconfirmedGaps = 30'000;
// About a fiftieth of a second between looks at the clock; a GPU does more in that time.
constexpr kernels::Cost kSliceWork = 20'000'000, kGpuSliceWork = 100'000'000;

const Model* validated(const Model& model, const Options& options) {
  validate(model);
  if (options.effort && (*options.effort < 0 || *options.effort > kMaxEffort)) {
    throw Error(Error::Kind::kBadInput,
                fmt::format("effort {} is not from 0 to {}", *options.effort, kMaxEffort));
  }
  if (options.seconds && !(*options.seconds >= 0)) {
    throw Error(Error::Kind::kBadInput, "the time limit must not be negative");
  }
  const std::size_t needed = std::max<std::size_t>(model.required.size(), 1);
  if (options.max_rows && *options.max_rows < needed) {
    throw Error(Error::Kind::kBadInput,
                fmt::format("a limit of {} rows is below the {} that must be there",
                            *options.max_rows, needed));
  }
  return &model;
}

}  // namespace

Job::Job(const Model& model, const Options& options, const Overrides& overrides)
    : options_(options),
      overrides_(overrides),
      monitor_(options),
      problem_(
          *validated(model, options), [this] { monitor_.poll(); }, overrides.closure_budget),
      census_(problem_),
      budget_(budget_for(options, census_)),
      grid_(problem_.layout),
      growth_{.random = kernels::Random(options.seed)},
      next_save_(options.checkpoint_seconds) {
  refuse_if_too_large();
  outcome_.stats.lower_bound = static_cast<std::uint64_t>(std::min(census_.lower_bound, 1e19));
}

void Job::refuse_if_too_large() {
  const double max_rows = options_.max_rows ? static_cast<double>(*options_.max_rows) : 1e300;
  const double rows = std::min(census_.estimated_rows, max_rows);
  monitor_.require(Grid::bytes(problem_.layout, rows),
                   fmt::format("an array of about {:.3g} rows", rows));
  const double most_tuples = max_rows < census_.lower_bound ? kMostTuplesOnABudget : kMostTuples;
  constexpr double kMostRows = Build::kNoRowLimit / 2.0;
  if (census_.total.tuples > most_tuples || rows > kMostRows) {
    throw Error(
        Error::Kind::kTooLarge,
        fmt::format(
            "the job has {:.3g} tuples and about {:.3g} rows; the limits are {:.0e} and {:.0e}",
            census_.total.tuples, rows, most_tuples, kMostRows));
  }
}

double Job::cost() const {
  const double shrinking =
      std::min(static_cast<double>(budget_.work), options_.seconds.value_or(1e9) * 1e9);
  // Only long scans are worth sharing among many workers.
  const bool long_scans = census_.total.sets > 1e7;
  return growth_cost(problem_, census_, census_.estimated_rows) + (long_scans ? shrinking : 0);
}

Result Job::run(const Array& start, Executors executors) {
  executors.cpu.poll = [this] { monitor_.poll(); };
  grow(start, executors.main);
  start_search(executors, std::numeric_limits<int>::max());
  // A search can be saved only between steps, so then it must not be stopped within one.
  if (options_.on_checkpoint) executors.cpu.poll = {};
  finish_search();
  executors.cpu.poll = {};
  return result();
}

/// By columns, the oracle is asked about every cell, at a cost that grows with the width.
bool Job::builds_by_rows() const {
  constexpr int kWidest = 64;
  return !problem_.constraints.closed() && (problem_.layout.columns() > kWidest ||
                                            census_.total.prefixes > TupleIndex::kMaxTuples / 4);
}

void Job::use_executor(kernels::Executor& executor) {
  if (!workspace_ || &workspace_->executor() != &executor) {
    workspace_ = std::make_unique<Workspace>(problem_, executor);
    if (options_.memory) workspace_->most_space_bytes = static_cast<double>(*options_.memory) / 4;
  }
  if (!executor.on_host()) outcome_.stats.device = Device::kCuda;
}

void Job::add_start_rows(const Array& start, int max_rows) {
  validate(problem_.model, start);
  Checkpoint saved;
  if (!options_.resume.empty()) saved = decode(options_.resume, problem_.model, options_);
  if (saved.engine) {
    grid_.add_rows(saved.engine->cells);
    growth_ = saved.engine->growth;
    outcome_.stats.first_rows = saved.engine->first_rows;
    resumed_ = std::move(saved.engine->search);
    return;
  }
  // Saved rows begin with the required ones.
  if (saved.rows.empty()) grid_.add_rows(problem_.required);
  for (const Row values : saved.rows.empty() ? start : saved.rows) {
    const std::vector<Literal> row = problem_.layout.to_literals(values);
    if (grid_.rows() < max_rows && problem_.constraints.admits(row.data())) grid_.add_rows(row);
  }
}

void Job::grow(const Array& start, kernels::Executor& executor) {
  use_executor(executor);
  const auto max_rows = static_cast<int>(
      std::min<std::size_t>(options_.max_rows.value_or(Build::kNoRowLimit), Build::kNoRowLimit));
  add_start_rows(start, max_rows);
  if (outcome_.stats.first_rows == 0) {
    Build build{.problem = problem_,
                .census = census_,
                .workspace = *workspace_,
                .monitor = monitor_,
                .grid = grid_,
                .state = growth_,
                .max_rows = max_rows,
                .may_save = [this] { save(false); }};
    if (overrides_.by_rows.value_or(builds_by_rows())) {
      grow_by_rows(build);
    } else {
      grow_by_columns(build, overrides_.by_lists);
    }
    if (grid_.rows() == 0) grid_.add_row();
    fill_free_cells(build);
    outcome_.stats.first_rows = grid_.rows();
    save(true);
  }
  outcome_.stats.first_seconds = monitor_.seconds();
}

int Job::target_rows() const {
  const double target =
      std::max(census_.lower_bound, static_cast<double>(options_.target_rows.value_or(0)));
  return static_cast<int>(std::min<double>(target, Build::kNoRowLimit));
}

/// The tuples that a grid cut short by `max_rows` lacks, unless they are too many to search with.
std::optional<std::vector<int>> Job::find_gaps() {
  if (resumed_) return resumed_->gaps;
  std::vector<int> gaps;
  if (growth_.left_out == 0) return gaps;
  const std::size_t most = problem_.constraints.closed() ? kMostGaps : kMostUnconfirmedGaps;
  if (growth_.left_out > static_cast<double>(most)) return std::nullopt;
  const int width = problem_.tables.width;
  MissingList list(*workspace_);
  for (int term = 0; term < std::ssize(problem_.tables.terms); ++term) {
    const std::vector<Literal> tuples = list.find_all(problem_, census_, grid_, term, most);
    if (list.is_sample()) return std::nullopt;
    for (auto tuple = tuples.begin(); tuple != tuples.end(); tuple += width) {
      if (!problem_.constraints.admits_tuple(problem_.unpadded(&*tuple))) continue;
      gaps.insert(gaps.end(), {term, 1});
      gaps.insert(gaps.end(), tuple, tuple + width);
    }
  }
  if (gaps.empty()) growth_.left_out = 0;
  return gaps;
}

void Job::start_search(Executors executors, int max_workers) {
  guard_search([&] {
    const int rows = grid_.rows();
    const std::optional<std::vector<int>> gaps = find_gaps();
    const std::uint64_t done = resumed_ ? resumed_->counters.work : 0;
    if (!gaps || budget_.work <= done || (gaps->empty() && rows <= target_rows())) return;

    const auto fits = [&](int shards, double more) {
      return monitor_.fits(Grid::bytes(problem_.layout, rows) +
                           Shrinker::bytes(problem_, rows, shards) + more);
    };
    if (!fits(1, 0)) throw std::bad_alloc();
    const bool counts = overrides_.counts_tuples.value_or(
                            Shrinker::suits_counters(problem_, census_, rows, executors.main)) &&
                        fits(1, census_.total.tuples * CounterLedger::kBytesPerTuple);
    use_executor(counts || !problem_.constraints.closed() ? executors.cpu : executors.main);
    if (search_executor().on_host()) {
      max_workers = std::min(max_workers, search_executor().workers_for(~kernels::Cost{0}));
      while (!fits(max_workers, 0)) --max_workers;
    }
    monitor_.report(Progress::Phase::kShrinking, 0, rows);
    const Shrinker::Setup setup{.seed = kernels::scramble(options_.seed),
                                .counts_tuples = counts,
                                .max_workers = max_workers,
                                .snapshot = resumed_ ? &*resumed_ : nullptr};
    shrinker_ =
        std::make_unique<Shrinker>(problem_, census_, *workspace_, monitor_, grid_, *gaps, setup);
    descending_ = resumed_ ? resumed_->descending : !gaps->empty();
    grid_ = Grid(problem_.layout);
    resumed_.reset();
    searching_ = true;
  });
}

const kernels::Search& Job::begin_slice(kernels::Cost work) {
  kernels::Search& search = shrinker_->search();
  search.policy = descending_ ? descent_policy() : policy_for(problem_);
  search.stall_steps = descending_ ? kDescentStallSteps : budget_.stall_steps;
  search.pause_at_work = std::min<std::uint64_t>(budget_.work, shrinker_->counters().work + work);
  // A descent ends at the first complete array, so that the usual policy takes over.
  search.target_rows = descending_ ? Build::kNoRowLimit : target_rows();
  return search;
}

void Job::end_slice() {
  using kernels::Action;
  shrinker_->collect();
  const kernels::SearchCounters& counters = shrinker_->counters();
  if (counters.action == Action::kNeedsRoom) return;
  const bool ended = counters.action != Action::kPause;
  searching_ = ended ? descending_ : counters.work < budget_.work;
  descending_ &= !ended;
  const double by_work = static_cast<double>(counters.work) / static_cast<double>(budget_.work);
  const double by_time = options_.seconds ? monitor_.seconds() / *options_.seconds : 0;
  try {
    if (searching_)
      monitor_.report(Progress::Phase::kShrinking, std::max(by_work, by_time), counters.best_rows);
  } catch (const Interrupted&) {
    save(true);
    throw;
  }
  save(!searching_);
}

void Job::finish_search() {
  guard_search([&] {
    while (searching_) {
      search_executor().run(begin_slice(search_executor().on_host() ? kSliceWork : kGpuSliceWork));
      end_slice();
    }
  });
}

void Job::guard_search(const std::function<void()>& part) {
  try {
    part();
    return;
  } catch (const Interrupted& interrupted) {
    outcome_.stop = interrupted.stop;
  } catch (const std::bad_alloc&) {
    outcome_.stop = Result::Stop::kOutOfMemory;
  } catch (const kernels::DeviceError& error) {
    outcome_.stop = Result::Stop::kDeviceFailed;
    outcome_.device_error = error.what();
  }
  searching_ = false;
  // On the host, a run that was cut short may have found a better array first.
  if (shrinker_ && search_executor().on_host()) shrinker_->read_counters();
}

std::span<const Literal> Job::best_cells() const {
  if (shrinker_) return shrinker_->best();
  return resumed_ ? resumed_->best : grid_.cells();
}

Array Job::to_array(std::span<const Literal> cells) const {
  Array rows;
  std::vector<Value> row(problem_.model.parameters.size());
  for (; !cells.empty(); cells = cells.subspan(problem_.layout.columns())) {
    problem_.layout.to_values(cells.data(), row);
    rows.push_back(row);
  }
  return rows;
}

void Job::save(bool even_if_early) {
  if (!options_.on_checkpoint || (!even_if_early && monitor_.seconds() < next_save_)) return;
  EngineState engine{.cells = shrinker_ ? shrinker_->cells() : grid_.cells(),
                     .growth = growth_,
                     .first_rows = outcome_.stats.first_rows,
                     .search = {}};
  if (shrinker_) {
    engine.search = shrinker_->snapshot();
    engine.search->descending = descending_;
  }
  options_.on_checkpoint(encode({.rows = to_array(best_cells()), .engine = std::move(engine)},
                                problem_.model, options_));
  next_save_ = monitor_.seconds() + options_.checkpoint_seconds;
}

Result Job::result() const {
  Result result = outcome_;
  result.rows = to_array(best_cells());
  for (const Row row : result.rows) {
    if (const auto broken = broken_constraint(problem_.model, row)) {
      throw std::logic_error("a generated row breaks " + *broken +
                             "; a predicate is not pure, or tway has a bug");
    }
  }
  result.complete = growth_.left_out == 0;
  if (shrinker_ || resumed_) {
    const kernels::SearchCounters& counters =
        shrinker_ ? shrinker_->counters() : resumed_->counters;
    result.complete = counters.best_gaps == 0;
    result.stats.moves = counters.moves;
    result.stats.work = counters.settled_work;
  }
  if (result.complete && result.rows.size() <= result.stats.lower_bound)
    result.stop = Result::Stop::kMinimal;
  result.stats.seconds = monitor_.seconds();
  return result;
}

}  // namespace tway
