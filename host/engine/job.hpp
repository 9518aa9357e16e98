// One call of the generator, from the model to the result: prepare, grow, shrink.
#pragma once

#include <memory>
#include <optional>

#include "engine/census.hpp"
#include "engine/monitor.hpp"
#include "engine/shrinker.hpp"

namespace tway {

/// Where a job runs. A search that needs the host's oracle or counters uses `cpu` in any case.
struct Executors {
  kernels::Executor& cpu;
  kernels::Executor& main;
};

class Job {
 public:
  /// Everything passed must outlive the job. Throws `Error` if the job is wrong or too large.
  Job(const Model& model, const Options& options, Monitor& monitor, Executors executors,
      std::int64_t closure_budget = Constraints::kClosureBudget);

  /// Builds the first array, on top of the required rows and the valid ones of `start`.
  void grow(const Array& start);

  /// Sets the search up, if one is called for, to be run by at most `max_workers`.
  void start_search(int max_workers);
  [[nodiscard]] bool searching() const { return searching_; }
  [[nodiscard]] kernels::Executor& search_executor() const { return search_workspace_->executor(); }
  /// The search, set to pause after about `work` more. After running it, call `end_slice`.
  const kernels::Search& begin_slice(kernels::Cost work);
  void end_slice();
  /// Ends the search early, and keeps its best array.
  void stop(Result::Stop why);

  [[nodiscard]] Result result() const;
  [[nodiscard]] Shrinker* shrinker() const { return shrinker_.get(); }

 private:
  [[nodiscard]] int target_rows() const;
  [[nodiscard]] bool builds_by_rows() const;
  void refuse_if_too_large() const;
  std::optional<std::vector<int>> find_gaps();

  const Options& options_;
  Monitor& monitor_;
  Executors executors_;
  Problem problem_;
  Census census_;
  Grid grid_;
  Workspace workspace_;
  std::unique_ptr<Workspace> cpu_workspace_;
  Workspace* search_workspace_ = &workspace_;
  std::unique_ptr<Shrinker> shrinker_;
  double left_out_ = 0;
  std::uint64_t work_limit_ = 0, stall_limit_ = 0;
  bool searching_ = false, descending_ = false;
  Result::Stop stop_ = Result::Stop::kWorkDone;
  Stats stats_;
};

/// Runs a job to its end. Throws `Error`, or `Interrupted` before there is an array.
Result run_job(Job& job, const Array& start);

}  // namespace tway
