// One call of the generator, from the model to the result: prepare, grow, shrink.
#pragma once

#include <memory>
#include <optional>

#include "engine/checkpoint.hpp"
#include "engine/devices.hpp"
#include "engine/policy.hpp"
#include "engine/rounds.hpp"

namespace tway {

/// Settles choices that a job would make from its size, so that tests reach each way on small
/// models.
struct Overrides {
  std::int64_t closure_budget = Constraints::kClosureBudget;
  std::optional<bool> by_rows{};
  bool by_lists = false;
  std::optional<bool> counts_tuples{};
  bool tries_starters = true;
};

class Job {
 public:
  /// The model and the options must outlive the job. Throws `Error` if it is wrong or too large.
  Job(const Model& model, const Options& options, const Overrides& overrides = {});

  /// About how many nanoseconds of one core it will take.
  [[nodiscard]] double cost() const;

  /// Grows and shrinks. The executors must outlive the job. Throws `Error`, or, before there is an
  /// array, `Interrupted` and what the executors throw.
  Result run(const Array& start, Executors executors);

  // The steps of `run`, for a caller that runs many searches together.

  /// Builds the first array, on top of the required rows and the valid ones of `start`.
  void grow(const Array& start, kernels::Executor& executor);
  /// Sets the search up, if one is called for, to be run by at most `max_workers`.
  void start_search(Executors executors, int max_workers);
  [[nodiscard]] bool searching() const { return searching_; }
  /// Null if no search was called for.
  [[nodiscard]] const Portfolio* portfolio() const { return portfolio_.get(); }
  /// The searches to run next. After running them, call `end_slice`.
  std::span<const kernels::Search> begin_slice();
  void end_slice();
  void finish_search();
  /// Runs a part of the search. If that is cut short, the search ends and keeps its best array.
  void guard_search(const std::function<void()>& part);
  /// Once only, since it takes the rows out of the job.
  Result take_result();

  [[nodiscard]] const Problem& problem() const { return problem_; }

 private:
  [[nodiscard]] int target_rows() const;
  [[nodiscard]] Standing standing() const;
  [[nodiscard]] bool goes_on() const;
  [[nodiscard]] bool is_wide_and_open() const;
  [[nodiscard]] bool builds_by_rows() const;
  [[nodiscard]] std::span<const Literal> best_cells() const;
  [[nodiscard]] Array to_array(std::vector<Literal> cells) const;
  void add_start_rows(const Array& start, int max_rows);
  std::optional<std::vector<int>> gaps_left();
  Round next_round();
  void prepare_slice();
  void save(bool even_if_early);

  const Options& options_;
  Overrides overrides_;
  Monitor monitor_;
  Problem problem_;
  Census census_;
  Budget budget_;
  Grid grid_;
  GrowthState growth_;
  Standing standing_;  ///< until there is a portfolio
  RoundState rounds_;
  std::optional<PortfolioState> resumed_;
  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<Portfolio> portfolio_;
  bool searching_ = false;
  double next_save_;
  Result outcome_;  ///< all but the rows
};

}  // namespace tway
