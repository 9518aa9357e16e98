#include "engine/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "engine/bounds.hpp"
#include "engine/build.hpp"
#include "engine/missing_list.hpp"
#include "engine/refusals.hpp"
#include "engine/starters.hpp"

namespace tway {
namespace {

// With more gaps than this a step is too slow to help. The oracle must also confirm each one.
constexpr std::size_t kMostGaps = 300'000, kMostUnconfirmedGaps = 30'000;
constexpr std::uint64_t kSetUpPerCell = 10;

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
          *validated(model, options), [this] { monitor_.poll(); }, overrides.closure_budget,
          options.max_rows ? GoalForm::kAsGiven : GoalForm::kReduced),
      census_(problem_),
      budget_(budget_for(options, census_)),
      grid_(problem_.layout),
      growth_{.random = kernels::Random(options.seed)},
      next_save_(options.checkpoint_seconds) {
  refuse_if_too_large(problem_, census_, options, monitor_);
  rounds_.lower_bound = static_cast<std::uint64_t>(std::min(census_.lower_bound, 1e19));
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
  return take_result();
}

/// By columns, the oracle would be asked about every cell, at a cost that grows with the width.
bool Job::is_wide_and_open() const {
  constexpr int kWidest = 64;
  return !problem_.constraints.closed() && problem_.layout.columns() > kWidest;
}

bool Job::builds_by_rows() const {
  const bool has_no_table = std::ranges::any_of(census_.columns, [](const ColumnLoad& load) {
    return load.prefixes > TupleIndex::kMaxTuples / 2;
  });
  return is_wide_and_open() || (!problem_.constraints.closed() && has_no_table);
}

void Job::add_start_rows(const Array& start, int max_rows) {
  validate(problem_.model, start);
  Checkpoint saved;
  if (!options_.resume.empty()) saved = decode(options_.resume, problem_.model, options_);
  if (saved.engine) {
    grid_.add_rows(saved.engine->cells);
    growth_ = saved.engine->growth;
    standing_ = saved.engine->standing;
    rounds_ = saved.engine->rounds;
    resumed_ = std::move(saved.engine->portfolio);
    return;
  }
  rounds_.tries_starters =
      overrides_.tries_starters && start.empty() && !builds_by_rows() && suits_starters(problem_);
  // Saved rows begin with the required ones.
  if (saved.rows.empty()) grid_.add_rows(problem_.required);
  for (const Row values : saved.rows.empty() ? start : saved.rows) {
    const std::vector<Literal> row = problem_.layout.to_literals(values);
    if (grid_.rows() < max_rows && problem_.constraints.admits(row.data())) grid_.add_rows(row);
  }
}

void Job::grow(const Array& start, kernels::Executor& executor) {
  if (executor.on_host() && !is_wide_and_open())
    refuse_if_too_slow(problem_, census_, options_, executor.workers_for(~kernels::Cost{0}));
  workspace_ = std::make_unique<Workspace>(problem_, executor, monitor_.space_bytes());
  if (!executor.on_host()) outcome_.stats.device = Device::kCuda;
  const auto max_rows = static_cast<int>(
      std::min<std::size_t>(options_.max_rows.value_or(Build::kNoRowLimit), Build::kNoRowLimit));
  add_start_rows(start, max_rows);
  if (standing_.first_rows == 0) {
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
    if (rounds_.tries_starters && growth_.left_out == 0) try_formulas(next_round(), grid_);
    standing_ = {.first_rows = static_cast<std::uint64_t>(grid_.rows()),
                 .complete = growth_.left_out == 0};
    if (problem_.constraints.forbids_any()) {
      const int bound = bound_by_densest_columns(problem_, grid_.cells(), 4 * grid_.cells().size());
      rounds_.lower_bound = std::max<std::uint64_t>(rounds_.lower_bound, bound);
    }
    save(true);
  }
  outcome_.stats.first_seconds = monitor_.seconds();
}

int Job::target_rows() const {
  const std::uint64_t target =
      std::max<std::uint64_t>(rounds_.lower_bound, options_.target_rows.value_or(0));
  return static_cast<int>(std::min<std::uint64_t>(target, Build::kNoRowLimit));
}

/// The tuples that a grid cut short by `max_rows` lacks, unless they are too many to search with.
std::optional<std::vector<int>> Job::gaps_left() {
  if (growth_.left_out == 0) return std::vector<int>();
  const std::size_t most = problem_.constraints.closed() ? kMostGaps : kMostUnconfirmedGaps;
  if (growth_.left_out > static_cast<double>(most)) return std::nullopt;
  auto gaps = find_gaps(problem_, census_, *workspace_, grid_, most, [&](const Literal* tuple) {
    return problem_.constraints.admits_tuple(problem_.unpadded(tuple));
  });
  if (gaps) standing_.complete = gaps->empty();
  return gaps;
}

Standing Job::standing() const {
  if (!portfolio_) {
    Standing now = standing_;
    now.work = std::max(now.work, rounds_.work);
    return now;
  }
  return {.first_rows = standing_.first_rows,
          .moves = portfolio_->moves(),
          .work = rounds_.work + portfolio_->work(),
          .complete = portfolio_->leader().counters().best_gaps == 0};
}

bool Job::goes_on() const {
  const Standing now = standing();
  const auto rows = std::ssize(best_cells()) / problem_.layout.columns();
  return now.work < budget_.work && (!now.complete || rows > target_rows()) &&
         (!portfolio_ || portfolio_->idle_steps() < budget_.stall_steps);
}

void Job::start_search(Executors executors, int max_workers) {
  guard_search([&] {
    const std::optional<std::vector<int>> gaps = resumed_ ? std::vector<int>() : gaps_left();
    if (!gaps || !goes_on()) return;
    monitor_.report(Progress::Phase::kShrinking, 0, grid_.rows());
    if (!resumed_ && gaps->empty()) run_opening(next_round(), grid_, rounds_);
    const std::uint64_t set_up = resumed_ ? 0 : kSetUpPerCell * grid_.cells().size();
    if (!goes_on() || set_up > next_round().work_left) return;
    const Portfolio::Setup setup{.executors = executors,
                                 .seed = kernels::scramble(options_.seed),
                                 .max_workers = max_workers,
                                 .counts_tuples = overrides_.counts_tuples};
    portfolio_ =
        resumed_ ? std::make_unique<Portfolio>(problem_, census_, monitor_, setup, *resumed_)
                 : std::make_unique<Portfolio>(problem_, census_, monitor_, setup, grid_, *gaps);
    if (!portfolio_->executor().on_host()) outcome_.stats.device = Device::kCuda;
    rounds_.work += set_up;
    grid_ = Grid(problem_.layout);
    resumed_.reset();
    prepare_slice();
  });
}

Round Job::next_round() {
  const std::uint64_t done = standing().work;
  return {.problem = problem_,
          .census = census_,
          .workspace = *workspace_,
          .monitor = monitor_,
          .seed = options_.seed,
          .work_done = done,
          .work_left = budget_.work - done};
}

/// Doing this again changes nothing, so a checkpoint can be from before or after it.
void Job::prepare_slice() {
  if (goes_on() && portfolio_->is_between_slices()) {
    rounds_ = run_round(next_round(), *portfolio_, rounds_);
    portfolio_->regroup();
  }
  searching_ = goes_on();
}

std::span<const kernels::Search> Job::begin_slice() {
  if (!portfolio_->searches().empty()) return portfolio_->searches();
  return portfolio_->begin_slice(budget_.work - standing().work, target_rows());
}

void Job::end_slice() {
  if (!portfolio_->end_slice()) return;
  try {
    prepare_slice();
    const double by_work = static_cast<double>(standing().work) / static_cast<double>(budget_.work);
    const double by_time = options_.seconds ? monitor_.seconds() / *options_.seconds : 0;
    if (searching_) {
      monitor_.report(Progress::Phase::kShrinking, std::max(by_work, by_time),
                      portfolio_->leader().counters().best_rows);
    }
  } catch (const Interrupted&) {
    save(true);
    throw;
  }
  save(!searching_);
}

void Job::finish_search() {
  guard_search([&] {
    while (searching_) {
      const std::span<const kernels::Search> searches = begin_slice();
      kernels::Executor& executor = portfolio_->executor();
      portfolio_->races() ? executor.run(searches) : executor.run(searches.front());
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
  if (portfolio_) portfolio_->read_counters();
}

std::span<const Literal> Job::best_cells() const {
  return portfolio_ ? portfolio_->leader().best() : grid_.cells();
}

/// In place, since the largest arrays take gigabytes.
Array Job::to_array(std::vector<Literal> cells) const {
  std::vector<Value> row(problem_.model.parameters.size());
  auto end = cells.begin();
  for (std::size_t at = 0; at < cells.size(); at += problem_.layout.columns()) {
    problem_.layout.to_values(&cells[at], row);
    end = std::ranges::copy(row, end).out;
  }
  cells.erase(end, cells.end());
  return {row.size(), std::move(cells)};
}

void Job::save(bool even_if_early) {
  if (!options_.on_checkpoint || (!even_if_early && monitor_.seconds() < next_save_)) return;
  const std::span<const Literal> cells = best_cells();
  EngineState engine{.cells = {cells.begin(), cells.end()},
                     .growth = growth_,
                     .standing = standing(),
                     .rounds = rounds_,
                     .portfolio = portfolio_ ? std::optional(portfolio_->state()) : std::nullopt};
  options_.on_checkpoint(encode({.rows = to_array(engine.cells), .engine = std::move(engine)},
                                problem_.model, options_));
  next_save_ = monitor_.seconds() + options_.checkpoint_seconds;
}

Result Job::take_result() {
  Result result = outcome_;
  const std::span<const Literal> best = best_cells();
  result.rows =
      to_array(portfolio_ ? std::vector(best.begin(), best.end()) : std::move(grid_).take_cells());
  const std::vector<bool> valid = surely_valid(problem_.model, result.rows);
  for (std::size_t row = 0; row < valid.size(); ++row) {
    if (valid[row]) continue;
    if (const auto broken = broken_constraint(problem_.model, result.rows[row])) {
      throw std::logic_error("a generated row breaks " + *broken +
                             "; a predicate is not pure, or tway has a bug");
    }
  }
  const Standing now = standing();
  result.complete = now.complete;
  result.stats.lower_bound = rounds_.lower_bound;
  result.stats.first_rows = now.first_rows;
  result.stats.moves = now.moves;
  result.stats.work = std::min(now.work, budget_.work);
  if (result.complete && result.rows.size() <= result.stats.lower_bound)
    result.stop = Result::Stop::kMinimal;
  result.stats.seconds = monitor_.seconds();
  return result;
}

}  // namespace tway
